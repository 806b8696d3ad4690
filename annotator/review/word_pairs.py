"""Keeps the index of how a corpus labels the same two words in different places."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from more_itertools import chunked

from annotator.models.review import PairUse
from annotator.review.records import PoemRecord, UnitRecord
from corpora import bulk
from corpora.models import Poem
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Couplets, Pair, links

# Lines further apart than this often share a sound by chance, so leaving them unmarked says nothing.
_REACH = 3
_CHUNK = 2000


class Use(NamedTuple):
    unit: int
    poem: int
    rhymes: bool


Usage = Mapping[int, set[Use]]


class Rank(Enum):
    USUAL = auto()
    TIED = auto()
    RARER = auto()


def key(language: str, first: str, second: str) -> int:
    """Return the index's key for two folded words, in either order."""
    text = "\n".join([language, *sorted((first, second))])
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def labelled_pairs(record: UnitRecord) -> Iterator[tuple[Pair, int, bool]]:
    """Yield the unit's rhymes and near pairs, distant couplets aside, as (lines, key, is marked as a rhyme)."""
    if not record.best_schemes:
        return
    words = [record.folded_word(line) for line in range(len(record.unit.lines))]
    for (i, j), rhymes in _telling_pairs(record.best_schemes[0]):
        if words[i] and words[j]:
            yield (i, j), key(record.poem.language, words[i], words[j]), rhymes


@lru_cache(maxsize=256)
def _telling_pairs(scheme: Scheme) -> list[tuple[Pair, bool]]:
    """Return the pairs whose label says something about their words, each with whether it is a rhyme."""
    couplets = Couplets(scheme)
    near = {(i, j) for j in range(len(scheme)) for i in range(max(0, j - _REACH), j)}
    pairs = sorted(near.union(links(scheme.groups)))
    return [(pair, scheme.label(*pair) is Label.RHYME) for pair in pairs if not couplets.distant(*pair)]


def judged_in(poem: PoemRecord) -> dict[int, Label]:
    """Return curators' verdicts in the poem by key, distant couplets and words that were judged both ways aside."""
    labels = defaultdict(set)
    for record in poem.records:
        if not record.verdicts or not record.best_schemes:
            continue
        couplets = Couplets(record.best_schemes[0])
        for (i, j), label in record.verdicts.items():
            if not couplets.distant(i, j):
                labels[key(record.poem.language, record.folded_word(i), record.folded_word(j))].add(label)
    return {found_key: found.pop() for found_key, found in labels.items() if len(found) == 1}


def rank(found: Collection[Use], rhymes: bool) -> Rank:
    """Say whether a label is the word pair's usual one. Poems are counted, so that a refrain has one vote."""
    same = len({use.poem for use in found if use.rhymes == rhymes})
    opposite = len({use.poem for use in found if use.rhymes != rhymes})
    if not opposite or same > opposite:
        return Rank.USUAL
    return Rank.TIED if same == opposite else Rank.RARER


def look_up(corpus_id: int, keys: Iterable[int]) -> dict[int, set[Use]]:
    """Return the corpus's uses of each word pair, by key."""
    found = defaultdict(set)
    for chunk in chunked(keys, _CHUNK):
        rows = PairUse.objects.filter(key__in=chunk)
        # The corpus is not part of the query, which must go by the key's index.
        columns = rows.values_list("key", "unit__poem__corpus", "unit__poem__visible", "unit", "unit__poem", "rhymes")
        for found_key, corpus, visible, unit, poem, rhymes in columns:
            if corpus == corpus_id and visible:
                found[found_key].add(Use(unit, poem, rhymes))
    return found


def units_sharing_pairs(corpus_id: int, poems: QuerySet[Poem]) -> set[int]:
    """Return the corpus's units that label a word pair which one of the poems labels too."""
    keys = PairUse.objects.filter(unit__poem__in=poems).values_list("key", flat=True)
    return {use.unit for uses in look_up(corpus_id, set(keys)).values() for use in uses}


def _labelled_both_ways(uses: Collection[tuple[int, Use]]) -> set[int]:
    """Return the keys of these uses that have the other label too, among them or in any corpus."""
    keys = {side: {k for k, use in uses if use.rhymes == side} for side in (True, False)}
    found = keys[True] & keys[False]
    for side in (True, False):
        for chunk in chunked(keys[side] - found, _CHUNK):
            # The ORM takes longer over a list of values than the database over the query.
            listed = RawSQL(", ".join(["%s"] * len(chunk)), chunk)
            found.update(PairUse.objects.filter(key__in=listed, rhymes=not side).values_list("key", flat=True))
    return found


class IndexUpdate:
    """The index as it will be once some poems' present schemes are in it.

    It reads the uses of only those word pairs that are labelled both ways. Any other pair's one label is its usual one.
    """

    def __init__(self, corpus_id: int, poem_ids: Sequence[int], records: Iterable[UnitRecord]) -> None:
        self._old: dict[tuple[int, Use], int] = {}
        rows = PairUse.objects.filter(unit__poem__in=poem_ids).values_list("pk", "key", "unit", "unit__poem", "rhymes")
        for pk, old_key, unit, poem, rhymes in rows:
            self._old[old_key, Use(unit, poem, rhymes)] = pk
        self._new: set[tuple[int, Use]] = set()
        for record in records:
            uses = {side: Use(record.unit.pk, record.poem.pk, side) for side in (True, False)}
            self._new.update((k, uses[rhymes]) for _, k, rhymes in labelled_pairs(record))
        both_ways = _labelled_both_ways(self._new.union(self._old))
        self._before = look_up(corpus_id, both_ways)
        self._after = {k: {use for use in self._before.get(k, ()) if (k, use) not in self._old} for k in both_ways}
        self._by_unit: dict[int, dict[int, set[Use]]] = defaultdict(dict)
        for k, use in self._new:
            if k in both_ways:
                self._after[k].add(use)
                self._by_unit[use.unit][k] = self._after[k]

    def usage(self, unit_id: int) -> Usage:
        """Return all uses of those of the unit's word pairs that are labelled both ways."""
        return self._by_unit.get(unit_id, {})

    def store(self, poem_ids: Collection[int]) -> set[int]:
        """Write these poems' part. Returns the units of other poems whose label has changed its rank."""
        gone = [(k, use) for k, use in self._old.keys() - self._new if use.poem in poem_ids]
        added = [(k, use) for k, use in self._new - self._old.keys() if use.poem in poem_ids]
        for chunk in chunked(gone, _CHUNK):
            PairUse.objects.filter(pk__in=[self._old[entry] for entry in chunk]).delete()
        bulk.insert(PairUse, ["unit_id", "key", "rhymes"], [(use.unit, k, use.rhymes) for k, use in added])
        return {
            use.unit
            for k in {k for k, _ in gone + added if k in self._before}
            for side in (True, False)
            if rank(self._before[k], side) is not rank(self._after[k], side)
            for use in self._after[k]
            if use.rhymes == side and use.poem not in poem_ids
        }
