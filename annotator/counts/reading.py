"""Open a corpus's counts for a page."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Exists, OuterRef, Sum

from annotator.counts import freshness
from annotator.counts.arrays import Poems, Tally
from annotator.counts.categories import Source
from annotator.counts.measures import Measure, OfPoem, Tallied
from annotator.gold.reading import snapshot
from annotator.models import Gold
from annotator.models.counts import Counting
from corpora.models import Corpus, Unit


@dataclass(frozen=True)
class Figures:
    """A corpus's counts from one source. Unless they are current, whatever shows them must say so."""

    corpus: Corpus
    counting: Counting
    is_current: bool
    _tallies: dict[Measure, Tally] = field(default_factory=dict, repr=False, compare=False)

    @property
    def counted_at(self) -> datetime:
        assert self.counting.counted_at
        return self.counting.counted_at

    @cached_property
    def poems(self) -> Poems:
        return Poems.of(self.corpus)

    def tally(self, measure: Measure) -> Tally:
        if measure not in self._tallies:
            self._tallies[measure] = self._read(measure)
        return self._tallies[measure]

    def _read(self, measure: Measure) -> Tally:
        if isinstance(measure, OfPoem):
            return Tally.of_whole_poems(self.poems, measure, self.counting)
        if not isinstance(measure, Tallied):
            return Tally.of(self.poems, measure.rows(self.counting))
        if measure.read is str:
            return Tally.stored(self.poems, measure.rows(self.counting))
        return self.tally(replace(measure, read=str)).mapped(measure.read)

    def totals(self, measure: Tallied) -> Counter[str]:
        """Add up the whole corpus as it was counted, which is quicker than by a tally."""
        rows = measure.rows(self.counting).values_list("value")
        found = Counter[str]()
        for stored, number in rows.annotate(Sum("number")).order_by():
            if (value := measure.read(stored)) is not None:
                found[value] += number
        return found


@contextmanager
def opened(corpus: Corpus, source: Source) -> Iterator[Figures | None]:
    """Yield the figures, or None until every poem has been counted once. On leaving, ask for what is due.

    All queries inside see the database at one moment. Write nothing inside.
    """
    is_current = True
    try:
        with snapshot():
            counting = freshness.complete_counting(corpus, source)
            is_current = counting is not None and freshness.is_current(counting)
            yield Figures(corpus, counting, is_current) if counting else None
    finally:
        if not is_current:
            freshness.request(corpus, source)


def gold_sources(corpus: Corpus) -> list[Source]:
    """Return the sources of gold that have something of their own to count."""
    # Not a join, which would go through all stanzas of a large corpus that has none.
    gold = Gold.objects.filter(Exists(Unit.objects.filter(pk=OuterRef("unit"), poem__corpus=corpus)))
    found = {Source.GOLD: gold.read(), Source.WITH_UNREAD: gold.unread()}
    return [source for source, rows in found.items() if rows.exists()]
