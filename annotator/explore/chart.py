"""Hold a chart as plain figures, from which its drawing, its table and its CSV are made."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from annotator.explore.intervals import Interval
from annotator.explore.selection import Query
from annotator.web.numbers import decimal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# Below this many stanzas or pairs, a row is marked as too small to lean on.
FEW = 30
_MOST_NAMED = 6


class Layout(StrEnum):
    GRID = auto()
    STACKS = auto()
    RANKING = auto()
    SHARES = auto()


class Counted(NamedTuple):
    """What a chart counts. `basis` is a sentence that takes their number, and `code` names them in CSV."""

    heading: "StrOrPromise"
    basis: "StrOrPromise"
    code: str


STANZAS = Counted(gettext_lazy("Stanzas"), gettext_lazy("Stanzas counted: %s."), "stanzas")
PAIRS = Counted(gettext_lazy("Rhyme pairs"), gettext_lazy("Rhyme pairs counted: %s."), "pairs")
POEMS = Counted(gettext_lazy("Poems"), gettext_lazy("Poems counted: %s."), "poems")
LINES = Counted(gettext_lazy("Lines"), gettext_lazy("Lines counted: %s."), "lines")


class Column(NamedTuple):
    """A column of a chart. `code` heads it in CSV. The rest is what the other columns leave.

    Its `url` leads to a chart of this column alone.
    """

    label: str
    code: str
    query: Query
    drawn: bool = True
    is_rest: bool = False
    url: str = ""


class Resampled(NamedTuple):
    """What a row's intervals resample, and how much of the row the largest of these holds. An author has a name.

    Beside `authors`, the `poems` are those without one.
    """

    authors: int
    poems: int
    largest_share: float
    largest_name: str

    @property
    def number(self) -> int:
        return self.authors + self.poems

    @property
    def label(self) -> str:
        authors = ngettext("%s author", "%s authors", self.authors) % intcomma(self.authors)
        poems = ngettext("%s poem", "%s poems", self.poems) % intcomma(self.poems)
        return f"{authors} + {poems}" if self.authors and self.poems else authors if self.authors else poems

    @property
    def is_lopsided(self) -> bool:
        return self.largest_share > 0.5 and (self.number > 1 or bool(self.largest_name))

    @property
    def is_one_author(self) -> bool:
        return not self.authors and bool(self.largest_name)

    @property
    def largest(self) -> str:
        return f"{self.largest_name or _('one poem')}, {with_sign(per_cent(self.largest_share, 0))}"


@dataclass(frozen=True, slots=True)
class Row:
    """A row whose `counts` are parts of `total`, one a column. `figure` stands beside the bar; `facts` are for CSV.

    A row of pairs may say in how many `stanzas` they were sought. In CSV, `last_facts` follow all released columns.
    """

    label: str
    query: Query
    total: int
    counts: Sequence[int]
    figure: str = ""
    facts: Mapping[str, object] = field(default_factory=dict)
    stanzas: int | None = None
    intervals: Sequence[Interval | None] = ()
    resampled: Resampled | None = None
    figure_interval: Interval | None = None
    last_facts: Mapping[str, object] = field(default_factory=dict)

    @property
    def is_small(self) -> bool:
        return 0 < self.total < FEW


class Cell(NamedTuple):
    column: Column
    number: int
    share: float
    url: str
    interval: Interval | None

    @property
    def per_cent(self) -> str:
        return with_sign(per_cent(self.share))

    @property
    def ends(self) -> str:
        return ends(self.interval) if self.interval else ""

    @property
    def figure(self) -> str:
        """Return the share with its interval: 12.5% (8.1–18.3)."""
        return f"{self.per_cent} ({self.ends})" if self.interval else self.per_cent


class LeftOut(NamedTuple):
    """How many stanzas or pairs a chart leaves out for one reason. Without a `url`, they cannot be listed."""

    label: str
    number: int
    url: str


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A chart. `about` says what is counted. `list_url` lists all that, and rows and columns extend its query.

    In CSV, a `count_prefix` keeps apart columns whose codes are users' words, and `last_record` follows the rows.
    A `caution`, which `about` has too, gets a column there.
    """

    layout: Layout
    title: str
    about: str
    row_heading: str
    row_code: str
    counted: Counted = STANZAS
    of_schemes: bool = False
    uses_model: bool = False
    count_prefix: str = ""
    figure_heading: str = ""
    axis: str = ""
    columns: Sequence[Column]
    rows: Sequence[Row]
    total: int
    list_url: str
    left_out: Sequence[LeftOut] = ()
    notes: Sequence[str] = ()
    finding: str = ""
    caution: str = ""
    last_record: Mapping[str, object] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return str(self.counted.heading)

    @property
    def has_stanzas(self) -> bool:
        return any(row.stanzas is not None for row in self.rows[:1])

    @property
    def basis(self) -> str:
        return self.counted.basis % intcomma(self.total)

    @property
    def method(self) -> str:
        """Say how the intervals were made."""
        if not (resampled := next((row.resampled for row in self.rows if row.resampled), None)):
            return ""
        if self.layout != Layout.RANKING:
            return _(
                "The intervals (95%) resample the authors or poems given under each name (jackknife, Korn–Graubard): "
                "poems only where a row has one author or none that is known. A single poem gives no interval."
            )
        if resampled.number == 1:
            return _("A single poem gives no interval.")
        return _("The intervals (95%%) resample %s (jackknife, Korn–Graubard).") % resampled.label

    @property
    def footnote(self) -> str:
        """Explain the marks beside the rows."""
        lopsided = [(row, row.resampled) for row in self.rows if row.resampled and row.resampled.is_lopsided]
        if self.layout == Layout.RANKING:
            return _("Over half comes from one author or poem: %s.") % lopsided[0][1].largest if lopsided else ""
        notes = [_("† Fewer than %d: too few to lean on.") % FEW] if any(row.is_small for row in self.rows) else []
        named = [f"{row.label} ({resampled.largest})" for row, resampled in lopsided[:_MOST_NAMED]]
        if lopsided:
            listed = "; ".join([*named, _("and more")] if len(lopsided) > _MOST_NAMED else named)
            notes.append("‡ " + _("Over half comes from one author or poem: %s.") % listed)
        if any(count in (0, row.total) for row in self.rows if any(row.intervals) for count in row.counts):
            notes.append(
                _("At 0 and 100 per cent an interval is wide, since nothing shows how far such poems can vary.")
            )
        return " ".join(notes)

    def url(self, row: Row, column: Column | None = None) -> str:
        return _extend_query(self.list_url, {**row.query, **(column.query if column else {})})

    def cells(self, row: Row) -> Iterator[Cell]:
        intervals = row.intervals or [None] * len(self.columns)
        for column, number, interval in zip(self.columns, row.counts, intervals, strict=True):
            yield Cell(column, number, number / (row.total or 1), self.url(row, column), interval)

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


def with_sign(number: str) -> str:
    return _("%(number)s%%") % {"number": number}


def rounded_outwards(interval: Interval, digits: int = 1) -> tuple[str, str]:
    """Write an interval's ends in per cent, rounded so that it never looks narrower than it is."""
    steps = 10**digits
    low, high = (round(100 * steps * end, 6) for end in interval)
    return decimal(math.floor(low) / steps, digits), decimal(math.ceil(high) / steps, digits)


def ends(interval: Interval, digits: int = 1) -> str:
    return "–".join(rounded_outwards(interval, digits))
