// The first page's box: it answers on a paste, on Ctrl-Enter and on a change of language, and says when the site is gone.

const form = /** @type {HTMLFormElement} */ (document.querySelector(".try > form"));
const text = /** @type {HTMLTextAreaElement} */ (document.getElementById("try-text"));
const answer = /** @type {HTMLElement} */ (document.getElementById("try-answer"));
const unreachable = /** @type {HTMLTemplateElement} */ (document.getElementById("try-unreachable"));

function ask() {
  if (text.value.trim()) form.requestSubmit();
}

text.addEventListener("input", (event) => {
  // The button in an earlier answer would start a corpus with the earlier text.
  answer.querySelector("form")?.remove();
  if (event instanceof InputEvent && event.inputType === "insertFromPaste") ask();
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ask();
});

document.getElementById("try-language")?.addEventListener("change", ask);

// On a phone, the answer begins below the screen.
answer.addEventListener("htmx:afterSwap", () => {
  if (answer.getBoundingClientRect().top > 0.7 * innerHeight) answer.scrollIntoView({ block: "start" });
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  form.addEventListener(failure, () => answer.replaceChildren(unreachable.content.cloneNode(true)));
}
