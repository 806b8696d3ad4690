// The form for a campaign's rules: opens a fold that holds an error, and guards what the curator has typed.

const form = /** @type {HTMLFormElement} */ (document.querySelector("form.rules"));
const guidelines = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("guidelines"));
const shippedButtons = [.../** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-guidelines]"))];
const shippedTexts = shippedButtons.map((button) => button.dataset.guidelines ?? "");
let unsaved = "unsaved" in form.dataset;

/** Replaces shipped guidelines, but never the curator's own: those get the shipped text below them. */
function useGuidelines(/** @type {string} */ shipped) {
  const typed = guidelines.value.trim();
  const isOwn = typed !== "" && !shippedTexts.includes(typed);
  if (!isOwn) guidelines.value = shipped;
  else if (!typed.includes(shipped)) guidelines.value = `${typed}\n\n${shipped}`;
  form.querySelector("#guidelines-added")?.toggleAttribute("hidden", !isOwn);
  unsaved = true;
}

for (const button of shippedButtons) button.addEventListener("click", () => useGuidelines(button.dataset.guidelines ?? ""));

// A browser cannot point at a wrong field in a closed fold, and would just not send the form.
form.addEventListener("invalid", (event) => /** @type {Element} */ (event.target).closest("details")?.setAttribute("open", ""), true);

form.addEventListener("input", () => {
  unsaved = true;
});
// Saving and switching the language both keep the text. Every other way off the page asks first.
addEventListener("submit", (event) => {
  if (!event.defaultPrevented) unsaved = false;
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
