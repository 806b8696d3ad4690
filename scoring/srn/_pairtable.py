"""Tables of word pairs: `word1,word2,language`, and for training `label`. No torch."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from corpora import formats
from corpora.formats import ReadError, SourceFile, spreadsheets
from corpora.verse import InputError, Label
from corpora.verse.language import normalise
from corpora.verse.unread import UNREAD, without_unread

LabelledPair = tuple[str, str, str, Label]

_ROLES = {
    "word1": ("word1", "worda", "w1", "wort1", "mot1", "first"),
    "word2": ("word2", "wordb", "w2", "wort2", "mot2", "second"),
    "language": ("language", "lang", "sprache", "langue"),
    "label": ("label",),
    "basis": ("basis",),
}
_LABELS = {label.value: label for label in Label} | {"1": Label.RHYME, "0": Label.NONE}
# Room for a title and notes above the headings.
_TOP_ROWS = 20
# HTML tags and terminal colours, which come along when words are pasted.
_MARKUP = re.compile(r"</?[a-z]+(?: [^<>]*)?/?>|\x1b?\[[0-9;]+m")
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _columns(row: list[str]) -> dict[str, int]:
    plain = [_plain(cell) for cell in row]
    found = {role: [plain.index(name) for name in names if name in plain] for role, names in _ROLES.items()}
    columns = {role: places[0] for role, places in found.items() if places}
    return columns if {"word1", "word2"} <= columns.keys() else {}


def _from_headings(file: SourceFile) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows that are not empty, from the headings on, of the first sheet that has word pairs."""
    for sheet in spreadsheets.read_sheets(file):
        rows = ((number, row) for number, row in sheet.rows if any(map(str.strip, row)))
        for number, row in islice(rows, _TOP_ROWS):
            if _columns(row):
                yield number, row
                yield from rows
                return


@dataclass
class PairTable:
    """`rows` are as wide as `headings`, and each has its number in the file."""

    name: str
    headings: list[str]
    columns: dict[str, int]
    rows: list[tuple[int, list[str]]]

    @classmethod
    def read(cls, file: SourceFile) -> "PairTable":
        rows = _from_headings(file)
        _, headings = next(rows, (0, []))
        if not headings:
            raise ReadError(file.name, "The table needs a row of headings with word1, word2 and language.")
        filled = [(number, row) for number, row in rows if row != headings]
        width = max(_width(row) for row in [headings, *(row for _, row in filled)])
        fitted = [(number, (row + [""] * width)[:width]) for number, row in [(0, headings), *filled]]
        return cls(file.name, [heading.strip() for heading in fitted[0][1]], _columns(headings), fitted[1:])

    def cell(self, row: list[str], role: str) -> str:
        return html.unescape(_MARKUP.sub("", row[self.columns[role]])).strip() if role in self.columns else ""

    def pairs(self, language: str | None) -> Iterator[tuple[str, str, str]]:
        """`language` replaces the table's own."""
        if language and not normalise(language):
            raise InputError(f"“{language}” is not a language; use a code such as de, en or fr.")
        if not language and "language" not in self.columns:
            raise ReadError(self.name, "The table has no language column: add one, or give --language.")
        for _, row in self.rows:
            yield self.cell(row, "word1"), self.cell(row, "word2"), language or self.cell(row, "language")

    def labelled(self, language: str | None) -> Iterator[LabelledPair]:
        if "label" not in self.columns:
            raise ReadError(self.name, "The table has no label column.")
        for (number, row), pair in zip(self.rows, self.pairs(language), strict=True):
            label = self.cell(row, "label")
            if label.lower() not in _LABELS:
                raise ReadError(self.name, f"“{label}” is not a label; use rhyme, assonance or none.", number)
            yield *pair, _LABELS[label.lower()]


def _width(row: list[str]) -> int:
    return max(n for n, cell in enumerate(row, 1) if cell.strip())


def _holds_pairs(file: SourceFile) -> bool:
    if not file.name.lower().removesuffix(".gz").endswith(_SUFFIXES):
        return False
    try:
        return any(_from_headings(file))
    except ReadError:
        return False


def read_labelled(
    paths: Iterable[Path], language: str | None, *, unread: bool = True
) -> tuple[list[formats.Document], dict[str, list[LabelledPair]]]:
    """Files of poems, and the tables of pairs by name. One bad file stops all: half the data would mislead.

    Without `unread`, gold that was accepted unread is left out.
    """
    documents = []
    tables: dict[str, list[LabelledPair]] = {}
    for file in formats.find_files(paths):
        if isinstance(file, ReadError):
            raise file
        if _holds_pairs(file):
            table = PairTable.read(file)
            if not unread:
                table.rows = [(number, row) for number, row in table.rows if table.cell(row, "basis") != UNREAD]
            tables.setdefault(file.name, []).extend(table.labelled(language))
        else:
            document = formats.read(file, formats.ReadOptions(language=language))
            if not unread:
                document.poems = map(without_unread, document.poems)
            documents.append(document)
    return documents, tables
