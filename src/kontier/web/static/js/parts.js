// Asking the server for parts of a page, and putting them in place. Only the server makes markup.

const csrf = document.querySelector('meta[name="csrf"]').content;

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Requests a part, by POST if there is a body. Resolves to { ok, status, content }. If not ok, `content` is a notice. */
export async function fetchPart(url, body) {
  const method = body ? "POST" : "GET";
  try {
    const response = await fetch(url, { method, body, headers: { "X-Part": "1", "X-CSRF-Token": csrf } });
    document.querySelector("#toasts [data-offline]")?.remove();
    const next = response.headers.get("X-Location") ?? (response.redirected && response.url);
    if (next) {
      location.assign(next);
      return new Promise(() => {}); // the caller stays busy until the next page is there
    }
    const content = parse(await response.text());
    if (response.ok || content.querySelector(".notice")) return { ok: response.ok, status: response.status, content };
  } catch {
    // The connection failed, which the notice below says.
  }
  const content = document.getElementById("offline").content.cloneNode(true);
  content.firstElementChild.dataset.offline = "";
  return { ok: false, status: 0, content };
}

/**
 * Each top-level element replaces the one with its id, and notices without an id become toasts.
 * One marked data-typed stays while the user is in it.
 */
export function swap(content) {
  const focused = document.activeElement;
  for (const part of [...content.children]) {
    const old = part.id && document.getElementById(part.id);
    if (!part.id && part.matches(".notice")) toast(part);
    else if (old && !(old.matches("[data-typed]") && old.contains(focused))) replace(old, part);
  }
  if (focused.id && !focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("swapped"));
}

function replace(old, part) {
  const scrolled = [...old.querySelectorAll(".scroll")].map(({ scrollLeft, scrollTop }) => ({ scrollLeft, scrollTop }));
  old.replaceWith(part);
  part.querySelectorAll(".scroll").forEach((element, index) => Object.assign(element, scrolled[index]));
}

export function toast(notice, { besideOthers = false } = {}) {
  document.getElementById("toasts")[besideOthers ? "append" : "replaceChildren"](notice);
  dismissLater(notice);
}

/** Removes a notice on a click, and after some seconds unless it reports a problem. */
export function dismissLater(notice) {
  notice.addEventListener("click", () => notice.remove());
  if (!notice.matches(".bad")) setTimeout(() => notice.remove(), 6000);
}

/** A function like `fetchPart` that resolves to null where a later call has overtaken this one. */
export function newestOnly() {
  let newest = 0;
  return async (url, body) => {
    const turn = ++newest;
    const answer = await fetchPart(url, body);
    return turn === newest ? answer : null;
  };
}

let waits = 0;

/** Whether what is on the screen is about to be replaced. */
export const isWaiting = () => waits > 0;

/**
 * Runs work that replaces what is on the screen. It resolves to false if the person is not taken onward.
 * A "waited" event on the document follows the last such work, and says whether that `arrived`.
 */
export async function waitFor(work) {
  let arrived = false;
  waits++;
  try {
    arrived = (await work()) !== false;
  } finally {
    if (!--waits) document.dispatchEvent(new CustomEvent("waited", { detail: { arrived } }));
  }
}

/** Handles an event on all elements that match, also those that come later. */
export function on(type, selector, handle) {
  const listener = (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  };
  document.addEventListener(type, listener, type === "toggle" || type === "close");
}
