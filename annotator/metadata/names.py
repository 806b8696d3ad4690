"""Tell which spellings are likely to name one author, such as "Goethe, J. W." and "Johann Wolfgang von Goethe"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from corpora.verse.words import fold_text

_PARTICLES = {"von", "vom", "zu", "zur", "van", "der", "den", "de", "du", "des", "la", "le", "di", "da", "del", "of"}
_TITLES = {"sir", "lord", "lady", "dr", "mr", "mrs", "miss", "freiherr", "freiin", "graf", "grafin", "baron"}
# One letter in seven may differ.
_NEARLY = 0.85


class _Name(NamedTuple):
    surname: str
    given: tuple[str, ...]
    years: tuple[str, ...]


def _words(text: str) -> list[str]:
    bare = "".join(sign for sign in unicodedata.normalize("NFD", fold_text(text)) if not unicodedata.combining(sign))
    # An umlaut may be written out, as in Goethe and Göthe.
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[aou])e", "", bare))


@lru_cache(maxsize=1 << 14)
def _parse(name: str) -> _Name:
    head, comma, rest = re.sub(r"\(.*?\)|\[.*?\]", " ", name).partition(",")
    first, second = ([word for word in _words(part) if word not in _PARTICLES | _TITLES] for part in (head, rest))
    words = [*second, *first] if comma else first
    # "Goethe J. W." has its initials last.
    while len(words) > 1 and len(words[-1]) == 1 and any(len(word) > 1 for word in words):
        words.insert(0, words.pop())
    return _Name(words[-1] if words else name, tuple(words[:-1]), tuple(re.findall(r"\d{4}", name)))


@lru_cache(maxsize=1 << 14)
def key(name: str) -> str:
    """Return what is left of a name without the order of its words, their case and the signs between them."""
    return " ".join(sorted(re.findall(r"\w+", fold_text(name))))


def are_alike(one: str, other: str) -> bool:
    if key(one) == key(other):
        return True
    first, second = _parse(one), _parse(other)
    if first.years and second.years and not set(first.years) & set(second.years):
        return False
    if first.surname == second.surname:
        return _shortens(first.given, second.given) or _shortens(second.given, first.given)
    return bool(first.given) and first.given == second.given and _is_nearly(first.surname, second.surname)


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Tell whether each given name of `short` stands in `full`, in order, perhaps cut down to an initial."""
    left = iter(full)
    return all(any(a.startswith(b) or b.startswith(a) or _is_nearly(a, b) for b in left) for a in short)


def _is_nearly(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other).ratio() >= _NEARLY


class Index:
    """A corpus's names, sorted so that few need comparing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._shelves: dict[object, list[str]] = defaultdict(list)
        for name in sorted(names):
            for shelf in _shelves_for(name):
                self._shelves[shelf].append(name)

    def same_as(self, name: str) -> list[str]:
        return self._shelves.get(("key", key(name)), [])

    def like(self, name: str) -> list[str]:
        near = {other for shelf in _shelves_for(name) for other in self._shelves.get(shelf, ())}
        return sorted(other for other in near if are_alike(name, other))

    def likely_pairs(self) -> list[tuple[str, str]]:
        near = {pair for names in self._shelves.values() for pair in combinations(names, 2)}
        return sorted(pair for pair in near if are_alike(*pair))


def _shelves_for(name: str) -> list[object]:
    parsed = _parse(name)
    return [
        ("key", key(name)),
        ("surname", parsed.surname),
        (parsed.given, parsed.surname[: 1 if parsed.given else None]),
    ]
