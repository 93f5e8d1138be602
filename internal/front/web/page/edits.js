// The edit ledger, with each entry's diff and its undo.

import { call, isRefused } from "./api.js";
import { byId, element, empty, messageOf, whenChanged } from "./dom.js";
import { moment, plural } from "./format.js";
import { loader, perform } from "./live.js";
import { ownerOf } from "./sessions.js";

/** @typedef {{path: string, change_type: string, before?: object, after?: object}} ChangedFile */
/** @typedef {{id: number, time: string, origin: string, session: string, owner?: string, summary: string, undoes?: number, files: ChangedFile[] | null}} Edit */

const pageSize = 50;
const mostEntries = 1000;
const mostDiffLines = 2000;
const query = { limit: pageSize };

export const loadEdits = loader("edits", (/** @type {{entries: Edit[] | null, more: boolean}} */ { entries, more }) =>
  draw((entries ?? []).map((edit) => ({ ...edit, owner: ownerOf(edit.session) })), more), query);

/** A row stays in the page once it is made, and so keeps its diff, its focus and the reader's place. */
const draw = whenChanged((/** @type {Edit[]} */ entries, /** @type {boolean} */ more) => {
  const body = byId("edits-body");
  const undoneBy = new Map(entries.map(({ id, undoes }) => [undoes, id]));
  /** @type {Element[]} */
  const rows = entries.map((edit) => label(document.getElementById(`edit-${edit.id}`) ?? row(edit), edit, undoneBy.get(edit.id)));
  const kept = new Set(rows);
  for (const old of [...body.children]) {
    if (!kept.has(old) && !old.hasAttribute("open")) old.remove();
  }
  rows.forEach((wanted, i) => body.children[i] === wanted || body.insertBefore(wanted, body.children[i] ?? null));
  body.append(...(rows.length > 0 ? [] : [empty("No edits yet.")]), ...(more ? [olderEntries()] : []));
});

function olderEntries() {
  if (query.limit >= mostEntries) return empty("pith edits history lists older ones.");
  const onclick = () => {
    query.limit += pageSize;
    loadEdits();
  };
  return element("button", { onclick }, "Show older");
}

/** @param {Edit} edit */
function row(edit) {
  const diff = element("pre", { className: "diff", tabIndex: 0 }, "…");
  const undo = () => perform(async () => (await call("undo", { id: edit.id })).text);
  const details = element("details", { id: `edit-${edit.id}` }, element("summary", {}), diff, element("button", { onclick: undo }, "Undo"));
  details.ontoggle = async () => {
    if (details.open) diff.replaceChildren(...(await diffOf(edit).catch((error) => [messageOf(error)])));
  };
  return details;
}

/** Writes the parts of a row that can change. @param {Element} details @param {Edit} edit @param {number | undefined} undoneBy */
function label(details, edit, undoneBy) {
  const files = edit.files ?? [];
  const what = files.length === 1 ? files[0].path : plural(files.length, "file");
  const notes = [`#${edit.id}`, edit.owner, edit.origin, moment(edit.time), what, edit.undoes && `undoes #${edit.undoes}`, undoneBy && `undone by #${undoneBy}`];
  const canUndo = !undoneBy && !isRefused("undo") && files.some((file) => file.before || file.after);
  details.querySelector("summary")?.replaceChildren(edit.summary || what, element("span", { className: "quiet" }, notes.filter(Boolean).join(" · ")));
  details.querySelector("button")?.toggleAttribute("disabled", !canUndo);
  return details;
}

/** @param {Edit} edit */
async function diffOf(edit) {
  /** @type {{path: string, diff?: string, note?: string}[]} */
  const files = (await call("diff", { id: edit.id })).result.files ?? [];
  const lines = files.flatMap((file) => (file.diff ?? `${file.path}: ${file.note}`).trimEnd().split("\n"));
  const cut = lines.splice(mostDiffLines).length;
  if (cut > 0) lines.push(`… ${plural(cut, "more line")}: pith edits diff --id ${edit.id} --offset ${mostDiffLines}`);
  return lines.map((line) => element("span", { className: kindOf(line) }, line));
}

/** @param {string} line */
function kindOf(line) {
  if (/^(@@|--- |\+\+\+ )/.test(line)) return "quiet";
  return { "+": "added", "-": "removed" }[line.charAt(0)] ?? "";
}
