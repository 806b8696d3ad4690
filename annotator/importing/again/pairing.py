"""Pair the poems of a file with stored ones: first by their letters, and the rest by their wording."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from more_itertools import chunked

from annotator.importing.again.origins import Outline
from annotator.importing.duplicates import IndexedPoem
from corpora import texts, verse
from corpora.models import Poem
from corpora.verse.words import fold_text, words

# Two texts are one poem if they share this much of the longer one's wording, or this much of the shorter one's.
_OF_LONGER, _OF_SHORTER = 0.4, 0.7
# Two words that stand together in more poems are a figure of speech, and lead to none of them.
_COMMON = 20

Reading = Callable[[], Iterable[verse.Poem]]
# How often each two words follow each other.
Wording = Counter[int]


@dataclass
class Group:
    """Poems of the file, by index, and the stored poems with their text. Splits and joins make several of either."""

    indexes: list[int]
    stored: list[IndexedPoem]


def pair(outlines: Mapping[int, Outline], stored: Sequence[IndexedPoem], read: Reading) -> list[Group]:
    """Return the groups among these poems. Those without a partner are in none."""
    groups = _by_letters(outlines, stored)
    open_indexes = outlines.keys() - {group.indexes[0] for group in groups}
    paired = {group.stored[0].pk for group in groups}
    open_poems = {poem.pk: poem for poem in stored if poem.pk not in paired}
    if open_indexes and open_poems:
        in_file = {index: _wording(poem.lines) for index, poem in enumerate(read()) if index in open_indexes}
        links = _by_wording(in_file, dict(_stored_wordings(open_poems)))
        groups += [Group(indexes, [open_poems[pk] for pk in ids]) for indexes, ids in _connected(links)]
    return groups


def _by_letters(outlines: Mapping[int, Outline], stored: Sequence[IndexedPoem]) -> list[Group]:
    waiting = defaultdict(list)
    for poem in stored:
        waiting[poem.fingerprint].append(poem)
    groups = []
    for index, outline in outlines.items():
        if alike := waiting.get(outline.fingerprint):
            best = max(alike[:_COMMON], key=lambda poem: (poem.key == outline.own_id, poem.details == outline.details))
            alike.remove(best)
            groups.append(Group([index], [best]))
    return groups


def _wording(lines: Iterable[str]) -> Wording:
    return Counter(map(hash, pairwise(["", *words(fold_text(" ".join(lines))), ""])))


def _stored_wordings(ids: Iterable[int]) -> Iterator[tuple[int, Wording]]:
    for chunk in chunked(ids, 300):
        for text in texts.load(Poem.objects.filter(pk__in=chunk).only("pk")):
            yield text.poem.pk, _wording(line["text"] for line in texts.whole_lines(text.stanzas))


def _by_wording(in_file: dict[int, Wording], stored: dict[int, Wording]) -> list[tuple[int, int]]:
    """Return (index, id) for the texts that overlap. Each passage is linked once, to the text that has most of it."""
    file_sizes, stored_sizes = ({key: found.total() for key, found in side.items()} for side in (in_file, stored))
    links = []
    for index, pk in _candidates(in_file, stored):
        shared = in_file[index] & stored[pk]
        shorter, longer = sorted((file_sizes[index], stored_sizes[pk]))
        if shared.total() >= min(_OF_LONGER * longer, _OF_SHORTER * shorter):
            links.append((index, pk))
            in_file[index].subtract(shared)
            stored[pk].subtract(shared)
    return links


def _candidates(in_file: Mapping[int, Wording], stored: Mapping[int, Wording]) -> list[tuple[int, int]]:
    """Return (index, id) for the texts that share a tenth of the shorter one's wording, the most alike first."""
    homes = defaultdict(list)
    for pk, wording in stored.items():
        for phrase in wording:
            homes[phrase].append(pk)
    found = []
    for index, wording in in_file.items():
        places = (homes.get(phrase, ()) for phrase in wording)
        shared = Counter(pk for ids in places if len(ids) <= _COMMON for pk in ids)
        for pk, count in shared.items():
            if 10 * count >= min(len(wording), len(stored[pk])):
                found.append((-count / (len(wording) + len(stored[pk])), index, pk))
    return [(index, pk) for _likeness, index, pk in sorted(found)]


def _connected(links: Iterable[tuple[int, int]]) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the indexes and the ids of each set of poems that the links tie together."""
    ids_of, indexes_of = defaultdict(set), defaultdict(set)
    for index, pk in links:
        ids_of[index].add(pk)
        indexes_of[pk].add(index)
    while ids_of:
        indexes: set[int] = set()
        ids: set[int] = set()
        waiting = {next(iter(ids_of))}
        while waiting:
            indexes.add(index := waiting.pop())
            for pk in ids_of.pop(index) - ids:
                ids.add(pk)
                waiting |= indexes_of[pk] - indexes
        yield sorted(indexes), sorted(ids)
