// Shows the poem on the page, and tracks which of its stanzas is being worked on.

import { byId, say } from "./page.js";
import * as panel from "./panel.js";
import { Stanza } from "./stanza.js";
import { element } from "./verse.js";

// Earlier poems stay within reach of the arrow key.
const POEMS_KEPT = 3;
// A longer pause is idle time, and only this much of it counts.
const IDLE_SECONDS = 30;
const PERCENT = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

export class PoemView {
  poems = /** @type {Stanza[][]} */ ([]);
  current = /** @type {Stanza | null} */ (null);
  #shown = /** @type {Stanza[]} */ ([]);
  #lastActive = /** @type {number | null} */ (null);

  get stanzas() {
    return this.poems.flat().filter((stanza) => stanza.editable);
  }

  /** The scheme of the nearest earlier stanza of the poem that has as many lines. */
  get previousScheme() {
    const { current } = this;
    if (!current) return undefined;
    const earlier = this.#shown.slice(0, this.#shown.indexOf(current)).map((stanza) => stanza.draft);
    return earlier.findLast((draft) => draft.firstGap < 0 && draft.letters.length === current.unit.lines.length)?.scheme;
  }

  /** The next stanza to do in the latest poem, or else a correction that was typed and never saved. */
  get next() {
    const poem = this.poems.at(-1) ?? [];
    const todo = [...poem.slice(this.current ? poem.indexOf(this.current) + 1 : 0), ...poem].find((stanza) => stanza.todo);
    return todo ?? this.stanzas.find((stanza) => stanza.changed && !stanza.todo);
  }

  add(/** @type {Assignment} */ assignment) {
    const stanzas = assignment.units.map((unit) => new Stanza(unit, assignment));
    const ids = new Set(assignment.units.map((unit) => unit.id));
    const others = this.poems.filter((poem) => poem[0].assignment.kind !== "practice" && !poem.some(({ unit }) => ids.has(unit.id)));
    this.poems = [...others, stanzas].slice(-POEMS_KEPT);
  }

  select(/** @type {Stanza | null} */ stanza) {
    this.countTime();
    this.current?.draw(false);
    this.current = stanza;
    byId("panel").inert = !stanza;
    if (!stanza) return;
    const poem = this.poems.find((stanzas) => stanzas.includes(stanza)) ?? this.#shown;
    const isNew = poem !== this.#shown;
    if (isNew) this.#showPoem(poem);
    byId("stop").hidden = true;
    byId("desk").hidden = false;
    byId("kind").textContent = say(`kind-${stanza.assignment.kind}`, { number: stanza.unit.number, total: stanza.assignment.total });
    this.draw();
    // Each stanza comes to the same height, so that the eyes can stay where they are.
    const top = stanza.node.getBoundingClientRect().top + scrollY - 0.34 * innerHeight;
    scrollTo({ top: stanza === poem[0] ? 0 : top, behavior: isNew ? "instant" : "auto" });
    this.focus();
  }

  step(/** @type {number} */ direction) {
    const { stanzas, current } = this;
    const target = stanzas[(current ? stanzas.indexOf(current) : stanzas.length) + direction];
    if (target && target.assignment.kind !== "practice") this.select(target);
  }

  /** @param {Refusal} reason */
  stop({ code, message }) {
    this.select(null);
    byId("desk").hidden = true;
    byId("stop").hidden = false;
    byId("stop-message").textContent = message;
    for (const action of document.querySelectorAll("[data-stops]")) action.toggleAttribute("hidden", !action.matches(`[data-stops~="${code}"]`));
    scrollTo({ top: 0, behavior: "instant" });
    /** @type {HTMLElement} */ (document.querySelector("#stop button:not([hidden])") ?? byId("stop-message")).focus();
  }

  draw() {
    const { current } = this;
    if (!current) return;
    current.draw(true);
    panel.show(current, this.previousScheme);
    const { draft, unit } = current;
    if (draft.picked !== null) this.hint(say("picked"));
    else if (unit.suggestion && draft.suggestion) this.hint(say("suggestion", { percent: PERCENT.format(Math.min(0.99, unit.suggestion.confidence)) }));
    else this.hint(draft.doubt ? say("doubt") : "");
  }

  /** @param {string} text */
  hint(text, isRefusal = false) {
    byId("hint").className = isRefusal ? "bad" : "quiet";
    if (byId("hint").textContent !== text) byId("hint").textContent = text;
    if (this.current && byId("hint").parentElement !== this.current.node) this.current.remarks.before(byId("hint"));
  }

  revealCursor() {
    this.current?.verse.rows[this.current.draft.line].scrollIntoView({ block: "nearest" });
  }

  focus() {
    byId("poem").focus({ preventScroll: true });
  }

  spell() {
    for (const stanza of this.#shown) stanza.verse.spell(panel.isOn("modern"));
  }

  /** Add the time since the student's last activity to the current stanza. */
  countTime() {
    const now = performance.now();
    if (this.current && this.#lastActive !== null) this.current.draft.seconds += Math.min((now - this.#lastActive) / 1000, IDLE_SECONDS);
    this.#lastActive = document.hidden ? null : now;
  }

  #showPoem(/** @type {Stanza[]} */ poem) {
    const { title, byline, language, kind } = poem[0].assignment;
    this.#shown = poem;
    const heading = element("h2", "", title ?? "");
    Object.assign(heading, { hidden: !title, lang: language || document.documentElement.lang });
    // The hint lives in the current stanza, and must not leave the page with it.
    const hint = byId("hint");
    byId("poem").replaceChildren(heading, element("p", "byline", byline ?? ""), ...poem.map((stanza) => stanza.node), hint);
    byId("poem").classList.toggle("practice", kind === "practice");
    this.spell();
  }
}
