// Draws a unit's lines, in the same markup as the server's pages, and redraws them in place as the letters change.

import { drawing, mergeJoins, writeJoins } from "./scheme.js";

/** @param {string} tag @param {string} className @param {...(Node | string)} children */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const classes = (/** @type {Record<string, unknown>} */ flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** A corrected end word need not stand in the line. @param {Spelling} line */
function setText({ text, end_word: word }) {
  const at = word ? text.lastIndexOf(word) : -1;
  if (at >= 0) return [text.slice(0, at), element("span", "end", word), text.slice(at + word.length)];
  return word ? [`${text} `, element("span", "end corrected", word)] : [text];
}

export class Verse {
  /** @param {Line[]} lines @param {string} [language] */
  constructor(lines, language) {
    this.lines = lines;
    this.rows = lines.map((_, index) => {
      const row = element("div", "line", element("span", "text"), element("span", "leader"), element("span", "letter"));
      row.style.gridRow = String(index + 1);
      row.dataset.line = String(index);
      return row;
    });
    this.node = element("div", "verse", ...this.rows);
    if (language) this.node.lang = language;
    this.extras = /** @type {HTMLElement[]} */ ([]);
    this.spell(false);
  }

  spell(/** @type {boolean} */ modern) {
    for (const [index, line] of this.lines.entries()) this.rows[index].children[0].replaceChildren(...setText(modern ? line.modern : line));
  }

  /** Lines without a letter show the suggestion's, set apart as such. @param {Scheme} scheme @param {Marks} marks */
  draw({ letters, joins }, { suggestion, cursor, picked, reported = [] } = {}) {
    const shown = letters.map((token, index) => token || (suggestion?.letters[index] ?? ""));
    const shownJoins = suggestion?.joins ?? joins;
    const typed = drawing({ letters, joins });
    this.rows.forEach((row, index) => {
      const line = this.lines[index];
      row.className = classes({
        line: true,
        [`g${typed.colours[index]}`]: typed.colours[index] !== null,
        "opens-stanza": line.opens_stanza,
        broken: line.broken || reported.includes(line.id),
        reported: reported.includes(line.id),
        marked: index === cursor,
        picked: index === picked,
        suggested: !letters[index] && shown[index],
        unlabelled: !shown[index],
      });
      const letter = row.children[2];
      if (letter.textContent !== shown[index]) letter.textContent = shown[index];
    });
    const arcs = (suggestion ? drawing({ letters: shown, joins: shownJoins }) : typed).arcs;
    for (const node of this.extras) node.remove();
    this.extras = arcs.map((arc) => this.#arc(arc, !letters[arc.from] || !letters[arc.to]));
    if (shownJoins.length) this.extras.push(this.#joins(shownJoins, writeJoins(shownJoins) !== writeJoins(mergeJoins(joins))));
    this.node.append(...this.extras);
  }

  /** @param {Arc} arc @param {boolean} suggested */
  #arc({ from, to, lane, colour, assonance }, suggested) {
    const node = element("span", classes({ arc: true, [`g${colour}`]: true, assonance, suggested }));
    node.style.gridRow = `${from + 2}/${to + 2}`;
    node.style.setProperty("--lane", String(lane));
    return node;
  }

  /** @param {string[][]} joins @param {boolean} suggested */
  #joins(joins, suggested) {
    const node = element("div", "joins scheme", writeJoins(joins) + (suggested ? " ?" : ""));
    node.style.gridRow = String(this.rows.length + 1);
    return node;
  }
}
