// Shows only the controls of Compare that the present choices need, and keeps the others out of the address.

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

const form = /** @type {HTMLFormElement} */ (document.getElementById("question"));
const field = (/** @type {string} */ name) => /** @type {Field} */ (form.elements.namedItem(name));
const loaded = new FormData(form);

function show(/** @type {string} */ selector, /** @type {(data: DOMStringMap) => boolean} */ isNeeded) {
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))) {
    box.hidden = !isNeeded(box.dataset);
    for (const input of /** @type {NodeListOf<Field>} */ (box.querySelectorAll("input, select"))) input.disabled = box.hidden;
  }
}

function update() {
  const words = (/** @type {string | undefined} */ list) => list?.split(" ") ?? [];
  show("[data-for]", (data) => words(data.for).includes(field("count").value));
  show("[data-for-periods]", () => !field("by").value);
  show("[data-until]", (data) => words(data.until).every((name) => field(name).value === loaded.get(name)));
}

form.addEventListener("input", update);

// An address that people share should hold only what they chose.
form.addEventListener("formdata", ({ formData }) => {
  for (const name of new Set(formData.keys())) if (!formData.getAll(name).some(Boolean)) formData.delete(name);
});

// After the back button, the controls must again say what the figures show.
addEventListener("pageshow", (event) => {
  if (event.persisted) form.reset();
  update();
});
