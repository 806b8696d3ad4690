// Runs the commands that change a draft, whether they come from keys, taps or buttons, and keeps the steps for Undo.

import { isLetter } from "./scheme.js";
import { tap } from "./taps.js";

/** @typedef {{assonance: boolean, previousScheme?: Scheme}} Surroundings */
/** @typedef {(draft: Draft, argument: string, surroundings: Surroundings) => string | void} Edit */

/** @type {Edit} */
function label(draft, token, { assonance }) {
  if (draft.pastEnd) return "no-line";
  const wanted = draft.asAssonance ? token.toUpperCase() : token;
  draft.asAssonance = false;
  return draft.label(assonance ? wanted : wanted.toLowerCase());
}

/** @type {Edit} */
function repeat(draft, _, { previousScheme }) {
  if (draft.pattern) return draft.follow(draft.pattern);
  return previousScheme ? draft.replace(previousScheme) : "no-previous";
}

/** @type {Edit} */
function reset(draft) {
  const { comment, picked } = draft;
  if (picked !== null) return draft.moveTo(picked);
  draft.reset();
  // Undo brings back the letters, but not a comment.
  draft.comment = comment || draft.comment;
  return undefined;
}

/** Each of these is one step for Undo, if it changes the answer. @type {Record<string, Edit>} */
const STEPS = {
  label,
  fresh: (draft, _, surroundings) => label(draft, draft.newLetter, surroundings),
  unrhymed: (draft, _, surroundings) => label(draft, "-", surroundings),
  rest: (draft) => draft.leaveRestUnrhymed(),
  back: (draft) => draft.back(),
  clear: (draft) => draft.clear(),
  up: (draft) => draft.move(-1),
  down: (draft) => draft.move(1),
  tap: (draft, line) => tap(draft, Number(line)),
  shift: (draft, _, { assonance }) => void Object.assign(draft, { asAssonance: assonance && !draft.asAssonance }),
  accept: (draft) => (draft.suggestion ? draft.replace(draft.suggestion) : undefined),
  repeat,
  reset,
  doubt: (draft) => draft.toggleDoubt(),
  broken: (draft) => draft.toggleBroken(),
  "write-joins": (draft, joins) => void Object.assign(draft, { joins }),
};

/** @param {Draft} draft @param {Snapshot[]} from @param {Snapshot[]} to */
function travel(draft, from, to) {
  const step = from.pop();
  if (!step) return;
  to.push(draft.snapshot);
  Object.assign(draft, step).moveTo(step.cursor);
}

/** Digits straight after a letter make it a2, a3 and so on, as if the bare letter had never been typed. @type {Edit} */
function number(draft, digit, surroundings) {
  const { typing } = draft;
  const digits = (typing?.digits ?? "") + digit;
  if (!typing || digits.length > 2 || digits === "0") return;
  Object.assign(draft, structuredClone(typing.before));
  draft.undoSteps.length = typing.steps;
  takeStep(draft, label, typing.letter + (digits === "1" ? "" : digits), surroundings);
  draft.typing = { ...typing, digits };
}

/** @type {Record<string, Edit>} */
const OTHERS = {
  number,
  undo: (draft) => (draft.picked === null ? travel(draft, draft.undoSteps, draft.redoSteps) : draft.moveTo(draft.picked)),
  redo: (draft) => travel(draft, draft.redoSteps, draft.undoSteps),
  "write-comment": (draft, comment) => void Object.assign(draft, { comment }),
};

const namesShown = (/** @type {Draft} */ draft) => draft.shown.filter(isLetter).map((token) => token.toLowerCase());

/** @param {Draft} draft @param {Edit} change @param {string} argument @param {Surroundings} surroundings */
function takeStep(draft, change, argument, surroundings) {
  const { snapshot: before, content, asAssonance } = draft;
  const [names, steps] = [namesShown(draft), draft.undoSteps.length];
  draft.typing = null;
  const message = change(draft, argument, surroundings);
  const remaining = namesShown(draft);
  draft.unjoin(names.filter((name) => !remaining.includes(name)));
  if (change === label && !message && /^[a-z]$/i.test(argument)) {
    draft.typing = { letter: asAssonance ? argument.toUpperCase() : argument, digits: "", before, steps };
  }
  if (draft.content !== content) {
    draft.undoSteps.push(before);
    draft.redoSteps = [];
    if (change !== STEPS.tap) draft.revisedPair = [];
  }
  return message;
}

export const isEdit = (/** @type {string} */ command) => command in STEPS || command in OTHERS;

/** Run a command. Return the name of a message if it could not do as asked. @param {Draft} draft @param {string} command @param {string} argument @param {Surroundings} surroundings */
export function edit(draft, command, argument, surroundings) {
  return command in STEPS ? takeStep(draft, STEPS[command], argument, surroundings) : OTHERS[command](draft, argument, surroundings);
}
