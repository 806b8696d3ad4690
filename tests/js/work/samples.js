// Schemes and units in the server's shapes. In a scheme's text, "_" is a line without a letter.

import { readJoins } from "../../../static/work/scheme.js";

export const tokens = (text) => [...text].map((token) => (token === "_" ? "" : token));

export function schemeOf(text) {
  const [letters, ...joins] = text.split(" ");
  return { letters: tokens(letters), joins: readJoins(joins.join(" ")) };
}

/** A unit of so many lines, whose ids start at 100. */
export function unitOf(length, more = {}) {
  return { id: 1, todo: true, lines: Array.from({ length }, (_, index) => ({ id: 100 + index })), ...more };
}
