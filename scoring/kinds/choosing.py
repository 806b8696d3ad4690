"""Choose how each line's end is heard, with the help of its rhyme partners and of the lines' lengths.

Only a place of stress or a listed reading is chosen here. No sound is changed to suit a partner.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

from scoring.kinds.comparing import differences
from scoring.kinds.endings import Ending
from scoring.kinds.words import CACHED_WORDS

# In these languages the letters give a line's syllables, and the metre puts the last beats in like places.
_SYLLABLE = {
    "de": regex.compile("[ae]\u0364?[iuy]|äu|ie|aa|ee|oo|[aeioäöüy]|(?<!q)u"),
    "ru": regex.compile("[аеёиоуыэюяѣі]"),
}
# Costs in nats, as those of the endings.
_OTHER_CADENCE = 4.0
_OTHER_VOWEL = 3.0
_OTHER_SOUND = 0.5
_MATCHED_SYLLABLE = -1.2
# Two lines that end in the same small word mostly rhyme before it: know it, show it.
_SAME_SMALL_WORD = 5.6
_IRREGULAR = 0.05

Options = Sequence[Ending]


def choose(lines: Sequence[str], options: Sequence[Options], groups: Sequence[Sequence[int]]) -> list[Ending | None]:
    """Return one of each line's options. `groups` are the lines that rhyme, and every line is in one."""
    chosen = [each[0] if each else None for each in options]
    metre = _Metre(lines, chosen)
    for group in groups:
        heard = [n for n in group if options[n]]
        if all(len(options[n]) == 1 for n in heard):
            continue
        costs = [[(ending.cost + metre.cost(n, ending), ending) for ending in options[n]] for n in heard]
        leans = any(len(ending.words) > 1 for ending in options[heard[0]])
        _, best = min((_with_first(*first, costs[1:], leans) for first in costs[0]), key=_cost)
        for n, ending in zip(heard, best, strict=True):
            chosen[n] = ending
    return chosen


def _cost(entry: tuple[float, object]) -> float:
    return entry[0]


def _with_first(
    cost: float, first: Ending, others: Sequence[Sequence[tuple[float, Ending]]], leans: bool
) -> tuple[float, list[Ending]]:
    """Return the cheapest way to hear a group's lines if its first is heard so."""
    found = [first]
    for options in others:
        more, ending = min(((own + _mismatch(first, ending, leans), ending) for own, ending in options), key=_cost)
        cost += more
        found.append(ending)
    return cost, found


def _mismatch(one: Ending, other: Ending, leans: bool) -> float:
    if one.words == other.words and one.tail == other.tail:
        return _SAME_SMALL_WORD if leans and len(one.words) == 1 else 0
    if one.tail == other.tail:
        return _MATCHED_SYLLABLE * one.after
    return _OTHER_CADENCE * (one.after != other.after) + _distance(one.tail, other.tail, one.language)


@lru_cache(maxsize=CACHED_WORDS)
def _distance(one: tuple[str, ...], other: tuple[str, ...], language: str) -> float:
    vowels, consonants = differences(one, other, language)
    first = one[0] != other[0]
    return _OTHER_VOWEL * first + _OTHER_SOUND * min(len(vowels) - first + len(consonants), 4)


class _Metre:
    """Where the poem's lines have their last beats, if each is heard in its likeliest way. Counted on first use."""

    def __init__(self, lines: Sequence[str], likeliest: Sequence[Ending | None]) -> None:
        self._lines, self._likeliest = lines, list(likeliest)
        self._beats: dict[int, int] | None = None
        self._places: Counter[int] = Counter()
        self._parities: Counter[int] = Counter()

    def cost(self, line: int, ending: Ending) -> float:
        """Return how unusual it is among the other lines that this one has its last beat there."""
        if ending.language not in _SYLLABLE:
            return 0
        beats, usual = self._count(ending.language), self._likeliest[line]
        if line not in beats or len(beats) < 2 or not usual:
            return 0
        own = beats[line]
        place = own + usual.after - ending.after
        same = self._places[place] - (place == own)
        in_step = self._parities[place % 2] - (place % 2 == own % 2)
        return -math.log(_IRREGULAR + (same + in_step / 2) / (len(beats) - 1))

    def _count(self, language: str) -> dict[int, int]:
        if self._beats is None:
            syllables = _SYLLABLE[language].findall
            # A single word may be an end word without its line.
            self._beats = {
                n: len(syllables(line.lower())) - ending.after
                for n, (line, ending) in enumerate(zip(self._lines, self._likeliest, strict=True))
                if ending and " " in line
            }
            self._places.update(self._beats.values())
            self._parities.update(place % 2 for place in self._beats.values())
        return self._beats
