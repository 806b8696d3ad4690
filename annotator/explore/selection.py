"""Which poems a page is about, and how a chart divides them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.explore.index import Shelf
from corpora import statistics
from corpora.slots import Period, Slot

Query = Mapping[str, str | int | list[str]]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """`by` and `years` say how a chart divides the poems. Its rows add first and last years, or what is `missing`."""

    author: str = ""
    language: str = ""
    first_year: int | None = None
    last_year: int | None = None
    missing: str = ""
    by: str = ""
    years: int | None = None

    @property
    def query(self) -> Query:
        return {name: value for name, value in vars(self).items() if value not in ("", None)}

    def shelves(self, shelves: Sequence[Shelf]) -> list[Shelf]:
        return [shelf for shelf in shelves if all(self._conditions(shelf))]

    def _conditions(self, shelf: Shelf) -> Iterator[bool]:
        yield not self.author or shelf.author == self.author
        yield not self.language or shelf.language == self.language
        yield self.first_year is None or (shelf.year is not None and shelf.year >= self.first_year)
        yield self.last_year is None or (shelf.year is not None and shelf.year <= self.last_year)
        yield not self.missing or getattr(shelf, self.missing) is None

    @property
    def words(self) -> list[str]:
        """The filters, for a caption."""
        first, last = ("" if year is None else year for year in (self.first_year, self.last_year))
        years = "" if first == last == "" else f"{first}–{last}"
        language = self.language and _("Language: %s") % self.language
        return [part for part in (self.author, language, years, self.missing and _lacking(self.missing)) if part]


class Group(NamedTuple):
    """A row of a chart. `query` narrows the selection down to it."""

    label: str
    query: Query
    shelves: list[Shelf]


def _lacking(what: str) -> str:
    return _("Without a year") if what == "year" else _("Without an author")


def groups(shelves: list[Shelf], selection: Selection, sizes: Mapping[int, int]) -> list[Group]:
    """First all together, last those that lack a year or an author. Authors come by the `sizes` of their shelves."""
    field = "author" if selection.by == "author" else "year"
    named = _authors(shelves, sizes) if field == "author" else _periods(shelves, selection)
    rest = [shelf for shelf in shelves if getattr(shelf, field) is None]
    last = [Group(_lacking(field), {"missing": field}, rest)] if rest else []
    return [Group(_("All"), {}, shelves), *named, *last]


def _authors(shelves: list[Shelf], sizes: Mapping[int, int]) -> list[Group]:
    by_name = defaultdict(list)
    for shelf in shelves:
        if shelf.author is not None:
            by_name[shelf.author].append(shelf)
    found = [Group(name, {"author": name}, own) for name, own in by_name.items()]
    return sorted(found, key=lambda group: (-sum(sizes[shelf.id] for shelf in group.shelves), group.label))


def _periods(shelves: list[Shelf], selection: Selection) -> list[Group]:
    """By default the slots of the overview and of samples; slots of another length start at round years."""
    years = selection.years
    period = Period(first_year=0, last_year=years - 1, slot_years=years) if years else Period()
    timeline = statistics.timeline((statistics.Summary(None, s.year, 0, 0, 0) for s in shelves), period=period)
    return [_period(slot, shelves) for slot, _table in timeline]


def _period(slot: Slot, shelves: list[Shelf]) -> Group:
    own = [shelf for shelf in shelves if shelf.year is not None and slot.start <= shelf.year <= slot.end]
    return Group(slot.label, {"first_year": slot.start, "last_year": slot.end}, own)
