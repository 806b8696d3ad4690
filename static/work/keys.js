// Turns a key press into a command. Commands go by the character, so they work wherever a keyboard has it.

/** @type {Record<string, string>} */
const COMMANDS = {
  Enter: "save",
  " ": "accept",
  ",": "accept-poem",
  ".": "repeat",
  "-": "unrhymed",
  _: "unrhymed",
  "+": "fresh",
  "=": "join",
  "~": "tilde",
  "?": "doubt",
  ":": "comment",
  "!": "broken",
  ">": "skip",
  "*": "modern",
  "/": "guidelines",
  Backspace: "back",
  Delete: "clear",
  Escape: "reset",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "earlier",
  ArrowRight: "later",
};
/** With Ctrl or Cmd. @type {Record<string, string[]>} */
const SHORTCUTS = { z: ["undo"], Z: ["redo"], y: ["redo"] };
const MAY_REPEAT = ["unrhymed", "back", "up", "down"];

/** Shift, not the letter's case, marks assonance: Caps Lock must not turn a stanza's rhymes into assonances. */
function letterOf(/** @type {KeyboardEvent} */ event) {
  // A Cyrillic or Greek keyboard has the Latin letters printed on the same keys.
  const foreign = /^[\p{Script=Cyrillic}\p{Script=Greek}]$/u.test(event.key) && /^Key[A-Z]$/.test(event.code);
  const letter = foreign ? event.code.slice(-1) : event.key;
  if (!/^[a-z]$/i.test(letter)) return null;
  return event.shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

/** [command, argument], or null for a key that is the browser's. @param {KeyboardEvent} event */
export function commandOf(event) {
  const altGraph = event.getModifierState("AltGraph");
  if (event.isComposing || (event.altKey && !altGraph)) return null;
  if (event.metaKey || (event.ctrlKey && !altGraph)) {
    const shortcut = SHORTCUTS[letterOf(event) ?? ""] ?? null;
    return shortcut && event.repeat ? [...shortcut, "held"] : shortcut;
  }
  // On a French keyboard, Caps Lock turns the hyphen's key into 6.
  if (event.code === "Digit6" && event.getModifierState("CapsLock") && !event.shiftKey) return ["unrhymed"];
  // A Russian keyboard has a letter on the comma's key.
  const key = event.code === "Comma" && event.key.toLowerCase() === "б" ? "," : event.key;
  const letter = letterOf(event);
  let command = COMMANDS[key] ? [COMMANDS[key]] : null;
  if (letter) command = ["label", letter];
  if (/^\d$/.test(event.key)) command = ["number", event.key];
  if (!command) return null;
  return event.repeat && !MAY_REPEAT.includes(command[0]) ? ["nothing"] : command;
}
