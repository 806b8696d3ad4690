"""Turn answers into comparisons: two people's schemes for one unit, with their line pairs counted."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from annotator.agreement._bootstrap import Floats, Ints, numbered
from annotator.agreement.answers import Answer, Key
from corpora.verse import Scheme


@dataclass(frozen=True, slots=True)
class Comparisons:
    """All comparisons as arrays. The last axis of each array runs over the comparisons."""

    poem: Ints
    unit: Ints
    # How many people answered the unit.
    answers: Ints
    # These two have a row for each side.
    annotators: Ints
    schemes: Ints
    # Nine rows: line pairs by the first side's label, then the second's (rhyme, assonance, none).
    cells: Floats

    def __len__(self) -> int:
        return len(self.poem)

    def select(self, chosen: Ints) -> Self:
        arrays = (self.poem, self.unit, self.answers, self.annotators, self.schemes)
        poem, unit, answers, annotators, schemes = (array[..., chosen] for array in arrays)
        return type(self)(poem, unit, answers, annotators, schemes, self.cells[:, chosen])

    def by_pair(self) -> dict[tuple[int, int], Ints]:
        """Return the indexes of each two annotators' comparisons."""
        base = int(self.annotators.max(initial=0)) + 1
        codes = self.annotators[0] * base + self.annotators[1]
        order = np.argsort(codes, kind="stable")
        distinct, starts = np.unique(codes[order], return_index=True)
        parts = np.split(order, starts)[1:]
        return {divmod(code, base): part for code, part in zip(distinct.tolist(), parts, strict=True)}


def build(answers: Sequence[Answer], annotators: Mapping[Key, int]) -> tuple[Comparisons, list[tuple[Key, Key]]]:
    """Return the comparisons, and the units that were left out because their schemes differ in length."""
    units: dict[tuple[Key, Key], int] = {}
    schemes: dict[Scheme, int] = {}
    numbers = [
        (units.setdefault((poem, unit), len(units)), annotators[name], schemes.setdefault(scheme, len(schemes)))
        for name, poem, unit, scheme in answers
    ]
    table = np.array(numbers, dtype=np.int64).reshape(-1, 3)[::-1]
    # Sorts by unit and annotator, and keeps a person's last answer.
    _, kept = np.unique(table[:, 0] * len(annotators) + table[:, 1], return_index=True)
    unit, annotator, scheme = table[kept].T
    lines = np.array([len(each) for each in schemes], dtype=np.int64)[scheme]
    mismatched = np.unique(unit[1:][(unit[1:] == unit[:-1]) & (lines[1:] != lines[:-1])])
    sides = _answer_pairs(unit, np.flatnonzero((lines > 1) & ~np.isin(unit, mismatched)))
    poems, keys = numbered(poem for poem, _ in units), list(units)
    compared = unit[sides[0]]
    comparisons = Comparisons(
        np.array([poems[poem] for poem, _ in keys], dtype=np.int64)[compared],
        compared,
        np.bincount(unit)[compared],
        annotator[sides],
        scheme[sides],
        _cells(list(schemes), scheme[sides]),
    )
    return comparisons, [keys[number] for number in mismatched]


def _answer_pairs(unit: Ints, usable: Ints) -> Ints:
    """Return every two answers to one unit, as two rows of indexes. `unit` is sorted."""
    found, gap = [np.empty((2, 0), dtype=np.int64)], 0
    while len(usable):
        gap += 1
        usable = usable[usable + gap < len(unit)]
        usable = usable[unit[usable] == unit[usable + gap]]
        found.append(np.array([usable, usable + gap]))
    return np.hstack(found)


def _cells(schemes: Sequence[Scheme], sides: Ints) -> Floats:
    distinct, inverse = np.unique(sides[0] * len(schemes) + sides[1], return_inverse=True)
    links = [(_links(scheme.groups), _links(scheme.wide_groups)) for scheme in schemes]
    counts = []
    for code in distinct.tolist():
        a, b = divmod(code, len(schemes))
        both = _shared_links(schemes[a], schemes[b])
        everything = len(schemes[a]) * (len(schemes[a]) - 1) // 2
        counts.append((*both[:2], links[a][0], *both[2:], links[a][1], *links[b], everything))
    # Rhymes lie within the wider groups, and those within all pairs, so differences give the cells.
    nested = np.array(counts, dtype=np.float64).reshape(-1, 3, 3)
    cells = np.diff(np.diff(nested, axis=1, prepend=0), axis=2, prepend=0)
    return cells.reshape(-1, 9).T[:, inverse]


def _shared_links(first: Scheme, second: Scheme) -> list[int]:
    """Count the pairs that both put in one group, for rhyme groups and wider groups on either side."""
    if first.assonance_groups is None and second.assonance_groups is None:
        return [_links(zip(first.groups, second.groups, strict=True))] * 4
    return [
        _links(zip(ours, theirs, strict=True))
        for ours in (first.groups, first.wide_groups)
        for theirs in (second.groups, second.wide_groups)
    ]


def _links(groups: Iterable[Hashable]) -> int:
    """Count the line pairs within groups, in time linear in the lines."""
    return sum(math.comb(size, 2) for size in Counter(groups).values())
