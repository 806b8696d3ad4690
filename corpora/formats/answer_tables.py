"""Recognise the two tables that Abbacus writes for people to correct. They hold answers, and are no source of poems."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

from corpora.formats.base import ReadError

ROW_ID = re.compile(r"([sp])([0-9]{1,18})-([0-9a-f]{8})-([bn]|[0-9a-f]{6})")
SHEET_HEADINGS = frozenset({"verse", "scheme", "endwords", "lines", "stanza"})
PAIR_HEADINGS = frozenset({"word1", "word2", "label", "poem"})
CAUSE = "This table holds answers on poems that Abbacus has already. Load it as a co-author's answers."


class Kind(StrEnum):
    SHEET = "sheet"
    PAIRS = "pairs"


def plain(heading: str) -> str:
    """Return a heading in small letters, without spaces and marks."""
    return re.sub(r"[\W_]", "", heading[:200].casefold())


def kind_of_row(row: Sequence[str]) -> Kind | None:
    """Return the kind of table that these headings, or an id in this row, belong to."""
    if any(len(cell) < 50 and ROW_ID.fullmatch(cell.strip().lower()) for cell in row):
        return Kind.SHEET
    headings = {plain(cell) for cell in row if len(cell) < 20}
    return Kind.SHEET if headings >= SHEET_HEADINGS else Kind.PAIRS if headings >= PAIR_HEADINGS else None


def kind_of(rows: Iterable[Sequence[str]]) -> Kind | None:
    """Return the kind of table that has these rows. Sorting may have moved the headings of pairs to any place."""
    for number, row in enumerate(rows):
        if (number < 50 or "word1" in row) and (kind := kind_of_row(row)):
            return kind
    return None


def refuse(name: str, rows: Iterable[Sequence[str]]) -> None:
    """Raise ReadError if the rows are those of such a table."""
    if kind_of(rows):
        raise ReadError(name, CAUSE)


def is_refusal(error: str) -> bool:
    """Tell whether a file's error message is that of `refuse`."""
    return error.endswith(CAUSE)
