import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../../static/work/draft.js";
import { beside, empty, press, revising, run, schemeOf, tap, typed, unitOf } from "./samples.js";

const stored = (draft) => JSON.parse(JSON.stringify({ draft, suggestion: draft.unit.suggestion }));

test("letters fill the lines from the top", () => {
  const begun = press(empty(4), "a-");
  assert.deepEqual([typed(begun), begun.firstGap, begun.pastEnd], ["a-__", 2, false]);
  const done = press(empty(4), "abab");
  assert.deepEqual([done.firstGap, done.pastEnd, done.line], [-1, true, 3]);
});

for (const [keys, token] of [["a2", "a2"], ["a1", "a"], ["a12", "a12"], ["a123", "a12"], ["a0", "a"], ["-2", "-"], ["a↓2", "a"]]) {
  test(`typing ${keys} gives the line ${token}`, () => assert.equal(press(empty(4), keys).letters[0], token));
}

test("Backspace empties the line before the cursor, and Delete the cursor's own", () => {
  const draft = press(empty(4), "abab⌫");
  assert.deepEqual([typed(draft), draft.cursor], ["aba_", 3]);
  assert.deepEqual([typed(press(draft, "↑↑⌦")), draft.cursor], ["a_a_", 1]);
});

test("the cursor wraps around, and moving it does not change the answer", () => {
  const draft = press(empty(4), "↑");
  assert.equal(draft.pastEnd, true);
  assert.deepEqual([press(draft, "↓").cursor, draft.isAsSaved], [0, true]);
});

test("Esc returns to the saved answer, and can be undone", () => {
  const answer = { scheme: schemeOf("abab a~b"), doubt: true, comment: "Eye rhyme?", broken: [101] };
  const draft = press(new Draft(unitOf(4, { answer })), "cc?!⎋");
  assert.deepEqual([typed(draft), draft.doubt, draft.comment, draft.broken], ["abab a~b", true, "Eye rhyme?", [101]]);
  assert.equal(typed(run(draft, "undo")), "ccab a~b");
});

test("Esc and Undo first drop a picked word", () => {
  for (const command of ["reset", "undo"]) {
    const draft = run(tap(press(empty(4), "ab"), 3), command);
    assert.deepEqual([typed(draft), draft.picked], ["ab__", null]);
  }
});

test("a saved scheme for another number of lines is left out", () => {
  assert.equal(typed(new Draft(unitOf(4, { answer: { scheme: schemeOf("aab") } }))), "____");
});

test("a draft comes back whole from its stored form", () => {
  const draft = Object.assign(press(empty(4), "ab"), { joins: "a~b", doubt: true, comment: "Hm", broken: [100], seconds: 4 });
  const restored = empty(4);
  restored.restore(stored(draft));
  assert.deepEqual([restored.content, restored.cursor, restored.seconds], [draft.content, 2, 4]);
});

test("a draft that was made before its suggestion came, or stored without grey letters, merges no rhymes", () => {
  const early = stored(tap(empty(8), 5, 7));
  const { grey, ...withoutGrey } = early.draft;
  for (const kept of [early, { draft: withoutGrey, suggestion: { scheme: schemeOf("ababcdcd") } }]) {
    const draft = beside("ababcdcd");
    draft.restore(kept);
    assert.equal(typed(press(draft, " ")), "bcbcadad");
  }
});

for (const [suggestion, keys, result] of [
  ["abab a~b", "b ", "baba a~b"],
  ["-a-a", "ab ", "ab-b"],
  ["aabb", "ab ", "abcc"],
  ["aabbcc", "ba- ", "ba-dcc"],
  ["ababcdcd", "↓↓↓↓+ ", "ababedcd"],
  ["ababcdcd", "↓↓↓↓a ", "ababadcd"],
  ["abbaabbacdecde", "xyyxxyyx ", "xyyxxyyxcdecde"],
  ["aabb", " ↓bbaa⌫ ", "bbaa"],
  ["abab", "↓A ", "abab a~b"],
]) {
  test(`beside the suggestion ${suggestion}, the keys "${keys}" give ${result}`, () => {
    assert.equal(typed(press(beside(suggestion), keys)), result);
  });
}

for (const [saved, keys, result] of [
  ["abab", "↓A", "abab a~b"],
  ["abab", "↓A↓A", "abab a~b"],
  ["aaa-", "↓↓A", "aaA-"],
  ["aa--", "↓↓A", "aaA-"],
  ["ababcc a~b~c", "↓-↓-", "a-a-cc a~c"],
]) {
  test(`revising ${saved} with the keys "${keys}" gives ${result}`, () => assert.equal(typed(press(revising(saved), keys)), result));
}

test("without assonance in the campaign, a capital is a plain letter", () => {
  assert.equal(typed(run(revising("abab"), "label", "B", { assonance: false })), "bbab");
});

test("repeating a scheme replaces letters and joins", () => {
  assert.equal(typed(run(revising("abab a~b"), "repeat", "", { previousScheme: schemeOf("aa--") })), "aa--");
});

test("in a whole poem, a stanza repeats the pattern before it in letters that stand nowhere else", () => {
  const draft = empty(10);
  draft.unit.lines[5].opens_stanza = true;
  assert.equal(typed(press(draft, "abaB.")), "abaB______");
  assert.equal(typed(press(draft, "-.")), "abaB-cdcD-");
  const suggested = beside("aa--bb");
  for (const line of [2, 4]) suggested.unit.lines[line].opens_stanza = true;
  assert.equal(typed(press(suggested, "aa. ")), "aaccbb");
});

for (const [joins, valid] of [["", true], ["a~b", true], ["a~c", false], ["a", false], ["?", false]]) {
  test(`"${joins}" is ${valid ? "a valid" : "no valid"} join for abab`, () => {
    assert.equal(run(revising("abab"), "write-joins", joins).joinsAreValid, valid);
  });
}

test("a broken line is reported by its id, and can be taken back", () => {
  const draft = press(empty(4), "a!");
  assert.deepEqual(draft.broken, [101]);
  assert.deepEqual(press(draft, "!").broken, []);
});
