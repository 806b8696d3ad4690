"""Put a table's cells into the form that the reader expects, where a whole column is written another way."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from corpora.formats.columns import are_schemes, places
from corpora.verse import end_word, fold
from corpora.verse.sounds import rhymes

Cells = dict[str, str]

NOTHING = {"n/a", "na", "n.a.", "null", "nan", "none", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "-"}
_PLUS = re.compile(r"\s\+\s")
_STYLE = re.compile(r"</?(?:[biu]|em|strong|span|font)(?: [^<>]{0,200})?>")
_ID_FOR_EACH_WORD = re.compile(r"\d+(?: \d+)*")


def without_styles(text: str) -> str:
    """Remove HTML's styles from a text of several lines, where one line may open a tag and another close it."""
    return _STYLE.sub("", text) if "</" in text else text


def join_segments(rows: Sequence[Cells]) -> None:
    """Make plain lines of ones whose words are parted by ` + `, and their syllables by `_`."""
    if 2 * sum(bool(_PLUS.search(row["text"])) for row in rows) > len(rows):
        for row in rows:
            row["text"] = _PLUS.sub(" ", row["text"]).replace("_", "")


def split_places(rows: Sequence[Cells]) -> None:
    """Take the stanza's number out of line numbers such as `2.3` or `(7, 2)`."""
    has = {role for role in ("stanza", "line") if any(row.get(role) for row in rows)}
    if len(has) == 1:
        role = has.pop()
        numbered = [row for row in rows if row[role]]
        for row, (stanza, line) in zip(numbered, places([row[role] for row in numbered]), strict=False):
            row["stanza"], row["line"] = str(stanza), str(line)


def take_last_ids(rows: Sequence[Cells]) -> None:
    """Where each word has a rhyme's number, and 0 for none, keep the number of the line's last word."""
    cells = [row["scheme"] for row in rows if row.get("scheme")]
    if not cells or not all(map(_ID_FOR_EACH_WORD.fullmatch, cells)):
        return
    numbers = " ".join(cells).split()
    if len(numbers) > len(cells) and 2 * numbers.count("0") > len(numbers) and len(set(cells)) > 1:
        for row in rows:
            row["scheme"] = re.sub("^0$", "-", row["scheme"].rpartition(" ")[2])


def mark_zeros(rows: Sequence[Cells]) -> None:
    """Mark the lines with the number 0 as unrhymed, unless 0 is the first of the rhymes' numbers."""
    labels = [re.sub(r"[.,]0$", "", row.get("scheme", "")) for row in rows]
    if "0" not in labels:
        return
    rhymed: dict[bool, list[bool]] = {True: [], False: []}
    for i, label in enumerate(labels[:2000]):
        if label.isdigit() and label in (ahead := labels[i + 1 : i + 4]):
            words = (end_word(rows[n]["text"]) for n in (i, i + 1 + ahead.index(label)))
            rhymed[label == "0"].append(rhymes(*words))
    zeros, others = (sum(rhymed[key]) / max(len(rhymed[key]), 1) for key in (True, False))
    if next(filter(str.isdigit, labels)) != "0" or (labels.count("0") > 2 and zeros < others / 3):
        for row, label in zip(rows, labels, strict=True):
            row["scheme"] = "-" if label == "0" else row["scheme"]


def label_lines(rows: Sequence[Cells]) -> None:
    """Give one poem's lines a label each where the table has numbers or rhyme sounds for them."""
    for row in rows:
        row["scheme"] = re.sub(r"^(-?\d+)[.,]0$", r"\1", row.get("scheme", ""))
    cells = [row["scheme"] for row in rows if row["scheme"].lower() not in ("", "-1", *NOTHING)]
    changes = sum(a != b for a, b in pairwise(cells))
    short = all(len(cell) < 3 for cell in cells)
    numbers = all(cell.isdigit() for cell in cells)
    # A stanza's scheme stands once, or on each of its lines. A line's label changes more often.
    by_line = short or (3 * changes >= len(cells) and len(cells) > 0.3 * len(rows) and not any(" " in c for c in cells))
    if not cells or not by_line or (not numbers and (are_schemes(cells) or all(len(c) == 1 for c in cells))):
        return
    if not numbers and all(re.fullmatch(r"[^\W\d_](?:\d+|['’′])?", cell) for cell in cells):
        return
    counts = Counter(cells)
    if not numbers and sum(fold(row["scheme"]) == fold(end_word(row["text"])) for row in rows) > 0.8 * len(cells):
        # The column repeats the rhyme words, and says nothing about which belong together.
        counts.clear()
    labels = {cell: f"r{number}" for number, cell in enumerate(counts, 1)}
    for row in rows:
        row["scheme"] = labels.get(row["scheme"], "-" if row["scheme"] and labels else "")
