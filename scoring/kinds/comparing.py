"""Say what kind of rhyme two endings make, and which sounds an imperfect one sets against each other."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cache, lru_cache
from itertools import zip_longest
from typing import NamedTuple

from scoring.kinds import notation
from scoring.kinds.endings import Ending
from scoring.kinds.sounds import MARKS, as_heard, inventory, is_vowel
from scoring.kinds.words import CACHED_WORDS

NOTHING = "none"
_FRENCH_RICH = 3


class Kind(StrEnum):
    IDENTICAL = "identical"
    RICH = "rich"
    PERFECT = "perfect"
    IMPERFECT = "imperfect"


class Likeness(NamedTuple):
    """`vowels` and `consonants` are an imperfect rhyme's correspondences, such as `ü : i`, each at most once."""

    kind: Kind
    vowels: tuple[str, ...] = ()
    consonants: tuple[str, ...] = ()
    is_eye_rhyme: bool = False


_IDENTICAL, _RICH, _PERFECT = (Likeness(kind) for kind in (Kind.IDENTICAL, Kind.RICH, Kind.PERFECT))


@lru_cache(maxsize=CACHED_WORDS)
def compare(one: Ending, other: Ending) -> Likeness:
    """Return the same for either order."""
    language = one.language
    if one.tail != other.tail:
        vowels, consonants = differences(one.tail, other.tail, language)
        return Likeness(Kind.IMPERFECT, vowels, consonants, _look_alike(one, other))
    if one.words == other.words:
        return _IDENTICAL
    if language in ("de", "en"):
        onsets = (notation.onset(each.sounds, each.start, language) for each in (one, other))
        return _RICH if len(set(map(tuple, onsets))) == 1 else _PERFECT
    first, second = _before(one), _before(other)
    shared = next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )
    if language == "fr":
        return _RICH if shared + len(one.tail) - one.after >= _FRENCH_RICH else _PERFECT
    # A Russian rhyme that ends in its stressed vowel needs the consonant before it: вода and беда, but not рука.
    needed = int(language == "ru" and len(one.tail) == 1)
    # The glide of a diphthong is not enough for a rich rhyme: fuerte, muerte.
    if language in ("es", "it", "pt") and shared and first[0] in ("j", "w"):
        return _RICH if shared > 1 or first == second else _PERFECT
    supports = ["".join(sound for sound in each[:1] if not is_vowel(sound)) for each in (first, second)]
    if needed and supports[0] != supports[1]:
        return Likeness(Kind.IMPERFECT, consonants=(correspondence(supports[0], supports[1], language),))
    return _RICH if (shared > needed and supports[0]) or first == second else _PERFECT


def _before(ending: Ending) -> list[str]:
    """Return the sounds before the rhyming vowel, from the nearest."""
    return [as_heard(sound.lstrip(MARKS), ending.language) for sound in reversed(ending.sounds[: ending.start])]


def _look_alike(one: Ending, other: Ending) -> bool:
    """Return whether the longer rhyming part is spelt the same at the end of the other line."""
    first, second = ("".join(each.words).replace("'", "") for each in (one, other))
    # Finding the rhyming parts takes a while, and most pairs differ in their last two letters.
    if first[-2:] != second[-2:] and min(len(one.tail), len(other.tail)) > 1:
        return False
    return first.endswith(other.spelling) and second.endswith(one.spelling)


@lru_cache(maxsize=CACHED_WORDS)
def differences(one: tuple[str, ...], other: tuple[str, ...], language: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the correspondences of vowels and of consonants between two tails, syllable by syllable."""
    vowels, consonants = [], []
    for first, second in zip_longest(_syllables(one), _syllables(other), fillvalue=("",)):
        if first[0] != second[0]:
            vowels.append(correspondence(first[0], second[0], language))
        consonants += [correspondence(*pair, language) for pair in _unmatched(*sorted([first[1:], second[1:]]))]
    if len(_syllables(one)) != len(_syllables(other)):
        # The same consonants may then stand in different syllables: Herrn and zerren.
        rows = sorted(tuple(sound for sound in tail if not is_vowel(sound)) for tail in (one, other))
        consonants = [correspondence(*pair, language) for pair in _unmatched(*rows)]
    return tuple(dict.fromkeys(vowels)), tuple(dict.fromkeys(consonants))


def _syllables(tail: Sequence[str]) -> list[tuple[str, ...]]:
    """Return each vowel with the consonants after it."""
    starts = [n for n, sound in enumerate(tail) if is_vowel(sound)]
    return [tuple(tail[start:stop]) for start, stop in zip(starts, [*starts[1:], len(tail)], strict=True)]


def _unmatched(one: Sequence[str], other: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the consonants that differ, with "" where one side has none."""
    for operation, a, b, c, d in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        if operation != "equal":
            yield from zip_longest(one[a:b], other[c:d], fillvalue="")


@cache
def correspondence(one: str, other: str, language: str) -> str:
    """Return the label of two sounds that are set against each other, in the inventory's order. "" is no sound."""
    names = {sound.ipa: sound.name for sound in inventory(language)} | {"": NOTHING}
    order = {ipa: number for number, ipa in enumerate(names)}
    pair = sorted([one, other], key=lambda sound: (order.get(sound, -1), sound))
    labels = [names.get(sound, sound) for sound in pair]
    # German length is named only between plain vowels that differ in it, so that Glück : Blick and grün : ziehn agree.
    plain = all(len(sound.rstrip("ː")) == 1 and sound != "ə" for sound in pair)
    if language == "de" and plain and ("ː" in one) != ("ː" in other):
        labels = [f"long {label}" if "ː" in sound else label for sound, label in zip(pair, labels, strict=True)]
    return " : ".join(labels)
