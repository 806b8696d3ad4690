// Runs the upload form: takes dropped files, sends a folder's paths, and refuses what is too large before it is sent.

const form = /** @type {HTMLFormElement} */ (document.querySelector("#upload"));
const { files, folder, paths, text } = /** @type {HTMLFormControlsCollection & Record<string, HTMLInputElement & {files: FileList}>} */ (form.elements);
const refusal = /** @type {HTMLElement} */ (document.querySelector("#refusal"));
const sending = /** @type {HTMLElement} */ (document.querySelector("#sending"));

const megabytes = (/** @type {File[]} */ list) => list.reduce((sum, file) => sum + file.size, 0) / 1e6;

function isTooLarge() {
  const all = [...files.files, ...folder.files];
  const limits = form.dataset;
  return (
    all.length > Number(limits.files) ||
    megabytes(all) > Number(limits.allMb) ||
    megabytes([...folder.files]) > Number(limits.fileMb) ||
    all.some((file) => megabytes([file]) > Number(limits.fileMb)) ||
    new Blob([text.value]).size > Number(limits.text)
  );
}

form.addEventListener("submit", (event) => {
  refusal.hidden = !isTooLarge();
  sending.hidden = !refusal.hidden;
  refusal.textContent = form.dataset.tooLarge ?? "";
  paths.value = JSON.stringify([...folder.files].map((file) => file.webkitRelativePath));
  if (!refusal.hidden) event.preventDefault();
});

addEventListener("pageshow", () => sending.toggleAttribute("hidden", true));

const zone = /** @type {HTMLElement} */ (form.querySelector(".drop"));
zone.addEventListener("dragover", (event) => event.preventDefault());
zone.addEventListener("drop", (event) => {
  event.preventDefault();
  if (!event.dataTransfer) return;
  // A browser cannot send a dropped folder as a file, so it opens the chooser for folders instead.
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) folder.click();
  else files.files = event.dataTransfer.files;
});
