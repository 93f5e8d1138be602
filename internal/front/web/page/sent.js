// The files that the session was sent, the costliest first.

import { byId, element, empty, whenChanged } from "./dom.js";
import { isIndexed, showSent } from "./files.js";
import { plural, short, whole } from "./format.js";
import { loader } from "./live.js";

/** @typedef {{path: string, symbols?: string[], times: number, tokens: number, mark?: string}} SentFile */

const mostRows = 500;

export const loadSent = loader("sent", (/** @type {{files: SentFile[] | null, marks?: Record<string, string>}} */ result) => {
  const marks = new Map(Object.entries(result.marks ?? {}));
  const files = result.files ?? [];
  showSent(files.map(({ path, tokens }) => [path, tokens]));
  draw(files.map((file) => ({ ...file, mark: marks.get(file.path) ?? (isIndexed(file.path) ? "" : "not indexed") })));
});

const draw = whenChanged((/** @type {SentFile[]} */ files) => {
  const total = files.reduce((sum, { tokens }) => sum + tokens, 0);
  byId("sent-sum").textContent = `${short(total)} from ${plural(files.length, "file")}`;
  const head = element("tr", {}, ...["File", "Times", "Tokens"].map((title) => element("th", {}, title)));
  const table = element("table", {}, head, ...files.slice(0, mostRows).map(row));
  const rest = files.length > mostRows ? [empty(`… ${files.length - mostRows} more: pith ledger`)] : [];
  byId("sent-body").replaceChildren(files.length > 0 ? table : empty("No file was sent yet."), ...rest);
});

/** @param {SentFile} file */
function row({ path, symbols = [], times, tokens, mark }) {
  const badge = mark ? [element("span", { className: `badge ${mark}` }, mark)] : [];
  return element("tr", {},
    element("td", {}, element("code", {}, path), ...badge, element("span", { className: "quiet" }, symbols.join(", "))),
    element("td", {}, whole(times)),
    element("td", {}, whole(tokens)));
}
