// Starts the page, and asks for news while it is in sight.

import { about, isRefused } from "./api.js";
import { byId } from "./dom.js";
import { loadEdits } from "./edits.js";
import { loadFacts } from "./facts.js";
import { loadFiles } from "./files.js";
import { loader } from "./live.js";
import { loadOverlays } from "./overlays.js";
import { startSearch } from "./search.js";
import { loadSent } from "./sent.js";
import { loadSessions } from "./sessions.js";
import { drawUsage } from "./usage.js";

const pause = 4000;

const loadUsage = loader("usage", drawUsage);

async function refresh() {
  await loadSessions();
  // The list of what was sent marks the files that the map lacks.
  await Promise.all([loadUsage(), loadFiles().then(loadSent), loadOverlays(), loadEdits(), loadFacts()]);
}

async function keepFresh() {
  if (!document.hidden) await refresh();
  setTimeout(keepFresh, pause);
}

document.title = `${about.project} · pith`;
byId("project").textContent = about.project;
byId("read-only").hidden = !(isRefused("pin") && isRefused("undo"));
document.addEventListener("pith-changed", refresh);
startSearch();
keepFresh();
