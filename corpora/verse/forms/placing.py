"""Lays a pattern over a poem. Where a stanza repeats, a lost or added line does not put all later ones out of step."""

from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from corpora.verse.forms.fitting import Placed
from corpora.verse.forms.patterns import Pattern
from corpora.verse.forms.rhymes import Rhymes


class Placing(NamedTuple):
    """The pattern's parts on the poem, the lines that belong to none, and how many misses those are worth."""

    parts: list[Placed]
    left_over: list[int]
    misses: int


class _Step(NamedTuple):
    """Lines taken as one repeat, or passed over."""

    lines: int
    misses: int
    is_repeat: bool = False


def place(rhymes: Rhymes, pattern: Pattern, allowed: int) -> Placing | None:
    """Return the best place for each part, or None if it is plain that more than `allowed` misses are needed.

    The pattern must have room in the poem.
    """
    first = sum(map(len, pattern.opening))
    last = len(rhymes) - sum(map(len, pattern.ending))
    steps = _cheapest_steps(rhymes, pattern.repeated, first, last, allowed) if pattern.repeated else []
    if steps is None:
        return None
    repeats = sum(step.is_repeat for step in steps)
    if pattern.repeated and not repeats:
        return None
    opening, ending = ([_Step(len(part), 0, True) for part in parts] for parts in (pattern.opening, pattern.ending))
    signs = iter(pattern.rhymes_of(repeats))
    parts: list[Placed] = []
    left_over: list[int] = []
    line = 0
    for step in (*opening, *steps, *ending):
        if step.is_repeat:
            parts.append((line, next(signs)))
        else:
            left_over += range(line, line + step.lines)
        line += step.lines
    return Placing(parts, left_over, sum(step.misses for step in steps if not step.is_repeat))


def _cheapest_steps(rhymes: Rhymes, part: str, first: int, last: int, allowed: int) -> list[_Step] | None:
    """Find the way from the first line to the last with the fewest misses. No line is set out from twice."""
    if len(part) == 1:
        return [_Step(1, 0, True)] * (last - first)
    if len(rhymes.breaks.intersection(range(first + 1, last))) + 1 - (last - first) // len(part) > allowed:
        return None  # There are far more stanzas than repeats.
    reached_by: dict[int, _Step] = {}
    waiting = [(0, first, _Step(0, 0))]
    while waiting and last not in reached_by:
        misses, line, step = heappop(waiting)
        if line in reached_by:
            continue
        reached_by[line] = step
        for step in _steps_from(rhymes, part, line, last):
            if misses + step.misses <= allowed and line + step.lines <= last:
                heappush(waiting, (misses + step.misses, line + step.lines, step))
    if last not in reached_by:
        return None
    steps = []
    while last > first:
        steps.append(reached_by[last])
        last -= steps[-1].lines
    return steps[::-1]


def _steps_from(rhymes: Rhymes, part: str, line: int, last: int) -> Iterator[_Step]:
    size = len(part)
    if line + size <= last:
        odd_breaks = len(rhymes.breaks.intersection(range(line + 1, line + size)))
        yield _Step(size, odd_breaks + _misses(rhymes, part, line), True)
    if 0 < line < last:
        # A line too many is a smaller fault if it goes on with the rhyme, as a triplet among couplets does.
        yield _Step(1, 1 if rhymes.rhyme(line - 1, line) else 2)
    if size > 2:
        yield _Step(size - 1, max(2, size // 2))
        yield _Step(size + 1, max(3, size // 2))
    # A much shorter stanza, such as the quatrain that heads a canto.
    if line == 0 or line in rhymes.breaks:
        length = rhymes.stanza_lengths[rhymes.stanza_of[line]]
        if 1 < length < size - 1:
            yield _Step(length, max(2, length // 2))


def _misses(rhymes: Rhymes, part: str, start: int) -> int:
    """Count the lines that rhyme with no earlier one of their letter, if the part began at this line."""
    misses = 0
    for place, earlier in _partners(part):
        for other in earlier:
            if rhymes.rhyme(start + place, start + other):
                break
        else:
            misses += 1
    return misses


@lru_cache(maxsize=1024)
def _partners(part: str) -> list[tuple[int, list[int]]]:
    """Return each place that has a letter used before, with the last few places that have it."""
    earlier = ([other for other in range(place) if part[other] == sign] for place, sign in enumerate(part))
    return [(place, others[::-1][:3]) for place, others in enumerate(earlier) if others and part[place].isalpha()]
