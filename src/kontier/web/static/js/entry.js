// Typing an invoice in: Enter moves on to the next field, and a suggestion fills its row's account.

import { on } from "./parts.js";

const form = document.getElementById("entry");

function numberRows() {
  form.querySelectorAll(".offered").forEach((offered, place) => (offered.id = `offered-${place}`));
}

function focusNextField(field) {
  const stops = [...form.querySelectorAll('input:not([type="hidden"], [type="checkbox"]), .primary')];
  const follows = (stop) => field.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  stops.find((stop) => follows(stop) && !stop.closest("details:not([open])")).focus();
}

on("click", ".offered [data-account]", (button) => {
  const row = button.closest(".typed");
  const account = row.querySelector('[name="account"]');
  account.value = row.querySelector('[name="taken"]').value = button.dataset.account;
  account.focus();
});
on("input", '.typed [name="account"]', (account) => (account.closest(".typed").querySelector('[name="taken"]').value = ""));
on("completed", "#entry input", focusNextField);

// On the window, so that the list of completions handles the key first.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !form.contains(event.target)) return;
  if (event.ctrlKey || event.metaKey) form.requestSubmit();
  else if (!event.target.matches("input")) return;
  else if (!event.defaultPrevented) focusNextField(event.target);
  event.preventDefault();
});

document.addEventListener("swapped", numberRows);
numberRows();
