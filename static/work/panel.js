// Shows the current stanza's state in the controls beside the poem. commands.js does what they ask for.

import { byId, say } from "./page.js";
import { drawing, isLetter } from "./scheme.js";
import { element } from "./verse.js";

const WORDS_SHOWN = 3;
/** @param {string} command */
const control = (command) => /** @type {HTMLButtonElement} */ (document.querySelector(`#panel [data-command="${command}"]`));
export const isOn = (/** @type {string} */ command) => control(command)?.getAttribute("aria-pressed") === "true";
/** @param {string} command @param {boolean} on */
export const switchTo = (command, on) => control(command)?.setAttribute("aria-pressed", String(on));

/** @param {string} name @param {string[]} words @param {number | null} colour */
function groupButton(name, words, colour) {
  const shown = (words.length > WORDS_SHOWN ? "… " : "") + words.slice(-WORDS_SHOWN).join(", ");
  const button = element("button", colour === null ? "" : `g${colour}`, element("span", "letter", name), " ", element("span", "", shown));
  Object.assign(button.dataset, { command: "label", argument: name });
  return button;
}

/** Scroll the list of rhymes, but not the page: it is a row on a phone, and a column elsewhere. */
function scrollToGroup(/** @type {Element} */ button) {
  const list = byId("groups");
  const [place, frame] = [button.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(place.left - frame.left, place.bottom - frame.bottom);
}

/** Each letter with its end words: a slip shows as words that do not rhyme, and a long poem's letters stay in view. */
function showGroups(/** @type {Stanza} */ { draft, unit }) {
  const { letters } = draft;
  const { colours } = drawing(draft.scheme);
  const groups = new Map();
  letters.forEach((token, index) => {
    if (!isLetter(token)) return;
    const name = token.toLowerCase();
    const word = (isOn("modern") ? unit.lines[index].modern : unit.lines[index]).end_word;
    if (!groups.has(name)) groups.set(name, { words: [], colour: colours[index] });
    groups.get(name).words.push(token === name ? word : `(${word})`);
  });
  const list = byId("groups");
  const before = [...list.children].map((button) => button.textContent);
  list.replaceChildren(...[...groups].map(([name, { words, colour }]) => groupButton(name, words, colour)));
  if (draft.joins) {
    const joins = element("button", "", element("span", "scheme", draft.joins));
    joins.dataset.command = "join";
    list.append(joins);
  }
  const changed = [...list.children].find((button) => !before.includes(button.textContent));
  if (changed) scrollToGroup(changed);
  control("fresh").children[0].textContent = draft.newLetter;
}

/** @param {"comment" | "joins"} id @param {string} value @param {boolean} staysOpen */
function showField(id, value, staysOpen) {
  const field = byId(id);
  if (!field?.parentElement || field === document.activeElement) return;
  field.value = value;
  field.parentElement.hidden = !staysOpen;
}

export function openField(/** @type {"comment" | "joins"} */ id) {
  const field = byId(id);
  if (!field?.parentElement) return;
  field.parentElement.hidden = false;
  field.focus();
}

/** @param {Stanza} stanza @param {Scheme | undefined} previousScheme @param {EarlierSaves} saves */
export function show(stanza, previousScheme, saves) {
  const { draft, unit, assignment, checked } = stanza;
  const practice = assignment.kind === "practice";
  byId("panel").classList.toggle("practice", practice);
  const isWholePoem = unit.lines.slice(1).some((line) => line.opens_stanza);
  // Beside "Accept poem", the button must say that it saves less.
  const save = assignment.kind === "reading" && !isWholePoem ? "save-stanza" : "save";
  byId("panel").classList.toggle("whole-poem", isWholePoem);
  byId("save-label").textContent = say(practice ? (checked ? "next" : "check") : save);
  control("accept").disabled = !draft.suggestion;
  control("accept").hidden = !unit.suggestion;
  control("repeat").disabled = !previousScheme && !draft.pattern;
  control("undo").disabled = !draft.undoSteps.length && draft.picked === null && !saves.canUndo;
  control("redo").disabled = !draft.redoSteps.length && !saves.canRedo;
  control("withdraw")?.toggleAttribute("hidden", !draft.saved?.scheme);
  switchTo("shift", draft.asAssonance);
  switchTo("doubt", draft.doubt);
  switchTo("broken", draft.broken.includes(unit.lines[draft.line].id));
  showField("comment", draft.comment, Boolean(draft.comment));
  showField("joins", draft.joins, false);
  showGroups(stanza);
  byId("reading").textContent = draft.pastEnd ? `${draft.letters.join(" ")} ${draft.joins}` : `${unit.lines[draft.cursor].text} ${draft.letters[draft.cursor]}`;
}

/** Say what became of the stanza that begins with this line. @param {string} state @param {string} quotation */
export function showStatus(state, quotation) {
  byId("status").replaceChildren(say(state), ": ", element("q", "serif", quotation));
}

export function showProgress(/** @type {number} */ answered) {
  byId("answered").textContent = answered.toLocaleString(document.documentElement.lang);
  const bar = byId("progress");
  if (bar) bar.value = answered;
}
