// Changes a draft by taps on end words. A pair of taps changes the letters of those two lines only.

import { comesBefore, isCapital, isLetter, isRhymeLetter } from "./scheme.js";

// One tap picks a line. A tap on another makes the two rhyme or assonate; a tap on the same leaves it unrhymed.
/** @param {Draft} draft @param {number} line @returns {string | undefined} the name of a message for the student */
export function tap(draft, line) {
  const { picked, letters, asAssonance } = draft;
  if (picked === null) {
    draft.moveTo(line);
    draft.picked = line;
    return undefined;
  }
  const revises = picked !== line && !asAssonance && letters[picked] && letters[line];
  let message;
  if (picked === line) letters[line] = "-";
  else if (asAssonance) assonate(draft, picked, line);
  else message = rhyme(draft, picked, line);
  draft.revisedPair = revises ? [picked, line] : [];
  draft.asAssonance = false;
  draft.moveTo(draft.firstGap < 0 ? letters.length : draft.firstGap);
  return message;
}

/** A line without a rhyme joins the other's. If both have one, the first moves. @param {Draft} draft @param {number} first @param {number} second */
function rhyme(draft, first, second) {
  const { letters } = draft;
  const host = [second, first].find((line) => letters[line] && draft.hasRhyme(line));
  if (isSecondPair(draft, [first, second])) splitOff(draft, [first, second]);
  else if (host === undefined) pairUp(draft, [first, second]);
  else if (letters[first] === letters[second]) return "rhyme-already";
  else letters[first] = letters[second] = letters[host];
  return undefined;
}

// Tell whether these lines are the second of two pairs that revise a scheme. Tapping lines 1 and 2 of abab leaves three
// lines in one rhyme. Tapping 3 and 4 next means aabb, as it would in an empty stanza, and not aaaa.
/** @param {Draft} draft @param {number[]} lines */
function isSecondPair(draft, lines) {
  const { revisedPair, shown, letters } = draft;
  const leftOver = [...shown.keys()].filter((line) => shown[line] === shown[revisedPair[0]] && !revisedPair.includes(line));
  const isLoose = (/** @type {number} */ line) => letters[line] && (leftOver.includes(line) || !draft.hasRhyme(line));
  return leftOver.length > 0 && leftOver.every((line) => lines.includes(line)) && lines.every(isLoose);
}

/** Make the lines a rhyme apart from the pair before, with the two letters in reading order. @param {Draft} draft @param {number[]} lines */
function splitOff(draft, lines) {
  const { letters } = draft;
  const kept = letters[draft.revisedPair[0]];
  const name = lines.map((line) => letters[line]).find((token) => isRhymeLetter(token) && token !== kept) ?? draft.newLetter;
  for (const line of lines) letters[line] = name;
  if (comesBefore(name, kept) !== letters.indexOf(name) < letters.indexOf(kept)) draft.swapLetters(name, kept);
}

/** Make a rhyme of two lines that the student has put in none so far. @param {Draft} draft @param {number[]} lines */
function pairUp(draft, lines) {
  const { letters } = draft;
  const own = lines.map((line) => letters[line]);
  const vowels = own.find(isCapital)?.toLowerCase();
  const onlyCapitals = vowels && !draft.shown.includes(vowels) ? vowels : undefined;
  const name = suggestedLetter(draft, lines) ?? own.find(isRhymeLetter) ?? onlyCapitals ?? draft.newLetter;
  for (const line of lines) letters[line] = name;
  // The new rhyme keeps the assonance that one of its lines had.
  if (vowels && vowels !== name && draft.shown.some((token) => token.toLowerCase() === vowels)) draft.join(vowels, name);
}

/** The letter of the one suggested rhyme that these lines confirm or add to, unless the student has used it. @param {Draft} draft @param {number[]} lines */
function suggestedLetter(draft, lines) {
  const names = new Set(lines.filter((line) => draft.hasRhyme(line)).map((line) => draft.shown[line]));
  const [name] = names;
  return names.size === 1 && !draft.letters.includes(name) ? name : undefined;
}

/** Two rhymes are joined, as a~b. A line without a rhyme takes the other's letter as a capital. @param {Draft} draft @param {number} first @param {number} second */
function assonate(draft, first, second) {
  const { shown, letters } = draft;
  if (draft.hasRhyme(first) && draft.hasRhyme(second) && shown[first] !== shown[second]) {
    draft.join(shown[first], shown[second]);
    return;
  }
  const hasCompany = (/** @type {number} */ line) => isLetter(shown[line]) && shown.some((token, other) => other !== line && token.toLowerCase() === shown[line].toLowerCase());
  const host = [second, first].find((line) => draft.hasRhyme(line)) ?? [second, first].find(hasCompany) ?? first;
  if (!draft.hasRhyme(host)) letters[host] = isLetter(shown[host]) ? shown[host] : draft.newLetter;
  letters[host === first ? second : first] = draft.shown[host].toUpperCase();
}
