"""Draw a sample balanced by time, author and any field, from a few facts about each poem. See docs/sampling.md."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import Any

from corpora.sampling._slot import SlotDraw, by_year, in_order
from corpora.sampling.results import AuthorShare, LeftOut, Sample, Shortfall, SlotSample, describe
from corpora.sampling.rules import Balance, Candidate, Rules, candidate
from corpora.slots import Slot
from corpora.statistics import author_name
from corpora.verse import InputError

__all__ = [
    "AuthorShare",
    "Balance",
    "Candidate",
    "LeftOut",
    "Rules",
    "Sample",
    "Shortfall",
    "SlotSample",
    "candidate",
    "describe",
    "draw",
]

_MOST_SLOTS = 1000

# Each slot by its years and its value of the field.
_Slots = Mapping[tuple[Slot | None, str], SlotDraw]


def draw(
    poems: Iterable[Candidate],
    *,
    rules: Rules | None = None,
    seed: int = 0,
    only: Container[Any] | None = None,
    balance: Balance | None = None,
) -> Sample:
    """Draw from the poems, or from those whose keys are in `only`.

    The same poems, rules and seed give the same sample, in whatever order the poems come.
    """
    rules = rules or Rules()
    periods: list[Slot | None] = [*rules.slots] if balance is None or balance.periods else [None]
    by_value, left_out = _by_value(poems, only, balance)
    if len(periods) * len(by_value) > _MOST_SLOTS:
        raise InputError(f"This makes more than {_MOST_SLOTS:,} groups; choose longer periods or another field.")
    taken = Counter[str | None]()
    by_place = {(period, value): SlotDraw(period, value, rules, taken) for period in periods for value in by_value}
    left_out += _distribute(by_value, by_place, rules, has_periods=periods != [None])
    slots = list(by_place.values())
    for slot in slots:
        slot.shuffle(seed)
        left_out += slot.left_out
    # The emptiest slot goes next, so that an early slot cannot use up an author's cap.
    waiting = [(0, number) for number in range(len(slots))]
    while waiting:
        _stanzas, number = heapq.heappop(waiting)
        if slots[number].take_turn():
            heapq.heappush(waiting, (slots[number].stanzas, number))
    for slot in slots:
        slot.refit()
    return Sample([slot.result() for slot in slots], in_order(left_out))


def _by_value(
    poems: Iterable[Candidate], only: Container[Any] | None, balance: Balance | None
) -> tuple[dict[str, list[Candidate]], Counter[LeftOut]]:
    """Sort the poems by their value, and count the rest. Without a field to balance by, all have the value ""."""
    values_of = defaultdict(list)
    for value, keys in balance.values.items() if balance else ():
        for key in keys:
            values_of[key].append(value)
    found: dict[str, list[Candidate]] = {value: [] for value in (balance.values if balance else [""])}
    left_out = Counter[LeftOut]()
    for poem in poems:
        values = values_of[poem.key] if balance else [""]
        if only is not None and poem.key not in only:
            left_out[LeftOut.FILTERED] += 1
        elif len(values) == 1:
            found[values[0]].append(poem)
        else:
            left_out[LeftOut.SEVERAL_VALUES if values else LeftOut.NO_VALUE] += 1
    return {value: own for value, own in found.items() if own or not balance}, left_out


def _distribute(
    by_value: Mapping[str, list[Candidate]], slots: _Slots, rules: Rules, *, has_periods: bool
) -> Counter[LeftOut]:
    """Hand each poem to its slot, and count those that have none."""
    left_out, seen, most = Counter[LeftOut](), set(), rules.most
    placed = []
    for value, poems in by_value.items():
        for poem in poems:
            if not has_periods:
                placed.append((poem, slots[None, value]))
            elif poem.year is not None and rules.first_year <= poem.year <= rules.last_year:
                placed.append((poem, slots[rules.slot_of(poem.year), value]))
            else:
                left_out[LeftOut.NO_YEAR if poem.year is None else LeftOut.OUTSIDE_PERIOD] += 1
    for poem, slot in sorted(placed, key=lambda each: _precedence(each[0])):
        if fault := _fault(poem, rules.max_lines, most) or (poem.fingerprint in seen and LeftOut.DUPLICATE):
            slot.left_out[fault] += 1
        else:
            seen.add(poem.fingerprint)
            slot.pool[author_name(poem.author)].append(poem)
    return left_out


def _precedence(poem: Candidate) -> tuple[Any, ...]:
    """Order the copies of one text: the earliest stands, and one with an author before one without."""
    return by_year(poem), author_name(poem.author) is None, poem.author or "", poem.key


def _fault(poem: Candidate, max_lines: int, max_stanzas: int) -> LeftOut | None:
    if poem.stanzas < 1:
        return LeftOut.EMPTY
    if poem.longest_stanza > max_lines:
        return LeftOut.LONG_STANZA
    if poem.has_broken_line:
        return LeftOut.BROKEN_LINE
    return LeftOut.LONG_POEM if poem.stanzas > max_stanzas else None
