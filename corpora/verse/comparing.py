"""Comparing schemes, in time that grows with their lines and not with their pairs."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from corpora.verse import Scheme

Pair = tuple[int, int]


def links(groups: Sequence[int]) -> Iterator[Pair]:
    """Each line with the one before it in its group. Two groupings that differ at all differ in a link."""
    last: dict[int, int] = {}
    for line, group in enumerate(groups):
        if group in last:
            yield last[group], line
        last[group] = line


def differences(one: Scheme, other: Scheme) -> list[Pair]:
    """The links of either scheme that the two label differently, nearest first."""
    groupings = {one.groups, one.wide_groups, other.groups, other.wide_groups}
    found = {pair for groups in groupings for pair in links(groups) if one.label(*pair) != other.label(*pair)}
    return sorted(found, key=lambda pair: (pair[1] - pair[0], pair))


def count_pairs(groups: Iterable[Hashable]) -> int:
    """The number of pairs that share a group."""
    return sum(size * (size - 1) // 2 for size in Counter(groups).values())


def distance(one: Scheme, other: Scheme) -> int:
    """The pairs labelled differently, where rhyme against none counts twice."""
    return sum(
        count_pairs(ours) + count_pairs(theirs) - 2 * count_pairs(zip(ours, theirs, strict=True))
        for ours, theirs in ((one.groups, other.groups), (one.wide_groups, other.wide_groups))
    )


def shared(one: Scheme, other: Scheme) -> Scheme:
    """The rhymes that both have."""
    return Scheme(zip(one.groups, other.groups, strict=True))


def joined(groups: Sequence[int], pairs: Iterable[Pair]) -> list[int]:
    """The groups after those of each pair of lines have been merged."""
    parent = {group: group for group in groups}

    def root(group: int) -> int:
        while parent[group] != group:
            parent[group] = parent[parent[group]]
            group = parent[group]
        return group

    for i, j in pairs:
        parent[root(groups[j])] = root(groups[i])
    return [root(group) for group in groups]


class Couplets:
    """Tells whether two lines are in distant couplets: complete rhymes, the one ended well before the other begins.

    Whether those get one letter or two when they share a sound is a habit, not a mistake.
    """

    def __init__(self, scheme: Scheme) -> None:
        self._groups = scheme.groups
        self._last = {group: line for line, group in enumerate(scheme.groups)}
        self._first = {group: line for line, group in reversed(list(enumerate(scheme.groups)))}

    def distant(self, i: int, j: int) -> bool:
        above, below = self._groups[i], self._groups[j]
        complete = all(self._first[group] < self._last[group] for group in (above, below))
        return complete and self._last[above] + 1 < self._first[below]


def is_slip(typed: Scheme, meant: Scheme) -> bool:
    """Whether swapping two neighbouring letters, or dropping or doubling one, turns `meant` into `typed`."""
    ours, right = typed.groups, meant.groups
    start = next((line for line, (a, b) in enumerate(zip(ours, right, strict=True)) if a != b), None)
    if start is None:
        return False
    # Letters are named by first appearance, so a slip can lie some lines above the first difference.
    for at in range(max(0, start - 4), min(start + 1, len(right) - 1)):
        head, tail = right[:at], right[at:]
        if Scheme((*head, tail[1], tail[0], *tail[2:])).groups == ours:
            return True
        doubled, dropped = Scheme((*head, tail[0], *tail[:-1])), Scheme((*head, *tail[1:]))
        if len(tail) > 3 and (doubled.groups == ours or dropped.groups == ours[:-1]):
            return True
    return False
