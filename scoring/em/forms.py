"""List the schemes that EM chooses among."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from corpora.verse import Scheme
from scoring.em.starts import Floats, Ints

# A longer stanza may also be one of these short forms, repeated.
_TILES = [Scheme(letters) for letters in ("a", "aa", "aaa", "abab", "abba", "abcb", "aabccb", "ababcc")]


@dataclass(frozen=True)
class Forms:
    """The schemes of one length. `links` is [scheme, pair of lines] and `leads` [scheme, line], both of 0 and 1."""

    schemes: list[Scheme]
    above: Ints
    below: Ints
    links: Floats
    leads: Floats

    @classmethod
    def of(cls, schemes: list[Scheme]) -> "Forms":
        groups = np.array([scheme.groups for scheme in schemes])
        pairs = sorted({pair for scheme in schemes for pair in _rhyming_lines(scheme)})
        above, below = np.array(pairs, np.int64).reshape(-1, 2).T
        # Groups are numbered by first appearance, so a new maximum is a group's first line.
        leads = np.diff(np.maximum.accumulate(groups, 1), prepend=-1) > 0
        return cls(schemes, above, below, (groups[:, above] == groups[:, below]).astype(float), leads.astype(float))

    def by_line(self, values: Floats) -> Floats:
        """Sum [stanza, pair of lines] into [stanza, line]."""
        sums = np.zeros((self.leads.shape[1], len(values)))
        np.add.at(sums, self.above, values.T)
        np.add.at(sums, self.below, values.T)
        return sums.T


class Inventory:
    def __init__(self, schemes: Iterable[Scheme]) -> None:
        self._known: dict[int, set[Scheme]] = defaultdict(set)
        for scheme in schemes:
            self._known[len(scheme)].add(scheme.without_assonance())

    def schemes(self, length: int) -> list[Scheme]:
        repeated = {Scheme((n // len(tile), tile.groups[n % len(tile)]) for n in range(length)) for tile in _TILES}
        return sorted(self._known[length] | repeated, key=lambda scheme: scheme.groups)


def _rhyming_lines(scheme: Scheme) -> Iterable[tuple[int, int]]:
    earlier: dict[int, list[int]] = defaultdict(list)
    for line, group in enumerate(scheme.groups):
        yield from ((above, line) for above in earlier[group])
        earlier[group].append(line)
