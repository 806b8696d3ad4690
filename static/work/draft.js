// Holds what a student has typed for one unit, and the ways to change it.

import { freeLetter, inOwnLetters, isLetter, readJoins, writeJoins } from "./scheme.js";

export class Draft {
  letters = /** @type {string[]} */ ([]);
  broken = /** @type {number[]} */ ([]);
  joins = "";
  comment = "";
  doubt = false;
  cursor = 0;
  seconds = 0;
  picked = /** @type {number | null} */ (null);
  digits = /** @type {string | null} */ (null);

  constructor(/** @type {Unit} */ unit) {
    this.unit = unit;
    this.reset();
  }

  /** Go back to the saved answer, if there is one. */
  reset() {
    const { answer, lines } = this.unit;
    const saved = answer?.scheme?.letters.length === lines.length ? answer.scheme : null;
    this.letters = saved ? [...saved.letters] : lines.map(() => "");
    this.joins = saved ? writeJoins(saved.joins) : "";
    this.doubt = answer?.doubt ?? false;
    this.comment = answer?.comment ?? "";
    this.broken = [...(answer?.broken ?? [])];
    this.moveTo(0);
  }

  toJSON() {
    const { letters, joins, doubt, comment, broken, seconds, cursor } = this;
    return { letters, joins, doubt, comment, broken, seconds, cursor };
  }

  /** Changes when the answer does, but not when only the cursor moves. */
  get content() {
    return JSON.stringify([this.letters, this.joins, this.doubt, this.comment, this.broken]);
  }

  get scheme() {
    return { letters: [...this.letters], joins: readJoins(this.joins) };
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

  get suggestion() {
    const offered = this.unit.suggestion?.scheme;
    return offered && this.firstGap >= 0 ? inOwnLetters(offered, this.letters) : null;
  }

  get joinsAreValid() {
    const used = new Set(this.letters.map((token) => token.toLowerCase()));
    const joins = readJoins(this.joins);
    const readable = joins.length > 0 || !this.joins.trim();
    return readable && joins.every((names) => names.length > 1 && names.every((name) => used.has(name)));
  }

  moveTo(/** @type {number} */ line) {
    this.cursor = line;
    this.picked = null;
    this.digits = null;
  }

  move(/** @type {number} */ step) {
    const stops = this.letters.length + 1;
    this.moveTo((this.cursor + step + stops) % stops);
  }

  label(/** @type {string} */ token) {
    this.letters[this.cursor] = token;
    this.moveTo(this.cursor + 1);
    if (/^[a-z]$/i.test(token)) this.digits = "";
  }

  /** Digits straight after a letter make it a2, a3 and so on. @param {string} digit */
  number(digit) {
    if (this.digits === null || this.digits.length > 1 || this.digits + digit === "0") return;
    this.digits += digit;
    this.letters[this.cursor - 1] = this.letters[this.cursor - 1][0] + (this.digits === "1" ? "" : this.digits);
  }

  back() {
    this.moveTo(Math.max(0, this.cursor - 1));
    this.clear();
  }

  clear() {
    this.letters[this.line] = "";
    this.moveTo(this.line);
  }

  /** Give the empty lines their letters from the scheme. @param {Scheme} scheme */
  fill({ letters, joins }) {
    this.letters = this.letters.map((token, line) => token || letters[line]);
    const present = joins.filter((names) => names.every((name) => this.letters.includes(name)));
    this.joins ||= writeJoins(present);
    this.moveTo(this.letters.length);
  }

  replace(/** @type {Scheme} */ scheme) {
    this.letters.fill("");
    this.joins = "";
    this.fill(scheme);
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
    this.letters.fill("", start, start + letters.length);
    letters.forEach((token, index) => {
      const name = token.toLowerCase();
      const renamed = names.get(name) ?? freeLetter(this.letters);
      names.set(name, renamed);
      this.letters[start + index] = token === name ? renamed : renamed.toUpperCase();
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

  /** One tap picks an end word. A tap on another makes the two rhyme; on the same, leaves it unrhymed. @param {number} line @param {boolean} asAssonance */
  tap(line, asAssonance) {
    const first = this.picked;
    if (first === null) {
      this.moveTo(line);
      this.picked = line;
      return;
    }
    if (first === line) this.letters[line] = "-";
    else this.#link(first, line, asAssonance);
    this.moveTo(this.firstGap < 0 ? this.letters.length : this.firstGap);
  }

  /** @param {number} first @param {number} second @param {boolean} asAssonance */
  #link(first, second, asAssonance) {
    const inGroup = (/** @type {number} */ line) => {
      const name = this.letters[line].toLowerCase();
      return isLetter(name) && this.letters.some((token, other) => other !== line && token.toLowerCase() === name);
    };
    const [anchor, joining] = inGroup(second) && !inGroup(first) ? [second, first] : [first, second];
    const name = isLetter(this.letters[anchor]) ? this.letters[anchor].toLowerCase() : freeLetter(this.letters);
    if (!asAssonance || !isLetter(this.letters[anchor])) this.letters[anchor] = name;
    this.letters[joining] = asAssonance ? name.toUpperCase() : name;
  }
}
