"""Sort the rows of PoePy's table into poems and stanzas, and find the rhyme at the end of each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from typing import Self

import regex

from corpora.formats import limits, spreadsheets
from corpora.formats.base import ReadError
from corpora.formats.decoding import without_controls
from corpora.formats.poepy.writer import EXACT, OUR_COLUMNS, POEPY_COLUMNS
from corpora.verse import end_word

RHYME_IDS = "rhymeids"
_NEEDED = {"poem", "stanza", RHYME_IDS}
# PoePy takes these for the same columns, and saves LANGUAGE as DOCULECT.
_ALIASES = {"poem_title": "poem", "doculect": "language"}
_KNOWN = {*POEPY_COLUMNS, *OUR_COLUMNS, EXACT}
_PLUS = re.compile(r"\s\+\s")
# A cell that begins with a quotation mark, and is not enclosed as a spreadsheet would enclose it.
# Before Python 3.11.5, `re` gets a possessive group wrong.
_QUOTE_IN_VERSE = regex.compile(r'(?<![^\t\r\n])"(?!(?:[^"\t\r\n]|"")*+"(?![^\t\r\n]))')
_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0+)?")
_FIRST_ROWS = 200

Table = Iterable[tuple[int, list[str]]]


@dataclass(slots=True)
class Row:
    """A line of verse. `at` is its line in the file, and `cells` go by their headings in small letters."""

    at: int
    cells: dict[str, str]

    def __getitem__(self, heading: str) -> str:
        return self.cells.get(heading, "")

    def key(self, heading: str) -> str:
        """Return a cell in a form that is the same however its accents and digits were typed."""
        return unicodedata.normalize("NFKC", self[heading])

    def number(self, heading: str) -> int | None:
        return _number(self[heading])

    @property
    def words(self) -> list[str]:
        return _PLUS.split(self["line"]) if self["line"] else self["line_in_source"].split()


@dataclass(frozen=True, slots=True)
class Rhymes:
    """The ids of a line's rhymes: that of its last word, and those of the words before it. 0 is no rhyme."""

    at_end: int = 0
    inside: tuple[int, ...] = ()

    @classmethod
    def of_words(cls, ids: Sequence[int]) -> Self:
        return cls(ids[-1], tuple(ids[:-1]) if any(ids[:-1]) else ()) if ids else cls()


Stanzas = list[list[Row]]


