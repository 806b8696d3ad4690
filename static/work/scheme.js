// Reads, writes and lays out rhyme schemes, also half-typed ones.

const LANES = 5;
const COLOURS = 7;

export const isLetter = (/** @type {string} */ token) => Boolean(token) && token !== "-";
const isCapital = (/** @type {string} */ token) => token !== token.toLowerCase();
const numberOf = (/** @type {string} */ name) => name.charCodeAt(0) - 97 + 26 * (Number(name.slice(1) || 1) - 1);
const nameOf = (/** @type {number} */ number) => String.fromCharCode(97 + (number % 26)) + (number < 26 ? "" : Math.floor(number / 26) + 1);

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

/** The suggestion in the student's own letters, if they have begun it under other names. @param {Scheme} suggestion @param {string[]} typed @returns {Scheme} */
export function inOwnLetters(suggestion, typed) {
  const begun = typed.includes("") ? typed.indexOf("") : typed.length;
  if (typed.slice(begun).some(Boolean)) return suggestion;
  const [names, owners] = [new Map(), new Map()];
  for (let line = 0; line < begun; line += 1) {
    const [theirs, own] = [suggestion.letters[line].toLowerCase(), typed[line].toLowerCase()];
    if (own === "-") continue;
    const group = theirs === "-" ? line : theirs;
    if ((names.get(group) ?? own) !== own || (owners.get(own) ?? group) !== group) return suggestion;
    names.set(group, own);
    owners.set(own, group);
  }
  const rename = (/** @type {string} */ token) => {
    const name = token.toLowerCase();
    if (name === "-") return name;
    if (!names.has(name)) names.set(name, freeLetter([...names.values()]));
    return isCapital(token) ? names.get(name).toUpperCase() : names.get(name);
  };
  return { letters: suggestion.letters.map(rename), joins: suggestion.joins.map((join) => join.map(rename)) };
}
