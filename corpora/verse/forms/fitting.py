"""Holds a poem's rhymes against one pattern, and counts how far they miss it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from corpora.verse.forms.patterns import ANY_RHYME, UNRHYMED
from corpora.verse.forms.rhymes import Rhymes

# A part of a pattern on the poem: its first line, and for each line the number of its rhyme or another sign.
Placed = tuple[int, Sequence[int | str]]
_TERCET = 3
_QUATRAIN = 4
# How many neighbours are compared, of lines or of groups.
_REACH = 8


@dataclass(slots=True)
class Fit:
    """`misses` is about the number of lines that would have to change, and `departing` has the lines concerned.

    Past `allowed` misses, the counting may stop short.

    `odd_breaks` counts stanza breaks inside a part. `unknown` counts the rhymes across stanzas that the pattern asks
    for and the scheme says nothing of, and `unlikely` those of them that the spelling does not bear out.
    """

    allowed: int
    misses: int = 0
    departing: set[int] = field(default_factory=set)
    odd_breaks: int = 0
    unknown: int = 0
    unlikely: int = 0
    presumed: bool = False

    def miss(self, count: int, lines: Iterable[int]) -> None:
        self.misses += count
        self.departing.update(lines)


def fit(rhymes: Rhymes, parts: Sequence[Placed], allowed: int) -> Fit:
    """Return how the poem fits the parts."""
    found = Fit(allowed)
    lines_of: dict[int | str, list[int]] = defaultdict(list)
    for start, signs in parts:
        for line, sign in enumerate(signs, start):
            lines_of[sign].append(line)
            found.odd_breaks += line > start and line in rhymes.breaks
    for sign, lines in lines_of.items():
        if sign == ANY_RHYME:
            _check_any_rhyme(rhymes, lines, found)
        elif sign == UNRHYMED:
            _check_unrhymed(rhymes, lines, found)
        else:
            _check_rhyme(rhymes, lines, found)
        if found.misses > allowed:
            return found
    for part in parts:
        _check_apart(rhymes, part, found)
    return found


def _check_rhyme(rhymes: Rhymes, lines: list[int], found: Fit) -> None:
    """Check lines that have one letter in the pattern."""
    if rhymes.across_stanzas:
        _check_together(rhymes, lines, found)
        return
    by_stanza = defaultdict(list)
    for line in lines:
        by_stanza[rhymes.stanza_of[line]].append(line)
    for own in by_stanza.values():
        _check_together(rhymes, own, found)
        if found.misses > found.allowed:
            return
    for above, below in pairwise(by_stanza.values()):
        found.presumed = True
        found.unknown += 1
        found.unlikely += not any(
            rhymes.end_alike(first, second) for first in above[-_REACH:] for second in below[:_REACH]
        )


def _check_together(rhymes: Rhymes, lines: list[int], found: Fit) -> None:
    """Take the most lines that rhyme with each other as right. If no two do, all depart."""
    if len({rhymes.groups[line] for line in lines}) == 1:
        return
    most = max(_rhyming_sets(rhymes, lines, found.allowed + 2), key=len)
    found.miss(len(lines) - len(most), set(lines) - set(most) if len(most) > 1 else lines)


def _rhyming_sets(rhymes: Rhymes, lines: list[int], most: int) -> list[list[int]]:
    """Divide the lines into `most` sets at most, by their groups. A group may go on with an earlier one's rhyme."""
    groups = defaultdict(list)
    for line in lines:
        groups[rhymes.groups[line]].append(line)
    sets: list[list[int]] = []
    for group in groups.values():
        # Only the first and the latest are tried, so that a long poem on one rhyme takes linear time.
        earlier = next((each for each in (*sets[:1], *sets[-_REACH:]) if _goes_on(rhymes, each, group)), None)
        if earlier:
            earlier.extend(group)
        else:
            sets.append(group)
        if len(sets) == most:
            break
    return sets


def _goes_on(rhymes: Rhymes, earlier: list[int], later: list[int]) -> bool:
    """Tell whether two groups are one rhyme: they share an end word, or each is a rhyme and they end alike.

    Where a sound comes back, many people and the model take a new letter, and write abab bcbc as abab cdcd.
    """
    test = rhymes.end_alike if len(earlier) > 1 and len(later) > 1 else rhymes.rhyme
    return any(test(first, second) for first in earlier[-_REACH:] for second in later[:_REACH])


def _check_any_rhyme(rhymes: Rhymes, lines: list[int], found: Fit) -> None:
    """Check lines that may rhyme with any other. Two that do not are one missed rhyme, if they stand near."""
    lone = [line for line in lines if line in rhymes.lone_lines]
    if lone and not rhymes.across_stanzas:
        found.presumed = True
        lone = [line for line in lone if not _may_rhyme_in_another_stanza(rhymes, line)]
    while lone:
        taken = 2 if len(lone) > 1 and lone[1] - lone[0] <= _QUATRAIN else 1
        found.miss(1, lone[:taken])
        del lone[:taken]


def _may_rhyme_in_another_stanza(rhymes: Rhymes, line: int) -> bool:
    stanza = rhymes.stanza_of[line]
    if rhymes.stanza_lengths[stanza] <= _TERCET:
        return True
    near = range(max(0, line - _REACH), min(len(rhymes), line + _REACH + 1))
    return any(rhymes.stanza_of[other] != stanza and rhymes.end_alike(line, other) for other in near)


def _check_unrhymed(rhymes: Rhymes, lines: list[int], found: Fit) -> None:
    """Check lines that have `-` in the pattern. Their sound may come back further off."""
    for line in lines:
        near = range(max(0, line - _TERCET), min(len(rhymes), line + _TERCET + 1))
        if any(other != line and rhymes.groups[other] == rhymes.groups[line] for other in near):
            found.miss(1, [line])


def _check_apart(rhymes: Rhymes, part: Placed, found: Fit) -> None:
    """Check that a part keeps its rhymes apart. A sound may come back in another part."""
    start, signs = part
    rhyme_of: dict[Hashable, int] = {}
    merged = defaultdict(list)
    for line, sign in enumerate(signs, start):
        is_in_place = isinstance(sign, int) and line not in found.departing
        if is_in_place and rhyme_of.setdefault(rhymes.groups[line], int(sign)) != sign:
            merged[sign].append(line)
    for lines in merged.values():
        found.miss(1, lines)
