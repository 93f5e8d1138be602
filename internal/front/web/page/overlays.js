// The overlays in force, each with a button that removes it.

import { call, isRefused } from "./api.js";
import { byId, element, empty, whenChanged } from "./dom.js";
import { plural } from "./format.js";
import { loader, perform } from "./live.js";

/** @typedef {{target: string, operation: string, value?: string, scope: string, agent?: string, session?: string, reason?: string, stale?: boolean}} Overlay */

const mostRows = 500;

/** The scopes that come from a file which the page does not change. */
const settingsFiles = new Map([["team", ".pith.toml"], ["user", "your config.toml"], ["lean-ctx", ".lean-ctx/overlays.json"]]);

export const loadOverlays = loader("overlays", whenChanged((/** @type {{overlays: Overlay[]}} */ { overlays }) => {
  byId("overlays-sum").textContent = plural(overlays.length, "overlay");
  const rows = overlays.toReversed().slice(0, mostRows).map(row);
  if (overlays.length === 0) rows.push(empty("None. A click on a file pins or excludes it."));
  if (overlays.length > mostRows) rows.push(empty(`… ${overlays.length - mostRows} more: pith control list`));
  byId("overlays-body").replaceChildren(...rows);
}));

/** @param {Overlay} overlay */
function row({ target, operation, value, scope, agent, session, reason, stale }) {
  const what = [operation, target, value].filter(Boolean).join(" ");
  const file = settingsFiles.get(scope);
  const notes = [file ? `set in ${file}` : scope, agent, session, reason].filter(Boolean).join(" · ");
  // Only clear reaches a global overlay.
  const action = scope === "global" ? "clear" : "remove";
  const onclick = () => perform(async () => (await call(action, { target, operation, scope, agent })).text);
  return element("article", { className: "bar" },
    element("div", {}, element("code", {}, what), element("div", { className: "quiet" }, notes)),
    ...(stale ? [element("span", { className: "badge stale" }, "stale")] : []),
    element("button", { className: "end", ariaLabel: `Remove ${what}`, disabled: !!file || isRefused(action), onclick }, "Remove"));
}
