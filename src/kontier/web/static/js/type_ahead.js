// Keys pressed while the page waits for a line or a dialog. They are kept, and pressed again once it is there,
// so that the same keys mean the same however fast they come. A key that would book is never pressed again.

import { isWaiting, toast } from "./parts.js";

const KEPT = /^(.|Backspace|Escape|Arrow\w+)$/u;
const HELD_BACK = /^(Enter|Tab)$/;
const kept = [];
let isInterrupted = false;
let lacksEnter = false; // the Enter after the kept keys was held back, so further typing is meant for a later line

const isTextField = (element) => element.matches('textarea, input:not([type="radio"], [type="checkbox"])');
const isTyping = ({ key }) => key.length === 1;

function pressAgain(init) {
  const target = document.activeElement;
  if (!target.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true }))) return;
  if (init.key === "Escape") return target.closest("dialog")?.close();
  if (!isTextField(document.activeElement)) return;
  if (isTyping(init)) document.execCommand("insertText", false, init.key);
  else if (init.key === "Backspace") document.execCommand("delete");
}

/** Drops what was typed for a line that did not come. The rest of it must not act on this one either. */
function interrupt() {
  kept.length = 0;
  isInterrupted = true;
  if (document.getElementById("interruption")) return;
  const notice = document.getElementById("interrupted").content.firstElementChild.cloneNode(true);
  notice.id = "interruption";
  toast(notice, { besideOthers: true });
}

function resume() {
  isInterrupted = lacksEnter = false;
  document.getElementById("interruption")?.remove();
}

function keep({ key, shiftKey, repeat }) {
  if (key === "Enter") lacksEnter ||= kept.some(isTyping);
  else if (KEPT.test(key) && !repeat) kept.push({ key, shiftKey });
}

function intercept(event) {
  if (!event.isTrusted || !event.key || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(KEPT.test(event.key) || HELD_BACK.test(event.key))) return;
  if (lacksEnter && /^\d$/.test(event.key)) interrupt();
  if (isInterrupted) {
    if (event.key === "Escape") resume();
  } else if (isWaiting() && (kept.length || !event.target.closest("#filter"))) {
    keep(event);
  } else {
    lacksEnter = false;
    return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("keydown", intercept, true);
addEventListener("pointerdown", resume, true);
document.addEventListener("waited", ({ detail }) => {
  if (!detail.arrived && kept.splice(0).some(isTyping)) interrupt();
  while (kept.length && !isWaiting()) pressAgain(kept.shift());
});
