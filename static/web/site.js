// What every page has: the current tab, copy buttons, questions before a form is sent, reloading after jobs.

function markCurrentTab(tabs) {
  const matching = [...tabs.querySelectorAll("a")].filter((tab) => location.pathname.startsWith(tab.pathname));
  matching.sort((a, b) => b.pathname.length - a.pathname.length)[0]?.setAttribute("aria-current", "page");
}

async function copy(button) {
  const field = button.parentElement.querySelector("input");
  field.select();
  // The clipboard API is missing on plain HTTP, which is what a classroom has.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied;
}

document.querySelectorAll(".tabs").forEach(markCurrentTab);

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("jobs-done", () => {
  if (document.querySelector("[data-reload-after-jobs]")) location.reload();
});
