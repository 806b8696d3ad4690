"""Put a table's cells into the form that the reader expects, where a whole column is written another way."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from corpora.formats.columns import are_schemes
from corpora.verse import end_word, fold
from corpora.verse.sounds import rhymes

Cells = dict[str, str]

NOTHING = {"n/a", "na", "n.a.", "null", "nan", "none", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "-"}
_PLACE = re.compile(r"[(\[]?(?:\d{1,6}[.,:;/_-] ?)?(\d{1,6})[.,:;/_ -] ?(\d{1,6})[)\]]?")
_ID_FOR_EACH_WORD = re.compile(r"\d+(?: \d+)*")


def join_segments(rows: Sequence[Cells]) -> None:
    """Make plain lines of ones whose words are parted by ` + `, and their syllables by `_`."""
    if 2 * sum(" + " in row["text"] for row in rows) > len(rows):
        for row in rows:
            row["text"] = row["text"].replace(" + ", " ").replace("_", "")


def split_places(rows: Sequence[Cells]) -> None:
    """Take the stanza's number out of line numbers such as `2.3` or `(7, 2)`. It is the one that changes less."""
    role = "line" if any(row.get("line") for row in rows) else "stanza"
    places = [(row, _PLACE.fullmatch(row[role])) for row in rows if row.get(role)]
    if len(places) < 2 or not all(found for _, found in places):
        return
    pairs = [(int(found[1]), int(found[2])) for _, found in places if found]
    changes = [sum(a[i] != b[i] for a, b in pairwise(pairs)) for i in (0, 1)]
    is_decimal = not any(second for _, second in pairs)
    if is_decimal or max(changes) < 0.8 * (len(pairs) - 1) or (role == "line" and any(r.get("stanza") for r in rows)):
        return
    slow = int(changes[1] < changes[0])
    for (row, _), pair in zip(places, pairs, strict=True):
        row["stanza"], row["line"] = str(pair[slow]), str(pair[1 - slow])


def take_last_ids(rows: Sequence[Cells]) -> None:
    """Where each word has a rhyme's number, and 0 for none, keep the number of the line's last word."""
    cells = [row["scheme"] for row in rows if row.get("scheme")]
    if not cells or not all(map(_ID_FOR_EACH_WORD.fullmatch, cells)):
        return
    numbers = " ".join(cells).split()
    if len(numbers) > len(cells) and 2 * numbers.count("0") > len(numbers) and len(set(cells)) > 1:
        for row in rows:
            row["scheme"] = re.sub("^0$", "-", row["scheme"].rpartition(" ")[2])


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
    if _zero_is_unrhymed(rows):
        del counts["0"]
    labels = {cell: f"r{number}" for number, cell in enumerate(counts, 1)}
    for row in rows:
        row["scheme"] = labels.get(row["scheme"], "-" if row["scheme"] and labels else "")


def _zero_is_unrhymed(rows: Sequence[Cells]) -> bool:
    """Tell whether 0 means "no rhyme": a count from 0 gives it to the first line, and to words that rhyme."""
    words = [end_word(row["text"]) for row in rows if row["scheme"] == "0"]
    return rows[0]["scheme"] != "0" or (not any(rhymes(a, b) for a, b in pairwise(words)) and _others_rhyme(rows))


def _others_rhyme(rows: Sequence[Cells]) -> bool:
    others = sorted((row["scheme"], end_word(row["text"])) for row in rows if row["scheme"] not in ("", "0"))
    pairs = [rhymes(a[1], b[1]) for a, b in pairwise(others) if a[0] == b[0]]
    return sum(row["scheme"] == "0" for row in rows) > 2 and 2 * sum(pairs) > len(pairs)
