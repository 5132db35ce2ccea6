// An export whose answer got lost may still have made its batch, so the page asks until it knows.

import { fieldsOf } from "./forms.js";
import { fetchPart } from "./parts.js";

const PAUSE_MS = 2000;
const form = document.getElementById("batch");
const offline = document.getElementById("offline").content.textContent.trim();
let wasCutOff = false;

async function watch() {
  const notice = form.querySelector(":scope > .notice.bad");
  wasCutOff ||= notice?.textContent.trim() === offline;
  if (wasCutOff) {
    const { ok, content } = await fetchPart(form.dataset.live, fieldsOf(form));
    const made = ok && content.querySelector("#ready-batches");
    if (made && made.textContent !== document.getElementById("ready-batches").textContent) return location.reload();
  }
  setTimeout(watch, PAUSE_MS);
}

watch();
