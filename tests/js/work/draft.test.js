import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../../static/work/draft.js";
import { write } from "../../../static/work/scheme.js";
import { schemeOf, unitOf } from "./samples.js";

const shown = (draft) => draft.letters.map((token) => token || "_").join("");

function typed(keys, unit = unitOf(4)) {
  const draft = new Draft(unit);
  for (const key of keys) {
    if (/\d/.test(key)) draft.number(key);
    else draft.label(key);
  }
  return draft;
}

function tapped(draft, first, second, asAssonance = false) {
  draft.tap(first, false);
  draft.tap(second, asAssonance);
  return shown(draft);
}

test("letters fill the lines from the top", () => {
  const begun = typed("a-");
  assert.deepEqual([shown(begun), begun.firstGap, begun.pastEnd], ["a-__", 2, false]);
  const done = typed("abab");
  assert.deepEqual([done.firstGap, done.pastEnd, done.line], [-1, true, 3]);
});

for (const [keys, token] of [["a2", "a2"], ["a1", "a"], ["a12", "a12"], ["a123", "a12"], ["a0", "a"], ["-2", "-"]]) {
  test(`typing ${keys} gives the line ${token}`, () => assert.equal(typed(keys).letters[0], token));
}

test("a digit does nothing once the cursor has moved", () => {
  const draft = typed("ab");
  draft.move(-1);
  draft.number("2");
  assert.equal(shown(draft), "ab__");
});

test("Backspace empties the line before the cursor, and Delete the cursor's own", () => {
  const draft = typed("abab");
  draft.back();
  assert.deepEqual([shown(draft), draft.cursor], ["aba_", 3]);
  draft.moveTo(1);
  draft.clear();
  assert.deepEqual([shown(draft), draft.cursor], ["a_a_", 1]);
});

test("the cursor wraps around, and moving it does not change the answer", () => {
  const draft = typed("");
  const { content } = draft;
  draft.move(-1);
  assert.equal(draft.pastEnd, true);
  draft.move(1);
  assert.deepEqual([draft.cursor, draft.content], [0, content]);
});

test("reset returns to the saved answer, which editing leaves untouched", () => {
  const answer = { scheme: schemeOf("abab a~b"), doubt: true, comment: "Eye rhyme?", broken: [101] };
  const draft = typed("cc", unitOf(4, { answer }));
  draft.toggleDoubt();
  draft.toggleBroken();
  draft.reset();
  assert.deepEqual([write(draft.scheme), draft.doubt, draft.comment, draft.broken], ["abab a~b", true, "Eye rhyme?", [101]]);
});

test("a saved scheme for another number of lines is left out", () => {
  assert.equal(shown(typed("", unitOf(4, { answer: { scheme: schemeOf("aab") } }))), "____");
});

test("a draft comes back whole from its stored form", () => {
  const draft = Object.assign(typed("ab"), { joins: "a~b", doubt: true, comment: "Hm", broken: [100], seconds: 4 });
  const restored = Object.assign(typed(""), JSON.parse(JSON.stringify(draft)));
  assert.deepEqual([restored.content, restored.cursor, restored.seconds], [draft.content, 2, 4]);
});

test("a suggestion counts only once accepted, and continues the student's letters", () => {
  const draft = typed("b", unitOf(4, { suggestion: { scheme: schemeOf("abab a~b") } }));
  assert.equal(shown(draft), "b___");
  draft.fill(draft.suggestion);
  assert.deepEqual([write(draft.scheme), draft.suggestion], ["baba b~a", null]);
});

test("repeating a scheme replaces letters and joins", () => {
  const draft = Object.assign(typed("ab"), { joins: "a~b" });
  draft.replace(schemeOf("aa--"));
  assert.equal(write(draft.scheme), "aa--");
});

test("in a whole poem, a stanza repeats the pattern before it in new letters", () => {
  const unit = unitOf(10);
  unit.lines[5].opens_stanza = true;
  assert.equal(typed("abaB", unit).pattern, undefined);
  const draft = typed("abaB-", unit);
  draft.follow(draft.pattern);
  assert.equal(shown(draft), "abaB-cdcD-");
});

for (const [joins, valid] of [["", true], ["a~b", true], ["a~c", false], ["a", false], ["?", false]]) {
  test(`"${joins}" is ${valid ? "a valid" : "no valid"} join for abab`, () => {
    assert.equal(Object.assign(typed("abab"), { joins }).joinsAreValid, valid);
  });
}

test("a broken line is reported by its id, and can be taken back", () => {
  const draft = typed("a");
  draft.toggleBroken();
  assert.deepEqual(draft.broken, [101]);
  draft.toggleBroken();
  assert.deepEqual(draft.broken, []);
});

test("two taps make two lines rhyme, or leave one unrhymed", () => {
  const draft = typed("", unitOf(5));
  assert.equal(tapped(draft, 0, 2), "a_a__");
  assert.equal(tapped(draft, 3, 1), "abab_");
  assert.equal(tapped(draft, 4, 4), "abab-");
});

test("an empty line joins a rhyme whichever is tapped first, also as an assonance", () => {
  assert.equal(tapped(typed("aa"), 0, 3), "aa_a");
  assert.equal(tapped(typed("aa"), 3, 0), "aa_a");
  assert.equal(tapped(typed("aa"), 3, 0, true), "aa_A");
});
