"""Choose the poems that a page is about, and divide them into a chart's rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.explore.index import Bucket
from corpora import statistics
from corpora.slots import Period, Slot

Query = Mapping[str, str | int | list[str]]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A page's filters. `by` and `years` define a chart's rows, which add first and last years or what is `missing`."""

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

    def buckets(self, buckets: Sequence[Bucket]) -> list[Bucket]:
        return [bucket for bucket in buckets if all(self._conditions(bucket))]

    def _conditions(self, bucket: Bucket) -> Iterator[bool]:
        yield not self.author or bucket.author == self.author
        yield not self.language or bucket.language == self.language
        yield self.first_year is None or (bucket.year is not None and bucket.year >= self.first_year)
        yield self.last_year is None or (bucket.year is not None and bucket.year <= self.last_year)
        yield not self.missing or getattr(bucket, self.missing) is None

    @property
    def words(self) -> list[str]:
        """Describe the filters for a caption."""
        first, last = ("" if year is None else year for year in (self.first_year, self.last_year))
        years = "" if first == last == "" else f"{first}–{last}"
        language = self.language and _("Language: %s") % self.language
        return [part for part in (self.author, language, years, self.missing and _missing_label(self.missing)) if part]


class Group(NamedTuple):
    """The poems in a row of a chart. `query` narrows the selection down to them."""

    label: str
    query: Query
    buckets: list[Bucket]


def _missing_label(what: str) -> str:
    return _("Without a year") if what == "year" else _("Without an author")


def groups(buckets: list[Bucket], selection: Selection, sizes: Mapping[int, int]) -> list[Group]:
    """Return a chart's rows: first all poems, last those without a year or author. Authors come in order of `sizes`."""
    field = "author" if selection.by == "author" else "year"
    named = _authors(buckets, sizes) if field == "author" else _periods(buckets, selection)
    rest = [bucket for bucket in buckets if getattr(bucket, field) is None]
    last = [Group(_missing_label(field), {"missing": field}, rest)] if rest else []
    return [Group(_("All"), {}, buckets), *named, *last]


def _authors(buckets: list[Bucket], sizes: Mapping[int, int]) -> list[Group]:
    by_name = defaultdict(list)
    for bucket in buckets:
        if bucket.author is not None:
            by_name[bucket.author].append(bucket)
    found = [Group(name, {"author": name}, own) for name, own in by_name.items()]
    return sorted(found, key=lambda group: (-sum(sizes[bucket.id] for bucket in group.buckets), group.label))


def _periods(buckets: list[Bucket], selection: Selection) -> list[Group]:
    """Divide into the periods of the overview and of samples; periods of another length start at round years."""
    years = selection.years
    period = Period(first_year=0, last_year=years - 1, slot_years=years) if years else Period()
    timeline = statistics.timeline((statistics.Summary(None, s.year, 0, 0, 0) for s in buckets), period=period)
    return [_period(slot, buckets) for slot, _table in timeline]


def _period(slot: Slot, buckets: list[Bucket]) -> Group:
    own = [bucket for bucket in buckets if bucket.year is not None and slot.start <= bucket.year <= slot.end]
    return Group(slot.label, {"first_year": slot.start, "last_year": slot.end}, own)
