"""Figures that compare suggestions with people's labels. No torch."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from corpora import wilson
from corpora.verse import Label
from corpora.verse.comparing import count_pairs

__all__ = ["Estimate", "balanced_accuracy", "calibration_error", "link_counts", "ratio", "share"]

_Z = 1.96
_RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def share(hits: int, total: int) -> Estimate:
    """Return `hits / total` with Wilson's interval."""
    return Estimate(hits / total, *wilson.interval(hits / total, total, _Z))


def ratio(hits: ArrayLike, totals: ArrayLike) -> Estimate:
    """Summed hits over summed totals, given by poem.

    A poem's stanzas fail together, so whole poems are resampled. Wilson's interval is the least width,
    since resampling finds no doubt in one poem or in a perfect score.
    """
    rows = np.column_stack([hits, totals])
    rows = rows[rows[:, 1] > 0]
    random = np.random.default_rng(0)
    sums = np.array([rows[random.integers(len(rows), size=len(rows))].sum(0) for _ in range(_RESAMPLES)])
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975]).tolist()
    plain = share(*rows.sum(0).tolist())
    return Estimate(plain.value, min(low, plain.low), max(high, plain.high))


def balanced_accuracy(labels: Iterable[tuple[Label, Label]], positive: Collection[Label]) -> Estimate | None:
    """From (true, predicted): the mean of the shares of `positive` pairs found and of `none` pairs refused."""
    counts = Counter((true in positive, got in positive) for true, got in labels if true in (*positive, Label.NONE))
    totals = {side: counts[side, True] + counts[side, False] for side in (True, False)}
    if not all(totals.values()):
        return None
    sides = [share(counts[side, side], total) for side, total in totals.items()]
    value = sum(side.value for side in sides) / 2
    below = math.hypot(*(side.value - side.low for side in sides)) / 2
    above = math.hypot(*(side.high - side.value for side in sides)) / 2
    return Estimate(value, value - below, value + above)


def calibration_error(results: Sequence[tuple[float, bool]]) -> float:
    """From (confidence, right): the mean gap between the two, over ten bins of equal size."""
    ordered = np.array(sorted(results, key=lambda result: result[0]), float)
    bins = np.array_split(ordered[:, 0] - ordered[:, 1], min(10, len(ordered)))
    return float(np.mean([abs(gaps.mean()) for gaps in bins]))


def link_counts(gold: Sequence[int], suggested: Sequence[int]) -> tuple[int, int]:
    """The numerator and denominator of F1 over pairs of lines that share a group."""
    return 2 * count_pairs(zip(gold, suggested, strict=True)), count_pairs(gold) + count_pairs(suggested)
