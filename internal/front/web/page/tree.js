// Turns a list of files into folders, none too crowded to draw.

import { whole } from "./format.js";

/** @typedef {{path: string, tokens: number, pinned?: boolean, excluded?: boolean}} FileCost */

/**
 * A file, a folder, or a group of a crowded folder's smaller entries. The
 * counts are of the files at or under it.
 * @typedef {object} Entry
 * @property {"file" | "folder" | "group"} kind
 * @property {string} name
 * @property {string} path A folder's ends with a slash; a group has its folder's.
 * @property {Entry[]} children Largest first.
 * @property {number} tokens
 * @property {number} files
 * @property {number} pinned
 * @property {number} excluded
 * @property {number} seen
 * @property {number} sent The tokens that the session was sent.
 * @property {string} mark What a folder is as a whole: pinned, excluded or nothing.
 */

const mostTiles = 100;
const keptUngrouped = 60;

/**
 * @param {string} name The root's.
 * @param {FileCost[]} files
 * @param {Map<string, number>} sent By path.
 * @param {Record<string, string>} marks Those of the folders.
 */
export function buildTree(name, files, sent, marks) {
  const root = newEntry("folder", name, "");
  const folders = new Map([["", root]]);
  for (const file of files) {
    const names = file.path.split("/");
    let parent = root;
    for (const folderName of names.slice(0, -1)) {
      const path = `${parent.path}${folderName}/`;
      let folder = folders.get(path);
      if (!folder) {
        folder = { ...newEntry("folder", `${folderName}/`, path), mark: marks[path] ?? "" };
        folders.set(path, folder);
        parent.children.push(folder);
      }
      parent = folder;
    }
    const counts = { tokens: file.tokens, files: 1, pinned: Number(!!file.pinned), excluded: Number(!!file.excluded) };
    const usage = { seen: Number(sent.has(file.path)), sent: sent.get(file.path) ?? 0 };
    parent.children.push({ ...newEntry("file", names[names.length - 1], file.path), ...counts, ...usage });
  }
  return settle(root);
}

/** @param {Entry["kind"]} kind @param {string} name @param {string} path @returns {Entry} */
function newEntry(kind, name, path) {
  return { kind, name, path, children: [], tokens: 0, files: 0, pinned: 0, excluded: 0, seen: 0, sent: 0, mark: "" };
}

/**
 * Sums, sorts and groups all that is under an entry.
 * @param {Entry} entry
 * @param {number} [firstRank] That of a group's first child, in its folder.
 */
function settle(entry, firstRank = 1) {
  for (const child of entry.children) {
    if (entry.kind === "folder" && child.kind === "folder") settle(child);
    for (const count of /** @type {const} */ (["tokens", "files", "pinned", "excluded", "seen", "sent"])) entry[count] += child[count];
  }
  entry.children.sort((a, b) => b.tokens - a.tokens || (a.name < b.name ? -1 : 1));
  if (entry.children.length > mostTiles) {
    const rest = entry.children.splice(keptUngrouped);
    const size = Math.max(mostTiles, Math.ceil(rest.length / (mostTiles - keptUngrouped)));
    for (let start = 0; start < rest.length; start += size) {
      const children = rest.slice(start, start + size);
      const rank = firstRank + keptUngrouped + start;
      const name = `[${whole(rank)}–${whole(rank + children.length - 1)} by size]`;
      entry.children.push(settle({ ...newEntry("group", name, entry.path), children }, rank));
    }
    entry.children.sort((a, b) => b.tokens - a.tokens);
  }
  return entry;
}

/** @param {Entry} entry @returns {string[]} */
export const filesUnder = (entry) => (entry.kind === "file" ? [entry.path] : entry.children.flatMap(filesUnder));

/** @param {Entry} entry @param {"pinned" | "excluded"} state */
export const has = (entry, state) => entry.mark === state || entry[state] === entry.files;

/** @param {Entry} entry */
export function stateOf(entry) {
  if (entry.excluded === entry.files) return "excluded";
  if (entry.pinned === entry.files) return "pinned";
  return entry.seen > 0 ? "seen" : "unseen";
}
