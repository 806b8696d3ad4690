// Turns keys, taps and buttons into commands, for a student in a campaign and for a curator without one.

import { isEdit } from "./edits.js";
import { commandOf } from "./keys.js";
import { byId, say, wide } from "./page.js";
import { isOn, openField, switchTo } from "./panel.js";
import { PoemView } from "./poem-view.js";
import * as storage from "./storage.js";

export const view = new PoemView();
/** @type {Work} */
let session;
// More letters than this take too long to type again for one stray key to clear them.
const FEW_LETTERS = 8;
const KEEP_SCROLL = ["tap", "shift", "write-comment", "write-joins"];
const FILL_MANY_LINES = ["accept", "rest", "repeat"];
let warnedOf = /** @type {string | null} */ (null);
// The letter that has just been typed after the last line. It may be the start of a~b.
let spareLetter = "";

/** @param {Stanza} stanza @param {string} command @param {string} argument */
function edit(stanza, command, argument) {
  if (stanza.checking) return;
  const refusal = stanza.edit(command, argument, view.previousScheme);
  // "Saved" must not stand above a change that is not.
  if (stanza.changed && stanza.draft.saved && !session.outbox.waiting.size) byId("status").textContent = "";
  view.draw();
  if (refusal === "no-line") spareLetter = argument;
  if (refusal) view.hint(say(refusal), true);
  // A curator must see every line before saving, so the page does not jump past them to the end.
  const skipsLines = stanza.assignment.kind === "reading" && FILL_MANY_LINES.includes(command) && stanza.draft.pastEnd;
  if (!KEEP_SCROLL.includes(command) && !skipsLines) view.revealCursor();
}

function save(/** @type {Stanza} */ stanza) {
  const { draft } = stanza;
  if (stanza.checked) return session.advance();
  if (draft.firstGap >= 0) {
    draft.moveTo(draft.firstGap);
    view.draw();
    view.revealCursor();
    return view.hint(say(draft.suggestion ? "not-accepted" : "incomplete"), true);
  }
  if (!draft.joinsAreValid) {
    view.hint(say("bad-join"), true);
    return openField("joins");
  }
  return stanza.assignment.kind === "practice" ? session.check?.(stanza) : session.submit(stanza, "save");
}

/** Open the field for joins with the first half of a~b in it, so that "abab a~b" can be typed as it is written. */
function continueJoin(/** @type {Stanza} */ stanza) {
  if (spareLetter && byId("joins")) edit(stanza, "write-joins", `${stanza.draft.joins} ${spareLetter}~`.trim());
  openField("joins");
}

/** These need a current stanza. @type {Record<string, (stanza: Stanza) => unknown>} */
const ACTIONS = {
  save,
  skip: (stanza) => stanza.assignment.kind !== "practice" && session.submit(stanza, "skip"),
  withdraw: (stanza) => session.submit(stanza, "withdraw"),
  comment: (stanza) => stanza.assignment.kind !== "practice" && openField("comment"),
  join: () => openField("joins"),
  tilde: continueJoin,
};

/** @type {Record<string, () => unknown>} */
const ALWAYS = {
  earlier: () => view.step(-1),
  later: () => view.step(1),
  ask: () => session.ask(),
  again: () => session.ask({ again: true }),
  guidelines: () => byId("guidelines").showModal(),
  modern: () => {
    switchTo("modern", !isOn("modern"));
    storage.put("modern", isOn("modern"));
    view.spell();
    view.draw();
  },
};

/** Return the name of the warning for a command that needs a second press. @param {Stanza} stanza @param {string} command */
function warningFor({ draft, changed, isAnswered }, command) {
  const hasAnswer = Boolean(draft.saved?.scheme);
  const isLong = draft.letters.filter(Boolean).length > FEW_LETTERS;
  if (command === "withdraw") return "sure-withdraw";
  // An answer that comes back is filled in already, so one Enter too many would save it unread.
  if (command === "save" && hasAnswer && !isAnswered && !changed) return "sure-unchanged";
  if (command === "skip" && changed && hasAnswer) return "sure-changes";
  if (["reset", "skip"].includes(command) && changed && isLong && draft.picked === null) return "sure";
  return null;
}

function run(command = "", argument = "") {
  const { current } = view;
  if (command === "nothing") return;
  if (command !== "tilde") spareLetter = "";
  const warning = current && warnedOf !== command ? warningFor(current, command) : null;
  warnedOf = warning && command;
  if (warning) view.hint(say(warning), true);
  else if (session.takes?.(command, argument)) return;
  else if (command in ALWAYS) ALWAYS[command]();
  else if (current && command in ACTIONS) ACTIONS[command](current);
  else if (current && isEdit(command)) edit(current, command, argument);
}

function leaveField(/** @type {KeyboardEvent} */ event) {
  if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
  event.preventDefault();
  view.focus();
  view.draw();
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  view.countTime();
  if (byId("guidelines").open) return;
  if (target.matches("input, textarea")) return leaveField(event);
  const command = commandOf(event);
  const pressesControl = ["Enter", " "].includes(event.key) && target.matches("a, button, summary") && !event.repeat;
  if (!command || pressesControl) return;
  event.preventDefault();
  if (view.current && target !== byId("poem")) view.focus();
  run(...command);
});

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  view.countTime();
  const button = /** @type {HTMLElement | null} */ (target.closest("[data-command]"));
  const stanza = view.stanzas.find(({ node }) => node.contains(target));
  const line = target.closest("[data-line]");
  // After a click, Enter and Space must be the stanza's again.
  if (button || (event.detail && target.closest("#panel summary, #notices button")) || !target.isConnected) view.focus();
  // The second half of a double click would save or skip a stanza that has only just appeared.
  if (button && event.detail > 1 && ["save", "skip", "withdraw", "accept-poem", "next-poem"].includes(button.dataset.command ?? "")) return;
  // While the next poem loads, it would also pass through the controls to the stanza under them.
  if (!button && event.detail > 1 && stanza !== view.current) return;
  if (!button) warnedOf = null;
  if (button) run(button.dataset.command, button.dataset.argument);
  else if (stanza && stanza !== view.current && stanza.assignment.kind !== "practice") view.select(stanza);
  else if (stanza && line) run("tap", line.getAttribute("data-line") ?? "");
  // A button that asks for a second press must stay in reach.
  if (button?.closest("#more") && !wide.matches && !warnedOf) byId("more").open = false;
});

byId("panel").addEventListener("input", ({ target }) => {
  const { id, value } = /** @type {TextField} */ (target);
  run(`write-${id}`, value);
});
byId("guidelines").addEventListener("close", () => view.focus());
for (const name of ["visibilitychange", "scroll", "pointermove"]) document.addEventListener(name, () => view.countTime());
// On a phone the panel covers the foot of the page, and the cursor must stay above it.
new ResizeObserver(() => document.documentElement.style.setProperty("--panel", `${byId("panel").offsetHeight}px`)).observe(byId("panel"));

/** Hand the commands to this session from now on. @param {Work} work */
export function start(work) {
  session = work;
  byId("more").open = wide.matches;
  switchTo("modern", storage.get("modern") === true);
}
