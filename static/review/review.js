// The keys of the review pages: each control names its key in `data-key`.

const waiting = [];
let busy = false;
let leaving = false;

function press(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (control instanceof HTMLInputElement) {
    control.focus();
    control.select();
  } else control?.click();
}

function isForThePage(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (event.target.closest("input:not([type=checkbox]), .filters select, textarea")) return false;
  if (event.key === "Enter") return !event.target.closest("a, summary, select, button:not([data-key=enter])");
  return /^[a-z]$/i.test(event.key);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return event.target.blur();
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

addEventListener("pageshow", () => (leaving = false));

document.addEventListener("htmx:beforeRequest", (event) => {
  if (leaving) event.preventDefault();
  else if (event.detail.target.id === "desk") busy = true;
});

document.addEventListener("htmx:afterSettle", (event) => {
  if (event.target.id !== "desk") return;
  busy = false;
  if (document.activeElement === document.body) event.target.querySelector("[data-key=enter]").focus({ preventScroll: true });
  showPair();
  while (waiting.length && !busy && !leaving) press(waiting.shift());
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    if (!event.target.closest("#desk")) return;
    [busy, waiting.length] = [false, 0];
    const status = document.querySelector("#draft [role=status]");
    [status.className, status.textContent] = ["bad", document.querySelector("#desk").dataset.failed];
  });
}

function showPair() {
  if (matchMedia("(min-width: 52rem)").matches) document.querySelector("#desk .marked")?.scrollIntoView({ block: "nearest" });
}

showPair();
