// What every page has: menus, the choice of language, toasts and running jobs.

import "./completion.js";
import "./forms.js";
import { fetchPart, dismissLater, on, swap } from "./parts.js";

const YEAR_SECONDS = 365 * 24 * 3600;
const POLL_INTERVAL_MS = 300;

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}

async function pollJob(url) {
  const { ok, status, content } = await fetchPart(url);
  if (status === 204) return location.reload();
  swap(content);
  if (ok) setTimeout(pollJob, POLL_INTERVAL_MS, url);
}

on("click", "body", (_, event) => closeMenus(event.target.closest(".menu")));
on("keydown", "body", (_, event) => event.key === "Escape" && closeMenus());

// Its content is asked for when it is first opened.
on("toggle", "details[data-load]", async (details) => {
  if (!details.open) return;
  const url = details.dataset.load;
  delete details.dataset.load;
  swap((await fetchPart(url)).content);
});

on("click", "[data-language]", (button) => {
  document.cookie = `kontier_language=${button.lang}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  location.reload();
});

// A page that comes back from the browser's history would show old counts, and forms that are still busy.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.querySelectorAll("#toasts .notice").forEach(dismissLater);
// A part that takes long to work out follows its page.
for (const part of document.querySelectorAll("[data-fetch]")) {
  fetchPart(part.dataset.fetch).then(({ ok, content }) => ok && swap(content));
}
for (const job of document.querySelectorAll("[data-poll]")) pollJob(job.dataset.poll);
