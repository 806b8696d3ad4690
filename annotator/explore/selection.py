"""Choose the poems that a page is about, and divide them into a chart's rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.explore.index import Bucket
from annotator.metadata import breakdown
from annotator.metadata.filters import Condition
from corpora import statistics
from corpora.models import Field
from corpora.slots import Period, Slot

Query = Mapping[str, str | int | list[str]]
PARAMETERS = ("author", "language", "first_year", "last_year", "missing", "value", "by", "years")


@dataclass(frozen=True, kw_only=True)
class Selection:
    """A page's filters. `by` and `years` define a chart's rows, which add years, a `value` or what is `missing`.

    `field` is the own field that `by` names. `conditions` filter by own fields, and `condition_words` describe them.
    """

    author: str = ""
    language: str = ""
    first_year: int | None = None
    last_year: int | None = None
    missing: str = ""
    value: str = ""
    by: str = ""
    years: int | None = None
    field: Field | None = None
    conditions: tuple[Condition, ...] = ()
    condition_words: tuple[str, ...] = ()

    @property
    def query(self) -> Query:
        plain = {name: value for name in PARAMETERS if (value := getattr(self, name)) not in ("", None)}
        return {**plain, **breakdown.parameters(self.conditions)}

    def buckets(self, buckets: Sequence[Bucket]) -> list[Bucket]:
        return [bucket for bucket in buckets if all(self._conditions(bucket))]

    def _conditions(self, bucket: Bucket) -> Iterator[bool]:
        yield not self.author or bucket.author == self.author
        yield not self.language or bucket.language == self.language
        yield self.first_year is None or (bucket.year is not None and bucket.year >= self.first_year)
        yield self.last_year is None or (bucket.year is not None and bucket.year <= self.last_year)
        yield not self.missing or _lacks(bucket, self.missing)
        yield not self.value or self.value in bucket.values
        yield not self.conditions or bucket.fits

    @property
    def words(self) -> list[str]:
        """Describe the filters for a caption."""
        first, last = ("" if year is None else year for year in (self.first_year, self.last_year))
        years = "" if first == last == "" else f"{first}–{last}"
        language = self.language and _("Language: %s") % self.language
        row = _missing_label(self.missing) if self.missing else self.value
        if row and self.field:
            row = f"{self.field.name}: {row}"
        return [part for part in (self.author, language, *self.condition_words, years, row) if part]

    @property
    def rows_by(self) -> str:
        """Return what a chart's rows are: `year`, `author`, or an own field's `value`."""
        return "value" if self.field else "author" if self.by == "author" else "year"


class Group(NamedTuple):
    """The poems in a row of a chart. `query` narrows the selection down to them."""

    label: str
    query: Query
    buckets: list[Bucket]


def _missing_label(what: str) -> str:
    return {"year": _("Without a year"), "author": _("Without an author"), "value": _("Without a value")}[what]


def _lacks(bucket: Bucket, what: str) -> bool:
    return not bucket.values if what == "value" else getattr(bucket, what) is None


def groups(buckets: list[Bucket], selection: Selection, sizes: Mapping[int, int], values: Sequence[str]) -> list[Group]:
    """Return a chart's rows: first all poems, last those without a year, author or value.

    Authors come in order of `sizes`, and a field's values in the order of `values`.
    """
    what = selection.rows_by
    if what == "value":
        named = _values(buckets, values)
    else:
        named = _authors(buckets, sizes) if what == "author" else _periods(buckets, selection)
    rest = [bucket for bucket in buckets if _lacks(bucket, what)]
    last = [Group(_missing_label(what), {"missing": what}, rest)] if rest else []
    return [Group(_("All"), {}, buckets), *named, *last]


def _values(buckets: list[Bucket], values: Sequence[str]) -> list[Group]:
    by_value = defaultdict(list)
    for bucket in buckets:
        for value in bucket.values:
            by_value[value].append(bucket)
    return [Group(value, {"value": value}, by_value[value]) for value in values if value in by_value]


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
