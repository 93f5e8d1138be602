// The choice of the session to watch.

import { about, watched } from "./api.js";
import { byId, element, whenChanged } from "./dom.js";
import { moment } from "./format.js";
import { loader } from "./live.js";

/** @typedef {{id: string, agent: string, title?: string, started: string}} Session */

const menu = /** @type {HTMLSelectElement} */ (byId("session"));

/** The session under which the page's own changes are logged. */
const own = "dashboard";

/** @type {Map<string, string>} */
let agents = new Map();

/** @param {string} id A session's. */
export const ownerOf = (id) => (id === own ? "you, on this page" : [agents.get(id), id].filter(Boolean).join(" "));

/** The user's choice, which the address keeps. Without one, the page follows the session last active. */
const chosen = () => new URLSearchParams(location.hash.slice(1)).get("session");

menu.onchange = () => {
  history.replaceState(null, "", menu.value ? `#${new URLSearchParams({ session: menu.value })}` : location.pathname);
  document.dispatchEvent(new Event("pith-session-chosen"));
  document.dispatchEvent(new Event("pith-changed"));
};

const drawMenu = whenChanged((/** @type {string[][]} */ options, /** @type {string} */ value) => {
  menu.replaceChildren(...options.map(([id, label]) => element("option", { value: id }, label)));
  menu.value = value;
});

/** @param {Session} session */
const describe = (session) => [session.agent, session.id, session.title, moment(session.started)].filter(Boolean).join(" · ");

export const loadSessions = loader("sessions", (/** @type {{sessions: Session[] | null}} */ result) => {
  const sessions = (result.sessions ?? []).filter(({ id }) => id !== own);
  agents = new Map(sessions.map(({ id, agent }) => [id, agent]));
  const latest = sessions.find(({ agent }) => !about.agent || agent === about.agent);
  const picked = sessions.find(({ id }) => id === chosen());
  const shown = picked ?? latest;
  Object.assign(watched, { session: shown?.id ?? "", agent: shown?.agent ?? about.agent });
  const following = ["", latest ? `Latest: ${describe(latest)}` : "None yet"];
  drawMenu([following, ...sessions.map((session) => [session.id, describe(session)])], picked?.id ?? "");
});
