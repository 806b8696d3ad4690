"""Take the verse out of a table that has a row for each line, in a web page or a word processor's file."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

from corpora.formats import columns
from corpora.formats.book.blocks import Book
from corpora.verse import end_word


def table_lines(rows: Sequence[Sequence[str]], book: Book) -> list[str]:
    """Return the verse, with the rhyme letters typed after it; or nothing, if this is another kind of table."""
    rows = [line for row in rows for line in _unfolded(row)]
    width = max(map(len, rows), default=0)
    if width < 2 or len(rows) < 2 or any("\n" in cell for row in rows for cell in row):
        return []
    rows = rows[columns.heading_row(rows[:1]) == 0 :]
    wide = [row for row in rows if len(row) > 1]
    cells: list[list[str]] = [[] for _ in range(width)]
    for row in wide:
        for column, cell in zip(cells, row, strict=False):
            column += [cell] if cell else []
    sizes = [sum(map(len, column)) for column in cells]
    # Of a text and its translation, the first.
    verse = next(i for i, size in enumerate(sizes) if size >= 0.6 * max(sizes))
    letters = next((i for i, column in enumerate(cells) if _are_letters(column) and i != verse), None)
    others = [column for i, column in enumerate(cells) if i not in (verse, letters)]
    book.columns_left_out = max(book.columns_left_out, sum(any(map(end_word, column)) for column in others))
    lines = []
    for is_verse, run in groupby(rows, key=lambda row: len(row) > 1 and bool(_cell(row, verse))):
        if is_verse:
            marked = [(row[verse], _letter(_cell(row, letters))) for row in run]
            labelled = any(letter for _, letter in marked)
            lines += [f"{line}\t{letter or '-'}" if labelled else line for line, letter in marked]
        else:
            # A row of one cell runs across the table, as a title does.
            lines += [line for row in run for line in (["", row[0], ""] if len(row) == 1 and row[0] else [""])]
    return lines


def _cell(row: Sequence[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _unfolded(row: Sequence[str]) -> Sequence[Sequence[str]]:
    """Return a row for each line, if one cell has a stanza and another its letters."""
    cells = [cell.split("\n") for cell in row]
    if any(len(lines) > 1 and _are_letters([line for line in lines if line]) for lines in cells):
        return [*zip_longest(*cells, fillvalue=""), [""]]
    return [row]


def _letter(cell: str) -> str:
    """Return the rhyme letter in `a`, `(a)` or `11A`, where the number counts the syllables."""
    found = re.fullmatch(r"[(\[]?\d{0,2} ?([A-Za-z][\d']?|-)[)\].]?", cell.strip())
    return found[1] if found else ""


def _are_letters(cells: Sequence[str]) -> bool:
    """Tell rhyme letters from letters for cadences, such as m and w."""
    letters = {_letter(cell).lower() for cell in cells}
    return "" not in letters and not letters <= set("mwfks-")
