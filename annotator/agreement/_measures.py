"""Compute kappa, F1 and alpha. Each formula works on the sample and all its resamples at once, from sums by poem."""

from typing import NamedTuple

import numpy as np

from annotator.agreement._bootstrap import Bootstrap, Floats, Ints, Weights, ratio, resampled, sums
from annotator.agreement._comparisons import Comparisons
from annotator.agreement.figure import MEASURES, Figure, Reason

_BLOCK = 32
_RHYME, _ASSONANCE = 0, 1


def _yes_no_matrix(positive: int, *, linked_only: bool = False) -> Floats:
    """Return a matrix that sums the nine cells to four: yes from both, the first only, the second only, neither."""
    yes = np.eye(3)[positive]
    no = (1 - yes) * [1, 1, not linked_only]
    return np.array([np.outer(first, second).ravel() for first in (yes, no) for second in (yes, no)])


_RHYMES, _ASSONANCES = _yes_no_matrix(_RHYME), _yes_no_matrix(_ASSONANCE)
_KINDS = _yes_no_matrix(_RHYME, linked_only=True)


class _Totals(NamedTuple):
    compared: Floats
    same: Floats
    # The equal schemes to expect by chance, from each side's own frequencies and from both together.
    chance: Floats
    joint_chance: Floats
    cells: Floats

    def both_ways(self) -> "_Totals":
        """Return the totals with every comparison entered in both orders."""
        cells = self.cells + self.cells[[0, 3, 6, 1, 4, 7, 2, 5, 8]]
        return _Totals(2 * self.compared, 2 * self.same, 2 * self.joint_chance, 2 * self.joint_chance, cells)


def _totals(comparisons: Comparisons, weight: Floats, bootstrap: Bootstrap) -> _Totals:
    poems, poem = np.unique(comparisons.poem, return_inverse=True)
    draws = bootstrap.weights(len(poems))
    same = comparisons.schemes[0] == comparisons.schemes[1]
    by_poem = sums(poem, np.vstack([np.ones(len(same)), same, comparisons.cells]) * weight, len(poems))
    totals = resampled(by_poem, draws)
    chance, joint_chance = _chance(comparisons.schemes, poem, weight, draws) / totals[0]
    return _Totals(totals[0], totals[1], chance, joint_chance, totals[2:])


def _chance(schemes: Ints, poem: Ints, weight: Floats, draws: Weights) -> Floats:
    """Sum over schemes the product of the two sides' counts, and the square of their mean."""
    _, scheme = np.unique(schemes.ravel(), return_inverse=True)
    side, poem, weight = np.repeat([0, 1], len(poem)), np.concatenate([poem, poem]), np.concatenate([weight, weight])
    total = np.zeros((2, draws.shape[1]))
    # Most schemes occur in few poems, so blocks of schemes make far smaller products than one table would.
    for block in range(scheme.max() // _BLOCK + 1):
        chosen = np.flatnonzero(scheme // _BLOCK == block)
        poems, column = np.unique(poem[chosen], return_inverse=True)
        table = _weight_table(side[chosen], scheme[chosen] % _BLOCK, column, weight[chosen])
        counts = resampled(table, draws[poems])
        product = np.einsum("ij,ij->j", *counts)
        total += product, product / 2 + np.einsum("sij,sij->j", counts, counts) / 4
    return total


def _weight_table(side: Ints, scheme: Ints, poem: Ints, weight: Floats) -> Floats:
    table = np.zeros((2, scheme.max() + 1, poem.max() + 1))
    np.add.at(table, (side, scheme, poem), weight)
    return table


def _scheme_kappa(totals: _Totals) -> Floats:
    count, same, chance = totals[:3]
    # Weights are fractions, so with one scheme in use the difference is only nearly zero.
    return 1 - ratio(count - same, np.where(count - chance > 1e-9 * count, count - chance, 0))


def _kappa(table: Floats) -> Floats:
    both, first, second, neither = table
    expected = (both + first) * (first + neither) + (both + second) * (second + neither)
    return ratio(2 * (both * neither - first * second), expected)


def _f1(table: Floats) -> Floats:
    return ratio(2 * table[0], 2 * table[0] + table[1] + table[2])


def _alpha(kappa: Floats, values: Floats) -> Floats:
    """Return nominal alpha: the kappa of the coincidence table, corrected for the number of values."""
    return 1 - (1 - kappa) * (values - 1) / values


def _reasons(cells: Floats) -> list[Reason]:
    """Return why each measure would be undefined, given the sample's own nine cells."""
    rhyme = Reason.ONE_LABEL if (_RHYMES @ cells)[:3].any() else Reason.NO_RHYME
    assonance = Reason.ONE_LABEL if (_ASSONANCES @ cells)[:3].any() else Reason.NO_ASSONANCE
    kind = assonance if assonance is Reason.NO_ASSONANCE or (_KINDS @ cells).any() else Reason.NO_COMMON_LINKS
    return [
        Reason.NOTHING_SHARED,
        Reason.ONE_SCHEME,
        rhyme,
        rhyme,
        assonance,
        assonance,
        kind,
        Reason.ONE_SCHEME,
        rhyme,
    ]


def measure(comparisons: Comparisons, bootstrap: Bootstrap, *, pooled: bool) -> dict[str, Figure]:
    """Compute all measures, for two annotators or pooled over more. There must be a comparison."""
    if pooled:
        # Each unit weighs 1 in the totals, and each answer in the coincidences.
        others = comparisons.answers - 1
        totals = _totals(comparisons, 1 / (comparisons.answers * others), bootstrap).both_ways()
        coincidences = _totals(comparisons, 1 / others, bootstrap).both_ways()
    else:
        totals = _totals(comparisons, np.ones(len(comparisons)), bootstrap)
        coincidences = totals.both_ways()
    rhymes, assonances = _RHYMES @ totals.cells, _ASSONANCES @ totals.cells
    results = [
        totals.same / totals.compared,
        _scheme_kappa(totals),
        _kappa(rhymes),
        _f1(rhymes),
        _kappa(assonances),
        _f1(assonances),
        _kappa(_KINDS @ totals.cells),
        _alpha(_scheme_kappa(coincidences), coincidences.compared),
        _alpha(_kappa(_RHYMES @ coincidences.cells), coincidences.cells.sum(axis=0)),
    ]
    return dict(zip(MEASURES, bootstrap.figures(results, _reasons(totals.cells[:, 0])), strict=True))
