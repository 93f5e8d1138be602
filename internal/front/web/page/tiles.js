// Draws one folder's entries as tiles.

import { element } from "./dom.js";
import { plural, short } from "./format.js";
import { squarify } from "./layout.js";
import { stateOf } from "./tree.js";

/** @typedef {import("./tree.js").Entry} Entry */
/** @typedef {import("./layout.js").Box} Box */

/** The least part of the map that a tile gets, so that each can be clicked. */
const leastShare = 0.0015;
/** A folder drawn in fewer square pixels shows as one speck. */
const leastDividedArea = 500;
const captionHeight = 22;

/** @param {Entry} folder @param {Box} box */
export function layOut(folder, box) {
  return squarify(folder.children.map(({ tokens }) => Math.max(tokens, folder.tokens * leastShare, 1)), box);
}

/** @param {Entry} entry */
export function describe(entry) {
  const isFile = entry.kind === "file";
  const states = /** @type {const} */ (["pinned", "excluded"]).filter((state) => entry[state] > 0);
  const size = plural(entry.tokens, "token") + (isFile ? "" : ` in ${plural(entry.files, "file")}`);
  const facts = [
    ...(entry.seen > 0 ? [`${plural(entry.sent, "token")} sent`, `whole size ${size}`] : [size]),
    ...states.map((state) => (isFile ? state : `${entry[state]} ${state}`)),
  ];
  return `${entry.kind === "group" ? entry.path + entry.name : entry.path}: ${facts.join(", ")}`;
}

/** @param {Entry} entry @param {Box} box */
export function drawTile(entry, box) {
  const className = `tile ${entry.kind === "file" ? "" : "folder"} ${stateOf(entry)}`;
  const tile = place(element("button", { className, tabIndex: -1, ariaLabel: describe(entry), title: describe(entry) }), box);
  const hasCaption = box.width > 44 && box.height > captionHeight;
  if (hasCaption) {
    const tokens = entry.seen > 0 ? `${short(entry.sent)} sent` : short(entry.tokens);
    tile.append(element("span", { className: "caption" }, element("b", {}, entry.name), element("span", {}, tokens)));
  }
  const top = hasCaption ? captionHeight : 3;
  const inside = { x: 3, y: top, width: box.width - 9, height: box.height - top - 6 };
  if (entry.kind !== "file" && inside.width > 0 && inside.height > 0) tile.append(...specks(entry, inside));
  return tile;
}

/**
 * A preview of all that a folder holds.
 * @param {Entry} entry
 * @param {Box} box
 * @returns {HTMLElement[]}
 */
function specks(entry, box) {
  const area = box.width * box.height;
  if (entry.kind === "file" || area < Math.max(leastDividedArea, 30 * entry.children.length)) {
    return [place(element("i", { className: `speck ${stateOf(entry)}` }), box)];
  }
  return layOut(entry, box).flatMap((part, i) => specks(entry.children[i], part));
}

/** @param {HTMLElement} shape @param {Box} box */
function place(shape, { x, y, width, height }) {
  const [left, top] = [Math.round(x), Math.round(y)];
  const size = { width: `${Math.round(x + width) - left}px`, height: `${Math.round(y + height) - top}px` };
  Object.assign(shape.style, { left: `${left}px`, top: `${top}px` }, size);
  return shape;
}
