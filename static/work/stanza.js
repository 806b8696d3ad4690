// Holds one unit on the workbench: its verse, the student's draft, and how far its answer has got.

import { Draft } from "./draft.js";
import { edit } from "./edits.js";
import { notify, percent, say, settings } from "./page.js";
import { write } from "./scheme.js";
import * as storage from "./storage.js";
import { element, Verse } from "./verse.js";

/** @type {Record<string, string>} */
const BADGES = { submitted: "good", sending: "", skipped: "", returned: "warning", surplus: "warning", draft: "warning" };
// A suggestion that is less sure than this stands out.
const DOUBTFUL = 0.9;

export class Stanza {
  changed = false;
  // Set while the server has not confirmed the latest answer.
  token = "";
  // A practice answer has been sent, and has been marked.
  checking = false;
  checked = false;

  /** @param {Unit} unit @param {Assignment} assignment */
  constructor(unit, assignment) {
    this.unit = unit;
    this.assignment = assignment;
    this.todo = unit.todo;
    this.editable = Boolean(unit.words);
    this.draft = new Draft(unit);
    this.verse = new Verse(unit.lines, assignment.language);
    this.badge = element("span");
    this.remarks = element("div", "remarks");
    this.node = element("div", "stanza", this.verse.node, this.badge, this.remarks);
    this.node.dataset.unit = String(unit.id);
    this.note = element("p", "notice warning");
    this.node.prepend(this.note);
    if (this.editable) this.#restore();
    this.draw(false);
  }

  get quotation() {
    return this.unit.lines[0].text;
  }

  /** Tell whether an answer that counts is saved, or on its way. */
  get isAnswered() {
    return Boolean(this.draft.saved?.scheme) && (Boolean(this.token) || this.unit.answer?.state === "submitted");
  }

  /** Run one of the commands in edits.js, and store the result. @param {string} command @param {string} argument @param {Scheme} [previousScheme] */
  edit(command, argument, previousScheme) {
    const message = edit(this.draft, command, argument, { assonance: Boolean(settings.assonance), previousScheme });
    if (this.draft.isAsSaved) this.forget();
    else this.keep();
    return message;
  }

  /** Drop a half-made pair of taps, which nobody would remember on coming back. */
  leave() {
    this.draft.moveTo(this.draft.cursor);
    this.draft.asAssonance = false;
    this.draw(false);
  }

  keep() {
    const { words, ticket, suggestion } = this.unit;
    this.changed = true;
    storage.put(`draft:${this.unit.id}`, { words, ticket, suggestion, draft: this.draft });
  }

  forget() {
    this.changed = false;
    storage.remove(`draft:${this.unit.id}`);
  }

  /** The draft as an entry for the outbox. @param {Intent} intent */
  toOutboxEntry(intent) {
    const { unit, draft } = this;
    const skip = intent !== "save";
    const fields = {
      ticket: unit.ticket,
      base: unit.answer?.number ?? 0,
      follows: this.token,
      scheme: skip ? "" : write(draft.scheme),
      skip,
      withdraw: intent === "withdraw",
      doubt: draft.doubt,
      comment: draft.comment.replaceAll("\0", ""),
      broken: draft.broken.join(","),
      seconds: draft.seconds.toFixed(1),
    };
    const entry = { unit: unit.id, quotation: this.quotation, kept: { words: unit.words, draft: draft.toJSON() }, fields };
    draft.seconds = 0;
    return entry;
  }

  draw(/** @type {boolean} */ isCurrent) {
    const { draft } = this;
    const { suggestion, cursor, picked, broken: reported } = draft;
    // A curator accepts a poem at once, and so must see all its grey letters.
    const isReading = this.assignment.kind === "reading";
    this.node.classList.toggle("current", isCurrent);
    this.node.classList.toggle("editable", this.editable);
    this.verse.draw(draft.scheme, isCurrent ? { suggestion, cursor, picked, reported } : { suggestion: isReading ? suggestion : null, reported });
    const state = this.changed && (!isCurrent || this.unit.answer) ? "draft" : this.token ? "sending" : (this.unit.answer?.state ?? "");
    this.badge.className = `badge ${BADGES[state] ?? ""}`;
    const note = this.unit.answer?.note || (this.unit.note ?? "");
    // Further down the poem, the line that says why the student is here has scrolled out of view.
    const needsReason = note && this.unit.answer?.state === "returned" && this.unit !== this.assignment.units[0];
    this.note.textContent = needsReason ? `${say("returned")}: ${note}` : note;
    this.note.hidden = !this.note.textContent;
    // The line above the poem says that the current stanza was sent back.
    this.badge.hidden = !(state in BADGES) || (state === "returned" && isCurrent && this.assignment.kind === "returned");
    this.badge.textContent = state in BADGES ? say(state) : "";
    if (this.unit.caption && !this.changed && !this.token) this.#showCaption(this.unit.caption);
    if (isReading && this.changed && draft.saved?.scheme) this.badge.textContent = say("over-gold", { letters: write(draft.saved.scheme) });
  }

  /** Say where the letters come from, and how sure the model is of grey ones. @param {string} caption */
  #showCaption(caption) {
    const confidence = this.unit.answer ? null : (this.unit.suggestion?.confidence ?? null);
    this.badge.hidden = false;
    this.badge.textContent = confidence === null ? caption : say("caption", { caption, percent: percent(confidence) });
    this.badge.classList.toggle("warning", confidence !== null && confidence < DOUBTFUL);
  }

  #restore() {
    const kept = /** @type {StoredDraft | null} */ (storage.get(`draft:${this.unit.id}`));
    if (!kept) return;
    if (kept.words === this.unit.words) {
      // A draft that was made beside a suggestion stays assisted, even if the server has none to send just now.
      if (kept.suggestion && !this.unit.suggestion) Object.assign(this.unit, { ticket: kept.ticket, suggestion: kept.suggestion });
      this.draft.restore(kept);
    } else {
      const letters = kept.draft.letters.join("");
      Object.assign(this.draft, { doubt: kept.draft.doubt, comment: kept.draft.comment });
      if (letters) notify(this.quotation, say("text-changed", { letters }));
    }
    this.keep();
  }
}
