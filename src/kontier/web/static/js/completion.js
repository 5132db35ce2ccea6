// A list of accounts or suppliers under an input with data-complete="URL". A choice raises "completed".

import { newestOnly, on } from "./parts.js";

const askNewest = newestOnly();
const list = Object.assign(document.createElement("div"), { id: "completions", className: "completions" });
list.popover = "manual";
list.role = "listbox";
list.tabIndex = -1;
let owner = null;
let loading = null;

const options = () => [...list.querySelectorAll('[role="option"]')];
const marked = () => list.querySelector('[aria-selected="true"]');

function mark(option) {
  for (const each of options()) each.ariaSelected = String(each === option);
  if (!option) return owner.removeAttribute("aria-activedescendant");
  owner.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function hide() {
  list.remove();
  owner?.removeAttribute("aria-activedescendant");
  if (owner) owner.ariaExpanded = "false";
  owner = null;
}

function place(input) {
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
  const answer = await askNewest(`${input.dataset.complete}?${new URLSearchParams({ text: input.value })}`);
  if (!answer?.ok || document.activeElement !== input) return;
  hide();
  if (!answer.content.children.length) return;
  owner = input;
  list.replaceChildren(answer.content);
  list.ariaLabel = input.ariaLabel ?? input.labels[0].firstElementChild.textContent;
  (input.closest("dialog") ?? document.querySelector("main")).append(list);
  place(input);
  list.showPopover();
  input.ariaExpanded = "true";
  mark(marked());
}

function load(input) {
  const mine = show(input).finally(() => {
    if (loading === mine) loading = null;
  });
  loading = mine;
}

/** Without an option, what was typed stands. */
function choose(input, option, key) {
  const value = option ? option.dataset.value : input.value.trim();
  const detail = { exact: key?.key === "Enter" && input.value.trim() === value, shift: key?.shiftKey };
  hide();
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  if (key?.key !== "Tab") input.dispatchEvent(new CustomEvent("completed", { bubbles: true, detail }));
}

function prepare() {
  for (const input of document.querySelectorAll("[data-complete]:not([role])")) {
    Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list", autocomplete: "off" });
    input.setAttribute("aria-controls", list.id);
  }
}

on("input", "[data-complete]", (input, event) => {
  if (event.isTrusted) load(input);
});

on("keydown", "[data-complete]", async (input, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    if (!owner) return load(input);
    const all = options();
    mark(all.at(Math.max(all.indexOf(marked()) + step, -1) % all.length));
  } else if (event.key === "Enter" && (owner || loading)) {
    event.preventDefault();
    await loading; // quick typists press Enter before the list for their last key is there
    choose(input, owner && marked(), event);
  } else if (event.key === "Tab" && owner && marked() && !loading) {
    choose(input, marked(), event);
  } else if (event.key === "Escape" && owner) {
    event.preventDefault();
    hide();
  }
});

on("focusout", "[data-complete]", hide);
list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const option = event.target.closest('[role="option"]');
  if (option) choose(owner, option);
});
document.addEventListener("swapped", prepare);
prepare();
