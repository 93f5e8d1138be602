// The treemap: which folder is open, and what the mouse and the keys do there.

import { about, isRefused } from "./api.js";
import { byId, element, empty, whenChanged } from "./dom.js";
import { plural, short, whole } from "./format.js";
import { neighbour } from "./layout.js";
import { loader } from "./live.js";
import { toggle } from "./steer.js";
import { describe, drawTile, layOut } from "./tiles.js";
import { buildTree, has } from "./tree.js";

/** @typedef {import("./tree.js").Entry} Entry */

const map = byId("treemap");
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const clickMode = /** @type {HTMLFieldSetElement} */ (byId("click-mode"));

/** @type {import("./tree.js").FileCost[] | undefined} */
let files;
/** @type {Set<string>} */
let paths = new Set();
/** @type {Record<string, string>} */
let folderMarks = {};
/** @type {Map<string, number>} */
let sent = new Map();
/** The entries from the root down to the one that is open. */
let trail = [buildTree(about.project, [], sent, folderMarks)];
/** The name of the tile that takes the focus. */
let current = "";

const opened = () => trail[trail.length - 1];
const wanted = () => filter.value.trim().toLowerCase();

/** @param {Entry} entry @param {string} action */
const steer = (entry, action) => toggle(entry, action, wanted() !== "");

/** @param {string} path */
export const isIndexed = (path) => !files || paths.has(path);

export const loadFiles = loader("files", whenChanged((result) => {
  files = result.files;
  paths = new Set(files?.map(({ path }) => path));
  folderMarks = result.folders ?? {};
  const skipped = Object.entries(result.skipped ?? {}).map(([reason, count]) => `${count} ${reason}`);
  byId("files-sum").textContent = `${short(result.tokens)} in ${plural(result.files.length, "file")}`;
  byId("files-sum").title = skipped.length > 0 ? `Not counted: ${skipped.join(", ")}` : "";
  rebuild();
}));

export const showSent = whenChanged((/** @type {[string, number][]} */ tokensByPath) => {
  sent = new Map(tokensByPath);
  rebuild();
});

/** Makes the tree again, and opens as much of the trail as is still there. */
function rebuild() {
  if (!files) return;
  const text = wanted();
  const names = trail.slice(1).map(({ name }) => name);
  trail = [buildTree(about.project, files.filter(({ path }) => path.toLowerCase().includes(text)), sent, folderMarks)];
  for (const name of names) {
    const child = opened().children.find((entry) => entry.name === name);
    if (!child) break;
    trail.push(child);
  }
  draw();
}

/** @param {boolean} [takeFocus] */
function draw(takeFocus = false) {
  if (!files) return;
  const hadFocus = [map, byId("crumbs"), byId("folder-actions")].some((part) => part.contains(document.activeElement));
  const entries = opened().children;
  const boxes = layOut(opened(), { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight });
  const tiles = entries.map((entry, i) => {
    const tile = drawTile(entry, boxes[i]);
    // The second click of a pair would land on whatever the first one brought there.
    tile.onclick = (event) => event.detail < 2 && activate(entry);
    tile.onpointerenter = () => (byId("pointed").textContent = describe(entry));
    tile.onfocus = () => {
      current = entry.name;
      byId("pointed").textContent = describe(entry);
      for (const other of tiles) other.tabIndex = other === tile ? 0 : -1;
    };
    tile.onkeydown = (event) => onKey(event, entry, (to) => tiles[to]?.focus(), boxes, i);
    return tile;
  });
  map.replaceChildren(...(tiles.length > 0 ? tiles : [empty(filter.value ? "No path holds that text." : "No text files here.")]));
  byId("pointed").replaceChildren();
  drawTrail();
  const first = tiles[Math.max(entries.findIndex(({ name }) => name === current), 0)];
  if (first) first.tabIndex = 0;
  if (takeFocus || hadFocus) first?.focus({ preventScroll: true });
}

function drawTrail() {
  byId("crumbs").replaceChildren(...trail.map(({ name }, depth) =>
    element("button", { onclick: () => goUpTo(depth) }, depth === 0 ? `${name}/` : name)));
  const folder = wanted() ? { ...opened(), mark: "" } : opened();
  const what = wanted() ? `the ${whole(folder.files)} shown` : "folder";
  const button = (/** @type {string} */ action, /** @type {string} */ label) =>
    element("button", { disabled: isRefused(action), onclick: () => steer(folder, action) }, `${label} ${what}`);
  byId("folder-actions").replaceChildren(...((wanted() ? folder.files === 0 : trail.length === 1 || folder.kind === "group") ? [] : [
    button("pin", has(folder, "pinned") ? "Unpin" : "Pin"),
    button("exclude", has(folder, "excluded") ? "Bring back" : "Exclude"),
  ]));
}

/** @param {Entry} entry */
function activate(entry) {
  if (entry.kind === "file") {
    steer(entry, /** @type {HTMLInputElement} */ (clickMode.querySelector(":checked")).value);
    return;
  }
  trail.push(entry);
  current = "";
  draw(true);
}

/** @param {number} depth */
function goUpTo(depth) {
  current = trail.splice(Math.max(depth, 0) + 1)[0]?.name ?? current;
  draw(true);
}

/**
 * Left and right go by size, so that they reach every tile.
 * @param {KeyboardEvent} event
 * @param {Entry} entry
 * @param {(index: number) => void} focus
 * @param {import("./layout.js").Box[]} boxes
 * @param {number} index
 */
function onKey(event, entry, focus, boxes, index) {
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    arrowleft: () => focus(index - 1),
    arrowright: () => focus(index + 1),
    arrowup: () => focus(neighbour(boxes, index, "above")),
    arrowdown: () => focus(neighbour(boxes, index, "below")),
    home: () => focus(0),
    end: () => focus(boxes.length - 1),
    backspace: () => goUpTo(trail.length - 2),
    escape: () => goUpTo(trail.length - 2),
    p: () => steer(entry, "pin"),
    x: () => steer(entry, "exclude"),
  };
  const action = actions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

clickMode.disabled = isRefused("pin");
filter.oninput = rebuild;
new ResizeObserver(() => draw()).observe(map);
