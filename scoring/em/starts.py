"""Give EM's table of rhyme strengths its starting values.

Only pairs that meet in a stanza are ever stored. A start also gives each word's summed strength over the whole
vocabulary, so that the chances are those of a full table.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
# From the vocabulary and two arrays of its indexes: each pair's strength, and each word's total.
Start = Callable[[Sequence[str], Ints, Ints], tuple[Floats, Floats]]

_FLOOR = 0.001
_SAMPLE = 20_000


def uniform(words: Sequence[str], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    return np.ones(len(first)), np.full(len(words), float(len(words)))


def orthographic(words: Sequence[str], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Reddy and Knight's: the letters of one word that occur in the other, over the longer word's length."""

    def overlap(pairs: Sequence[tuple[int, int]]) -> list[float]:
        return [_shared_letters(words[v], words[w]) for v, w in pairs]

    return _estimated(overlap, len(words), first, second)


def _shared_letters(one: str, other: str) -> float:
    # Repeats count, so it matters whose letters are counted. Sorting keeps the order of the poems from deciding that.
    one, other = sorted([one, other])
    return sum(letter in other for letter in one) / max(1, len(one), len(other))


def endings(words: Sequence[str], first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Not Reddy and Knight's: each shared final letter, up to four, makes a rhyme six times as strong."""
    tails = [frozenset(word[-n:] for n in range(1, 5)) for word in words]

    def overlap(pairs: Sequence[tuple[int, int]]) -> list[float]:
        return [6.0 ** (len(tails[v] & tails[w]) - 4) for v, w in pairs]

    return _estimated(overlap, len(words), first, second)


def sampled(similarity: Callable[[list[tuple[str, str]]], Sequence[float]]) -> Start:
    """A start from any similarity of word pairs between 0 and 1."""

    def start(words: Sequence[str], first: Ints, second: Ints) -> tuple[Floats, Floats]:
        return _estimated(lambda pairs: similarity([(words[v], words[w]) for v, w in pairs]), len(words), first, second)

    return start


def _estimated(
    similarity: Callable[[Sequence[tuple[int, int]]], Sequence[float]], size: int, first: Ints, second: Ints
) -> tuple[Floats, Floats]:
    """The totals come from the mean strength of random pairs."""
    others = np.random.default_rng(0).integers(size, size=(2, min(_SAMPLE, size**2)))
    strengths, typical = (
        np.clip(similarity(list(zip(one.tolist(), other.tolist(), strict=True))), 0, 1) + _FLOOR
        for one, other in ((first, second), others)
    )
    return strengths, np.full(size, size * typical.mean())


STARTS: dict[str, Start] = {"endings": endings, "orthographic": orthographic, "uniform": uniform}