def of_text(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows. PoePy's have tabs between their cells; a spreadsheet may have saved them with commas."""
    headings = re.search(rf"(?i)(?<![^\r\n])(?![#@])[^\r\n]*\b{RHYME_IDS}\b[^\r\n]*", text)
    if not headings or "\t" not in headings[0]:
        return spreadsheets.text_rows(name, text)
    # A cell that holds a tab or a line break gives its row another width, and is rightly enclosed.
    width = headings[0].count("\t")
    if any(line.count("\t") == width and _QUOTE_IN_VERSE.search(line) for line in text.splitlines()):
        # PoePy knows no quoting. After a space, a quotation mark opens no cell.
        text = re.sub(r'(?<![^\t\r\n])"', ' "', text)
    return spreadsheets.text_rows(name, text, quoted=True, delimiter="\t")


def have_headings(table: Table) -> bool:
    """Tell whether a table begins with PoePy's headings, and has its verse under them."""
    first: list[tuple[int, list[str]]] = []
    # The start of a file may end inside a cell.
    with suppress(ReadError):
        first.extend(islice(table, _FIRST_ROWS))
    headings = next((names for _, cells in first if (names := set(map(_heading, cells))) >= _NEEDED), set())
    is_divided = "line" in headings and any(_PLUS.search(cell) for _, cells in first for cell in cells)
    return is_divided or "line_in_source" in headings


def _rows(name: str, table: Table) -> Iterator[Row]:
    """Yield the rows under the headings, without LingPy's comments, `@` lines and `<blocks>`."""
    headings: list[str] = []
    in_block = False
    for at, cells in table:
        cells = [without_controls(cell).strip() for cell in cells]
        if not any(cells):
            continue
        if re.fullmatch(r"</?\w+( [^<>]*)?>", cells[0]) and not any(cells[1:]):
            in_block = not cells[0].startswith("</")
        elif in_block or _is_comment(cells, headings):
            continue
        elif set(names := [_heading(cell) for cell in cells]) >= _NEEDED:
            headings = names
        elif headings and any(cells[len(headings) :]):
            raise ReadError(name, "The row has more cells than there are headings; a line may hold a tab.", at)
        elif headings:
            padded = cells + [""] * (len(headings) - len(cells))
            yield Row(at, {heading: cell for heading, cell in zip(headings, padded, strict=False) if heading})


def _heading(cell: str) -> str:
    """Return a heading in small letters; a known one also with its `_` where it was retyped with spaces."""
    joined = "_".join(cell.lower().split())
    return _ALIASES.get(joined, joined if joined in _KNOWN else cell.lower())


def _is_comment(cells: Sequence[str], headings: Sequence[str]) -> bool:
    """Where the columns were moved, a row may begin with a title such as `#1`."""
    return cells[0].startswith(("#", "@")) and (headings[:1] == ["id"] or not any(cells[1:]))


def poems(name: str, table: Table) -> list[Stanzas]:
    """Return each poem's stanzas. Rows are put in the order of their ids, so the table may have been sorted."""
    rows: list[Row] = []
    for row in _rows(name, table):
        if len(rows) * len(row.cells) > limits.TABLE_CELLS:
            raise ReadError(name, f"The table has more than the limit of {limits.TABLE_CELLS:,} cells.")
        if row["line"] or row["line_in_source"]:
            rows.append(row)
    if not rows:
        raise ReadError(name, "A PoePy table has rows under the headings POEM, STANZA, LINE and RHYMEIDS.")
    if len({row.number("id") for row in rows} - {None}) == len(rows):
        rows.sort(key=lambda row: row.number("id") or 0)
    found: dict[tuple[str, str], list[Row]] = {}
    for before, row in pairwise([Row(0, {}), *rows]):
        _fill_in(row, before)
        found.setdefault((row.key("poem_number"), row.key("poem")), []).append(row)
    return [_stanzas(own) for own in found.values()]


def _fill_in(row: Row, before: Row) -> None:
    """Take an empty poem or stanza to mean "as above", unless the row names another poem."""
    if all(row[heading] in ("", before[heading]) for heading in ("poem_number", "poem")):
        for heading in ("poem_number", "poem", "stanza"):
            row.cells[heading] = row[heading] or before[heading]


def _stanzas(rows: Sequence[Row]) -> Stanzas:
    """A stanza's id may come again: for lines that were added later, or where a spreadsheet has made 1.1 of 1.10."""
    stanzas: list[list[Row]] = []
    latest: dict[str, tuple[list[Row], set[int | None]]] = {}
    for label, together in groupby(rows, key=lambda row: row.key("stanza")):
        run = list(together)
        places = {row.number("line_order") for row in run}
        if label not in latest or not places.isdisjoint(latest[label][1]):
            stanzas.append([])
            latest[label] = (stanzas[-1], set())
        latest[label][0].extend(run)
        latest[label][1].update(places)
    for stanza in stanzas:
        if len({row.number("line_order") for row in stanza} - {None}) == len(stanza):
            stanza.sort(key=lambda row: row.number("line_order") or 0)
    return stanzas


def rhymes(row: Row) -> Rhymes | None:
    """Return the row's rhymes, or None if its ids are not a number for each word. A single id is the last word's."""
    given, words = row[RHYME_IDS].split(), row.words
    ids = [number for text in given if (number := _number(text)) is not None]
    if len(ids) != len(given):
        return None
    if not any(ids) or len(ids) == 1:
        return Rhymes.of_words(ids)
    if len(ids) != len(words):
        return None
    # Punctuation may stand as a word of its own.
    last = max((i for i, word in enumerate(words) if end_word(word) or ids[i]), default=0)
    return Rhymes.of_words(ids[: last + 1])


def _number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text)
    return int(found[1]) if found else None
