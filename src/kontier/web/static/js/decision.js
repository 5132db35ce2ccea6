// The fields beside the accounts. They show what Kontier concludes, until a person edits them.

import { fieldsOf, refresh } from "./forms.js";
import { on } from "./parts.js";

// Editing one of these fields states the others too, or takes back what contradicts it.
const STATES = {
  rate: "treatment",
  deductible: "treatment",
  case_number: "treatment",
  accrual_start: "accrual",
  accrual_end: "accrual",
};
const REVOKES = {
  treatment: ["tax_key", "rate", "deductible", "case_number"],
  rate: ["tax_key"],
  deductible: ["tax_key"],
  case_number: ["tax_key"],
  tax_key: ["treatment", "rate", "deductible", "case_number"],
};
const seen = new WeakSet();

const editedIn = (form) => new Set(form.elements.edited.value.split(" ").filter(Boolean));

function markEdited(field) {
  const edited = editedIn(field.form);
  for (const name of REVOKES[field.name] ?? []) edited.delete(name);
  edited.add(field.name).add(STATES[field.name] ?? field.name);
  if (field.name === "treatment") field.form.elements.rate.value = field.form.elements.case_number.value = "";
  field.form.elements.edited.value = [...edited].join(" ");
}

function showValue(field, value, label) {
  if (field.type === "checkbox") return void (field.checked = value);
  if (field.options && ![...field.options].some((option) => option.value === value)) field.add(new Option(label, value), 1);
  if (field.value !== (value ?? "")) field.value = value ?? "";
}

/** Puts the values that came with a new outcome into the fields that nobody has edited. */
function followOutcome() {
  const form = document.getElementById("decision");
  const outcome = document.querySelector(".outcome[data-values]");
  if (!form || !outcome || seen.has(outcome)) return;
  seen.add(outcome);
  const edited = editedIn(form);
  const asksNumber = "asksNumber" in outcome.dataset;
  if (asksNumber) edited.delete("treatment"); // the question's answer takes the select's place
  for (const [name, value] of Object.entries(JSON.parse(outcome.dataset.values))) {
    if (edited.has(name)) continue;
    showValue(form.elements[name], value, outcome.dataset.treatment);
    form.elements[name].disabled = value === null;
  }
  outcome.querySelector(".question[data-asked]")?.focus();
  if (asksNumber) {
    markEdited(form.elements.case_number);
    form.elements.case_number.focus();
  }
}

on("input", "#decision :is(.companions, .switches) :is(input, select)", markEdited);
on("change", '#decision [name="accrual"]', (box) => {
  const start = box.form.elements.accrual_start;
  if (box.checked && !start.value) start.focus();
});
// The dialog starts from the form as it stands. This runs before the link opens it.
document.addEventListener(
  "click",
  ({ target }) => {
    const link = target.closest?.("#split");
    if (!link) return;
    const choice = fieldsOf(link.closest("form"));
    choice.delete("csrf");
    link.dataset.address ??= link.getAttribute("href");
    link.href = `${link.dataset.address}&${new URLSearchParams({ choice })}`;
  },
  true,
);
document.addEventListener("swapped", () => {
  followOutcome();
  for (const form of document.querySelectorAll("dialog form[data-refresh]")) {
    delete form.dataset.refresh;
    refresh(form);
  }
});
