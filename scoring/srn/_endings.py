"""Take the last letters of a line, and encode them as numbers for the network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from corpora.verse import Stanza, fold
from corpora.verse.language import normalise
from corpora.verse.words import words

WIDTH = 10
BASIC_LETTERS = ascii_lowercase + "'- "

# Words that can lean on the one before them, as in "know it : poet".
_LEANING = {
    "de": frozenset({"es", "s", "er", "ich", "sie", "ihn", "du", "wir", "mich", "dich", "sich", "man"}),
    "en": frozenset({"it", "t", "me", "him", "her", "them", "em", "us", "you", "ye", "thee", "is", "one", "not"}),
    "fr": frozenset({"je", "ce", "le"}),
}


@lru_cache(maxsize=256)
def language_code(language: str | None) -> str:
    """`de-AT` is `de`; no language is ""."""
    return normalise(language) or ""


def line_ending(line: str, end_word: str, language: str) -> str:
    word = fold(end_word)
    if word in _LEANING.get(language, ()):
        word = " ".join([*map(fold, words(line)[-2:-1]), word])
    return word[-WIDTH:]


def stanza_endings(stanza: Stanza, language: str) -> list[str]:
    leaning = _LEANING.get(language, ())
    return [
        line_ending(line, word, language) if word in leaning else word[-WIDTH:]
        for line, word in zip(stanza.lines, map(fold, stanza.end_words), strict=True)
    ]


def phrase_ending(phrase: str, language: str) -> str:
    """The ending of a word or phrase from a table of pairs."""
    found = words(phrase)
    return line_ending(phrase, found[-1], language) if found else ""


class Alphabet:
    """Numbers letters from 1; 0 is padding. A letter that it lacks is read as its transliteration."""

    def __init__(self, letters: str = BASIC_LETTERS) -> None:
        self.letters = letters
        self._table = _Numbers({ord(letter): chr(number) for number, letter in enumerate(letters, 1)})

    def extended(self, endings: Iterable[str]) -> "Alphabet":
        """With the letters that these endings use often enough to be learnt."""
        counts = Counter("".join(endings))
        new = sorted(letter for letter, count in counts.items() if count >= 5 and letter not in self.letters)
        return Alphabet(self.letters + "".join(new))

    def encode(self, endings: Sequence[str], width: int = WIDTH) -> NDArray[np.int64]:
        """One row of `width` numbers an ending, padded on the left."""
        text = "".join([ending.translate(self._table)[-width:].rjust(width, "\0") for ending in endings])
        return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64).reshape(-1, width)

    def can_read(self, endings: Iterable[str]) -> bool:
        """Whether most of the letters are known, if only without their accents."""
        text = "".join(endings).lower()
        if text.isascii():
            return True
        strange = sum(text.count(letter) for letter in set(text).difference(self.letters) if not is_latin(letter))
        return strange * 4 <= len(text)


def is_latin(letter: str) -> bool:
    return letter < "\u0370" or "\u1e00" <= letter < "\u1f00" or not letter.isalpha()


class _Numbers(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = "".join(self[ord(letter)] for letter in anyascii(chr(code)).lower() if letter in ascii_lowercase)
        return self[code]
