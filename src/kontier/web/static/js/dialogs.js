// Pages that open above the current one, and the question before a step that is hard to take back.

import { fetchPart, on, swap, waitFor } from "./parts.js";

export const openDialog = (url) =>
  waitFor(async () => {
    const { ok, content } = await fetchPart(url);
    if (!ok) {
      swap(content);
      return false;
    }
    const dialog = content.querySelector("dialog");
    dialog.dataset.passing = "";
    document.body.append(dialog);
    document.dispatchEvent(new Event("swapped"));
    dialog.showModal();
  });

export function confirmed(question) {
  const dialog = document.getElementById("confirmation");
  document.getElementById("confirmation-question").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

on("click", "a[data-dialog], dialog :is(.pager, .tabs) a", async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const replaced = link.matches("[data-dialog]") ? null : link.closest("dialog");
  replaced?.close();
  await openDialog(link.getAttribute("href"));
});

on("click", "[data-close]", (button) => button.closest("dialog").close());
on("close", "dialog[data-passing]", (dialog) => dialog.remove());
