// What the page hands to its scripts: settings, translated words, and the place for notices.

import { element } from "./verse.js";

export const byId = (id) => document.getElementById(id);
export const settings = byId("bench").dataset;

export function say(name, values = {}) {
  const text = document.querySelector(`[data-word="${name}"]`).textContent;
  return text.replace(/\{(\w+)\}/g, (_, key) => values[key]);
}

/** A notice that stays until one of its buttons is pressed. `choices` maps their words to what they do. */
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
