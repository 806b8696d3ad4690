"""Hold a chart as plain figures, from which its drawing, its table and its CSV are made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotator.explore.selection import Query
from annotator.web.numbers import decimal

# Below this many stanzas or pairs, a row is marked as too small to lean on.
FEW = 30


class Layout(StrEnum):
    GRID = auto()
    STACKS = auto()
    RANKING = auto()


class Column(NamedTuple):
    """A column of a chart. `code` heads it in CSV."""

    label: str
    code: str
    query: Query
    drawn: bool = True


@dataclass(frozen=True, slots=True)
class Row:
    """A row whose `counts` are parts of `total`, one a column. `figure` stands beside the bar; `facts` are for CSV.

    A row of pairs may say in how many `stanzas` they were sought.
    """

    label: str
    query: Query
    total: int
    counts: Sequence[int]
    figure: str = ""
    facts: Mapping[str, object] = field(default_factory=dict)
    stanzas: int | None = None

    @property
    def is_small(self) -> bool:
        return 0 < self.total < FEW


class Cell(NamedTuple):
    column: Column
    number: int
    share: float
    url: str


class LeftOut(NamedTuple):
    """How many stanzas or pairs a chart leaves out for one reason. Without a `url`, they cannot be listed."""

    label: str
    number: int
    url: str


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A chart. `about` says what is counted. `list_url` lists all that, and rows and columns extend its query."""

    layout: Layout
    title: str
    about: str
    row_heading: str
    row_code: str
    in_pairs: bool = False
    figure_heading: str = ""
    axis: str = ""
    columns: Sequence[Column]
    rows: Sequence[Row]
    total: int
    list_url: str
    left_out: Sequence[LeftOut] = ()
    notes: Sequence[str] = ()

    @property
    def unit(self) -> str:
        return _("Rhyme pairs") if self.in_pairs else _("Stanzas")

    @property
    def has_stanzas(self) -> bool:
        return any(row.stanzas is not None for row in self.rows[:1])

    @property
    def basis(self) -> str:
        sentence = _("Rhyme pairs counted: %s.") if self.in_pairs else _("Stanzas counted: %s.")
        return sentence % intcomma(self.total)

    @property
    def footnote(self) -> str:
        if self.layout != Layout.RANKING and any(row.is_small for row in self.rows):
            return _("† Fewer than %d: too few to lean on.") % FEW
        return ""

    def url(self, row: Row, column: Column | None = None) -> str:
        return _extend_query(self.list_url, {**row.query, **(column.query if column else {})})

    def cells(self, row: Row) -> Iterator[Cell]:
        for column, number in zip(self.columns, row.counts, strict=True):
            yield Cell(column, number, number / (row.total or 1), self.url(row, column))

    @property
    def table(self) -> list[tuple[Row, str, list[Cell]]]:
        return [(row, self.url(row), list(self.cells(row))) for row in self.rows]


def _extend_query(url: str, query: Query) -> str:
    return f"{url}&{urlencode(query, doseq=True)}" if query else url


def per_cent(share: float, digits: int = 1) -> str:
    """Write a share in per cent, without the sign, and never rounded to none or to all."""
    least = 10.0**-digits
    if 0 < 100 * share < least:
        return f"<{decimal(least, digits)}"
    return f">{decimal(100 - least, digits)}" if 100 - least < 100 * share < 100 else decimal(100 * share, digits)
