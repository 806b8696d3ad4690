"""Guess syllables and rhymes from spelling, as evidence for repairs and never as a label."""

import re
import unicodedata
from functools import lru_cache

from corpora.verse.words import fold_text

_VOWELS = re.compile("[aeiouyаеиоуыэюяαεηιουω]+")
_MARKS = re.compile("[\u0300-\u036f']")
# Spellings of one sound, and vowels that poets let pass for each other.
_SAME = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("[ēẽ]$", "en"),
        ("ä|ö", "e"),
        ("ü|y", "i"),
        ("[ae][iuw](?<!a[uw])", "ai"),
        ("aw", "au"),
        ("ie", "i"),
        ("(?<=[aeiout])h", ""),
        ("dt|d", "t"),
        ("ck|g", "k"),
        ("tz", "z"),
        ("b", "p"),
        (r"(.)\1", r"\1"),
    ]
]
_TAIL = re.compile(r"[aeiou]+[^aeiou]*(?:e[lmnrst]{0,3})?$|..$")


def _plain(text: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFD", text))


@lru_cache(maxsize=1 << 12)
def syllables(line: str) -> int:
    return len(_VOWELS.findall(_plain(fold_text(line))))


@lru_cache(maxsize=1 << 14)
def _tail(word: str) -> str:
    word = fold_text(word).replace("'", "")
    for pattern, sound in _SAME:
        word = pattern.sub(sound, word)
    found = _TAIL.search(_plain(word))
    return found[0] if found else word


def rhymes(first: str, second: str) -> bool:
    """Whether two words are spelled as if they rhymed."""
    return bool(first) and _tail(first) == _tail(second)
