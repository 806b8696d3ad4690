"""A chart as plain figures, from which its drawing, its table and its CSV are made."""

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


class Form(StrEnum):
    GRID = auto()
    STACKS = auto()
    RANKING = auto()


class Column(NamedTuple):
    """`code` heads it in CSV."""

    label: str
    code: str
    query: Query
    drawn: bool = True


@dataclass(frozen=True, slots=True)
class Row:
    """`counts` are parts of `total`, one a column. `figure` stands beside the bar, and `facts` go only into CSV.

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


class Tally(NamedTuple):
    """A line of the account of what a chart leaves out. Without a `url`, its members cannot be listed."""

    label: str
    number: int
    url: str


@dataclass(frozen=True, kw_only=True)
class Chart:
    """`about` defines what is counted. `list_url` lists all of it, and ends in a query that rows and columns extend."""

    form: Form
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
    left_out: Sequence[Tally] = ()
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
        if self.form != Form.RANKING and any(row.is_small for row in self.rows):
            return _("† Fewer than %d: too few to lean on.") % FEW
        return ""

    def url(self, row: Row, column: Column | None = None) -> str:
        return extended(self.list_url, {**row.query, **(column.query if column else {})})

    def cells(self, row: Row) -> Iterator[Cell]:
        for column, number in zip(self.columns, row.counts, strict=True):
            yield Cell(column, number, number / (row.total or 1), self.url(row, column))

    @property
    def table(self) -> list[tuple[Row, str, list[Cell]]]:
        return [(row, self.url(row), list(self.cells(row))) for row in self.rows]


def extended(url: str, query: Query) -> str:
    return f"{url}&{urlencode(query, doseq=True)}" if query else url


def per_cent(share: float, digits: int = 1) -> str:
    """Without its sign, and never rounded to none or to all."""
    least = 10.0**-digits
    if 0 < 100 * share < least:
        return f"<{decimal(least, digits)}"
    return f">{decimal(100 - least, digits)}" if 100 - least < 100 * share < 100 else decimal(100 * share, digits)
