"""Compute a stored corpus's statistics table and timeline. The database adds up, so that few poems are loaded."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean, median
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from annotator.gold import reading
from annotator.library import poem_search
from annotator.models import Annotation, Basis, Gold
from corpora import statistics
from corpora.models import Corpus, Poem, Scope, Unit
from corpora.slots import Slot
from corpora.verse import dates

_NOTED = ("unusable", "broken", "problem", "repaired", "duplicate")


class PairCounts(NamedTuple):
    stanzas: int
    rhymes: int
    assonances: int


class Bar(NamedTuple):
    slot: Slot
    poems: int
    stanzas: int
    authors: int
    percent: int


@dataclass(frozen=True)
class Statistics:
    """The overview's figures. Pairs come from gold, else from the first source label. `noted` counts poems by state."""

    table: statistics.Table
    from_gold: PairCounts
    from_sources: PairCounts
    timeline: list[Bar]
    noted: dict[str, int]
    dated_roughly: int


def compute(corpus: Corpus) -> Statistics:
    sums = {"stanzas": Sum("stanza_count"), "lines": Sum("line_count"), "words": Sum("word_count")}
    rows: list[Any] = list(
        corpus.poems.values_list("date", "author", "year").annotate(**sums, poems=Count("*")).order_by()
    )
    groups, sizes = [statistics.Summary(*row[1:-1]) for row in rows], [row[-1] for row in rows]
    rough = sum(row[-1] for row in rows if dates.is_rough(row[0]))
    gold, sources = _gold_and_source_pairs(corpus)
    both = PairCounts(*map(sum, zip(gold, sources, strict=True)))
    table = replace(
        _table(groups, sizes), labelled_stanzas=both.stanzas, rhyme_pairs=both.rhymes, assonance_pairs=both.assonances
    )
    noted = corpus.poems.aggregate(
        **{state: Count("pk", filter=poem_search.state_filter(corpus, state)) for state in _NOTED}
    )
    return Statistics(table, gold, sources, _timeline(groups, sizes), noted, rough)


def _table(groups: list[statistics.Summary], sizes: list[int]) -> statistics.Table:
    """Build the table. Each summary stands for all poems of one author and date, so poems are counted here."""
    authors = Counter[str | None]()
    for group, size in zip(groups, sizes, strict=True):
        authors[statistics.author_name(group.author)] += size
    unnamed = authors.pop(None, 0)
    return replace(
        statistics.table(groups),
        poems=sum(sizes),
        mean_poems_per_author=fmean(authors.values()) if authors else None,
        median_poems_per_author=median(authors.values()) if authors else None,
        poems_without_author=unnamed,
        poems_without_year=sum(size for group, size in zip(groups, sizes, strict=True) if group.year is None),
    )


def _timeline(groups: list[statistics.Summary], sizes: list[int]) -> list[Bar]:
    dated = [(group.year, size) for group, size in zip(groups, sizes, strict=True) if group.year is not None]
    rows = statistics.timeline(groups)
    most = max((row.table.stanzas for row in rows), default=1)
    bars = []
    for slot, table in rows:
        poems = sum(size for year, size in dated if slot.start <= year <= slot.end)
        bars.append(Bar(slot, poems, table.stanzas, table.authors, math.ceil(100 * table.stanzas / most)))
    return bars


def _source_labels() -> QuerySet[Annotation]:
    labels = Annotation.objects.filter(campaign=None, state=Annotation.State.SUBMITTED)
    earlier = labels.filter(unit=OuterRef("unit"), pk__lt=OuterRef("pk"))
    return labels.filter(~Exists(earlier), ~Exists(Gold.objects.read().filter(unit=OuterRef("unit"))))


def _gold_and_source_pairs(corpus: Corpus) -> tuple[PairCounts, PairCounts]:
    covered = _covered_poems(corpus)
    own_gold = _pairs_by_scheme(corpus, Gold.objects.read().exclude(unit__poem__in=covered))
    labels = _pairs_by_scheme(corpus, _source_labels().exclude(unit__poem__in=covered))
    stanzas = (stanza for _text, poem in reading.gold_texts(covered) for stanza in poem.stanzas)
    parts = ((1, statistics.count_pairs(each.scheme, broken=each.broken_lines)) for each in stanzas if each.scheme)
    return _count_pairs(chain(own_gold, parts)), _count_pairs(labels)


def _covered_poems(corpus: Corpus) -> QuerySet[Poem]:
    """Return the poems whose stanzas may take their gold from the whole poem's.

    Those with imported gold throughout are left to the database: they can be very many, and a file gives its stanzas
    the same rhymes as its poem.
    """
    not_imported = Unit.objects.filter(~Q(gold__basis=Basis.IMPORTED), poem=OuterRef("pk"))
    return corpus.poems.filter(reading.has_whole_gold(), Exists(not_imported))


def _count_pairs(by_scheme: Iterable[tuple[int, tuple[int, int]]]) -> PairCounts:
    stanzas = rhymes = assonances = 0
    for count, (rhymes_each, assonances_each) in by_scheme:
        stanzas += count
        rhymes += count * rhymes_each
        assonances += count * assonances_each
    return PairCounts(stanzas, rhymes, assonances)


def _pairs_by_scheme(corpus: Corpus, schemes: QuerySet[Any]) -> Iterator[tuple[int, tuple[int, int]]]:
    # Not a join, which would go through all stanzas of a large corpus to find the few that have a scheme.
    stanza = Unit.objects.filter(pk=OuterRef("unit"), scope=Scope.STANZA, poem__corpus=corpus)
    whole, broken = (schemes.filter(Exists(stanza.filter(poem__has_broken_line=flag))) for flag in (False, True))
    for scheme, stanzas in whole.values_list("scheme").annotate(n=Count("*")).order_by():
        yield stanzas, statistics.count_pairs(scheme)
    for scheme, lines in broken.values_list("scheme", "unit__lines"):
        yield 1, statistics.count_pairs(scheme, broken=(n for n, line in enumerate(lines) if line.get("broken")))
