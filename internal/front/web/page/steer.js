// Pins and excludes, and takes them back.

import { call } from "./api.js";
import { plural } from "./format.js";
import { perform } from "./live.js";
import { filesUnder, has } from "./tree.js";

/** Each file is a call, and an overlay. */
const mostFiles = 200;

/**
 * @param {import("./tree.js").Entry} entry
 * @param {string} action pin or exclude
 * @param {boolean} isFiltered Whether a folder may hold more than is shown.
 */
export function toggle(entry, action, isFiltered) {
  const [state, undo] = action === "pin" ? /** @type {const} */ (["pinned", "unpin"]) : /** @type {const} */ (["excluded", "include"]);
  const asShown = isFiltered ? { ...entry, mark: "" } : entry;
  const undoes = has(asShown, state);
  // A folder's own overlay would reach files that are not shown, and cannot undo those of its files.
  const byFile = isFiltered || entry.kind === "group" || (undoes && entry.mark !== state);
  const targets = byFile ? filesUnder(entry) : [entry.path];
  return perform(async () => {
    if (targets.length > mostFiles) throw new Error(`That is ${plural(targets.length, "file")}, and the limit is ${mostFiles}. Choose fewer, or a whole folder.`);
    let said = "";
    for (const target of targets) said = (await call(undoes ? undo : action, { target, literal: true, minimal: true })).text;
    return targets.length > 1 ? `${undoes ? undo : action}: ${plural(targets.length, "file")}` : said;
  });
}
