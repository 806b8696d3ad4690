// Asks the server for a curator's next poem, and saves what they have read in it as gold.

import { byId, notify, say, settings, wide } from "./page.js";
import { showProgress, showStatus } from "./panel.js";
import { saves } from "./saves.js";
import { write } from "./scheme.js";
import { Outbox, post } from "./server.js";
import { Sight } from "./sight.js";
import { showFrame } from "./solo-frame.js";
import * as storage from "./storage.js";

const ASK_AGAIN_MS = 1500;
const FOR_CAMPAIGNS = ["doubt", "comment", "broken"];

/** The scheme that the screen shows, with its grey letters, or null while it has a gap. @param {Stanza} stanza */
function shownScheme({ draft }) {
  return draft.shown.includes("") || !draft.joinsAreValid ? null : (draft.suggestion ?? draft.scheme);
}

/** Put what the curator had typed back among the drafts. @param {Save} save */
function restoreDrafts({ drafts }) {
  for (const [id, draft] of Object.entries(drafts)) storage.put(`draft:${id}`, draft);
}

export class SoloSession {
  #poem = /** @type {Reading | null} */ (null);
  // The poems that the arrow key can go back to, and those that were left unfinished.
  #visited = /** @type {number[]} */ ([]);
  #skipped = /** @type {Set<number>} */ (new Set());
  // A save that the server has refused, until its poem is shown again.
  #comeBackTo = /** @type {Save | null} */ (null);
  #read = 0;
  #busy = false;

  constructor(/** @type {import("./poem-view.js").PoemView} */ view) {
    this.view = view;
    this.sight = new Sight(view);
    /** @type {Outbox<Save, GoldReply>} */
    this.outbox = new Outbox(
      (save, reply) => this.#receive(save, reply),
      () => false,
    );
    view.saves = saves;
  }

  /** Open the poem that the address names, as after a reload, or else the first. */
  async resume() {
    const poem = new URLSearchParams(location.search).get("poem") ?? "";
    await this.#load({ poem }, Number(location.hash.match(/^#unit-(\d+)$/)?.[1]));
    const { view } = this;
    if (poem && !settings.browses && view.current && !view.next) await this.ask();
    // On arriving, the page's head says where one is.
    if (wide.matches && view.current === view.poems[0]?.[0]) scrollTo({ top: 0, behavior: "instant" });
  }

  /** Go on to the next poem, or with `again` back to those that were skipped. @param {Fields} fields */
  ask({ again } = {}) {
    const poem = this.#poem;
    if (this.#busy) return undefined;
    if (again) this.#skipped.clear();
    else if (poem && this.view.stanzas.some(({ unit, draft }) => unit.todo && !draft.saved)) this.#skipped.add(poem.poem);
    return this.#load({ after: poem?.poem ?? "" });
  }

  advance() {
    const { next } = this.view;
    if (next) this.view.select(next);
    else this.ask();
  }

  /** @param {Stanza} stanza @param {Intent} intent */
  submit(stanza, intent) {
    // Gold that was only looked at stays as it is, and keeps its basis.
    if (intent !== "save" || !stanza.changed) this.#passOver(stanza);
    else if (this.#holdsBack(stanza)) return;
    else this.#save([stanza]);
    this.sight.rest();
    this.advance();
  }

  /** Run the command if it is a curator's own, and tell whether it was. @param {string} command @param {string} argument */
  takes(command, argument) {
    this.sight.look();
    // A held Undo runs back through the stanza's own steps, but must stop short of the saves.
    if (argument === "held" && ["undo", "redo"].includes(command)) return false;
    const { view } = this;
    const draft = view.current?.draft;
    if (command === "accept-poem") this.#acceptPoem();
    else if (command === "next-poem") this.ask();
    else if (command === "undo" && !draft?.undoSteps.length && (draft?.picked ?? null) === null) this.#travel("undo");
    else if (command === "redo" && !draft?.redoSteps.length) this.#travel("redo");
    else if (command === "earlier" && (!view.current || view.current === view.stanzas[0])) this.#goBack();
    else if (FOR_CAMPAIGNS.includes(command)) view.hint(say("for-campaigns"), true);
    else return false;
    return true;
  }

  /** Save the stanzas that have been on the screen as they are shown, and bring up what comes next. */
  #acceptPoem() {
    const { view, sight } = this;
    const tooSoon = sight.isTooSoon();
    if (!view.current) return;
    if (tooSoon) return view.hint(say("too-soon"), true);
    const open = view.stanzas.filter((stanza) => stanza.todo || stanza.changed);
    const ready = open.filter((stanza) => !sight.firstUnseen(stanza) && shownScheme(stanza));
    const next = open.find((stanza) => !ready.includes(stanza));
    if (ready.length) this.#save(ready);
    if (!next) return void this.ask();
    view.select(next);
    const unseen = sight.firstUnseen(next);
    if (unseen) sight.show(ready.length ? next.node : unseen);
    view.hint(say(unseen ? "read-on" : next.draft.joinsAreValid ? "nothing-to-accept" : "bad-join"), !unseen);
  }

  /** Tell whether the stanza must be read further before it is saved. If so, say why and bring up its unseen lines. */
  #holdsBack(/** @type {Stanza} */ stanza) {
    const { view, sight } = this;
    const tooSoon = sight.isTooSoonFor(stanza);
    const unseen = sight.firstUnseen(stanza);
    if (!tooSoon && !unseen) return false;
    view.hint(say(tooSoon ? "too-soon" : "unseen"), true);
    if (unseen && !tooSoon) sight.show(unseen);
    sight.rest();
    return true;
  }

