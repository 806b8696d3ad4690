"""Index and match words in folded form, since SQLite compares `Ü` and `ü` as different letters."""

from collections.abc import Iterable
from functools import lru_cache

from corpora.verse.words import fold_text, without_stress_marks, words

# LIKE tries a match wherever its pattern's first character stands. So each word is opened by one of many marks,
# chosen by its first letters, and not by the same blank as all the others.
_MARKS = "0123456789!#$&()+,./:;<=>?@[]^{|}~"
_DECIDING_LETTERS = 2
WILDCARD = "*"


def _mark(folded: str) -> str:
    return _MARKS[sum(place * ord(letter) for place, letter in zip((7, 1), folded, strict=False)) % len(_MARKS)]


@lru_cache(maxsize=1 << 16)
def _entry(word: str) -> str:
    """A compound is also found by its parts, and `l'amour` by `amour`.

    A Russian word is also found as most people type it: without stress marks, and with `е` for `ё`.
    """
    folded = fold_text(word)
    unmarked = without_stress_marks(folded)
    spellings = dict.fromkeys([folded, unmarked, unmarked.replace("ё", "е")])
    parts = dict.fromkeys(part for whole in spellings for part in [whole, *whole.replace("'", "-").split("-")])
    return "".join(f"{_mark(part)}{part} " for part in parts if part)


def index(found: Iterable[str]) -> str:
    """The text in which `needles` finds these words."""
    return "".join(dict.fromkeys(map(_entry, found)))


def needles(query: str) -> list[str]:
    """What an index must contain for each word of the query. `herz*` and `*erz` leave one end of a word open."""
    found = []
    for term in query.split():
        for word in words(fold_text(term)):
            open_start = term.startswith(WILDCARD) or (term.endswith(WILDCARD) and len(word) < _DECIDING_LETTERS)
            found.append(("" if open_start else _mark(word)) + word + ("" if term.endswith(WILDCARD) else " "))
    return found


def matches(wanted: Iterable[str], found: Iterable[str]) -> bool:
    """Whether one of the needles is among the words."""
    text = index(found)
    return any(needle in text for needle in wanted)
