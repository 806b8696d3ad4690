"""Batches of endings, with what is known about each two of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from corpora.verse import Label, Scheme
from corpora.verse.scheme import canonical
from scoring.srn.training._phonetics import PARTS, Sound

BATCH_SIZE = 256
SOUND_CLASSES = 96
RHYME, VOWELS = 0, 1
# Lines further apart than this are often lettered differently although they rhyme.
_NEAR = 4


class Passage(NamedTuple):
    """Consecutive lines of a stanza, with their `syllables` in a language where those are used."""

    endings: Sequence[str]
    scheme: Scheme
    syllables: Sequence[int] = ()

    def select(self, lines: Sequence[int]) -> "Passage":
        syllables = self.syllables and [self.syllables[line] for line in lines]
        return Passage([self.endings[line] for line in lines], self.scheme.select(lines), syllables)


class Pair(NamedTuple):
    first: str
    second: str
    label: Label


@dataclass
class Batch:
    """`targets` and `weights` are [ending, ending, (rhyme, vowels)]; `unsure` non-rhymes may be unmarked rhymes."""

    endings: list[str]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]
    unsure: NDArray[np.bool_]
    sounds: NDArray[np.int64] | None = None
    # Each ending has a capital for its stressed vowel.
    stressed: bool = False

    @classmethod
    def blank(cls, endings: list[str]) -> "Batch":
        shape = (len(endings), len(endings), 2)
        return cls(endings, np.zeros(shape, np.float32), np.zeros(shape, np.float32), np.zeros(shape[:2], bool))


class Source(Protocol):
    language: str

    def draw(self, random: Random) -> Batch: ...


def same(values: Iterable[Hashable]) -> NDArray[np.bool_]:
    numbers = np.array(canonical(values))
    return np.asarray(numbers[:, None] == numbers)


class Passages:
    def __init__(self, language: str, passages: Sequence[Passage], *, assonance: bool) -> None:
        self.language, self._passages, self._assonance = language, passages, assonance

    def draw(self, random: Random) -> Batch:
        chosen, size = [], 0
        for passage in random.sample(self._passages, min(len(self._passages), BATCH_SIZE // 2)):
            if (size := size + len(passage.endings)) > BATCH_SIZE:
                break
            chosen.append(passage)
        batch = Batch.blank([ending for passage in chosen for ending in passage.endings])
        together = same(n for n, passage in enumerate(chosen) for _ in passage.endings)
        rhyme = same((n, group) for n, passage in enumerate(chosen) for group in passage.scheme.groups)
        places = np.arange(len(batch.endings))
        near = together & (abs(places[:, None] - places) <= _NEAR)
        batch.unsure = ~(near | rhyme)
        batch.targets[..., RHYME] = rhyme
        batch.weights[..., RHYME] = np.where(batch.unsure, 0.03, 1.0) * ~same(batch.endings)
        if self._assonance:
            wide = same((n, group) for n, passage in enumerate(chosen) for group in passage.scheme.wide_groups)
            batch.targets[..., VOWELS] = wide
            batch.weights[..., VOWELS] = near | wide
        return batch


class Pairs:
    def __init__(self, language: str, pairs: Sequence[Pair]) -> None:
        self.language, self._pairs = language, pairs
        self._assonance = any(pair.label is Label.ASSONANCE for pair in pairs)
        # Linked pairs are the fewer and teach more.
        self._odds = list(accumulate(1 if pair.label is Label.NONE else 3 for pair in pairs))

    def draw(self, random: Random) -> Batch:
        pairs = random.choices(self._pairs, cum_weights=self._odds, k=BATCH_SIZE // 2)
        batch = Batch.blank([ending for pair in pairs for ending in pair[:2]])
        batch.unsure[:] = True
        batch.weights[..., RHYME] = 0.01
        for n, pair in enumerate(pairs):
            place = 2 * n, 2 * n + 1
            batch.unsure[place] = False
            batch.targets[place] = pair.label is Label.RHYME, pair.label is not Label.NONE
            batch.weights[place] = 2, 4 * self._assonance
        return batch


class Pronunciations:
    """Each drawn word comes with one that rhymes, shares its vowels or only looks alike."""

    def __init__(self, language: str, sounds: Mapping[str, Sound], counts: Mapping[str, float]) -> None:
        self.language, self._sounds, self._words = language, sounds, sorted(sounds)
        self._odds = list(accumulate(min(1 + 4 * counts.get(word, 0), 40) ** 0.75 for word in self._words))
        self._kin: dict[Hashable, list[str]] = defaultdict(list)
        for word in self._words:
            for key in self._keys(word):
                self._kin[key] += [word] * (4 if counts.get(word, 0) >= 1 else 1)
        parts = zip(*(sounds[word].parts for word in self._words), strict=True)
        classes = np.minimum([canonical(column) for column in parts], SOUND_CLASSES - 1).reshape(PARTS, -1)
        self._classes = dict(zip(self._words, classes.T, strict=True))

    def _keys(self, word: str) -> list[Hashable]:
        sound = self._sounds[word]
        return [("rhyme", sound.rhyme), ("vowels", sound.vowels), word[-3:]]

    def draw(self, random: Random) -> Batch:
        drawn = random.choices(self._words, cum_weights=self._odds, k=BATCH_SIZE // 2)
        words = drawn + [random.choice(self._kin[random.choice(self._keys(word))]) for word in drawn]
        batch = Batch.blank(words)
        batch.sounds = np.stack([self._classes[word] for word in words])
        self.label(batch, [self._sounds[word] for word in words])
        batch.weights[same(words)] = 0
        return batch

    def label(self, batch: Batch, sounds: Sequence[Sound]) -> None:
        """Fill in the batch's targets and weights from its words' sounds."""
        rhyme, vowels = same(sound.rhyme for sound in sounds), same(sound.vowels for sound in sounds)
        stressed = same(sound.vowels[0] for sound in sounds)
        last = same(sound.last_vowel or n for n, sound in enumerate(sounds))
        # Whether "love : move" or "me : happy" pass is a matter of custom, which only people's labels can teach.
        custom = same(sound.consonants for sound in sounds) | (last & ~vowels & same(s.parts[-2:] for s in sounds))
        batch.targets[..., RHYME], batch.targets[..., VOWELS] = rhyme, vowels
        batch.weights[..., RHYME] = np.select([rhyme, custom, stressed], [0.3, 0, 0.05], 0.01)
        batch.weights[..., VOWELS] = np.select([vowels, stressed | last], [0.1, 0], 0.02)
