// The ticks in the list of poems: the one in the heading ticks the page, and "all results" goes beyond it.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.choosing"));
const ticks = [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name='poem']"))];
const wholePage = /** @type {HTMLInputElement} */ (form.querySelector("#whole-page"));
const allResults = /** @type {HTMLInputElement | null} */ (form.querySelector("[name='all']"));
const counter = /** @type {HTMLOutputElement} */ (form.querySelector("output"));

function showChoice() {
  const ticked = ticks.filter((tick) => tick.checked).length;
  wholePage.checked = ticked === ticks.length;
  wholePage.indeterminate = ticked > 0 && !wholePage.checked;
  if (allResults && !wholePage.checked) allResults.checked = false;
  counter.value = (allResults?.checked ? Number(allResults.value) : ticked).toLocaleString(document.documentElement.lang);
}

for (const box of [wholePage, allResults]) {
  box?.addEventListener("change", () => {
    for (const tick of ticks) tick.checked = box.checked;
  });
}
form.addEventListener("change", showChoice);
// The browser puts the ticks back when someone returns to the list.
addEventListener("pageshow", showChoice);
