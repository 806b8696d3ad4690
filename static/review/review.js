// Handles the keys of the review pages: each control names its key in `data-key`.

// A key that led to this page does nothing more until it has rested this long, in milliseconds.
const REST = 600;
const LAST_KEY = "review-last-key";

const find = (/** @type {string} */ selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));
const targetOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.target);

const field = /** @type {HTMLInputElement | null} */ (find("#scheme"));
const waiting = /** @type {string[]} */ ([]);
// Whether the answer to one of the desk's buttons is on its way.
let busy = false;
let typedSinceRequest = false;
let leaving = false;
let restingKey = sessionStorage.getItem(LAST_KEY);
let restingSince = Date.now();
sessionStorage.removeItem(LAST_KEY);

function press(/** @type {string} */ key) {
  const control = find(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLInputElement) {
    control.focus();
    control.select();
  } else control?.click();
}

function isForThePage(/** @type {KeyboardEvent} */ event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (targetOf(event).closest("input:not([type=checkbox]), .filters select, textarea")) return false;
  if (event.key === "Enter") return !targetOf(event).closest("a, summary, select, button:not([data-key=enter])");
  return /^[a-z]$/i.test(event.key);
}

/** Returns whether the key is an echo of the press that led here. Each echo starts the rest anew. */
function isEcho(/** @type {string} */ key) {
  if (key !== restingKey || Date.now() - restingSince >= REST) return false;
  restingSince = Date.now();
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return targetOf(event).blur();
  // A held Enter must not send a form from a field or a button either.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (!isForThePage(event)) return;
  event.preventDefault();
  if (event.repeat || leaving) return;
  const key = event.key.toLowerCase();
  // A quick Enter after a verdict must confirm the corrected scheme, so it waits for it. The letters after T cannot wait.
  if (busy && key !== "t") waiting.push(key);
  else press(key);
});

// Keys, the mouse and Enter in a field all end in a click on the control.
document.addEventListener(
  "click",
  (event) => {
    const control = /** @type {HTMLElement | null} */ (targetOf(event).closest("a[data-key], button[data-key]"));
    if (!control?.dataset.key) return;
    if (control.hasAttribute("hx-post")) restingKey = null;
    else if (isEcho(control.dataset.key)) event.preventDefault();
    else sessionStorage.setItem(LAST_KEY, control.dataset.key);
  },
  { capture: true },
);

// What is typed outranks the answer to an earlier key.
field?.addEventListener("input", () => {
  typedSinceRequest = true;
  restingKey = null;
  waiting.length = 0;
});

function guardSubmit(/** @type {SubmitEvent} */ event) {
  const mustWait = busy && !typedSinceRequest;
  if (mustWait || leaving) event.preventDefault();
  if (mustWait && event.submitter?.dataset.key) waiting.push(event.submitter.dataset.key);
}

// The site's own guard of forms runs between these two, and must know of a form that is held back.
document.addEventListener("submit", guardSubmit, { capture: true });
addEventListener("submit", (event) => {
  leaving ||= !event.defaultPrevented;
});

addEventListener("pageshow", () => {
  leaving = false;
});

document.addEventListener("htmx:confirm", (event) => {
  // A preview that is due only after a button was pressed must not cancel that button's request.
  const isOutdated = event.target === field && !typedSinceRequest;
  if (leaving || isOutdated) event.preventDefault();
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!targetOf(event).closest("#desk")) return;
  busy = event.target !== field;
  if (busy) typedSinceRequest = false;
});

document.addEventListener("htmx:afterSettle", (event) => {
  if (targetOf(event).id !== "state" || !field) return;
  busy = false;
  if (!typedSinceRequest && field.value !== targetOf(event).dataset.letters) {
    field.value = targetOf(event).dataset.letters ?? "";
    if (document.activeElement === field) field.select();
  }
  if (document.activeElement === document.body) find("#desk [data-key=enter]")?.focus({ preventScroll: true });
  showPair();
  while (waiting.length && !busy && !leaving) press(waiting.shift() ?? "");
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    if (!targetOf(event).closest("#desk")) return;
    [busy, waiting.length] = [false, 0];
    const status = find("#draft [role=status]");
    if (status) Object.assign(status, { className: "bad", textContent: find("#desk")?.dataset.failed });
  });
}

function showPair() {
  if (matchMedia("(min-width: 52rem)").matches) find("#desk .marked")?.scrollIntoView({ block: "nearest" });
}

// A browser puts the cursor before the letters of a field that it focuses by itself.
if (field?.autofocus && field.value === field.defaultValue) field.setSelectionRange(field.value.length, field.value.length);
showPair();