  #passOver(/** @type {Stanza} */ stanza) {
    stanza.edit("reset", "");
    stanza.forget();
    stanza.todo = false;
    showStatus(stanza.isAnswered ? "gold-stays" : "skipped", stanza.quotation);
  }

  /** Hand the stanzas to the outbox as one save, which one Undo takes back. @param {Stanza[]} stanzas */
  #save(stanzas) {
    const drafts = /** @type {Save["drafts"]} */ ({});
    const units = stanzas.map((stanza) => {
      const { id, words, ticket, suggestion, stamp } = stanza.unit;
      const scheme = shownScheme(stanza) ?? stanza.draft.scheme;
      if (stanza.changed) drafts[id] = { words, ticket, suggestion, draft: stanza.draft.toJSON() };
      if (!stanza.draft.saved) this.#read += 1;
      stanza.draft.saved = { scheme, doubt: false, comment: "", broken: [] };
      return { ticket, stamp, follows: stanza.token, scheme: write(scheme) };
    });
    const poem = Number(this.#poem?.poem);
    const save = { poem, units: stanzas.map(({ unit }) => unit.id), quotation: stanzas[0].quotation, drafts };
    const token = this.outbox.add({ ...save, fields: { poem, units: JSON.stringify(units) } });
    saves.add({ ...save, fields: { token } });
    for (const stanza of stanzas) {
      Object.assign(stanza, { token, todo: false }).forget();
      // From here on, Undo is about the save.
      Object.assign(stanza.draft, { undoSteps: [], redoSteps: [] }).reset();
      stanza.draw(false);
    }
    showStatus("sending", save.quotation);
    showProgress(this.#read);
  }

  /** @param {Save} save @param {GoldReply} reply */
  #receive(save, reply) {
    const { view } = this;
    if (!reply.units) return this.#refused(save, reply.message ?? "");
    for (const stanza of view.stanzas) {
      const saved = reply.units.find(({ id }) => id === stanza.unit.id);
      if (!saved) continue;
      Object.assign(stanza.unit, saved);
      if (stanza.token === save.fields.token) stanza.token = "";
      if (stanza === view.current) view.draw({ keepRefusal: true });
      else stanza.draw(false);
    }
    if (!this.outbox.waiting.size) showStatus("submitted", save.quotation);
  }

  /** Say why, and show the poem as it is now, with what the curator had typed. @param {Save} save @param {string} message */
  #refused(save, message) {
    saves.drop(save);
    restoreDrafts(save);
    byId("status").textContent = "";
    notify(save.quotation, message);
    this.#comeBackTo = save;
    if (!this.#busy) this.#load({});
  }

  /** Undo or redo the latest save, and show its poem. @param {"undo" | "redo"} direction */
  async #travel(direction) {
    const save = saves.last(direction);
    if (this.#busy || !save) return;
    this.#busy = true;
    this.view.select(null);
    await this.outbox.drained();
    // A save that was refused meanwhile has left the list.
    if (!this.#comeBackTo) this.#turned(save, direction, await post(direction, save.fields));
    await this.#load({ poem: save.poem }, save.units[0]);
  }

  /** @param {Save} save @param {"undo" | "redo"} direction @param {Partial<Refusal>} reply */
  #turned(save, direction, { code, message }) {
    if (message) notify(save.quotation, message);
    if (code) return saves.drop(save);
    saves.turn(save, direction);
    if (direction === "undo") restoreDrafts(save);
    else for (const id of save.units) storage.remove(`draft:${id}`);
    showStatus(direction === "undo" ? "undone" : "redone", save.quotation);
  }

  #goBack() {
    if (this.#visited.at(-1) === this.#poem?.poem) this.#visited.pop();
    if (this.#busy || !this.#visited.length) return;
    this.#poem = null;
    this.#load({ poem: this.#visited.pop() });
  }

  /** Fetch a poem once all saves have arrived, since they decide what comes next. @param {Fields} fields @param {Unit["id"]} [unit] the one to begin at */
  async #load(fields, unit) {
    this.#busy = true;
    this.view.select(null);
    await this.outbox.drained();
    const refused = this.#comeBackTo;
    this.#comeBackTo = null;
    const reply = await post("poem", { ...fields, ...(refused && { poem: refused.poem }), skipped: [...this.#skipped].join(",") });
    this.#busy = false;
    this.#show(reply, refused?.units[0] ?? unit);
  }

  /** @param {ReadingReply} reply @param {Unit["id"]} [unit] */
  #show(reply, unit) {
    const { view } = this;
    const poem = "sheet" in reply ? reply.sheet : null;
    if (this.#poem && this.#poem.poem !== poem?.poem) this.#visited.push(this.#poem.poem);
    this.#poem = poem;
    this.#read = reply.progress?.read ?? this.#read;
    showFrame(poem, reply.progress);
    // Earlier poems come from the server again, so that they show what it holds.
    view.poems = [];
    if (!("sheet" in reply)) return view.stop("stop" in reply ? reply.stop : reply);
    view.add(reply.sheet);
    view.select(view.stanzas.find((stanza) => stanza.unit.id === unit) ?? view.next ?? view.stanzas[0] ?? null);
    this.sight.rest();
    if (reply.sheet.pending) this.#awaitSuggestions(reply.sheet);
  }

  /** Show the poem again when its suggestions have come, unless the curator has begun without them. @param {Reading} poem */
  async #awaitSuggestions(poem) {
    const isUntouched = () =>
      this.#poem === poem &&
      !this.#busy &&
      this.view.stanzas.every(({ unit, todo, changed, token, draft }) => todo === unit.todo && !changed && !token && draft.picked === null);
    while (isUntouched()) {
      await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
      const reply = await post("poem", { poem: poem.poem });
      if (isUntouched() && !("sheet" in reply && reply.sheet.pending)) this.#show(reply);
    }
  }
}
