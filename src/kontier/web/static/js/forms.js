// Forms that are sent without leaving the page, so that an error costs nothing that was typed.

import { confirmed } from "./dialogs.js";
import { fetchPart, newestOnly, on, swap, toast, waitFor } from "./parts.js";

const TYPING_PAUSE_MS = 120;
const fetchLive = newestOnly();
let refreshTimer;
let sentCount = 0;

export const fieldsOf = (form, submitter) => new URLSearchParams(new FormData(form, submitter));

export function showFormError(form, content) {
  const notice = content.querySelector(".notice");
  if (form.matches(".inline") && !form.closest("dialog")) return toast(notice);
  form.insertBefore(notice, form.querySelector(":scope > .conclusion"));
  notice.scrollIntoView({ block: "nearest" });
}

/**
 * Sends a form once at a time. A "sent" event on the document follows where it succeeded.
 * An answer marked data-stopped has a question or a conflict, and takes the person no further.
 */
export async function send(form, body, url = form.getAttribute("action")) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(":scope > .notice.bad")?.remove();
  clearTimeout(refreshTimer);
  sentCount++;
  await waitFor(async () => {
    const { ok, status, content } = await fetchPart(url, body);
    form.ariaBusy = "false";
    if (!ok) {
      showFormError(form, content);
      if (status && form.dataset.live) refresh(form);
      return false;
    }
    const needsAttention = content.querySelector("[data-stopped]");
    form.closest("dialog")?.close();
    swap(content);
    document.dispatchEvent(new CustomEvent("sent", { detail: { form } }));
    return !needsAttention;
  });
}

/** Shows what the form would do. An answer is dropped if the form has been sent since it was asked for. */
export async function refresh(form) {
  const sentBefore = sentCount;
  const answer = await fetchLive(form.dataset.live, fieldsOf(form));
  if (answer?.ok && sentCount === sentBefore) swap(answer.content);
}

on("submit", "form[data-send]", async (form, event) => {
  event.preventDefault();
  const { submitter } = event;
  if (form.dataset.confirm && !(await confirmed(form.dataset.confirm))) return;
  const body = form.querySelector('[type="file"]') ? new FormData(form, submitter) : fieldsOf(form, submitter);
  send(form, body, submitter?.getAttribute("formaction") ?? undefined);
});

on("input", "form[data-live]", (form) => {
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(() => refresh(form), TYPING_PAUSE_MS);
});

on("change", "[data-submit]", (control) => control.form.requestSubmit());

// Enter on a fully typed account saves, as it does in the fields beside it.
on("completed", ".handling input", (input, { detail }) => detail.exact && input.form.requestSubmit());

// A rate and a case number belong to the treatment that they were typed for.
on("input", ".stated-treatment select", (select) => {
  const fields = select.closest(".stated-treatment").querySelectorAll('[name^="rate"], [name^="case_number"]');
  for (const field of fields) field.value = "";
});

// A button with data-add-row="ID" repeats the row in <template id="ID"> before that template.
on("click", "[data-add-row]", (button) => {
  const template = document.getElementById(button.dataset.addRow);
  template.before(template.content.cloneNode(true));
  document.dispatchEvent(new Event("swapped"));
  template.previousElementSibling.querySelector("input").focus();
});
