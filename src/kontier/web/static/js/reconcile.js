// Assigning lines by key: the arrows choose a line, and a digit gives it the account with that digit.

import { isWaiting, on } from "./parts.js";

const rows = () => [...document.querySelectorAll(".assignable")];
const current = () => document.activeElement.closest(".assignable");

let answered = 0;

function goToOpenLine() {
  const open = [...rows().slice(answered), ...rows()].find((row) => row.matches(".open"));
  (open ?? document.getElementById("following"))?.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input") || isWaiting()) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    rows()[rows().indexOf(current()) + step]?.focus();
  } else if (/^[1-9]$/.test(event.key) && !event.repeat) {
    current()?.querySelector(`[data-key="${event.key}"]`)?.click();
  } else if (event.key.toLowerCase() === "n") {
    document.getElementById("following")?.click();
  }
});

on("submit", ".assignable", (row) => (answered = rows().indexOf(row)));
document.addEventListener("sent", goToOpenLine);
(document.getElementById(location.hash.slice(1)) ?? document.querySelector(".assignable.open"))?.focus();
