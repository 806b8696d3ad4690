// Keeps track of the lines that have been on the screen, so that no key or button saves what nobody saw.

import { byId, headHeight, openArea } from "./page.js";

// A key that comes sooner than this after new lines, or after itself, is taken for a doubled one.
const REST_MS = 600;
const MARGIN_PX = 16;

export class Sight {
  #seen = /** @type {WeakSet<Element>} */ (new WeakSet());
  #since = 0;
  // When a stanza last showed a line that had been given its letter out of sight.
  #caughtUpAt = /** @type {WeakMap<Stanza, number>} */ (new WeakMap());

  constructor(/** @type {import("./poem-view.js").PoemView} */ view) {
    this.view = view;
    for (const name of ["scroll", "resize"]) addEventListener(name, () => this.look());
    // A shorter hint, or a phone's controls as they fold, uncover lines too.
    const covers = new ResizeObserver(() => this.look());
    for (const id of ["hint", "panel"]) covers.observe(byId(id));
    document.addEventListener("visibilitychange", () => this.rest());
  }

  /** Note the lines that are on the screen now. */
  look() {
    if (document.hidden) return;
    const { top, bottom } = openArea();
    // In a stanza that goes on below the screen, the hint lies on top of a line.
    const hint = byId("hint").getBoundingClientRect();
    for (const stanza of this.view.stanzas) {
      const frame = stanza.node.getBoundingClientRect();
      if (frame.bottom < top || frame.top > bottom) continue;
      for (const [line, row] of stanza.verse.rows.entries()) {
        if (this.#seen.has(row)) continue;
        // The letter stands beside the end word, also where a line wraps.
        const letter = row.children[2].getBoundingClientRect();
        const isCovered = letter.bottom > hint.top + 1 && letter.top < hint.bottom;
        if (!letter.height || isCovered || letter.top < top - 1 || letter.bottom > bottom + 1) continue;
        this.#seen.add(row);
        if (stanza.changed && stanza.draft.letters[line]) this.#caughtUpAt.set(stanza, performance.now());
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

  /** Tell the same of a press to save one stanza. Whoever saw its lines before they got their letters need not wait. */
  isTooSoonFor(/** @type {Stanza} */ stanza) {
    const tooSoon = performance.now() - (this.#caughtUpAt.get(stanza) ?? -Infinity) < REST_MS;
    if (tooSoon) this.#caughtUpAt.set(stanza, performance.now());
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
