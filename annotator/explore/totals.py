"""Add up the index's stanzas and pairs for a chart's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.explore.categories import COUNTED, SCORED, PurityBand, StanzaKind
from annotator.explore.chart import LeftOut
from annotator.explore.index import Bucket
from annotator.explore.selection import Group, groups
from annotator.explore.subset import Subset
from annotator.metadata import breakdown

_WITHOUT_PAIRS = (StanzaKind.WITHOUT_GOLD, StanzaKind.DUPLICATE, StanzaKind.UNKNOWN_LANGUAGE)


class Sums:
    """Numbers by bucket and by some key."""

    def __init__(self, rows: Iterable[tuple[int, int, Any]]) -> None:
        self._by_bucket: dict[int, Counter[int]] = defaultdict(Counter)
        for bucket, key, number in rows:
            self._by_bucket[bucket][key] += number

    def total_over(self, buckets: Iterable[Bucket]) -> Counter[int]:
        found = Counter[int]()
        for bucket in buckets:
            found.update(self._by_bucket[bucket.id])
        return found

    def sizes(self, keys: Sequence[int]) -> Counter[int]:
        return Counter({bucket: sum(sums[key] for key in keys) for bucket, sums in self._by_bucket.items()})


@dataclass(frozen=True)
class Totals:
    """All stanzas by kind, or all rhyme pairs by band: those that charts count, and the rest."""

    subset: Subset
    sums: Sums
    counted: Sequence[StanzaKind] | Sequence[PurityBand]
    route: str
    parameter: str

    @property
    def _others(self) -> list[StanzaKind | PurityBand]:
        return [each for each in type(self.counted[0]) if each not in self.counted]

    @property
    def overall(self) -> Counter[int]:
        return self.sums.total_over(self.subset.buckets)

    def total(self, buckets: Iterable[Bucket]) -> int:
        sums = self.sums.total_over(buckets)
        return sum(sums[each] for each in self.counted)

    def groups(self) -> list[Group]:
        subset = self.subset
        return groups(subset.buckets, subset.selection, self.sums.sizes(self.counted), subset.index.values)

    def facts(self, group: Group) -> dict[str, object]:
        sums = self.sums.total_over(group.buckets)
        return {f"left_out_{each.name.lower()}": sums[each] for each in self._others}

    def left_out(self) -> list[LeftOut]:
        sums = self.overall
        return [LeftOut(str(each.label), sums[each], self._url(each)) for each in self._others if sums[each]]

    def _url(self, each: StanzaKind | PurityBand) -> str:
        return "" if each is PurityBand.FAR_APART else self.subset.url(self.route, {self.parameter: each.name.lower()})


def stanza_totals(subset: Subset) -> Totals:
    rows = subset.index.rows("SELECT shelf, kind, sum(stanzas) FROM stanza_tally GROUP BY 1, 2")
    return Totals(subset, Sums(rows), COUNTED, "explore_stanzas", "kind")


def pair_totals(subset: Subset) -> Totals:
    rows = subset.index.rows("SELECT shelf, band, pairs FROM pair_tally")
    return Totals(subset, Sums(rows), SCORED, "explore_pairs", "band")


def stanzas_searched(kinds: Counter[int]) -> int:
    """Count the stanzas that pairs come from: all with a usable scheme, even those that stanza charts leave out."""
    return kinds.total() - sum(kinds[kind] for kind in _WITHOUT_PAIRS)


def searched_notes(subset: Subset) -> Iterator[str]:
    kinds = stanza_totals(subset).overall
    yield _("Stanzas searched for pairs: %s.") % intcomma(stanzas_searched(kinds))
    if rest := describe_counts(kinds, _WITHOUT_PAIRS):
        yield _("Stanzas not searched: %s.") % rest


def describe_counts(sums: Counter[int], keys: Iterable[StanzaKind | PurityBand]) -> str:
    return "; ".join(f"{key.label} ({intcomma(sums[key])})" for key in keys if sums[key])


def missing_metadata_notes(subset: Subset) -> Iterator[str]:
    """Yield notes that count the poems without a year and without an author."""
    if number := sum(bucket.poems for bucket in subset.buckets if bucket.year is None):
        yield _("Poems without a year (not excluded): %s.") % intcomma(number)
    if number := sum(bucket.poems for bucket in subset.buckets if bucket.author is None):
        yield _("Poems without an author (not excluded): %s.") % intcomma(number)


def row_notes(subset: Subset) -> Iterator[str]:
    """Yield notes that count the poems which do not fall plainly into one row."""
    rows_by = subset.selection.rows_by
    if rows_by == "year" and (number := sum(bucket.rough_poems for bucket in subset.buckets)):
        yield breakdown.rough_note(number)
    if subset.selection.field and (note := breakdown.years_note(subset.selection.field)):
        yield note
    if rows_by == "value" and (number := sum(bucket.poems for bucket in subset.buckets if not bucket.values)):
        yield _("Poems without a value, which have a row of their own: %s.") % intcomma(number)
    if number := sum(bucket.poems for bucket in subset.buckets if len(bucket.values) > 1):
        yield breakdown.several_note(number)


def filter_notes(subset: Subset) -> list[str]:
    return breakdown.filter_notes(subset.corpus.poems.all(), subset.selection.conditions)
