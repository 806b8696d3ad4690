// Sends requests until the server replies, and keeps the outbox of answers that it has not confirmed yet.

import { byId, settings } from "./page.js";
import * as storage from "./storage.js";

const PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 8_000;

/** The token changes at each login, which may have happened in another tab. */
function csrfToken() {
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(`${settings.csrfCookie}=`));
  return cookie?.split("=")[1] ?? settings.csrfToken;
}

function showTrouble(/** @type {string | undefined} */ kind) {
  for (const notice of byId("trouble").children) notice.toggleAttribute("hidden", notice.getAttribute("data-trouble") !== kind);
}

function pause(/** @type {number} */ ms) {
  return new Promise((resolve) => {
    const over = new AbortController();
    const wake = () => resolve(over.abort());
    for (const name of ["online", "focus"]) addEventListener(name, wake, { signal: over.signal });
    setTimeout(wake, ms);
  });
}

/** @param {string} url @param {Fields} fields */
async function postOnce(url, fields) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json", "X-CSRFToken": csrfToken() },
      body: new URLSearchParams(Object.entries({ ...fields, user: settings.user }).map(([name, value]) => [name, String(value)])),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if ([401, 403].includes(response.status)) return { trouble: "login" };
    if (response.status === 507) return { trouble: "disk" };
    if (![200, 400, 409].includes(response.status)) return { trouble: "server" };
    return await response.json();
  } catch {
    return { trouble: "offline" };
  }
}

// Resolves only with the server's own reply, however long that takes. Every request here is safe to repeat.
/** @template {keyof Replies} Route @param {Route} route @param {Fields} fields @returns {Promise<Replies[Route]>} */
export async function post(route, fields) {
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
    const reply = await postOnce(settings[`${route}Url`], fields);
    showTrouble(reply.trouble);
    if (!reply.trouble) return reply;
    await pause(wait);
  }
}

/** @template {{fields: Fields}} [Entry=OutboxEntry] @template {{code?: string}} [Reply=SubmitReply] */
export class Outbox {
  /**
   * @param {(entry: Entry, reply: Reply) => void} onReply hears of the answers in the order they were given
   * @param {() => boolean} wantsNext whether the last answer should also ask for the next poem
   */
  constructor(onReply, wantsNext) {
    this.onReply = onReply;
    this.wantsNext = wantsNext;
    this.waiting = /** @type {Set<Entry>} */ (new Set());
    this.sent = Promise.resolve();
    const unsent = /** @type {(Entry & {at: number})[]} */ (storage.all("out:"));
    for (const entry of unsent.sort((a, b) => a.at - b.at)) this.#send(entry);
    addEventListener("beforeunload", (event) => this.waiting.size && !storage.put("works", true) && event.preventDefault());
  }

  /** Returns the token by which the server knows a repeat. @param {Entry} answer */
  add(answer) {
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const entry = { ...answer, at: Date.now(), fields: { ...answer.fields, token } };
    storage.put(`out:${token}`, entry);
    this.#send(entry);
    return token;
  }

  forget(/** @type {Entry} */ entry) {
    storage.remove(`out:${entry.fields.token}`);
  }

  async drained() {
    while (this.waiting.size) await this.sent;
  }

  #send(/** @type {Entry} */ entry) {
    this.waiting.add(entry);
    const deliver = async () => {
      const reply = /** @type {Reply} */ (await post("submit", { ...entry.fields, next: this.waiting.size === 1 && this.wantsNext() }));
      this.waiting.delete(entry);
      // A conflict stays stored until the student has chosen.
      if (reply.code !== "conflict") this.forget(entry);
      this.onReply(entry, reply);
    };
    this.sent = this.sent.then(deliver).catch(reportError);
  }
}
