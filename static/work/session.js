// Asks the server for a poem, submits each answer, and tells the student what became of it.

import { byId, notify, say, settings } from "./page.js";
import { showProgress, showStatus } from "./panel.js";
import { write } from "./scheme.js";
import { Outbox, post } from "./server.js";
import * as storage from "./storage.js";
import { element, Verse } from "./verse.js";

export class Session {
  #answered = Number(settings.answered);
  // The fields of the request for work that is under way.
  #asking = /** @type {Fields | null} */ (null);
  // The next poem, if it came with the receipt for the latest answer.
  #prefetched = /** @type {NextReply | undefined} */ (undefined);
  // The server has said something that the poem on the page does not know yet.
  #stale = false;

  constructor(/** @type {import("./poem-view.js").PoemView} */ view) {
    this.view = view;
    /** @type {Outbox<OutboxEntry, SubmitReply>} */
    this.outbox = new Outbox(
      (entry, reply) => this.#receive(entry, reply),
      () => this.#asking !== null && !this.#asking.unit && !this.#asking.again,
    );
  }

  /** @param {Fields} fields */
  async ask(fields = {}) {
    const { view } = this;
    view.select(null);
    if (this.#asking) return;
    this.#asking = fields;
    let reply;
    // An answer given meanwhile may change what comes next.
    do {
      this.#prefetched = undefined;
      await this.outbox.drained();
      this.#stale = false;
      reply = this.#prefetched ?? (await post("next", fields));
    } while (this.outbox.waiting.size);
    this.#asking = null;
    byId("loading").hidden = true;
    if (reply.answered !== undefined) this.#setAnswered(reply.answered);
    if (view.current) this.#stale = true;
    else if ("sheet" in reply) this.#open(reply.sheet);
    else view.stop("stop" in reply ? reply.stop : reply);
  }

  advance() {
    const { next } = this.view;
    if (next && !this.#stale) this.view.select(next);
    else this.ask();
  }

  /** @param {Stanza} stanza @param {Intent} intent */
  submit(stanza, intent) {
    const { draft } = stanza;
    if (intent === "skip" && stanza.isAnswered) showStatus("unchanged", stanza.quotation);
    else this.#send(stanza, intent);
    if (intent !== "save") {
      draft.undoSteps.push(draft.snapshot);
      draft.reset();
    }
    stanza.forget();
    stanza.todo = false;
    draft.revisedPair = [];
    draft.moveTo(0);
    if (location.search) history.replaceState(null, "", location.pathname);
    this.advance();
  }

  async check(/** @type {Stanza} */ stanza) {
    if (stanza.checking) return;
    stanza.checking = true;
    const reply = await post("practice", { stanza: stanza.unit.id, scheme: write(stanza.draft.scheme) });
    Object.assign(stanza, { checked: true, todo: false }).forget();
    if (reply.code) this.#stale = true;
    const verdict = reply.message ?? `${say(reply.right ? "right" : "wrong")} ${reply.explanation}`;
    const notice = element("p", `notice ${reply.right ? "success" : "warning"}`, verdict);
    stanza.remarks.append(notice);
    if (reply.scheme && !reply.right) {
      const solution = new Verse(stanza.unit.lines);
      solution.draw(reply.scheme);
      stanza.remarks.append(solution.node);
    }
    this.view.draw();
    // Where not all of it fits, the verdict matters more than the solution.
    for (const node of [stanza.remarks, notice]) node.scrollIntoView({ block: "nearest", behavior: "instant" });
    byId("reading").textContent = verdict;
  }

  /** @param {Stanza} stanza @param {Intent} intent */
  #send(stanza, intent) {
    const { draft } = stanza;
    const { scheme, doubt, comment, broken } = draft;
    stanza.token = this.outbox.add(stanza.toOutboxEntry(intent));
    draft.saved = { scheme: intent === "save" ? scheme : null, doubt, comment, broken };
    showStatus("sending", stanza.quotation);
  }

  #setAnswered(/** @type {number} */ count) {
    this.#answered = count;
    showProgress(count);
  }

  #open(/** @type {Assignment} */ assignment) {
    this.view.add(assignment);
    this.view.select(this.view.next ?? null);
    if (!this.view.current) this.ask();
  }

  /** @param {OutboxEntry} entry @param {SubmitReply} reply */
  #receive(entry, reply) {
    const { view } = this;
    this.#prefetched = reply.next;
    const stanza = view.stanzas.find(({ unit }) => unit.id === entry.unit);
    if (stanza) this.#update(stanza, entry, reply);
    const fine = !reply.code && !reply.message;
    if (!this.outbox.waiting.size) {
      if (fine) showStatus(reply.state, entry.quotation);
      else byId("status").textContent = "";
    }
    if (fine) return;
    if (reply.code === "conflict") this.#offerChoice(entry, reply.answer);
    // A stanza that comes back shows its own note.
    else if (reply.message !== reply.answer?.note) notify(entry.quotation, reply.message);
    if (reply.code === "invalid") storage.put(`draft:${entry.unit}`, entry.kept);
    this.#stale = true;
    if (view.current && !view.current.changed) this.ask();
  }

  /** @param {Stanza} stanza @param {OutboxEntry} entry @param {SubmitReply} reply */
  #update(stanza, entry, { answer, code, message }) {
    const counts = (/** @type {Unit["answer"]} */ given) => Number(given?.state === "submitted");
    if (stanza.token === entry.fields.token) stanza.token = "";
    if (answer) {
      this.#setAnswered(this.#answered + counts(answer) - counts(stanza.unit.answer));
      stanza.unit.answer = answer;
    }
    if (!stanza.token) stanza.draft.saved = stanza.unit.answer ?? null;
    // Show what the server holds where that is not what was sent.
    const differs = code || message || entry.conflict;
    if (differs && !stanza.token && !stanza.changed) stanza.draft.reset();
    if (stanza === this.view.current) this.view.draw({ keepRefusal: true });
    else stanza.draw(false);
  }

  /** @param {OutboxEntry} entry @param {Answer} answer */
  #offerChoice(entry, answer) {
    const letters = { saved: answer.scheme ? write(answer.scheme) : say("no-scheme"), typed: entry.fields.scheme || say("no-scheme") };
    notify(entry.quotation, say("conflict", letters), {
      "keep-saved": () => this.outbox.forget(entry),
      "use-typed": () => {
        this.outbox.add({ ...entry, conflict: true, fields: { ...entry.fields, base: answer.number, follows: "" } });
        this.outbox.forget(entry);
      },
    });
  }
}
