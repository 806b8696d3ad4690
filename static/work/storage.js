// Keeps things in the browser, for this user and campaign. Each item has a key of its own, so tabs never undo each other.

import { settings } from "./page.js";

const PREFIX = `abbacus:1:${settings.user}:${settings.campaign}:`;

/** @template T @param {() => T} action @param {T} otherwise */
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise; // Storage may be full or switched off; the open page still holds everything.
  }
}

/** @type {(key: string) => unknown} */
export const get = (key) => attempt(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? "null"), null);
export const remove = (/** @type {string} */ key) => attempt(() => localStorage.removeItem(PREFIX + key), undefined);

/** False if it could not be stored. @param {string} key @param {unknown} value */
export const put = (key, value) => attempt(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)) ?? true, false);

export function all(/** @type {string} */ start) {
  const keys = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => get(key.slice(PREFIX.length))).filter(Boolean);
}
