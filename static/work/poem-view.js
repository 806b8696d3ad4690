// Shows the poem on the page, and tracks which of its stanzas is being worked on.

import { byId, headHeight, openArea, percent, say, wide } from "./page.js";
import * as panel from "./panel.js";
import { Stanza } from "./stanza.js";
import { element } from "./verse.js";

// Earlier poems stay within reach of the arrow key.
const POEMS_KEPT = 3;
// A longer pause is idle time, and only this much of it counts.
const IDLE_SECONDS = 30;

const touch = matchMedia("(pointer: coarse), (width < 52rem)");

// Each stanza comes to the same height, so that the eyes can stay where they are. A phone has no room for the page's head,
// and nor has a curator who reads a screenful at a time.
/** @param {Stanza} stanza @param {boolean} isFirst */
function scrollFor(stanza, isFirst) {
  const topOf = (/** @type {Element} */ node) => node.getBoundingClientRect().top + scrollY;
  if (wide.matches && stanza.assignment.kind !== "reading") return isFirst ? 0 : topOf(stanza.node) - 0.34 * innerHeight;
  return topOf(isFirst ? byId("desk") : stanza.node) - headHeight() - (isFirst ? 0 : 16);
}

function isInView(/** @type {Element} */ node) {
  const [frame, area] = [node.getBoundingClientRect(), openArea()];
  return frame.top >= area.top && frame.bottom <= area.bottom;
}

/** Say what the student can do next. @param {Stanza} stanza */
function guidance({ draft, unit, checking, assignment, changed }) {
  if (checking) return "";
  if (draft.asAssonance) return say(draft.picked === null ? "how-assonance" : "picked-assonance");
  if (draft.picked !== null) return say("picked");
  const howTo = touch.matches ? say(draft.firstGap < 0 ? "how-move" : "how-tap") : "";
  if (assignment.kind === "reading" && draft.suggestion) return say(touch.matches ? "how-read-tap" : "how-read");
  if (assignment.kind === "reading" && changed && draft.firstGap < 0) return howTo || say("how-read");
  if (unit.suggestion && draft.suggestion) return `${say("suggestion", { percent: percent(unit.suggestion.confidence ?? 0) })} ${howTo}`;
  if (draft.doubt) return say("doubt");
  return howTo || (draft.firstGap < 0 ? "" : say("how-type"));
}

export class PoemView {
  poems = /** @type {Stanza[][]} */ ([]);
  current = /** @type {Stanza | null} */ (null);
  // For a curator, Undo and Redo reach beyond the stanza's own steps.
  saves = /** @type {EarlierSaves} */ ({ canUndo: false, canRedo: false });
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
    return earlier.findLast((draft) => draft.firstGap < 0 && draft.joinsAreValid && draft.letters.length === current.unit.lines.length)?.scheme;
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
    this.current?.leave();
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
    // A curator reads the whole screen, so it holds still for a stanza that is on it.
    const stays = stanza.assignment.kind === "reading" && !isNew && isInView(stanza.node);
    if (!stays) scrollTo({ top: scrollFor(stanza, stanza === poem[0] || stanza.assignment.kind === "practice"), behavior: isNew ? "instant" : "auto" });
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
    /** @type {HTMLElement} */ (document.querySelector("#stop button[data-stops]:not([hidden])") ?? byId("stop-message")).focus();
  }

  /** `keepRefusal` is for news from the server, which must not wipe out the answer to the student's last key. */
  draw({ keepRefusal = false } = {}) {
    const { current } = this;
    if (!current) return;
    current.draw(true);
    panel.show(current, this.previousScheme, this.saves);
    if (!keepRefusal || !byId("hint").classList.contains("bad")) this.hint(guidance(current));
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
