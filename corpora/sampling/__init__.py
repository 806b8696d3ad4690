"""Draw a sample that is balanced by time and author, from a few facts about each poem. See docs/sampling.md."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from corpora.sampling._slot import SlotDraw, in_order
from corpora.sampling.results import AuthorShare, LeftOut, Sample, Shortfall, SlotSample, describe
from corpora.sampling.rules import Candidate, Rules, candidate
from corpora.slots import Slot
from corpora.statistics import author_name

__all__ = [
    "AuthorShare",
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


def draw(poems: Iterable[Candidate], *, rules: Rules | None = None, seed: int = 0) -> Sample:
    """The same poems, rules and seed give the same sample, in whatever order the poems come."""
    rules = rules or Rules()
    taken = Counter[str | None]()
    slots = {slot: SlotDraw(slot, rules, taken) for slot in rules.slots}
    left_out = _distribute(poems, slots, rules)
    for slot in slots.values():
        slot.shuffle(seed)
        left_out += slot.left_out
    # The emptiest slot goes next, so that an early slot cannot use up an author's cap.
    waiting = [(0, slot) for slot in slots]
    while waiting:
        slot = slots[heapq.heappop(waiting)[1]]
        if slot.take_turn():
            heapq.heappush(waiting, (slot.stanzas, slot.slot))
    for slot in slots.values():
        slot.refit()
    return Sample([slot.result() for slot in slots.values()], in_order(left_out))


def _distribute(poems: Iterable[Candidate], slots: Mapping[Slot, SlotDraw], rules: Rules) -> Counter[LeftOut]:
    """Hand each poem to its slot, and count those that have none."""
    left_out, seen, most = Counter[LeftOut](), set(), rules.most
    years = defaultdict(list)
    for poem in poems:
        if poem.year is not None and rules.first_year <= poem.year <= rules.last_year:
            years[poem.year].append(poem)
        else:
            left_out[LeftOut.NO_YEAR if poem.year is None else LeftOut.OUTSIDE_PERIOD] += 1
    # Of several copies the earliest stands, and one with an author before one without.
    for year in sorted(years):
        slot = slots[rules.slot_of(year)]
        for poem in sorted(
            years[year], key=lambda poem: (author_name(poem.author) is None, poem.author or "", poem.key)
        ):
            if fault := _fault(poem, rules.max_lines, most) or (poem.fingerprint in seen and LeftOut.DUPLICATE):
                slot.left_out[fault] += 1
            else:
                seen.add(poem.fingerprint)
                slot.pool[author_name(poem.author)].append(poem)
    return left_out


def _fault(poem: Candidate, max_lines: int, max_stanzas: int) -> LeftOut | None:
    if poem.stanzas < 1:
        return LeftOut.EMPTY
    if poem.longest_stanza > max_lines:
        return LeftOut.LONG_STANZA
    if poem.has_broken_line:
        return LeftOut.BROKEN_LINE
    return LeftOut.LONG_POEM if poem.stanzas > max_stanzas else None
