// What every page has: menus, the choice of language, toasts and running jobs.

import "./completion.js";
import "./forms.js";
import { ask, fade, on, swap } from "./parts.js";

const YEAR = 365 * 24 * 3600;
const POLL = 300;

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}

async function follow(url) {
  const { ok, status, content } = await ask(url);
  if (status === 204) return location.reload();
  swap(content);
  if (ok) setTimeout(follow, POLL, url);
}

on("click", "body", (_, event) => closeMenus(event.target.closest(".menu")));
on("keydown", "body", (_, event) => event.key === "Escape" && closeMenus());

// Its content is asked for when it is first opened.
on("toggle", "details[data-load]", async (details) => {
  if (!details.open) return;
  const url = details.dataset.load;
  delete details.dataset.load;
  swap((await ask(url)).content);
});

on("click", "[data-language]", (button) => {
  document.cookie = `kontier_language=${button.lang}; path=/; max-age=${YEAR}; samesite=lax`;
  location.reload();
});

// A page that comes back from the browser's history would show old counts, and forms that are still busy.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.querySelectorAll("#toasts .notice").forEach(fade);
for (const job of document.querySelectorAll("[data-poll]")) follow(job.dataset.poll);
