// The review page: moving through the queue, choosing an account, and the keys for all of it.

import "./type_ahead.js";
import "./decision.js";
import { chooseNextOffer, handleDigit, setFirstDigit } from "./account.js";
import { fetchPart, isWaiting, newestOnly, on, swap, waitFor } from "./parts.js";

const fetchNewest = newestOnly();
const byId = (id) => document.getElementById(id);
const form = () => byId("decision");
let filtering = null;
let shownDetail;

// --- Moving

function show(answer) {
  if (answer) swap(answer.content);
  return answer?.ok;
}

function load(address, part) {
  const url = new URL(address, location);
  url.pathname += part;
  return waitFor(async () => show(await fetchNewest(url)));
}

function markQueued(line) {
  for (const row of document.querySelectorAll(".queued")) {
    row.ariaCurrent = row.dataset.line === line ? "true" : null;
    if (row.ariaCurrent) row.scrollIntoView({ block: "nearest" });
  }
}

/** Loads a line or a page of the queue. The highlight follows once the line is there. */
function open(link) {
  if (!link) return;
  const line = link.dataset.line;
  const queued = line && document.querySelector(`.queued[data-line="${line}"]`);
  load((queued || link).href, line ? "/detail" : "/queue");
}

function adjacentRow(selector, step) {
  const rows = [...document.querySelectorAll(selector)];
  return rows[rows.findIndex((row) => row.ariaCurrent) + step];
}

function moveInQueue(step) {
  open(adjacentRow(".queued", step) ?? document.querySelector(`#queue [rel="${step > 0 ? "next" : "prev"}"]`));
}

/** Filters the queue, one request at a time, until it matches the fields. */
function filter() {
  const address = () => `${byId("filter").action}?${new URLSearchParams(new FormData(byId("filter")))}`;
  filtering ??= waitFor(async () => {
    let asked, ok;
    do {
      asked = address();
      ok = show(await fetchNewest(asked.replace("?", "/queue?")));
    } while (asked !== address());
    filtering = null;
    return ok;
  });
}

function setUpDetail() {
  if (shownDetail === byId("detail")) return;
  shownDetail = byId("detail");
  markQueued(shownDetail.dataset.line);
  setFirstDigit();
  // In a narrow window the invoice lies below the form, which must stay in view.
  const invoice = shownDetail.querySelector(".invoice");
  if (invoice?.scrollHeight > invoice?.clientHeight) invoice.querySelector(".item[aria-current]")?.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", shownDetail.dataset.address);
  if (byId("reasons")) byId("reasons").open = localStorage.getItem("reasons") !== "hidden";
  if (document.activeElement === document.body || shownDetail.contains(document.activeElement)) leaveField();
}

function leaveField() {
  document.activeElement.blur();
  document.querySelector(".decision")?.focus({ preventScroll: true });
}

// --- Keys

function undo() {
  if (!isWaiting()) waitFor(async () => show(await fetchPart(byId("detail").dataset.undo, new URLSearchParams())));
}

const press = (id) => () => byId(id)?.click();
const edit = (name) => () => {
  form()?.elements[name].focus();
  form()?.elements[name].select?.();
};

function showFilters() {
  byId("filters").hidden = !byId("filters").hidden;
  byId("more-filters").ariaExpanded = String(!byId("filters").hidden);
  byId("filters").querySelector("input").focus();
}

// These keys change the books. They count only when pressed with the line on the screen, and not when held down.
const STEP_KEYS = {
  Enter: press("book"),
  "Shift+Enter": () => (byId("book-invoice") ?? byId("book"))?.click(),
  p: press("postpone"),
  u: undo,
};

const OTHER_KEYS = {
  ArrowDown: () => moveInQueue(1),
  ArrowUp: () => moveInQueue(-1),
  "/": () => byId("search").focus(),
  f: showFilters,
  "?": () => byId("keys").showModal(),
  " ": chooseNextOffer,
  ArrowRight: () => open(adjacentRow(".item", 1)),
  ArrowLeft: () => open(adjacentRow(".item", -1)),
  a: edit("other"),
  t: edit("tax_key"),
  c: edit("cost_centre"),
  d: edit("creditor"),
  v: edit("treatment"),
  b: edit("booking_text"),
  z: () => form()?.elements.accrual.click(),
  l: () => form()?.elements.once.click(),
  s: press("split"),
  r: press("make-rule"),
  x: press("exclude"),
  n: press("handle"),
  e: press("document"),
  o: press("original"),
  w: () => byId("reasons")?.querySelector("summary").click(),
  "Shift+a": press("accept-sure"),
};

function keyName(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return event.shiftKey && /^([a-z]|Enter)$/.test(key) ? `Shift+${key}` : key;
}

function takeStep(key, event) {
  event.preventDefault();
  if (event.isTrusted && !event.repeat) STEP_KEYS[key]();
}

function handleKeyInField(event, key) {
  // Whether a list of completions is open yet must not decide where the next key goes.
  if (key === "Escape") {
    event.preventDefault(); // a search field would be emptied
    leaveField();
  }
  if (key.endsWith("Enter") && !event.defaultPrevented && form()?.contains(event.target)) takeStep(key, event);
}

// On the window, so that the list of completions handles the key first.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key || document.querySelector("dialog[open]")) return;
  const key = keyName(event);
  if (event.target.matches('select, input:not([type="radio"], [type="checkbox"])')) return handleKeyInField(event, key);
  if (/^\d$/.test(key)) return void (form() && !event.repeat && handleDigit(event));
  if (key !== "Shift") setFirstDigit(); // some keyboards need Shift for digits
  if (key === "Enter" && event.target.matches("a, button, summary")) return void (event.repeat && event.preventDefault());
  if (key === " " && event.target.matches('button, summary, [type="checkbox"], .invoice')) return;
  if (key.startsWith("Arrow") && event.target.matches('[type="radio"]:focus-visible, .invoice')) return;
  if (key in STEP_KEYS) return takeStep(key, event);
  if (!(key in OTHER_KEYS)) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) OTHER_KEYS[key]();
});

// Neither key nor click books a line that is about to be replaced.
addEventListener(
  "submit",
  (event) => {
    if (event.target !== form() || !isWaiting()) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
on("click", "a[data-line], #queue .pager a", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveField();
  open(link);
});
on("click", "#undo", () => (leaveField(), undo()));
on("click", "#more-filters", showFilters);
on("click", "#show-keys", OTHER_KEYS["?"]);
on("click", "#reasons > summary", () => localStorage.setItem("reasons", byId("reasons").open ? "hidden" : "shown"));
on("completed", "#other", (input, event) => {
  leaveField();
  // A whole account number and Enter books at once; a name found by searching is shown first.
  if (event.detail.exact) STEP_KEYS[event.detail.shift ? "Shift+Enter" : "Enter"]();
});
on("completed", "#filter", filter);
on("input", "#search", filter);
on("submit", "#filter", (_, event) => {
  event.preventDefault();
  leaveField();
  filter();
});
// A closed dialog gives the focus back to its link, where Enter would open it again instead of booking.
on("close", "dialog", () => document.activeElement.matches("#detail a, #queue a, #show-keys") && leaveField());
document.addEventListener("sent", ({ detail }) => detail.form.id === "new-account" && leaveField());
document.addEventListener("swapped", setUpDetail);
setUpDetail();
