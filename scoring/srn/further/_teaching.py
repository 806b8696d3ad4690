"""Turn a dictionary into batches for the network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from corpora.verse import Label
from scoring.srn.further._dictionaries import Dictionary
from scoring.srn.further._rules import STRESS
from scoring.srn.training._batches import RHYME, VOWELS, Batch, Pair, Pronunciations, same
from scoring.srn.training._phonetics import Sound

# How many examples the chance of a wider kind of pair counts as, in estimating that of a narrower kind.
_SMOOTHING = 4


class Words(Pronunciations):
    """A source of batches that shows the words as they are written. Only Russian ones show their stress."""

    def __init__(self, language: str, dictionary: Dictionary) -> None:
        super().__init__(language, dictionary.sounds, dictionary.counts)

    def draw(self, random: Random) -> Batch:
        batch = super().draw(random)
        batch.stressed = self.language == "ru"
        show = _with_capital if batch.stressed else _without_stress
        batch.endings = [show(form) for form in batch.endings]
        return batch


def _without_stress(form: str) -> str:
    return form.replace(STRESS, "")


def _with_capital(form: str) -> str:
    before, _, after = form.partition(STRESS)
    return before[:-1] + before[-1].upper() + after


class StrictWords(Words):
    """For a language whose poets rhyme exactly, and keep assonance apart from rhyme."""

    def label(self, batch: Batch, sounds: Sequence[Sound]) -> None:
        rhyme, vowels = same(sound.rhyme for sound in sounds), same(sound.vowels for sound in sounds)
        close = vowels | same(word[-2:] for word in batch.endings)
        half = same(sound.vowels[0] for sound in sounds) | same(sound.last_vowel for sound in sounds)
        batch.targets[..., RHYME], batch.targets[..., VOWELS] = rhyme, vowels
        batch.weights[..., RHYME] = np.select([rhyme, close], [0.4, 0.08], 0.01)
        batch.weights[..., VOWELS] = np.select([vowels, half], [0.05, 0.02], 0.005)


class RussianWords(Words):
    """Russian poets rhyme freely, so a pair's target is how often people marked pairs that are alike in its way."""

    def __init__(self, dictionary: Dictionary, labelled: Iterable[Pair]) -> None:
        super().__init__("ru", dictionary)
        seen: Counter[int] = Counter()
        rhymed: Counter[int] = Counter()
        for first, second, label in labelled:
            sounds = [sound for word in (first, second) for sound in dictionary.readings.get(word, [])[:2]]
            if first != second and first in dictionary.readings and second in dictionary.readings and len(sounds) == 2:
                kind = int(_kinds(sounds)[0, 1])
                seen[kind] += 1
                rhymed[kind] += label is Label.RHYME
        self._chances = _smoothed(seen, rhymed)

    def label(self, batch: Batch, sounds: Sequence[Sound]) -> None:
        chances, vowels = self._chances[_kinds(sounds)], same(sound.vowels for sound in sounds)
        look_alike = same(word.replace(STRESS, "")[-2:] for word in batch.endings)
        batch.targets[..., RHYME], batch.targets[..., VOWELS] = chances, vowels
        batch.weights[..., RHYME] = np.select([chances > 0.7, look_alike, vowels], [0.25, 0.08, 0.05], 0.015)
        batch.weights[..., VOWELS] = np.where(vowels, 0.03, 0.01)


_TRAITS = 14


def _kinds(sounds: Sequence[Sound]) -> NDArray[np.int64]:
    """Return a number for each two sounds, whose bits say how they are alike, the weightiest trait first."""
    masculine = np.array([len(sound.vowels) == 1 for sound in sounds])
    open_end = np.array([not sound.parts[5] for sound in sounds])
    letters = np.array([sum({1 << ord(letter) % 48 for letter in sound.consonants[1:]}) for sound in sounds])
    # How many consonants only one of the two has after its stress.
    unshared = np.bitwise_count(letters[:, None] ^ letters)
    traits = [
        same(sound.vowels[0] for sound in sounds),
        same(len(sound.vowels) for sound in sounds),
        same(sound.rhyme for sound in sounds),
        masculine[:, None] & masculine,
        unshared <= 1,
        unshared <= 2,
        same(sound.last_vowel for sound in sounds),
        same(sound.soft for sound in sounds),
        same(sound.consonants[1:2] for sound in sounds),
        same(sound.consonants[0] for sound in sounds),
        letters[:, None] & letters > 0,
        open_end[:, None] | open_end,
        same(sound.consonants[1:][-1:] for sound in sounds),
        same(sound.consonants[1:3] for sound in sounds),
    ]
    kinds = np.zeros((len(sounds), len(sounds)), np.int64)
    for trait in traits:
        kinds = 2 * kinds + trait
    return kinds


def _smoothed(seen: Counter[int], rhymed: Counter[int]) -> NDArray[np.float64]:
    """Return each kind's chance of a rhyme. A rare kind borrows from those that share its weightier traits."""
    totals, hits = (np.array([counts[kind] for kind in range(2**_TRAITS)]) for counts in (seen, rhymed))
    chances = np.array([0.5])
    for bits in range(1, _TRAITS + 1):
        total, hit = (counts.reshape(2**bits, -1).sum(1) for counts in (totals, hits))
        chances = (hit + _SMOOTHING * chances.repeat(2)) / (total + _SMOOTHING)
    return chances
