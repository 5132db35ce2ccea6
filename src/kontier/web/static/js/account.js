// Choosing the line's account. Only the order of the keys counts, never the time between them.

import { refresh } from "./forms.js";
import { on } from "./parts.js";

const byId = (id) => document.getElementById(id);
const offers = () => [...document.querySelectorAll('#decision [name="account"]:not([value=""])')];
let firstDigit = ""; // it has chosen a suggestion or an answer, but begins a number if a digit comes next

function pointRuleTo(account) {
  if (!byId("make-rule")) return;
  const rule = new URL(byId("make-rule").href);
  rule.searchParams.set("to", account);
  byId("make-rule").href = rule;
}

function chooseOffer(radio) {
  if (!radio) return;
  radio.checked = true;
  byId("other").value = "";
  pointRuleTo(radio.value);
  refresh(radio.form);
  for (const why of document.querySelectorAll(".why")) why.hidden = why.dataset.account !== radio.value;
}

export function chooseNextOffer() {
  const all = offers();
  chooseOffer(all[(all.findIndex((radio) => radio.checked) + 1) % all.length]);
}

function typeAccount(input) {
  const account = input.value.trim();
  const radios = [...input.form.querySelectorAll('[name="account"]')];
  if (!account) return chooseOffer(radios[0]);
  for (const radio of radios) radio.checked = false;
  pointRuleTo(account);
}

export function setFirstDigit(digit = "") {
  firstDigit = digit;
  const other = byId("other");
  if (other) other.placeholder = digit ? `${digit} …` : other.ariaLabel;
}

export function handleDigit(event) {
  const earlier = firstDigit;
  const answer = event.target.closest(".question")?.querySelectorAll("button")[event.key - 1];
  const offer = offers()[event.key - 1];
  if (!earlier && (answer || offer)) {
    setFirstDigit(event.key);
    return answer ? answer.focus() : chooseOffer(offer); // only Enter answers
  }
  setFirstDigit();
  byId("other").value = earlier;
  byId("other").focus(); // the key itself then lands in the field
}

on("change", '#decision [name="account"]', chooseOffer);
on("input", "#other", typeAccount);
addEventListener("pointerdown", () => setFirstDigit());
// An account that is added on the spot is the one meant for this line.
document.addEventListener("sent", ({ detail: { form } }) => {
  if (form.id !== "new-account" || !byId("other")) return;
  byId("other").value = form.elements.number.value.trim();
  byId("other").dispatchEvent(new Event("input", { bubbles: true }));
});
// The dialog for a new account opens with the number that was typed.
document.addEventListener("swapped", () => {
  const field = byId("new-account")?.elements.number;
  const typed = byId("other")?.value.trim() ?? "";
  if (field && /^\d\S*$/.test(typed)) field.defaultValue = typed;
});
