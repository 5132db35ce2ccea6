// Sending chosen or dropped files and folders, each under its path.

import { showFormError, send } from "./forms.js";
import { on } from "./parts.js";

const form = document.getElementById("drop");

/** Yields [file, path] for all files below an entry. A directory is read in portions, until one is empty. */
async function* filesIn(entry) {
  if (entry.isFile) {
    yield [await new Promise((done, fail) => entry.file(done, fail)), entry.fullPath.slice(1)];
    return;
  }
  const reader = entry.createReader();
  let entries;
  while ((entries = await new Promise((done, fail) => reader.readEntries(done, fail))).length) {
    for (const child of entries) yield* filesIn(child);
  }
}

function upload(files) {
  const body = new FormData();
  for (const [file, path] of files) body.append("files", file, path);
  return send(form, body);
}

async function uploadDropped(transfer) {
  // The items are gone once this event's handler has waited for anything.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const entriesAndFiles = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  try {
    for (const [entry, file] of entriesAndFiles) {
      if (!entry) files.push([file, file.name]);
      else for await (const fileAndPath of filesIn(entry)) files.push(fileAndPath);
    }
  } catch {
    return showFormError(form, document.getElementById("unopened").content.cloneNode(true));
  }
  if (entriesAndFiles.length) upload(files);
}

on("click", "[data-pick]", (button) => document.getElementById(button.dataset.pick).click());
on("change", '#drop [type="file"]', async (input) => {
  if (input.files.length) await upload([...input.files].map((file) => [file, file.webkitRelativePath || file.name]));
  input.value = "";
});

// The whole page takes a drop, or a near miss would make the browser open the file.
addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
addEventListener("dragleave", () => form.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  uploadDropped(event.dataTransfer);
});
