// Handles the keys of the review pages: each control names its key in `data-key`.

const waiting = /** @type {string[]} */ ([]);
let busy = false;
let leaving = false;

const find = (/** @type {string} */ selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));
const targetOf = (/** @type {Event} */ event) => /** @type {HTMLElement} */ (event.target);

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

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return targetOf(event).blur();
  if (!isForThePage(event)) return;
  event.preventDefault();
  // A key that is held down must not confirm items unseen.
  if (event.repeat || leaving) return;
  // A quick Enter after a verdict must confirm the corrected scheme, so it waits for it.
  if (busy) waiting.push(event.key.toLowerCase());
  else press(event.key.toLowerCase());
});

document.addEventListener("submit", (event) => {
  if (busy || leaving) event.preventDefault();
  if (busy && event.submitter?.dataset.key) waiting.push(event.submitter.dataset.key);
  leaving ||= !event.defaultPrevented;
});

addEventListener("pageshow", () => {
  leaving = false;
});

document.addEventListener("htmx:beforeRequest", (event) => {
  if (leaving) event.preventDefault();
  else if (/** @type {HtmxEvent} */ (event).detail.target.id === "desk") busy = true;
});

document.addEventListener("htmx:afterSettle", (event) => {
  if (targetOf(event).id !== "desk") return;
  busy = false;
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

showPair();
