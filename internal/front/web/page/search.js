// The search box, which shows a reply byte for byte.

import { call, watched } from "./api.js";
import { byId, messageOf } from "./dom.js";
import { plural } from "./format.js";

export function startSearch() {
  const form = /** @type {HTMLFormElement} */ (byId("search-form"));
  let latest = 0;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const turn = ++latest;
    const asked = watched.agent && ` as ${watched.agent}`;
    byId("search-sum").textContent = "searching…";
    const shown = await call("search", Object.fromEntries(new FormData(form))).then(
      ({ text, tokens }) => ({ text, sum: plural(tokens, "token") + asked, className: "" }),
      (error) => ({ text: messageOf(error), sum: "failed", className: "failed" }));
    if (turn !== latest) return;
    byId("search-sum").textContent = shown.sum;
    Object.assign(byId("search-reply"), { textContent: shown.text, className: shown.className });
  };
  document.addEventListener("pith-session-chosen", () => {
    latest++;
    byId("search-sum").replaceChildren();
    byId("search-reply").replaceChildren();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || (event.target instanceof HTMLInputElement && event.target.type === "search")) return;
    event.preventDefault();
    form.querySelector("input")?.focus();
  });
}
