// A unit's lines, in the markup of templates/parts/verse.html, redrawn in place as the letters change.

import { drawing, writeJoins } from "./scheme.js";

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** A corrected end word need not stand in the line. */
function setText({ text, end_word: word }) {
  const at = word ? text.lastIndexOf(word) : -1;
  if (at >= 0) return [text.slice(0, at), element("span", "end", word), text.slice(at + word.length)];
  return word ? [`${text} `, element("span", "end corrected", word)] : [text];
}

export class Verse {
  constructor(lines, language) {
    this.lines = lines;
    this.rows = lines.map((line, index) => {
      const row = element("div", "line", element("span", "text"), element("span", "leader"), element("span", "letter"));
      row.style.gridRow = index + 1;
      row.dataset.line = index;
      return row;
    });
    this.node = element("div", "verse", ...this.rows);
    if (language) this.node.lang = language;
    this.extras = [];
    this.spell(false);
  }

  spell(modern) {
    this.lines.forEach((line, index) => this.rows[index].firstChild.replaceChildren(...setText(modern ? line.modern : line)));
  }

  /** Lines without a letter show the suggestion's, set apart as such. */
  draw({ letters, joins }, { suggestion = null, cursor = null, picked = null, reported = [] } = {}) {
    const shown = letters.map((token, index) => token || (suggestion?.letters[index] ?? ""));
    const shownJoins = joins.length ? joins : (suggestion?.joins ?? []);
    const typed = drawing(letters, joins);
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
      if (row.lastChild.textContent !== shown[index]) row.lastChild.textContent = shown[index];
    });
    const arcs = (suggestion ? drawing(shown, shownJoins) : typed).arcs;
    this.extras.forEach((node) => node.remove());
    this.extras = arcs.map((arc) => this.#arc(arc, !letters[arc.from] || !letters[arc.to]));
    if (shownJoins.length) this.extras.push(this.#joins(shownJoins, !joins.length));
    this.node.append(...this.extras);
  }

  #arc({ from, to, lane, colour, assonance }, suggested) {
    const node = element("span", classes({ arc: true, [`g${colour}`]: true, assonance, suggested }));
    node.style.gridRow = `${from + 2}/${to + 2}`;
    node.style.setProperty("--lane", lane);
    return node;
  }

  #joins(joins, suggested) {
    const node = element("div", "joins scheme", writeJoins(joins) + (suggested ? " ?" : ""));
    node.style.gridRow = this.rows.length + 1;
    return node;
  }
}
