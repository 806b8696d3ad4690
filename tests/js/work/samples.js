// Schemes and units in the server's shapes. In a scheme's text, "_" is a line without a letter.

import { Draft } from "../../../static/work/draft.js";
import { edit } from "../../../static/work/edits.js";
import { commandOf } from "../../../static/work/keys.js";
import { readJoins, write } from "../../../static/work/scheme.js";

export const tokens = (text) => [...text].map((token) => (token === "_" ? "" : token));

export function schemeOf(text) {
  const [letters, ...joins] = text.split(" ");
  return { letters: tokens(letters), joins: readJoins(joins.join(" ")) };
}

/** A unit of so many lines, whose ids start at 100. */
export function unitOf(length, more = {}) {
  return { id: 1, todo: true, lines: Array.from({ length }, (_, index) => ({ id: 100 + index })), ...more };
}

export const empty = (length) => new Draft(unitOf(length));
export const beside = (suggestion) => new Draft(unitOf(schemeOf(suggestion).letters.length, { suggestion: { scheme: schemeOf(suggestion) } }));
export const revising = (saved) => new Draft(unitOf(schemeOf(saved).letters.length, { answer: { scheme: schemeOf(saved) } }));

/** The student's own letters and joins. */
export const typed = ({ scheme }) => write({ ...scheme, letters: scheme.letters.map((token) => token || "_") });

const NAMED_KEYS = { "↑": "ArrowUp", "↓": "ArrowDown", "⌫": "Backspace", "⌦": "Delete", "⎋": "Escape" };

export function run(draft, command, argument = "", surroundings = {}) {
  edit(draft, command, String(argument), { assonance: true, ...surroundings });
  return draft;
}

export function press(draft, keys) {
  for (const key of keys) run(draft, ...commandOf({ key: NAMED_KEYS[key] ?? key, code: "", shiftKey: /[A-Z]/.test(key), getModifierState: () => false }));
  return draft;
}

/** Tap lines, counted from 1. A "~" presses the Assonance button. */
export function tap(draft, ...lines) {
  for (const line of lines) run(draft, line === "~" ? "shift" : "tap", line - 1);
  return draft;
}
