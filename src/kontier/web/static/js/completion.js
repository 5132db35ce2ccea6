// A list of accounts or suppliers under an input with data-complete="URL". A choice raises "completed".

import { newestOnly, on } from "./parts.js";

const fetchNewest = newestOnly();
const list = Object.assign(document.createElement("div"), { id: "completions", className: "completions" });
list.popover = "manual";
list.role = "listbox";
list.tabIndex = -1;
let activeInput = null;
let loading = null;
let isChoosing = false;
let isMoving = false; // an arrow waits for the list
let movedTo = null; // the option that the arrows have reached

const options = () => [...list.querySelectorAll('[role="option"]')];
const selectedOption = () => list.querySelector('[aria-selected="true"]');

function selectOption(option) {
  for (const other of options()) other.ariaSelected = String(other === option);
  if (!option) return activeInput.removeAttribute("aria-activedescendant");
  activeInput.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function hide() {
  movedTo = null;
  list.remove();
  activeInput?.removeAttribute("aria-activedescendant");
  if (activeInput) activeInput.ariaExpanded = "false";
  activeInput = null;
}

function positionList(input) {
  const box = input.getBoundingClientRect();
  const below = innerHeight - box.bottom;
  const upwards = below < 200 && box.top > below;
  Object.assign(list.style, {
    left: `${box.left}px`,
    minWidth: `${box.width}px`,
    maxWidth: `${Math.min(640, innerWidth - box.left - 12)}px`,
    maxHeight: `${Math.min(340, (upwards ? box.top : below) - 12)}px`,
    top: upwards ? "auto" : `${box.bottom + 3}px`,
    bottom: upwards ? `${innerHeight - box.top + 3}px` : "auto",
  });
}

async function show(input) {
  const answer = await fetchNewest(`${input.dataset.complete}?${new URLSearchParams({ text: input.value })}`);
  if (!answer || document.activeElement !== input) return;
  hide();
  if (!answer.ok || !answer.content.children.length) return;
  activeInput = input;
  list.replaceChildren(answer.content);
  list.ariaLabel = input.ariaLabel ?? input.labels[0].firstElementChild.textContent;
  (input.closest("dialog") ?? document.querySelector("main")).append(list);
  positionList(input);
  list.showPopover();
  input.ariaExpanded = "true";
  selectOption(selectedOption());
}

function load(input) {
  movedTo = null;
  isMoving = false;
  const request = show(input).finally(() => {
    if (loading === request) loading = null;
  });
  loading = request;
}

/** Fills the input with the option's value. Without an option, the typed text stays. */
function choose(input, option, key) {
  const value = option ? option.dataset.value : input.value.trim();
  const detail = { exact: key?.key === "Enter" && input.value.trim() === value, shift: key?.shiftKey };
  hide();
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  if (key?.key !== "Tab") input.dispatchEvent(new CustomEvent("completed", { bubbles: true, detail }));
}

function prepareInputs() {
  for (const input of document.querySelectorAll("[data-complete]:not([role])")) {
    Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list", autocomplete: "off" });
    input.setAttribute("aria-controls", list.id);
  }
}

on("input", "[data-complete]", (input, event) => {
  if (event.isTrusted) load(input);
});

/** Waits for the list that belongs to the typed text. Resolves to false if the person has gone on meanwhile. */
async function listIsThere(input) {
  const text = input.value;
  await loading;
  return input.value === text && document.activeElement === input;
}

async function move(input, step) {
  if (!activeInput && !loading) return load(input);
  if (loading && !(await listIsThere(input))) return;
  if (!activeInput) return;
  const all = options();
  movedTo = all.at(Math.max(all.indexOf(selectedOption()) + step, -1) % all.length);
  selectOption(movedTo);
}

/** A number is taken as typed. For a name, the best match is filled in, and no further Enter counts until then. */
async function enter(input, event) {
  if (!loading) return choose(input, selectedOption(), event);
  if (!isMoving && !/\p{L}/u.test(input.value)) return choose(input, null, event);
  isChoosing = true;
  const isThere = await listIsThere(input);
  isChoosing = false;
  if (isThere) choose(input, activeInput && selectedOption(), event);
}

on("keydown", "[data-complete]", (input, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    isMoving = Boolean(loading);
    move(input, step);
  } else if (event.key === "Enter" && (activeInput || loading || event.repeat)) {
    event.preventDefault();
    if (!isChoosing && !event.repeat) enter(input, event);
  } else if (event.key === "Tab" && movedTo) {
    choose(input, movedTo, event);
  } else if (event.key === "Escape" && activeInput) {
    event.preventDefault();
    hide();
  }
});

on("focusout", "[data-complete]", hide);
list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const option = event.target.closest('[role="option"]');
  if (option) choose(activeInput, option);
});
document.addEventListener("swapped", prepareInputs);
prepareInputs();
