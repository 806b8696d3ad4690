// On every page: marks the current tab, runs copy buttons, and reloads after jobs.

import "./time-zones.js";
import "./forms.js";

function markCurrentTab(/** @type {Element} */ tabs) {
  const matching = [...tabs.querySelectorAll("a")].filter((tab) => location.pathname.startsWith(tab.pathname));
  matching.sort((a, b) => b.pathname.length - a.pathname.length)[0]?.setAttribute("aria-current", "page");
}

async function copy(/** @type {HTMLElement} */ button) {
  const field = /** @type {HTMLInputElement} */ (button.parentElement?.querySelector("input"));
  field.select();
  // The clipboard API is missing on plain HTTP, which is what a classroom has.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied ?? "";
}

document.querySelectorAll(".tabs").forEach(markCurrentTab);

document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-copy]");
  if (button instanceof HTMLElement) copy(button);
});

document.addEventListener("jobs-done", () => {
  if (document.querySelector("[data-reload-after-jobs]")) location.reload();
});
