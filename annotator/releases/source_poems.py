"""Finds the gold for each poem that the reader sees in a stored source file.

The gold follows its stanzas' text: a curator or a later reader may have divided the file into other poems, and
several poems may share an id.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from corpora.formats.tei.writeback import NOT_IN_FILE, OTHER_LINES, LeftOut
from corpora.verse import Poem, Stanza, fingerprint

# The index of a printed poem, and of a stanza in it.
_Place = tuple[int, int]


def deal_out(gold: Sequence[Poem], printed: Sequence[Poem]) -> tuple[list[Poem], list[LeftOut]]:
    """Return a poem with its gold for each printed poem, and the schemes that belong to none of them."""
    file = _File(printed)
    dealt: list[list[tuple[int, Stanza, Poem]]] = [[] for _ in printed]
    left_out = []
    for poem, places in zip(gold, file.places_of(gold), strict=True):
        if not places:
            left_out.append(LeftOut(poem.id, None, NOT_IN_FILE))
        for stanza, (index, position) in zip(poem.stanzas, places, strict=False):
            dealt[index].append((position, stanza, poem))
    poems, whole = [], set()
    for target, share in zip(printed, dealt, strict=True):
        owners = [owner for _position, _stanza, owner in share]
        if owners and len(owners) == len(owners[0].stanzas) and all(owner is owners[0] for owner in owners):
            poems.append(replace(owners[0], id=target.id))
            whole.add(id(owners[0]))
        else:
            poems.append(Poem([stanza for _, stanza, _ in sorted(share, key=lambda item: item[0])], target.id))
    divided = {id(owner): owner for share in dealt for _, _, owner in share if id(owner) not in whole}
    left_out += [LeftOut(poem.id, None, OTHER_LINES) for poem in divided.values() if poem.scheme and poem.stanzas[1:]]
    return poems, left_out


class _File:
    """The places in a file that no gold has taken yet."""

    def __init__(self, printed: Sequence[Poem]) -> None:
        self._printed = printed
        self._taken: set[int] = set()
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._free: dict[str, list[_Place]] = defaultdict(list)
        for index, poem in enumerate(printed):
            self._by_id[poem.id].append(index)
            for position, stanza in enumerate(poem.stanzas):
                self._free[fingerprint(stanza.lines)].append((index, position))

    def places_of(self, gold: Sequence[Poem]) -> list[list[_Place]]:
        """Return a place for each stanza of each poem, or none at all for a poem that the file lacks."""
        by_text = [self._by_text(poem) for poem in gold]
        return [places or self._by_name(poem) for poem, places in zip(gold, by_text, strict=True)]

    def _by_text(self, poem: Poem) -> list[_Place]:
        """A text that is printed twice goes to the likelier poem, and an edited stanza stays with its neighbour."""
        candidates = [self._free[fingerprint(stanza.lines)] for stanza in poem.stanzas]
        shared = Counter(index for places in candidates for index in {index for index, _position in places})

        def likeness(place: _Place) -> tuple[bool, int, bool]:
            other = self._printed[place[0]]
            return other.id == poem.id, shared[place[0]], other.title == poem.title

        found: list[_Place | None] = []
        for places in candidates:
            found.append(place := max(places, key=likeness, default=None))
            if place:
                places.remove(place)
                self._taken.add(place[0])
        last = next(filter(None, found), None)
        return [(last := place or last) for place in found] if last else []

    def _by_name(self, poem: Poem) -> list[_Place]:
        """A poem that was edited throughout has only its id, and its end words among poems that share the id."""
        free = [index for index in self._by_id[poem.id] if index not in self._taken]
        if not free:
            return []
        words = set(poem.end_words)
        index = max(free, key=lambda index: len(words.intersection(self._printed[index].end_words)))
        self._taken.add(index)
        return [(index, 0)] * len(poem.stanzas)
