"""Tell which spellings are likely to name one author, such as "Goethe, J. W." and "Johann Wolfgang von Goethe"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from corpora.verse.words import fold_text

_PARTICLES = {"von", "vom", "zu", "zur", "van", "der", "den", "de", "du", "des", "la", "le", "di", "da", "del", "of"}
_TITLES = {"sir", "lord", "lady", "dr", "mr", "mrs", "miss", "freiherr", "freiin", "graf", "grafin", "baron"}
# One letter in seven may differ.
_NEARLY = 0.85
# Johanna is not Johann, although only a letter tells them apart.
_FEMININE_ENDINGS = ("a", "e", "ina", "ine", "ete")


class _Name(NamedTuple):
    surname: str
    given: tuple[str, ...]
    years: tuple[str, ...]


def _words(text: str) -> list[str]:
    bare = "".join(sign for sign in unicodedata.normalize("NFD", fold_text(text)) if not unicodedata.combining(sign))
    # An umlaut may be written out, as in Goethe and Göthe.
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[aou])e", "", bare))


def _by_sound(word: str) -> str:
    """Level spellings that sound the same, as in Joseph and Josef, Carl and Karl, Hoffmann and Hofmann."""
    return re.sub(r"(.)\1", r"\1", re.sub(r"\Bph", "f", word).replace("c", "k"))


@lru_cache(maxsize=1 << 14)
def _parse(name: str) -> _Name:
    head, comma, rest = re.sub(r"\(.*?\)|\[.*?\]", " ", name).partition(",")
    first, second = ([word for word in _words(part) if word not in _PARTICLES | _TITLES] for part in (head, rest))
    words = [_by_sound(word) for word in ([*second, *first] if comma else first)]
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
    return all(any(_is_one_given_name(name, other) for other in left) for name in short)


def _is_one_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if not long.startswith(short):
        return _is_nearly(one, other)
    return len(short) < 4 or long.removeprefix(short) not in _FEMININE_ENDINGS


def _adds_a_surname(one: str, other: str) -> bool:
    """Tell whether one name goes on where the other ends, as "Louise Otto-Peters" does after "Louise Otto"."""
    short, long = sorted((_parse(one), _parse(other)), key=lambda name: len(name.given))
    return bool(short.given) and long.given == (*short.given, short.surname)


def _is_nearly(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other).ratio() >= _NEARLY


class Index:
    """A corpus's names, sorted so that few need comparing."""

    def __init__(self, names: Iterable[str]) -> None:
        self._shelves: dict[object, list[str]] = defaultdict(list)
        self._with_word: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            for word in {_parse(name).surname, *_parse(name).given}:
                self._with_word[word].append(name)
            for shelf in _shelves_for(name):
                self._shelves[shelf].append(name)

    def same_as(self, name: str) -> list[str]:
        return self._shelves.get(("key", key(name)), [])

    def like(self, name: str) -> list[str]:
        near = {other for shelf in _shelves_for(name) for other in self._shelves.get(shelf, ())}
        return sorted(other for other in near if are_alike(name, other))

    def namesakes(self, name: str) -> list[str]:
        """Return the names that have this one's surname in them, or nearly. They may well be other people's."""
        surnames = get_close_matches(_parse(name).surname, self._with_word, cutoff=_NEARLY)
        return sorted({other for surname in surnames for other in self._with_word[surname]})

    def likely_pairs(self) -> list[tuple[str, str]]:
        near = {pair for names in self._shelves.values() for pair in combinations(names, 2)}
        return sorted(pair for pair in near if are_alike(*pair) or _adds_a_surname(*pair))


def _shelves_for(name: str) -> list[object]:
    parsed = _parse(name)
    return [
        ("key", key(name)),
        ("surname", parsed.surname),
        (parsed.given, parsed.surname[: 1 if parsed.given else None]),
        # A name stands here once whole, and once without its surname if that may be a second one.
        ("words", *parsed.given, parsed.surname),
        ("words", *parsed.given) if len(parsed.given) > 1 else ("name", name),
    ]
