import assert from "node:assert/strict";
import { test } from "node:test";
import { drawing, freeLetter, inOwnLetters, mergeJoins, readJoins, write, writeJoins } from "../../../static/work/scheme.js";
import { schemeOf, tokens } from "./samples.js";

test("the free letter is the first that no line has, in either case", () => {
  assert.equal(freeLetter([]), "a");
  assert.equal(freeLetter(tokens("aB-_d")), "c");
});

test("after z come a2, b2 and so on", () => {
  const alphabet = [..."abcdefghijklmnopqrstuvwxyz"];
  assert.equal(freeLetter(alphabet), "a2");
  assert.equal(freeLetter([...alphabet, "a2"]), "b2");
});

for (const text of ["a~b c~d2", "ab cd2", "A = B, c ~ d2", " ab;cd2 "]) {
  test(`"${text}" is read as two joins`, () => {
    assert.deepEqual(readJoins(text), [["a", "b"], ["c", "d2"]]);
  });
}

test("a scheme is written as its letters, then its joins", () => {
  assert.equal(write({ letters: tokens("aA-"), joins: [] }), "aA-");
  assert.equal(write({ letters: tokens("abcd"), joins: [["a", "b"], ["c", "d"]] }), "abcd a~b c~d");
});

const arcsOf = (text) => drawing(schemeOf(text)).arcs.map(({ from, to, lane, assonance }) => [from, to, lane, assonance]);

test("arcs that cross take different lanes, and others share one", () => {
  assert.deepEqual(arcsOf("abab"), [[0, 2, 0, false], [1, 3, 1, false]]);
  assert.deepEqual(arcsOf("aabb"), [[0, 1, 0, false], [2, 3, 0, false]]);
});

test("a capital is drawn as an assonance, and the rhyme passes over it", () => {
  assert.deepEqual(arcsOf("aAa"), [[0, 1, 0, true], [0, 2, 1, false]]);
});

test("a colour follows its letter, and a line without a partner has none", () => {
  assert.deepEqual(drawing(schemeOf("cac--__")).colours, [2, null, 2, null, null, null, null]);
});

test("joined letters share a colour, also through a third letter", () => {
  assert.deepEqual(drawing(schemeOf("abcdd b~c a~b")).colours, [0, 0, 0, 3, 3]);
});

test("joins that share a letter become one", () => {
  assert.equal(writeJoins(mergeJoins(readJoins("ed cb ab ff"))), "a~b~c d~e");
});

for (const [suggested, typed, shown] of [
  ["abab", "____", "abab"],
  ["abab", "x___", "xaxa"],
  ["abaB-", "ba___", "babA-"],
  ["ababcdcd", "____a_a_", "bcbcadad"],
]) {
  test(`beside ${typed}, the suggestion ${suggested} becomes ${shown}`, () => {
    assert.equal(inOwnLetters(tokens(suggested), tokens(typed)).join(""), shown);
  });
}
