// Holds what a student has typed for one unit, with the suggestion's grey letters for the lines that are left.

import { freeLetter, inOwnLetters, isCapital, isLetter, isRhymeLetter, mergeJoins, readJoins, swapped, withCaseOf, writeJoins } from "./scheme.js";

export class Draft {
  letters = /** @type {string[]} */ ([]);
  // The grey letter of each line that has none of the student's. Empty without a suggestion.
  grey = /** @type {string[]} */ ([]);
  broken = /** @type {number[]} */ ([]);
  joins = "";
  comment = "";
  doubt = false;
  cursor = 0;
  seconds = 0;
  picked = /** @type {number | null} */ (null);
  // The letter that has just been typed, while digits may still follow.
  typing = /** @type {Typing | null} */ (null);
  // The Assonance button is down. It holds for one letter or one pair of taps.
  asAssonance = false;
  // The two lines that were tapped last, if both had a letter already.
  revisedPair = /** @type {number[]} */ ([]);
  undoSteps = /** @type {Snapshot[]} */ ([]);
  redoSteps = /** @type {Snapshot[]} */ ([]);

  /** @param {Unit} unit @param {Said | null} saved what the server holds, or will hold once the outbox is empty */
  constructor(unit, saved = unit.answer ?? null) {
    this.unit = unit;
    this.saved = saved;
    this.reset();
  }

  /** Go back to the saved answer, if there is one. */
  reset() {
    const { saved, unit } = this;
    const scheme = saved?.scheme?.letters.length === unit.lines.length ? saved.scheme : null;
    this.letters = scheme ? [...scheme.letters] : unit.lines.map(() => "");
    this.grey = [...(unit.suggestion?.scheme.letters ?? [])];
    this.joins = scheme ? writeJoins(scheme.joins) : "";
    this.doubt = saved?.doubt ?? false;
    this.comment = saved?.comment ?? "";
    this.broken = [...(saved?.broken ?? [])];
    this.revisedPair = [];
    this.moveTo(0);
  }

  toJSON() {
    return { ...this.snapshot, comment: this.comment, seconds: this.seconds };
  }

  /** Take up a stored draft. Its grey letters hold only if it was made beside the same suggestion. @param {StoredDraft} stored */
  restore({ draft, suggestion }) {
    const offered = this.unit.suggestion?.scheme.letters;
    Object.assign(this, draft);
    if (!offered) this.grey = [];
    else if (!draft.grey || String(suggestion?.scheme.letters) !== String(offered)) this.grey = inOwnLetters(offered, this.letters);
  }

  /** What Undo brings back. The comment's field has the browser's own undo. @returns {Snapshot} */
  get snapshot() {
    const { letters, grey, joins, doubt, broken, cursor, revisedPair } = this;
    return { letters: [...letters], grey: [...grey], joins, doubt, broken, cursor, revisedPair };
  }

  /** Changes when the answer does, but not when only the cursor moves. */
  get content() {
    return JSON.stringify([this.letters, this.joins, this.doubt, this.comment, this.broken]);
  }

  get isAsSaved() {
    return new Draft(this.unit, this.saved).content === this.content;
  }

  get scheme() {
    return { letters: [...this.letters], joins: readJoins(this.joins) };
  }

  /** The letters on the screen, the student's or grey. */
  get shown() {
    return this.letters.map((token, line) => token || (this.grey[line] ?? ""));
  }

