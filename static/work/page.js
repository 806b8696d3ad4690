// Gives the scripts what the page holds: elements, settings, translated words, and the place for notices.

import { element } from "./verse.js";

/** @template {string} Id @param {Id} id */
export const byId = (id) => /** @type {ElementById<Id>} */ (document.getElementById(id));
export const settings = /** @type {Record<string, string>} */ (byId("bench").dataset);
// On a wide screen the controls stand beside the poem, as work.css has it.
export const wide = matchMedia("(width >= 52rem)");

/** The part of the window that the line of progress, the notices and a phone's controls leave free. */
export function openArea() {
  const top = byId(byId("alerts").offsetHeight ? "alerts" : "standing").getBoundingClientRect().bottom;
  return { top, bottom: wide.matches ? innerHeight : byId("panel").getBoundingClientRect().top };
}

/** The height of what stays at the top of the window while the poem scrolls under it. */
export const headHeight = () => byId("standing").offsetHeight + byId("alerts").offsetHeight;

/** Write how sure a suggestion is, as 99% at most. @param {number} confidence */
export const percent = (confidence) => Math.min(0.99, confidence).toLocaleString(document.documentElement.lang, { style: "percent" });

/** The translated message of this name. @param {string} name @param {Fields} values */
export function say(name, values = {}) {
  const text = /** @type {Element} */ (document.querySelector(`[data-word="${name}"]`)).textContent;
  return text.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
}

// Show a notice until one of its buttons is pressed. `choices` maps their words to what they do.
/** @param {string} quotation @param {string} text @param {Record<string, () => void>} choices */
export function notify(quotation, text, choices = { dismiss: () => {} }) {
  const quote = element("q", "serif", quotation);
  // Several stanzas may meet the same fate, which is said once.
  const same = [...byId("notices").querySelectorAll(".message")].find((message) => message.textContent === text);
  if (same && "dismiss" in choices) {
    if (same.previousElementSibling?.textContent !== quotation) same.before(quote);
    return;
  }
  const actions = element("span", "actions");
  const notice = element("div", "notice warning", quote, element("span", "message", text), actions);
  for (const [word, act] of Object.entries(choices)) {
    const button = element("button", "small", say(word));
    button.addEventListener("click", () => {
      notice.remove();
      act();
    });
    actions.append(button);
  }
  byId("notices").append(notice);
}
