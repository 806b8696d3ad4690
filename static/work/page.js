// Gives the scripts what the page holds: elements, settings, translated words, and the place for notices.

import { element } from "./verse.js";

/** @template {string} Id @param {Id} id */
export const byId = (id) => /** @type {ElementById<Id>} */ (document.getElementById(id));
export const settings = /** @type {Record<string, string>} */ (byId("bench").dataset);

/** The translated message of this name. @param {string} name @param {Fields} values */
export function say(name, values = {}) {
  const text = /** @type {Element} */ (document.querySelector(`[data-word="${name}"]`)).textContent;
  return text.replace(/\{(\w+)\}/g, (_, key) => String(values[key]));
}

// Show a notice until one of its buttons is pressed. `choices` maps their words to what they do.
/** @param {string} quotation @param {string} text @param {Record<string, () => void>} choices */
export function notify(quotation, text, choices = { dismiss: () => {} }) {
  const actions = element("span", "actions");
  const notice = element("div", "notice warning", element("q", "serif", quotation), element("span", "", text), actions);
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
