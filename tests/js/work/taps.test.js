import assert from "node:assert/strict";
import { test } from "node:test";
import { beside, empty, press, revising, tap, typed } from "./samples.js";

for (const [taps, result] of [
  [[1, 3, 4, 2, 5, 5], "abab-"],
  [[1, 2, 2, 3, 3, 4], "aaaa_"],
  [[1, 2, 1, 3, 2, 4, 5, 3], "aaaaa"],
  [[1, 3, 2, 4, 1, 2, 3, 4], "aabb_"],
  [[1, 2, "~", 1, 3, 4, "~", 2], "aaAA_"],
  [["~", 1, 2, 1, 3, 2, 4], "abab_ a~b"],
]) {
  test(`in an empty stanza, tapping ${taps} gives ${result}`, () => assert.equal(typed(tap(empty(5), ...taps)), result));
}

test("two pairs of taps revise any quatrain to those two rhymes, in whichever order they come", () => {
  const wishes = { aabb: [1, 2, 3, 4], abab: [1, 3, 2, 4], abba: [1, 4, 2, 3] };
  for (const saved of ["aabb", "abab", "abba", "aaaa", "aaa-", "-a-a", "aa--", "----"]) {
    for (const [wish, [p, q, r, s]] of Object.entries(wishes)) {
      for (const taps of [[p, q, r, s], [q, p, r, s], [p, q, s, r], [q, p, s, r], [r, s, p, q], [s, r, q, p]]) {
        const { letters } = tap(revising(saved), ...taps);
        assert.equal(letters.map((token) => (token === letters[0] ? "a" : "b")).join(""), wish, `${saved}, tapping ${taps}`);
        assert.equal(new Set(letters).size, 2);
      }
    }
  }
});

for (const [saved, taps, result] of [
  ["abab", [1, 2, 3, 4], "aabb"],
  ["abab", [2, 1, 4, 3], "aabb"],
  ["aabb", [3, 1], "aaab"],
  ["aaaa", [3, 3], "aa-a"],
  ["abababab", [3, 2, 4, 1], "abbaabab"],
  ["aa-", [1, 3], "aaa"],
  ["aaA", [3, 1], "aaa"],
  ["aaA-", [3, 4], "aabb a~b"],
  ["abab", [1, "~", 2], "abab a~b"],
  ["abab", ["~", 4, 1, "~", 3, 2], "abab a~b"],
  ["ababcc a~b", ["~", 5, 2], "ababcc a~b~c"],
  ["aaa", ["~", 3, 1], "aaA"],
]) {
  test(`revising ${saved} by tapping ${taps} gives ${result}`, () => assert.equal(typed(tap(revising(saved), ...taps)), result));
}

for (const [suggestion, taps, result] of [
  ["ababcdcd", [5, 7], "ababcdcd"],
  ["ababcdcd", [8, 6, 5, 7], "ababcdcd"],
  ["ababcdcd", [5, 6], "ababeecd"],
  ["abab----", [5, 7], "ababc-c-"],
  ["abbaabbacdecde", [9, 12, 10, 13, 11, 14], "abbaabbacdecde"],
  ["aa-", [3, 1], "aaa"],
  ["aaaa", [1, 3, 2, 4], "abab"],
  ["abab", [1, "~", 2], "abab a~b"],
  ["ababcdcd c~d", [1, "~", 2], "ababcdcd a~b c~d"],
]) {
  test(`beside the suggestion ${suggestion}, tapping ${taps} and Accept give ${result}`, () => {
    assert.equal(typed(press(tap(beside(suggestion), ...taps), " ")), result);
  });
}
