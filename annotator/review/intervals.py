"""A rate of wrong pairs from a random sample of units, whose pairs go wrong together."""

from collections.abc import Sequence
from typing import TypedDict

from corpora import wilson
from corpora.wilson import Z_95

# With fewer faulty units, their spread cannot be estimated.
_FEWEST_FAULTY = 5


class Rate(TypedDict):
    """`count` of `pairs`, from `units` units, with a 95% interval."""

    rate: float
    low: float
    high: float
    count: int
    pairs: int
    units: int


def clustered_rate(units: Sequence[tuple[int, int]], *, sampled: float = 0.0) -> Rate | None:
    """From (wrong pairs, all pairs) for each unit. `sampled` is the share of all units that the sample holds.

    Wilson's interval, for the number of independent pairs that would give the ratio's observed variance.
    """
    units = [unit for unit in units if unit[1]]
    count, pairs, n = sum(wrong for wrong, _ in units), sum(size for _, size in units), len(units)
    if not pairs:
        return None
    rate = low = high = count / pairs
    if sampled < 1:
        # Student's quantile for n - 1 degrees of freedom, to the first order.
        z = Z_95 + (Z_95**3 + Z_95) / (4 * max(n - 1, 1))
        low, high = wilson.interval(rate, _independent_pairs(units, rate, pairs) / (1 - sampled), z)
    return Rate(rate=rate, low=low, high=high, count=count, pairs=pairs, units=n)


def _independent_pairs(units: Sequence[tuple[int, int]], rate: float, pairs: int) -> float:
    squares = sum((wrong - rate * size) ** 2 for wrong, size in units)
    if squares < 1e-9 or sum(wrong > 0 for wrong, _ in units) < _FEWEST_FAULTY:
        cautious = float(len(units))
        return min(cautious, rate * (1 - rate) * pairs**2 / squares) if squares > 1e-9 else cautious
    variance = squares * len(units) / (len(units) - 1) / pairs**2
    return min(rate * (1 - rate) / variance, pairs)
