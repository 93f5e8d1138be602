// The facts in memory, and how each stands against the code.

import { byId, element, empty, whenChanged } from "./dom.js";
import { plural } from "./format.js";
import { loader } from "./live.js";

/** @typedef {{path: string, symbol?: string, standing: string, moved_to?: string}} Finding */
/** @typedef {{id: string, fact: string, category: string, grounding?: string, findings?: Finding[]}} Fact */

const mostFacts = 500;

export const loadFacts = loader("facts", (/** @type {{facts: Fact[] | null}} */ { facts }) =>
  // A fact's salience changes with every second, and is left out.
  draw((facts ?? []).map(({ id, fact, category, grounding, findings }) => ({ id, fact, category, grounding, findings }))));

const draw = whenChanged((/** @type {Fact[]} */ facts) => {
  const stale = facts.filter(({ grounding }) => ["changed", "moved", "gone"].includes(grounding ?? "")).length;
  byId("facts-sum").textContent = `${plural(facts.length, "fact")}, ${stale} stale`;
  const rows = facts.slice(0, mostFacts).map(row);
  if (facts.length === 0) rows.push(empty("No facts yet. The agent keeps them with memory add."));
  if (facts.length > mostFacts) rows.push(empty(`… ${facts.length - mostFacts} more: pith memory ground --offset ${mostFacts}`));
  byId("facts-body").replaceChildren(...rows);
});

/** @param {Fact} fact */
function row({ id, fact, category, grounding = "untied", findings = [] }) {
  return element("article", {},
    element("div", { className: "bar quiet" }, `${id} · ${category}`, element("span", { className: `badge end ${grounding}` }, grounding)),
    element("p", {}, fact.toLowerCase().startsWith(`[${category}]`) ? fact.slice(category.length + 2).trim() : fact),
    element("ul", {}, ...findings.map(anchor)));
}

/** @param {Finding} finding */
function anchor({ path, symbol, standing, moved_to }) {
  return element("li", {},
    element("code", { className: "quiet" }, symbol ? `${symbol} in ${path}` : path),
    element("code", { className: standing }, moved_to ? ` moved to ${moved_to}` : ` ${standing}`));
}
