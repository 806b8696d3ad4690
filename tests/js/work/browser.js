// The little of a browser that server.js and storage.js need. Import it before them.

import { webcrypto } from "node:crypto";

export const settings = { user: "7", campaign: "3", csrfCookie: "csrf", csrfToken: "from-page" };
export const windowEvents = new EventTarget();

const notices = ["offline", "server", "disk", "login"].map((kind) => ({
  hidden: true,
  getAttribute: () => kind,
  toggleAttribute(name, on) {
    this[name] = on;
  },
}));
export const troubleShown = () => notices.find((notice) => !notice.hidden)?.getAttribute();

class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

export function emptyStorage() {
  Object.defineProperty(globalThis, "localStorage", { value: new Storage(), configurable: true });
}

emptyStorage();
globalThis.document = { cookie: "", getElementById: (id) => (id === "trouble" ? { children: notices } : { dataset: settings }) };
globalThis.matchMedia = () => ({ matches: true });
globalThis.addEventListener = windowEvents.addEventListener.bind(windowEvents);
globalThis.crypto ??= webcrypto;
globalThis.reportError = (error) => {
  throw error;
};
