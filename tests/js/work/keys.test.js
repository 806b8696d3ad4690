import assert from "node:assert/strict";
import { test } from "node:test";
import { commandOf } from "../../../static/work/keys.js";

const CASES = [
  ["a letter labels a line", { key: "a" }, ["label", "a"]],
  ["Shift marks assonance", { key: "A", shiftKey: true }, ["label", "A"]],
  ["Caps Lock does not mark assonance", { key: "A", modifier: "CapsLock" }, ["label", "a"]],
  ["Shift marks assonance under Caps Lock too", { key: "a", shiftKey: true, modifier: "CapsLock" }, ["label", "A"]],
  ["a Latin keyboard goes by the character", { key: "a", code: "KeyQ" }, ["label", "a"]],
  ["a Cyrillic keyboard goes by the key", { key: "ф", code: "KeyA" }, ["label", "a"]],
  ["a Greek keyboard goes by the key", { key: "β", code: "KeyB" }, ["label", "b"]],
  ["an umlaut is no label", { key: "ä", code: "Quote" }, null],
  ["a digit numbers a letter", { key: "2" }, ["number", "2"]],
  ["the French hyphen works under Caps Lock", { key: "6", code: "Digit6", modifier: "CapsLock" }, ["unrhymed"]],
  ["AltGr types a character", { key: "~", ctrlKey: true, altKey: true, modifier: "AltGraph" }, ["tilde"]],
  ["Ctrl is left to the browser", { key: "c", ctrlKey: true }, null],
  ["Ctrl+Z undoes", { key: "z", ctrlKey: true }, ["undo"]],
  ["Cmd+Shift+Z redoes", { key: "z", metaKey: true, shiftKey: true }, ["redo"]],
  ["Ctrl+Y redoes", { key: "y", ctrlKey: true }, ["redo"]],
  ["Alt is left to the browser", { key: "ArrowLeft", altKey: true }, null],
  ["Cmd is left to the browser", { key: "r", metaKey: true }, null],
  ["Tab is left to the browser", { key: "Tab" }, null],
  ["an input method keeps its keys", { key: "Enter", isComposing: true }, null],
  ["Enter saves", { key: "Enter" }, ["save"]],
  ["a held Enter saves nothing more", { key: "Enter", repeat: true }, ["nothing"]],
  ["the comma accepts a poem", { key: "," }, ["accept-poem"]],
  ["a Russian keyboard has the comma's key too", { key: "б", code: "Comma" }, ["accept-poem"]],
  ["a held comma accepts nothing more", { key: ",", repeat: true }, ["nothing"]],
  ["a held Ctrl+Z says so", { key: "z", ctrlKey: true, repeat: true }, ["undo", "held"]],
  ["a held letter labels nothing more", { key: "a", repeat: true }, ["nothing"]],
  ["a held Backspace goes on", { key: "Backspace", repeat: true }, ["back"]],
];

for (const [name, { modifier, ...event }, command] of CASES) {
  test(name, () => {
    assert.deepEqual(commandOf({ code: "", ...event, getModifierState: (asked) => asked === modifier }), command);
  });
}
