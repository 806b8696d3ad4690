"""Finds the gold for each poem that the reader sees in a stored source file."""

from collections import UserDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import cycle

from more_itertools import map_reduce

from corpora.verse import Poem, Stanza, fingerprint, fold


def gold_by_id(printed: Sequence[Poem], gold: Sequence[Poem]) -> Mapping[str, Poem]:
    """Return the gold poems under the ids of the file's poems.

    A later release may divide a file into other poems than the import did. The gold then follows its stanzas' text.
    """
    places = {(poem.id, _text(stanza)) for poem in printed for stanza in poem.stanzas}
    in_file = {text for _id, text in places}
    wanted = {(poem.id, _text(stanza)) for poem in gold for stanza in poem.stanzas}
    has_moved = any(text in in_file for _id, text in wanted - places)
    return _GoldById(printed, _divided_like(printed, gold) if has_moved else gold)


def _divided_like(printed: Sequence[Poem], gold: Sequence[Poem]) -> list[Poem]:
    """Deal the gold's stanzas out to the printed poems.

    A poem with gold that finds no place is added under an id that the file lacks, so that it is listed as left out.
    """
    waiting = map_reduce((stanza for poem in gold for stanza in poem.stanzas if stanza.scheme), _text)
    whole_schemes = {tuple(map(_text, poem.stanzas)): poem.scheme for poem in gold if poem.scheme}
    poems = []
    for poem in printed:
        texts = tuple(map(_text, poem.stanzas))
        stanzas = [
            waiting[text].pop(0) if waiting.get(text) else replace(stanza, scheme=None)
            for text, stanza in zip(texts, poem.stanzas, strict=True)
        ]
        poems.append(replace(poem, stanzas=stanzas, scheme=whole_schemes.get(texts)))
    placed = {tuple(map(_text, poem.stanzas)) for poem in printed}
    for poem in gold:
        texts = tuple(map(_text, poem.stanzas))
        if any(waiting.get(text) for text in texts) or (poem.scheme and texts not in placed):
            poems.append(replace(poem, id=f"{poem.id} (as imported)"))
    return poems


def _text(stanza: Stanza) -> str:
    return fingerprint(stanza.lines)


class _GoldById(UserDict[str, Poem]):
    """Gold poems by id. Where several of the file's poems share one, each look-up gives the next one's gold."""

    def __init__(self, printed: Iterable[Poem], gold: Sequence[Poem]) -> None:
        super().__init__({poem.id: poem for poem in gold})
        in_file, in_gold = map_reduce(printed, lambda poem: poem.id), map_reduce(gold, lambda poem: poem.id)
        self._turns = {name: cycle(_matched(in_file.get(name, []), poems)) for name, poems in in_gold.items()}

    def __getitem__(self, name: str) -> Poem:
        return next(self._turns[name])


def _matched(printed: Sequence[Poem], gold: Sequence[Poem]) -> Sequence[Poem]:
    """Return for each printed poem of one id the gold poem that is most like it, or else an empty one."""
    if len(printed) < 2:
        return gold
    placed, free = [Poem([]) for _printed in printed], dict(enumerate(map(_traits, printed)))
    for poem in gold[: len(printed)]:
        own = _traits(poem)
        place = min((len(own ^ traits), place) for place, traits in free.items())[1]
        placed[place] = poem
        del free[place]
    return placed


def _traits(poem: Poem) -> set[str | None]:
    return {poem.title or None, *poem.lines, *(fold(word) for stanza in poem.stanzas for word in stanza.end_words)}
