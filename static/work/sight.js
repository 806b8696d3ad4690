// Keeps track of the lines that have been on the screen, so that one key never accepts what nobody saw.

import { byId, headHeight, openArea } from "./page.js";

// A key that comes sooner than this after new lines, or after itself, is taken for a doubled one.
const REST_MS = 600;
const MARGIN_PX = 16;

export class Sight {
  #seen = /** @type {WeakSet<Element>} */ (new WeakSet());
  #since = 0;

  constructor(/** @type {import("./poem-view.js").PoemView} */ view) {
    this.view = view;
    addEventListener("scroll", () => this.look());
    document.addEventListener("visibilitychange", () => this.rest());
  }

  /** Note the lines that are on the screen now. */
  look() {
    if (document.hidden) return;
    const { top, bottom } = openArea();
    // In a stanza that goes on below the screen, the hint lies on top of a line.
    const hint = byId("hint").getBoundingClientRect();
    for (const { node, verse } of this.view.stanzas) {
      const frame = node.getBoundingClientRect();
      if (frame.bottom < top || frame.top > bottom) continue;
      for (const row of verse.rows) {
        // The letter stands beside the end word, also where a line wraps.
        const letter = row.children[2].getBoundingClientRect();
        const isCovered = letter.bottom > hint.top + 1 && letter.top < hint.bottom;
        if (letter.height && !isCovered && letter.top >= top - 1 && letter.bottom <= bottom + 1) this.#seen.add(row);
      }
    }
  }

  /** Begin the time in which nothing can be accepted. */
  rest() {
    this.#since = performance.now();
    requestAnimationFrame(() => this.look());
  }

  /** Tell whether a press to accept comes too soon to be meant. Each press begins the rest anew, so a drumming finger accepts nothing. */
  isTooSoon() {
    const tooSoon = performance.now() - this.#since < REST_MS;
    this.rest();
    return tooSoon;
  }

  firstUnseen(/** @type {Stanza} */ stanza) {
    return stanza.verse.rows.find((row) => !this.#seen.has(row));
  }

  /** Bring a stanza or a line to the top of the screen. */
  show(/** @type {Element} */ node) {
    scrollBy({ top: node.getBoundingClientRect().top - headHeight() - MARGIN_PX, behavior: "instant" });
    this.look();
  }
}
