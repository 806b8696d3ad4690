// Guards every form: asks first where it must, sends it only once, and keeps what was typed when the language changes.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const TYPED = "abbacus:typed";
// After this long a form can be sent again, in case the person has stopped the browser.
const LOCK_MILLISECONDS = 10_000;
/** @type {Set<HTMLFormElement>} */
const underWay = new Set();

/** @returns {[string, Field][]} The fields that a person fills in, each under a key that is the same in every language. */
function fields() {
  const all = /** @type {NodeListOf<Field>} */ (document.querySelectorAll("main form :is(input, select, textarea)"));
  // Passwords are not written to the browser's storage, and a script cannot choose files.
  const kept = [...all].filter((field) => !["hidden", "password", "file"].includes(field.type));
  return kept.map((field, index) => [`${index} ${field.name}`, field]);
}

/** @returns {field is HTMLInputElement & {type: "checkbox" | "radio"}} */
function isBox(/** @type {Field} */ field) {
  return ["checkbox", "radio"].includes(field.type);
}

function isChanged(/** @type {Field} */ field) {
  if (field instanceof HTMLSelectElement) return [...field.options].some((option) => option.selected !== option.defaultSelected);
  return isBox(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** Untouched fields take the new language's defaults. A form that came back with errors holds only what was typed. */
function keepTyped(/** @type {boolean} */ everything) {
  const changed = fields().filter(([, field]) => everything || isChanged(field));
  const values = changed.map(([key, field]) => [key, isBox(field) ? field.checked : field.value]);
  sessionStorage.setItem(TYPED, JSON.stringify(Object.fromEntries(values)));
}

function restoreTyped() {
  /** @type {Record<string, string | boolean>} */
  const values = JSON.parse(sessionStorage.getItem(TYPED) ?? "{}");
  sessionStorage.removeItem(TYPED);
  for (const [key, field] of fields()) {
    const value = values[key];
    if (value === undefined || value === (isBox(field) ? field.checked : field.value)) continue;
    if (isBox(field)) field.checked = value === true;
    else field.value = String(value);
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (underWay.has(form) || (question && !confirm(question))) event.preventDefault();
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.id === "language") keepTyped("afterPost" in form.dataset);
  underWay.add(form);
  setTimeout(() => underWay.delete(form), LOCK_MILLISECONDS);
});

// On a quick site, the second half of a double click lands on the next page, perhaps on the button that reverses it.
document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("form[method='post']:not([hx-post]) button:not([type='button'], [hx-post])");
  if (button && event.detail > 1) event.preventDefault();
});

addEventListener("pageshow", () => underWay.clear());
addEventListener("load", restoreTyped);
