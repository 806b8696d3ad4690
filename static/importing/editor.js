// A click on a block's text opens its form. Once that is open, a click chooses a line, and with Shift the last line.

/** @returns {HTMLSelectElement[]} The selects for the first and the last line. Option 0 is no line. */
function selectsOf(/** @type {Element} */ block) {
  return [...block.querySelectorAll("select")];
}

function showChosenLines(/** @type {Element} */ block) {
  const [first, last] = selectsOf(block).map((select) => select.selectedIndex);
  const ends = [first || 1, last || first].sort((a, b) => a - b);
  block.querySelectorAll(".lines .line").forEach((line, index) => {
    line.classList.toggle("chosen", Boolean(first || last) && ends[0] <= index + 1 && index + 1 <= ends[1]);
  });
}

function choose(/** @type {Element} */ block, /** @type {Element} */ line, /** @type {boolean} */ asLast) {
  const [first, last] = selectsOf(block);
  if (!first) return;
  const option = [...block.querySelectorAll(".lines .line")].indexOf(line) + 1;
  if (asLast) {
    last.selectedIndex = option;
  } else {
    first.selectedIndex = first.selectedIndex === option ? 0 : option;
    last.selectedIndex = 0;
  }
  showChosenLines(block);
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const block = target.closest(".lines")?.closest(".block");
  const form = block?.querySelector("details");
  const isSelectingText = !event.shiftKey && getSelection()?.toString();
  if (!block || !form || isSelectingText || event.detail > 1) return;
  const line = target.closest(".line");
  if (form.open && line) choose(block, line, event.shiftKey);
  form.open = true;
});

document.addEventListener("change", (event) => {
  const block = /** @type {Element} */ (event.target).closest(".block");
  if (block) showChosenLines(block);
});

// The form stands below its block, which may be longer than the screen.
document.addEventListener("htmx:afterSwap", (event) => {
  /** @type {Element} */ (event.target).closest(".panel")?.scrollIntoView({ block: "nearest" });
});
