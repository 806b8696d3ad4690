// The poem on the page, and which of its stanzas is being worked on.

import { byId, say } from "./page.js";
import * as panel from "./panel.js";
import { Stanza } from "./stanza.js";
import { element } from "./verse.js";

// Earlier poems stay within reach of the arrow key.
const POEMS_KEPT = 3;
// A longer pause is idle time, and only this much of it counts.
const IDLE_SECONDS = 30;
const PERCENT = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

export class Desk {
  poems = [];
  current = null;
  #shown = null;
  #lastActive = null;

  get stanzas() {
    return this.poems.flat().filter((stanza) => stanza.editable);
  }

  /** The scheme of the nearest earlier stanza of the poem that has as many lines. */
  get previousScheme() {
    const { current } = this;
    const earlier = this.#shown.slice(0, this.#shown.indexOf(current)).map((stanza) => stanza.draft);
    return earlier.findLast((draft) => draft.firstGap < 0 && draft.letters.length === current.unit.lines.length)?.scheme;
  }

  /** The next stanza to do in the latest poem, or else a correction that was typed and never saved. */
  get next() {
    const poem = this.poems.at(-1) ?? [];
    const todo = [...poem.slice(poem.indexOf(this.current) + 1), ...poem].find((stanza) => stanza.todo);
    return todo ?? this.stanzas.find((stanza) => stanza.changed && !stanza.todo);
  }

  add(sheet) {
    const stanzas = sheet.units.map((unit) => new Stanza(unit, sheet));
    const ids = new Set(sheet.units.map((unit) => unit.id));
    const others = this.poems.filter((poem) => poem[0].sheet.kind !== "practice" && !poem.some(({ unit }) => ids.has(unit.id)));
    this.poems = [...others, stanzas].slice(-POEMS_KEPT);
  }

  select(stanza) {
    this.tick();
    this.current?.draw(false);
    this.current = stanza;
    byId("panel").inert = !stanza;
    if (!stanza) return;
    const poem = this.poems.find((stanzas) => stanzas.includes(stanza));
    const isNew = poem !== this.#shown;
    if (isNew) this.#lay(poem);
    byId("stop").hidden = true;
    byId("desk").hidden = false;
    byId("kind").textContent = say(`kind-${stanza.sheet.kind}`, { number: stanza.unit.number, total: stanza.sheet.total });
    this.draw();
    // Each stanza comes to the same height, so that the eyes can stay where they are.
    const top = stanza.node.getBoundingClientRect().top + scrollY - 0.34 * innerHeight;
    scrollTo({ top: stanza === poem[0] ? 0 : top, behavior: isNew ? "instant" : "auto" });
    this.focus();
  }

  step(direction) {
    const { stanzas, current } = this;
    const target = stanzas[(current ? stanzas.indexOf(current) : stanzas.length) + direction];
    if (target && target.sheet.kind !== "practice") this.select(target);
  }

  stop({ code, message }) {
    this.select(null);
    byId("desk").hidden = true;
    byId("stop").hidden = false;
    byId("stop-message").textContent = message;
    for (const action of document.querySelectorAll("[data-stops]")) action.hidden = !action.dataset.stops.split(" ").includes(code);
    scrollTo({ top: 0, behavior: "instant" });
    (document.querySelector("#stop button:not([hidden])") ?? byId("stop-message")).focus();
  }

  draw() {
    const { current } = this;
    if (!current) return;
    current.draw(true);
    panel.show(current, this.previousScheme);
    const { draft, unit } = current;
    if (draft.picked !== null) this.hint(say("picked"));
    else if (draft.suggestion) this.hint(say("suggestion", { percent: PERCENT.format(Math.min(0.99, unit.suggestion.confidence)) }));
    else this.hint(draft.doubt ? say("doubt") : "");
  }

  hint(text, isRefusal = false) {
    byId("hint").className = isRefusal ? "bad" : "quiet";
    if (byId("hint").textContent !== text) byId("hint").textContent = text;
    if (byId("hint").parentElement !== this.current.node) this.current.remarks.before(byId("hint"));
  }

  revealCursor() {
    const { verse, draft } = this.current;
    verse.rows[draft.line].scrollIntoView({ block: "nearest" });
  }

  focus() {
    byId("poem").focus({ preventScroll: true });
  }

  spell() {
    this.#shown?.forEach((stanza) => stanza.verse.spell(panel.isOn("modern")));
  }

  /** Book the time since the last sign of life to the current stanza. */
  tick() {
    const now = performance.now();
    if (this.current && this.#lastActive !== null) this.current.draft.seconds += Math.min((now - this.#lastActive) / 1000, IDLE_SECONDS);
    this.#lastActive = document.hidden ? null : now;
  }

  #lay(poem) {
    const { title, byline, language, kind } = poem[0].sheet;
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