  /** The whole scheme as Accept would leave it, or null if no suggestion shows. */
  get suggestion() {
    const offered = this.unit.suggestion?.scheme;
    if (!offered || this.firstGap < 0) return null;
    const joins = offered.joins.map((names) => names.flatMap((name) => this.#shownAs(name) ?? []));
    return { letters: this.shown, joins: mergeJoins([...readJoins(this.joins), ...joins]) };
  }

  /** A letter that stands nowhere on the screen. */
  get newLetter() {
    return freeLetter([...this.shown, ...readJoins(this.joins).flat()]);
  }

  get firstGap() {
    return this.letters.indexOf("");
  }

  get pastEnd() {
    return this.cursor === this.letters.length;
  }

  /** The line that a command is about: the cursor's, or the last. */
  get line() {
    return Math.min(this.cursor, this.letters.length - 1);
  }

  get joinsAreValid() {
    const joins = readJoins(this.joins);
    const readable = joins.length > 0 || !this.joins.trim();
    return readable && joins.every((names) => names.length > 1 && names.every((name) => this.hasTyped(name)));
  }

  /** Tell whether the student has given a line this letter, small or capital. @param {string} name */
  hasTyped(name) {
    return this.letters.some((token) => token.toLowerCase() === name);
  }

  /** Tell whether the screen shows the line rhyming with another. @param {number} line */
  hasRhyme(line) {
    const { shown } = this;
    return isRhymeLetter(shown[line]) && shown.some((token, other) => other !== line && token === shown[line]);
  }

  moveTo(/** @type {number} */ line) {
    this.cursor = line;
    this.picked = null;
    this.typing = null;
  }

  move(/** @type {number} */ step) {
    const stops = this.letters.length + 1;
    this.moveTo((this.cursor + step + stops) % stops);
  }

  /** Give the cursor's line a letter, and move down. @param {string} token */
  label(token) {
    const line = this.cursor;
    if (this.#joinsRhymes(line, token)) this.join(this.shown[line], token.toLowerCase());
    else this.#write(line, token);
    this.moveTo(line + 1);
  }

  /** Mark two rhymes as sharing their vowels. @param {string} one @param {string} other */
  join(one, other) {
    this.joins = writeJoins(mergeJoins([...readJoins(this.joins), [one, other]]));
  }

  /** Take letters out of the joins, because no line has them any more. @param {string[]} gone */
  unjoin(gone) {
    const joins = mergeJoins(readJoins(this.joins));
    if (!joins.flat().some((name) => gone.includes(name))) return;
    this.joins = writeJoins(mergeJoins(joins.map((names) => names.filter((name) => !gone.includes(name)))));
  }

  /** Let two letters change places everywhere, which leaves the scheme the same. @param {string} one @param {string} other */
  swapLetters(one, other) {
    this.letters = swapped(this.letters, one, other);
    this.grey = swapped(this.grey, one, other);
    this.joins = writeJoins(readJoins(this.joins).map((names) => swapped(names, one, other)));
  }

  back() {
    this.moveTo(Math.max(0, this.cursor - 1));
    this.clear();
  }

  clear() {
    const { line } = this;
    const offered = this.unit.suggestion?.scheme.letters[line];
    if (offered && this.letters[line]) {
      // The rest of the line's suggested rhyme may go by another letter than it did at first.
      this.grey[line] = isLetter(offered) ? withCaseOf(offered, this.#shownAs(offered.toLowerCase(), line) ?? this.newLetter) : offered;
    }
    this.letters[line] = "";
    this.moveTo(line);
  }

  replace(/** @type {Scheme} */ { letters, joins }) {
    this.letters = [...letters];
    this.joins = writeJoins(joins);
    this.moveTo(letters.length);
  }

  leaveRestUnrhymed() {
    this.letters = this.letters.map((token) => token || "-");
    this.moveTo(this.letters.length);
  }

  /** In a whole poem: the cursor's stanza, and the letters of the nearest finished one of its length before it. */
  get pattern() {
    const starts = this.unit.lines.flatMap((line, index) => (!index || line.opens_stanza ? [index] : []));
    const stanzas = starts.map((start, number) => ({ start, letters: this.letters.slice(start, starts[number + 1]) }));
    const [own, ...earlier] = stanzas.filter(({ start }) => start <= this.line).reverse();
    const model = earlier.find(({ letters }) => letters.length === own.letters.length && letters.every(Boolean));
    return model && { start: own.start, letters: model.letters };
  }

  /** Repeat a pattern in new letters, since the stanzas do not share their sounds. @param {{start: number, letters: string[]}} pattern */
  follow({ start, letters }) {
    const names = new Map([["-", "-"]]);
    this.letters.fill("-", start, start + letters.length);
    letters.forEach((token, index) => {
      const renamed = names.get(token.toLowerCase()) ?? this.newLetter;
      names.set(token.toLowerCase(), renamed);
      this.letters[start + index] = withCaseOf(token, renamed);
    });
    this.moveTo(start + letters.length);
  }

  toggleDoubt() {
    this.doubt = !this.doubt;
  }

  toggleBroken() {
    const { id } = this.unit.lines[this.line];
    this.broken = this.broken.includes(id) ? this.broken.filter((other) => other !== id) : [...this.broken, id];
  }

  /** A student who has left no gap above types in letters of their own; any other corrects the grey ones. @param {number} line */
  #typesFromTop(line) {
    return this.letters.slice(0, line).every(Boolean);
  }

  /** Tell whether a capital on this line joins its rhyme to another, which a capital of its own would break up. @param {number} line @param {string} token */
  #joinsRhymes(line, token) {
    const name = token.toLowerCase();
    const corrects = Boolean(this.letters[line]) || !this.#typesFromTop(line);
    const { shown } = this;
    return isCapital(token) && corrects && this.hasRhyme(line) && shown[line] !== name && shown.some((other) => other.toLowerCase() === name);
  }

  /** @param {number} line @param {string} token */
  #write(line, token) {
    const name = token.toLowerCase();
    const isFree = (/** @type {string} */ letter) => isLetter(letter) && !this.hasTyped(letter) && !readJoins(this.joins).flat().includes(letter);
    if (isFree(name) && this.#typesFromTop(line)) {
      // The student begins a rhyme. The line's suggested partners take its letter, and other grey lines give it up.
      const before = this.shown[line].toLowerCase();
      this.letters[line] = "-";
      this.grey = swapped(this.grey, name, isFree(before) ? before : freeLetter([...this.shown, ...readJoins(this.joins).flat(), name]));
    }
    this.letters[line] = token;
  }

  /** The letter under which one of the suggestion's rhymes stands on the screen. @param {string} name @param {number} [except] a line to leave out */
  #shownAs(name, except) {
    const { shown, letters } = this;
    const offered = this.unit.suggestion?.scheme.letters ?? [];
    const asOffered = (/** @type {number} */ line) => isLetter(shown[line]) && isCapital(shown[line]) === isCapital(offered[line]);
    const lines = [...offered.keys()].filter((line) => line !== except && offered[line].toLowerCase() === name && asOffered(line));
    return shown[lines.find((line) => !letters[line]) ?? lines[0]]?.toLowerCase();
  }
}
