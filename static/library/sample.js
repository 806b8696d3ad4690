// The sample's rules and its name are one form, in which Enter draws. In the name it saves instead.

document.querySelector("#id_name")?.addEventListener("keydown", (event) => {
  if (/** @type {KeyboardEvent} */ (event).key !== "Enter") return;
  event.preventDefault();
  /** @type {HTMLButtonElement} */ (document.querySelector("#save-sample")).click();
});
