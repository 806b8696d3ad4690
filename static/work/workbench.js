// The workbench: keys, taps and buttons become commands.

import { Desk } from "./poem-view.js";
import { commandOf } from "./keys.js";
import { byId, say, settings } from "./page.js";
import { isOn, openField, switchTo } from "./panel.js";
import { freeLetter } from "./scheme.js";
import { Session } from "./session.js";
import * as storage from "./storage.js";

const desk = new Desk();
const session = new Session(desk);
const wide = matchMedia("(min-width: 52rem)");
// More letters than this take too long to type again for one stray key to clear them.
const FEW_LETTERS = 8;
let warnedOf = null;

/** The assonance button is the Shift key of a touch screen, and holds for one line. */
function takeShift() {
  if (!isOn("shift")) return false;
  switchTo("shift", false);
  return true;
}

function label(draft, token) {
  if (draft.pastEnd) return "no-line";
  return draft.label(settings.assonance ? token : token.toLowerCase());
}

function repeat(draft) {
  if (draft.pattern) return draft.follow(draft.pattern);
  return desk.previousScheme ? draft.replace(desk.previousScheme) : "no-previous";
}

const fromPalette = (draft, name) => label(draft, takeShift() ? name.toUpperCase() : name);

// These change the draft. They return the name of a message when they refuse.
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
  tap: (draft, line) => draft.tap(line, draft.picked !== null && takeShift()),
  accept: (draft) => (draft.suggestion ? draft.fill(draft.suggestion) : undefined),
  repeat,
  doubt: (draft) => void (draft.doubt = !draft.doubt),
  broken: (draft) => draft.toggleBroken(),
  field: (draft, field) => void (draft[field.id] = field.value),
};

function edit(stanza, change, argument) {
  if (stanza.checking) return;
  const before = stanza.draft.content;
  const refusal = change(stanza.draft, argument);
  if (stanza.draft.content !== before) {
    stanza.keep();
    if (!session.outbox.waiting.size) byId("status").textContent = "";
  }
  desk.draw();
  if (refusal) desk.hint(say(refusal), true);
  if (change !== EDITS.field && change !== EDITS.tap) desk.revealCursor();
}

function save(stanza) {
  const { draft } = stanza;
  if (stanza.checked) return session.advance();
  if (draft.firstGap >= 0) {
    draft.moveTo(draft.firstGap);
    desk.draw();
    desk.revealCursor();
    return desk.hint(say(draft.suggestion ? "not-accepted" : "incomplete"), true);
  }
  if (!draft.joinsAreValid) {
    desk.hint(say("bad-join"), true);
    return openField("joins");
  }
  return stanza.sheet.kind === "practice" ? session.check(stanza) : session.handIn(stanza, false);
}

function reset(stanza) {
  if (stanza.checking || stanza.token) return;
  const { comment } = stanza.draft;
  stanza.draft.reset();
  stanza.forget();
  // Letters are quickly typed again; a comment is not.
  if (comment) edit(stanza, (draft) => void (draft.comment = comment));
  desk.draw();
}

// These need a current stanza.
const ACTIONS = {
  save,
  reset,
  skip: (stanza) => stanza.sheet.kind !== "practice" && session.handIn(stanza, true),
  comment: (stanza) => stanza.sheet.kind !== "practice" && openField("comment"),
  join: () => openField("joins"),
  shift: () => switchTo("shift", !isOn("shift")),
};

const ALWAYS = {
  earlier: () => desk.step(-1),
  later: () => desk.step(1),
  ask: () => session.ask(),
  again: () => session.ask({ again: true }),
  guidelines: () => byId("guidelines").showModal(),
  modern: () => {
    switchTo("modern", !isOn("modern"));
    storage.put("modern", isOn("modern"));
    desk.spell();
    desk.draw();
  },
};

function needsWarning(stanza, command) {
  const costly = stanza?.changed && stanza.draft.letters.filter(Boolean).length > FEW_LETTERS;
  warnedOf = costly && ["reset", "skip"].includes(command) && warnedOf !== command ? command : null;
  return warnedOf !== null;
}

function run(command, argument) {
  const { current } = desk;
  if (needsWarning(current, command)) desk.hint(say("sure"), true);
  else if (command in ALWAYS) ALWAYS[command]();
  else if (current && command in ACTIONS) ACTIONS[command](current);
  else if (current && command in EDITS) edit(current, EDITS[command], argument);
}

function leaveField(event) {
  if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
  event.preventDefault();
  desk.focus();
  desk.draw();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  desk.tick();
  if (byId("guidelines").open) return;
  if (target.matches("input, textarea")) return leaveField(event);
  const command = commandOf(event);
  const pressesControl = ["Enter", " "].includes(event.key) && target.matches("a, button, summary") && !event.repeat;
  if (!command || pressesControl) return;
  event.preventDefault();
  if (desk.current && target !== byId("poem")) desk.focus();
  run(...command);
});

document.addEventListener("click", ({ target, detail }) => {
  desk.tick();
  const button = target.closest("[data-command]");
  const stanza = desk.stanzas.find(({ node }) => node.contains(target));
  const line = target.closest("[data-line]");
  // After a click, Enter and Space must be the stanza's again.
  if (button || (detail && target.closest("#panel summary, #notices button")) || !target.isConnected) desk.focus();
  // The second half of a double click would save or skip a stanza that has only just appeared.
  if (button && detail > 1 && ["save", "skip"].includes(button.dataset.command)) return;
  if (button?.closest("#more") && !wide.matches) byId("more").open = false;
  if (button) run(button.dataset.command, button.dataset.argument);
  else if (stanza && stanza !== desk.current && stanza.sheet.kind !== "practice") desk.select(stanza);
  else if (stanza && line) run("tap", Number(line.dataset.line));
});

byId("panel").addEventListener("input", ({ target }) => run("field", target));
byId("guidelines").addEventListener("close", () => desk.focus());
for (const name of ["visibilitychange", "scroll", "pointermove"]) document.addEventListener(name, () => desk.tick());
// On a phone the panel covers the foot of the page, and the cursor must stay above it.
new ResizeObserver(() => document.documentElement.style.setProperty("--panel", `${byId("panel").offsetHeight}px`)).observe(byId("panel"));

byId("more").open = wide.matches;
switchTo("modern", storage.get("modern") === true);
const unit = new URLSearchParams(location.search).get("unit");
session.ask(unit ? { unit } : {});
