"""Keeps the index of how a corpus labels the same two words in different places."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from django.db.models import QuerySet
from more_itertools import chunked

from annotator.models.review import PairUse
from annotator.review.records import PoemRecord, UnitRecord
from corpora.models import Poem
from corpora.verse import Label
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
    scheme = record.best_schemes[0]
    couplets, words = Couplets(scheme), [record.folded_word(line) for line in range(len(scheme))]
    near = {(i, j) for j in range(len(scheme)) for i in range(max(0, j - _REACH), j)}
    for i, j in sorted(near.union(links(scheme.groups))):
        if words[i] and words[j] and not couplets.distant(i, j):
            yield (i, j), key(record.poem.language, words[i], words[j]), scheme.label(i, j) is Label.RHYME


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


class IndexUpdate:
    """The index as it will be once some poems' present schemes are in it."""

    def __init__(self, corpus_id: int, poem_ids: Sequence[int], records: Iterable[UnitRecord]) -> None:
        self._old: dict[tuple[int, Use], int] = {}
        rows = PairUse.objects.filter(unit__poem__in=poem_ids).values_list("pk", "key", "unit", "unit__poem", "rhymes")
        for pk, old_key, unit, poem, rhymes in rows:
            self._old[old_key, Use(unit, poem, rhymes)] = pk
        self._new = {
            (k, Use(record.unit.pk, record.poem.pk, rhymes))
            for record in records
            for _, k, rhymes in labelled_pairs(record)
        }
        self._before = look_up(corpus_id, {k for k, _ in self._new.union(self._old)})
        self.usage: dict[int, set[Use]] = defaultdict(set, {k: set(found) for k, found in self._before.items()})
        for old_key, old in self._old:
            self.usage[old_key].discard(old)
        for new_key, new in self._new:
            self.usage[new_key].add(new)

    def store(self, poem_ids: Collection[int]) -> set[int]:
        """Write these poems' part. Returns the units of other poems whose label has changed its rank."""
        gone = [(k, use) for k, use in self._old.keys() - self._new if use.poem in poem_ids]
        added = [(k, use) for k, use in self._new - self._old.keys() if use.poem in poem_ids]
        for chunk in chunked(gone, _CHUNK):
            PairUse.objects.filter(pk__in=[self._old[entry] for entry in chunk]).delete()
        PairUse.objects.bulk_create([PairUse(unit_id=use.unit, key=k, rhymes=use.rhymes) for k, use in added])
        return {
            use.unit
            for k in {k for k, _ in gone + added if k in self._before}
            for side in (True, False)
            if rank(self._before[k], side) is not rank(self.usage[k], side)
            for use in self.usage[k]
            if use.rhymes == side and use.poem not in poem_ids
        }
