// The review page: moving through the queue, choosing an account, and the keys for all of it.

import { refresh } from "./forms.js";
import "./decision.js";
import { fetchPart, newestOnly, on, swap } from "./parts.js";

const TYPING_PAUSE_MS = 200;
const DIGIT_GAP_MS = 700; // a digit this soon after another is part of an account number
const fetchNewest = newestOnly();
const byId = (id) => document.getElementById(id);
const form = () => byId("decision");
let pendingRequests = 0;
let searchTimer;
let lastDigit = { key: "", at: -Infinity };
let shownDetail;

// --- Moving

async function load(address, part) {
  const url = new URL(address, location);
  url.pathname += part;
  pendingRequests++;
  const answer = await fetchNewest(url);
  pendingRequests--;
  if (answer) swap(answer.content);
}

function markQueued(line) {
  for (const row of document.querySelectorAll(".queued")) {
    row.ariaCurrent = row.dataset.line === line ? "true" : null;
    if (row.ariaCurrent) row.scrollIntoView({ block: "nearest" });
  }
}

function open(link) {
  if (!link) return;
  const line = link.dataset.line;
  if (line) markQueued(line);
  const queued = document.querySelector(".queued[aria-current]");
  load((line && queued ? queued : link).href, line ? "/detail" : "/queue");
}

function adjacentRow(selector, step) {
  const rows = [...document.querySelectorAll(selector)];
  return rows[rows.findIndex((row) => row.ariaCurrent) + step];
}

function moveInQueue(step) {
  open(adjacentRow(".queued", step) ?? document.querySelector(`#queue [rel="${step > 0 ? "next" : "prev"}"]`));
}

function filter() {
  clearTimeout(searchTimer);
  return load(`${byId("filter").action}?${new URLSearchParams(new FormData(byId("filter")))}`, "/queue");
}

function setUpDetail() {
  if (shownDetail === byId("detail")) return;
  shownDetail = byId("detail");
  markQueued(shownDetail.dataset.line);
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

// --- Choosing an account

function pointRuleTo(account) {
  if (!byId("make-rule")) return;
  const rule = new URL(byId("make-rule").href);
  rule.searchParams.set("to", account);
  byId("make-rule").href = rule;
}

const offers = () => [...document.querySelectorAll('#decision [name="account"]:not([value=""])')];

function chooseOffer(radio) {
  if (!radio) return;
  radio.checked = true;
  byId("other").value = "";
  pointRuleTo(radio.value);
  refresh(form());
  for (const why of document.querySelectorAll(".why")) why.hidden = why.dataset.account !== radio.value;
}

function typeAccount(input) {
  const account = input.value.trim();
  const radios = [...form().querySelectorAll('[name="account"]')];
  if (!account) return chooseOffer(radios[0]);
  for (const radio of radios) radio.checked = false;
  pointRuleTo(account);
}

function handleDigit(event) {
  const earlier = event.timeStamp - lastDigit.at < DIGIT_GAP_MS ? lastDigit.key : "";
  lastDigit = { key: event.key, at: event.timeStamp };
  const answer = event.target.closest(".question")?.querySelectorAll("button")[event.key - 1];
  if (!earlier && answer) return answer.focus(); // only Enter answers, since the digit may begin an account
  if (!earlier && "123".includes(event.key)) return chooseOffer(offers()[event.key - 1]);
  byId("other").value = earlier;
  byId("other").focus(); // the key itself then lands in the field
}

// --- Keys

async function undo() {
  pendingRequests++;
  const { content } = await fetchPart(byId("detail").dataset.undo, new URLSearchParams());
  pendingRequests--;
  swap(content);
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

const PAGE_KEYS = {
  ArrowDown: () => moveInQueue(1),
  ArrowUp: () => moveInQueue(-1),
  "/": () => byId("search").focus(),
  f: showFilters,
  "?": () => byId("keys").showModal(),
};

// These keys are ignored while a line is loading, so that nobody books what they have not seen.
const LINE_KEYS = {
  Enter: press("book"),
  "Shift+Enter": () => (byId("book-invoice") ?? byId("book"))?.click(),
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
  p: press("postpone"),
  r: press("make-rule"),
  x: press("exclude"),
  n: press("handle"),
  e: press("document"),
  o: press("original"),
  w: () => byId("reasons")?.querySelector("summary").click(),
  u: undo,
  "Shift+a": press("accept-sure"),
};

function keyName(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return event.shiftKey && /^([a-z]|Enter)$/.test(key) ? `Shift+${key}` : key;
}

function handleKeyInField(event, key) {
  if (key === "Escape" && !event.defaultPrevented) leaveField();
  const books = key === "Shift+Enter" || (key === "Enter" && event.target.matches("select"));
  if (!books || event.defaultPrevented || !form()?.contains(event.target)) return;
  event.preventDefault();
  LINE_KEYS[key]();
}

// On the window, so that the list of completions handles the key first.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key || document.querySelector("dialog[open]")) return;
  const key = keyName(event);
  if (event.target.matches('select, input:not([type="radio"], [type="checkbox"])')) return handleKeyInField(event, key);
  if (key === "Enter" && event.target.matches("a, button, summary")) return;
  if (key.startsWith("Arrow") && event.target.matches('[type="radio"]:focus-visible, .invoice')) return;
  const ready = !pendingRequests && !event.repeat && form()?.ariaBusy !== "true";
  if (/^\d$/.test(key)) return void (ready && form() && handleDigit(event));
  if (!(key in PAGE_KEYS || key in LINE_KEYS)) return;
  event.preventDefault();
  lastDigit.at = -Infinity;
  if (key in PAGE_KEYS) PAGE_KEYS[key]();
  else if (ready) LINE_KEYS[key]();
});

on("click", "a[data-line], #queue .pager a", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveField();
  open(link);
});
on("click", "#undo", () => (leaveField(), undo()));
on("click", "#more-filters", showFilters);
on("click", "#show-keys", PAGE_KEYS["?"]);
on("click", "#reasons > summary", () => localStorage.setItem("reasons", byId("reasons").open ? "hidden" : "shown"));
on("change", '#decision [name="account"]', chooseOffer);
on("input", "#other", typeAccount);
on("completed", "#other", (input, event) => {
  lastDigit.at = -Infinity;
  leaveField();
  // A whole account number and Enter books at once; a name found by searching is shown first.
  if (event.detail.exact) LINE_KEYS[event.detail.shift ? "Shift+Enter" : "Enter"]();
});
on("completed", "#filter", filter);
on("input", "#search", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(filter, TYPING_PAUSE_MS);
});
on("submit", "#filter", (_, event) => {
  event.preventDefault();
  leaveField();
  filter();
});
// A closed dialog gives the focus back to its link, where Enter would open it again instead of booking.
on("close", "dialog", () => document.activeElement.matches("#detail a, #queue a, #show-keys") && leaveField());
document.addEventListener("swapped", setUpDetail);
setUpDetail();
