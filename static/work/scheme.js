// Reads, writes and lays out rhyme schemes, also half-typed ones.

const LANES = 5;
const COLOURS = 7;

export const isLetter = (/** @type {string} */ token) => Boolean(token) && token !== "-";
export const isCapital = (/** @type {string} */ token) => token !== token.toLowerCase();
export const isRhymeLetter = (/** @type {string} */ token) => isLetter(token) && !isCapital(token);
/** @param {string} token @param {string} name */
export const withCaseOf = (token, name) => (isCapital(token) ? name.toUpperCase() : name);
const numberOf = (/** @type {string} */ name) => name.charCodeAt(0) - 97 + 26 * (Number(name.slice(1) || 1) - 1);
const nameOf = (/** @type {number} */ number) => String.fromCharCode(97 + (number % 26)) + (number < 26 ? "" : Math.floor(number / 26) + 1);

/** @param {string} one @param {string} other */
export const comesBefore = (one, other) => numberOf(one) < numberOf(other);

/** The tokens with two letters exchanged. @param {string[]} tokens @param {string} one @param {string} other */
export function swapped(tokens, one, other) {
  const names = { [one]: other, [other]: one };
  return tokens.map((token) => withCaseOf(token, names[token.toLowerCase()] ?? token.toLowerCase()));
}

export function freeLetter(/** @type {string[]} */ tokens) {
  const used = new Set(tokens.map((token) => token.toLowerCase()));
  let number = 0;
  while (used.has(nameOf(number))) number += 1;
  return nameOf(number);
}

/** Reads "a~b c~d" or "ab cd". @param {string} text @returns {string[][]} */
export function readJoins(text) {
  const parts = text.toLowerCase().replace(/\s*[~=]\s*/g, "").split(/[\s,;]+/);
  return parts.map((part) => part.match(/[a-z]\d*/g) ?? []).filter((names) => names.length);
}

/** The joins in order, with those that share a letter made one: a~b and c~b give a~b~c. @param {string[][]} joins */
export function mergeJoins(joins) {
  let merged = /** @type {string[][]} */ ([]);
  for (const names of joins) {
    const linked = merged.filter((others) => others.some((name) => names.includes(name)));
    const together = [...new Set([...names, ...linked.flat()])].sort((a, b) => numberOf(a) - numberOf(b));
    merged = [...merged.filter((others) => !linked.includes(others)), together];
  }
  return merged.filter((names) => names.length > 1).sort((a, b) => numberOf(a[0]) - numberOf(b[0]));
}

export const writeJoins = (/** @type {string[][]} */ joins) => joins.map((names) => names.join("~")).join(" ");
export const write = (/** @type {Scheme} */ { letters, joins }) => `${letters.join("")} ${writeJoins(joins)}`.trim();

/** Each line's vowel group, named for its lowest letter, or null. @param {string[]} tokens @param {string[][]} joins */
function vowelGroups(tokens, joins) {
  const groups = new Map(tokens.filter(isLetter).map((token) => [token.toLowerCase(), numberOf(token.toLowerCase())]));
  for (const names of joins) {
    const joined = names.flatMap((name) => groups.get(name) ?? []);
    for (const [name, group] of groups) if (joined.includes(group)) groups.set(name, Math.min(...joined));
  }
  return tokens.map((token) => groups.get(token.toLowerCase()) ?? null);
}

/** Colours and arcs, laid out as on the server's pages. A colour follows its letter, so that it holds while typing. */
export function drawing(/** @type {Scheme} */ { letters: tokens, joins }) {
  const groups = vowelGroups(tokens, joins);
  const colours = tokens.map(() => /** @type {number | null} */ (null));
  const arcs = /** @type {Arc[]} */ ([]);
  const [lastRhyme, lastVowel, laneEnds] = [new Map(), new Map(), Array(LANES).fill(0)];
  tokens.forEach((token, to) => {
    const group = groups[to];
    if (group === null) return;
    const from = lastRhyme.get(token) ?? lastVowel.get(group);
    if (from !== undefined) {
      const free = laneEnds.findIndex((end) => end <= from);
      const lane = free < 0 ? LANES - 1 : free;
      laneEnds[lane] = to;
      colours[from] = colours[to] = group % COLOURS;
      arcs.push({ from, to, lane, colour: colours[to], assonance: !lastRhyme.has(token) });
    }
    if (!isCapital(token)) lastRhyme.set(token, to);
    lastVowel.set(group, to);
  });
  return { colours, arcs };
}

// Rename a suggestion's letters to go with letters that were typed without it. A suggested rhyme takes the student's letter
// for one of its lines, or else a letter that the student has not used.
/** @param {string[]} suggested @param {string[]} typed */
export function inOwnLetters(suggested, typed) {
  const names = new Map([["-", "-"]]);
  suggested.forEach((token, line) => {
    const [theirs, own] = [token.toLowerCase(), typed[line].toLowerCase()];
    const isSameKind = isLetter(own) && isCapital(token) === isCapital(typed[line]);
    if (isSameKind && !names.has(theirs) && ![...names.values()].includes(own)) names.set(theirs, own);
  });
  return suggested.map((token) => {
    const name = names.get(token.toLowerCase()) ?? freeLetter([...typed, ...names.values()]);
    names.set(token.toLowerCase(), name);
    return withCaseOf(token, name);
  });
}
