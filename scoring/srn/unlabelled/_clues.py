"""Clues to whether two words rhyme: they share a part, or their parts keep ending neighbouring lines."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from corpora.verse import InputError
from corpora.verse.scheme import canonical
from scoring.srn.training._phonetics import pronounce
from scoring.srn.unlabelled._verse import Indexes, Verse

_VOWELS = re.compile("([aeiouy]+)")
# Added to the seen and the expected count, so that one meeting of two rare parts is a hint and no proof.
_SMOOTHING = 0.3


class Part:
    """One part of each ending, such as its last three letters, and how often two such parts are neighbours."""

    def __init__(self, verse: Verse, values: Iterable[Hashable]) -> None:
        self._verse = verse
        self._kinds = np.array(canonical(values))
        self._shares = np.bincount(self._kinds[verse.rows]) / len(verse.rows)
        codes = self._codes(verse.rows[verse.above], verse.rows[verse.below])
        self._met, self._counts = np.unique(codes, return_counts=True)
        in_piece = codes * len(verse.pieces) + verse.piece[verse.below]
        _, places, counts = np.unique(in_piece, return_inverse=True, return_counts=True)
        # For each neighbour pair, the meetings in its own poem, which must not vouch for it.
        self.own: Indexes = counts[places]

    def _codes(self, first: Indexes, second: Indexes) -> Indexes:
        one, other = self._kinds[first], self._kinds[second]
        codes: Indexes = np.minimum(one, other) * len(self._shares) + np.maximum(one, other)
        return codes

    def clues(self, first: Indexes, second: Indexes, left_out: Indexes | int = 0) -> list[NDArray[np.floating]]:
        """For pairs of endings: whether the part is the same, and the log of its meetings over those by chance."""
        one, other, codes = self._kinds[first], self._kinds[second], self._codes(first, second)
        places = np.searchsorted(self._met, codes) % len(self._met)
        seen = np.maximum(self._counts[places] * (self._met[places] == codes) - left_out, 0)
        expected = len(self._verse.below) * self._shares[one] * self._shares[other] * (1 + (one != other))
        return [(one == other).astype(float), np.log((seen + _SMOOTHING) / (expected + _SMOOTHING))]


def _spelt(ending: str) -> Sequence[Hashable]:
    # Padded, so that every word has two vowels, each with the consonants after it.
    *_, before, first, middle, last, coda = ["", "", "", "", *_VOWELS.split(anyascii(ending).lower())]
    tails = [ending[-letters:] for letters in range(1, 5)]
    syllables = [(last, coda), (middle[-1:], last, coda), (first, middle, last, coda), (first, last, coda)]
    return [*tails, ending, *syllables, (first, last), first, middle, last, coda, (before[-1:], first, middle)]


def spelt_parts(verse: Verse) -> list[Part]:
    """Return the last letters, the whole ending, and the vowels and consonants of the last two syllables."""
    return [Part(verse, values) for values in zip(*map(_spelt, verse.endings), strict=True)]


def spoken_parts(verse: Verse, language: str) -> list[Part]:
    """The sounds and the vowels from the last stress on, or nothing if the words cannot be pronounced here."""
    try:
        sounds = pronounce(Counter(filter(str.isalpha, verse.words)), language)
    except InputError:
        return []
    if not sounds:
        return []
    spoken = [
        (sound.rhyme, sound.vowels, sound.parts[:4]) if (sound := sounds.get(word)) else (word, word, word)
        for word in verse.words
    ]
    return [Part(verse, values) for values in zip(*spoken, strict=True)]
