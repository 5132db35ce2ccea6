// The keys that settle a flag which shows two documents side by side.

import { isWaiting } from "./parts.js";

addEventListener("keydown", (event) => {
  const isPlain = event.isTrusted && !(event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
  const isTyping = event.target.matches('select, textarea, input:not([type="radio"], [type="checkbox"])');
  if (!isPlain || isTyping || isWaiting() || document.querySelector("dialog[open]")) return;
  const buttons = [...document.querySelectorAll(".flag [aria-keyshortcuts]")];
  buttons.find((button) => button.ariaKeyShortcuts === event.key.toUpperCase())?.click();
});
