// Runs seeded random sequences of keys, taps and buttons, and checks what must hold after every one of them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft } from "../../../static/work/draft.js";
import { drawing, write } from "../../../static/work/scheme.js";
import { beside, empty, press, revising, run, tap } from "./samples.js";

const SEEDS = 400;
const STEPS = 40;
const SCHEMES = ["abab", "aaaa", "-a-a", "aaA-", "AbAb", "abab a~b", "ababcdcd", "ababcdcd a~c", "aabccb-", "abbaabbacdecde"];
const STANZA_STARTS = [4, 8, 11];

/** Return a function that picks from a list, in the same order for the same seed. */
function picker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

function start(pick) {
  const draft = pick([beside, beside, revising, (text) => empty(text.split(" ")[0].length)])(pick(SCHEMES));
  for (const line of STANZA_STARTS) if (draft.unit.lines[line]) draft.unit.lines[line].opens_stanza = true;
  return draft;
}

/** An action, with the lines that it concerns. */
function choose(pick, draft) {
  const lines = [...draft.letters.keys()];
  const [first, second] = [pick(lines), pick(lines)];
  const keys = (text, concerns) => ({ name: `keys "${text}"`, concerns, act: () => press(draft, text) });
  const taps = (...tapped) => ({ name: `taps ${tapped}`, concerns: [first, second], act: () => tap(draft, ...tapped) });
  const { pattern, cursor, line } = draft;
  return pick([
    keys(pick([..."abcdxABC-", "a2", "B2"]), [cursor]),
    keys(pick([..."abcd"]), [cursor]),
    keys("+", [cursor]),
    keys(pick(["↑", "↓", "↓↓↓", "?"]), []),
    keys("⌫", [Math.max(0, cursor - 1)]),
    keys("⌦", [line]),
    keys(pick([" ", "↓"]), []),
    keys(".", pattern ? pattern.letters.map((_, index) => pattern.start + index) : []),
    taps(first + 1, second + 1),
    taps(first + 1, second + 1),
    taps(first + 1, "~", second + 1),
  ]);
}

/** Call `check` with each action of each sequence. It must run the action. */
function forEveryAction(check) {
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    const pick = picker(Math.imul(seed, 2654435761));
    const draft = start(pick);
    for (let step = 0; step < STEPS; step += 1) {
      const action = choose(pick, draft);
      check(draft, action, `seed ${seed}, step ${step}: ${action.name} on ${draft.letters} shown as ${write(onScreen(draft))}`);
    }
  }
}

const onScreen = (draft) => draft.suggestion ?? draft.scheme;
const rhyme = (letters, i, j) => /^[a-z]/.test(letters[i]) && letters[i] === letters[j];
const pairs = (letters) => letters.flatMap((_, j) => letters.slice(0, j).map((_, i) => [i, j]));
const rhymes = (letters, except = []) => pairs(letters).filter(([i, j]) => !except.includes(i) && !except.includes(j) && rhyme(letters, i, j));

function copyOf(draft) {
  const copy = new Draft(draft.unit);
  copy.restore(JSON.parse(JSON.stringify({ draft, suggestion: draft.unit.suggestion })));
  return copy;
}

test("an action never changes whether two lines rhyme unless it concerns one of them", () => {
  forEveryAction((draft, { act, concerns }, where) => {
    const before = rhymes(onScreen(draft).letters, concerns);
    act();
    assert.deepEqual(rhymes(onScreen(draft).letters, concerns), before, where);
  });
});

test("New, a pair of taps and a repeated pattern do what they say", () => {
  forEveryAction((draft, { name, act, concerns }, where) => {
    const [first, second] = concerns;
    const before = onScreen(draft).letters;
    const areTwoRhymes = draft.hasRhyme(first) && draft.hasRhyme(second) && !rhyme(before, first, second);
    act();
    const { letters, joins } = onScreen(draft);
    if (name === 'keys "+"' && first < letters.length) assert.ok(!before.includes(letters[first]), where);
    if (name === 'keys "."') assert.ok(rhymes(letters).every(([i, j]) => concerns.includes(i) === concerns.includes(j)), where);
    if (!name.startsWith("taps")) return;
    if (first === second) assert.equal(letters[first], "-", where);
    else if (!name.includes("~")) assert.ok(rhyme(draft.letters, first, second), where);
    else {
      const names = [first, second].map((line) => letters[line].toLowerCase());
      assert.ok(!rhyme(letters, first, second), where);
      assert.ok(names[0] === names[1] || joins.some((join) => names.every((each) => join.includes(each))), where);
      if (areTwoRhymes) assert.deepEqual(letters, before, where);
    }
  });
});

test("what the screen shows is what Accept and Save send, also after a reload", () => {
  forEveryAction((draft, { act }, where) => {
    act();
    const reloaded = copyOf(draft);
    assert.deepEqual(onScreen(reloaded), onScreen(draft), where);
    press(reloaded, " ");
    assert.equal(write(reloaded.scheme), write(onScreen(draft)), where);
    assert.ok(reloaded.joinsAreValid, where);
    const { letters } = reloaded.scheme;
    for (const { from, to, assonance } of drawing(onScreen(draft)).arcs) assert.equal(rhyme(letters, from, to), !assonance, where);
  });
});

test("Undo takes back the last change, and Redo brings it back", () => {
  forEveryAction((draft, { act }, where) => {
    const state = () => [draft.content, write(onScreen(draft))];
    const before = state();
    act();
    const after = state();
    if (after[0] === before[0]) return;
    run(draft, "undo");
    assert.deepEqual(state(), before, where);
    run(draft, "redo");
    assert.deepEqual(state(), after, where);
  });
});
