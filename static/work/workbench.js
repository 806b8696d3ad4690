// Starts the workbench, and turns keys, taps and buttons into commands.

import { commandOf } from "./keys.js";
import { byId, say, settings } from "./page.js";
import { isOn, openField, switchTo } from "./panel.js";
import { PoemView } from "./poem-view.js";
import { freeLetter } from "./scheme.js";
import { Session } from "./session.js";
import * as storage from "./storage.js";

const view = new PoemView();
const session = new Session(view);
const wide = matchMedia("(min-width: 52rem)");
// More letters than this take too long to type again for one stray key to clear them.
const FEW_LETTERS = 8;
let warnedOf = /** @type {string | null} */ (null);

/** @typedef {(draft: Draft, argument: string) => string | void} Edit */

/** The assonance button is the Shift key of a touch screen, and holds for one line. */
function takeShift() {
  if (!isOn("shift")) return false;
  switchTo("shift", false);
  return true;
}

/** @type {Edit} */
function label(draft, token) {
  if (draft.pastEnd) return "no-line";
  return draft.label(settings.assonance ? token : token.toLowerCase());
}

/** @type {Edit} */
function repeat(draft) {
  if (draft.pattern) return draft.follow(draft.pattern);
  return view.previousScheme ? draft.replace(view.previousScheme) : "no-previous";
}

/** @type {Edit} */
const fromPalette = (draft, name) => label(draft, takeShift() ? name.toUpperCase() : name);

/** These change the draft. They return the name of a message when they refuse. @type {Record<string, Edit>} */
const EDITS = {
  label,
  palette: fromPalette,
  fresh: (draft) => fromPalette(draft, freeLetter(draft.letters)),
  unrhymed: (draft) => label(draft, "-"),
  rest: (draft) => draft.fill({ letters: draft.letters.map(() => "-"), joins: [] }),
  number: (draft, digit) => draft.number(digit),
  back: (draft) => draft.back(),
  clear: (draft) => draft.clear(),
  up: (draft) => draft.move(-1),
  down: (draft) => draft.move(1),
  tap: (draft, line) => draft.tap(Number(line), draft.picked !== null && takeShift()),
  accept: (draft) => (draft.suggestion ? draft.fill(draft.suggestion) : undefined),
  repeat,
  doubt: (draft) => draft.toggleDoubt(),
  broken: (draft) => draft.toggleBroken(),
  field: (draft, id) => void Object.assign(draft, { [id]: /** @type {TextField} */ (byId(id)).value }),
};

/** @param {Stanza} stanza @param {Edit} change @param {string} argument */
function edit(stanza, change, argument = "") {
  if (stanza.checking) return;
  const before = stanza.draft.content;
  const refusal = change(stanza.draft, argument);
  if (stanza.draft.content !== before) {
    stanza.keep();
    if (!session.outbox.waiting.size) byId("status").textContent = "";
  }
  view.draw();
  if (refusal) view.hint(say(refusal), true);
  if (change !== EDITS.field && change !== EDITS.tap) view.revealCursor();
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
  return stanza.assignment.kind === "practice" ? session.check(stanza) : session.submit(stanza, false);
}

function reset(/** @type {Stanza} */ stanza) {
  if (stanza.checking || stanza.token) return;
  const { comment } = stanza.draft;
  stanza.draft.reset();
  stanza.forget();
  // Letters are quickly typed again; a comment is not.
  if (comment) edit(stanza, (draft) => void Object.assign(draft, { comment }));
  view.draw();
}

/** These need a current stanza. @type {Record<string, (stanza: Stanza) => unknown>} */
const ACTIONS = {
  save,
  reset,
  skip: (stanza) => stanza.assignment.kind !== "practice" && session.submit(stanza, true),
  comment: (stanza) => stanza.assignment.kind !== "practice" && openField("comment"),
  join: () => openField("joins"),
  shift: () => switchTo("shift", !isOn("shift")),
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

/** @param {Stanza | null} stanza @param {string} command */
function needsWarning(stanza, command) {
  const costly = stanza?.changed && stanza.draft.letters.filter(Boolean).length > FEW_LETTERS;
  warnedOf = costly && ["reset", "skip"].includes(command) && warnedOf !== command ? command : null;
  return warnedOf !== null;
}

function run(command = "", argument = "") {
  const { current } = view;
  if (needsWarning(current, command)) view.hint(say("sure"), true);
  else if (command in ALWAYS) ALWAYS[command]();
  else if (current && command in ACTIONS) ACTIONS[command](current);
  else if (current && command in EDITS) edit(current, EDITS[command], argument);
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
  if (button && event.detail > 1 && ["save", "skip"].includes(button.dataset.command ?? "")) return;
  if (button?.closest("#more") && !wide.matches) byId("more").open = false;
  if (button) run(button.dataset.command, button.dataset.argument);
  else if (stanza && stanza !== view.current && stanza.assignment.kind !== "practice") view.select(stanza);
  else if (stanza && line) run("tap", line.getAttribute("data-line") ?? "");
});

byId("panel").addEventListener("input", ({ target }) => run("field", /** @type {TextField} */ (target).id));
byId("guidelines").addEventListener("close", () => view.focus());
for (const name of ["visibilitychange", "scroll", "pointermove"]) document.addEventListener(name, () => view.countTime());
// On a phone the panel covers the foot of the page, and the cursor must stay above it.
new ResizeObserver(() => document.documentElement.style.setProperty("--panel", `${byId("panel").offsetHeight}px`)).observe(byId("panel"));

byId("more").open = wide.matches;
switchTo("modern", storage.get("modern") === true);
const unit = new URLSearchParams(location.search).get("unit");
session.ask(unit ? { unit } : {});
