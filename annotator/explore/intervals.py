"""Compute 95% intervals for shares, and for their differences, where what is counted comes in clusters.

A cluster is a poem or an author. The variance is the jackknife's, which leaves out each cluster in turn and so needs no
random numbers. Korn and Graubard's method turns it into an interval, and Zou and Donner's joins two intervals into
one for a difference. docs/compare.md gives the reasons and the measured coverage.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_TAIL = 0.025
# With fewer, two groups can seem to move together by chance, which would make a difference look certain.
_CLUSTERS_FOR_CORRELATION = 10


class Interval(NamedTuple):
    low: float
    high: float


class Sample:
    """A group's counts by cluster. Each `sizes[i]` is what a share is taken of, in the cluster named `clusters[i]`.

    `cells` has three rows: a cluster, a column below `columns`, and a count. A cluster may be named many times.
    """

    def __init__(self, clusters: Ints, sizes: Ints, cells: Ints, columns: int) -> None:
        self.clusters, places = np.unique(clusters[sizes > 0], return_inverse=True)
        self.sizes = np.bincount(places, sizes[sizes > 0])
        self.total = int(sizes.sum())
        keys, places = np.unique(np.searchsorted(self.clusters, cells[0]) * columns + cells[1], return_inverse=True)
        self._cluster, self._column = np.divmod(keys, columns)
        self._count = np.bincount(places, cells[2])
        self.counts = np.bincount(self._column, self._count, columns).astype(np.int64)
        self.shares = self.counts / max(self.total, 1)

    @property
    def effective_clusters(self) -> float:
        """Return Kish's number: how many clusters of equal size would carry as much weight as these."""
        return float(self.total**2 / (self.sizes**2).sum())

    @cached_property
    def intervals(self) -> list[Interval | None]:
        """Return an interval for each column. A single cluster gives none."""
        return self.intervals_among(1)

    def intervals_among(self, comparisons: int) -> list[Interval | None]:
        """Return intervals so wide that as many as `comparisons` hold together 95 times in 100 (Bonferroni)."""
        if len(self.clusters) < 2:
            return [None] * len(self.counts)
        # Imported here, or every command would wait for it.
        from scipy.special import betaincinv, stdtrit

        share, variance, tail = self.shares, self._variances(), _TAIL / comparisons
        degrees = max(self.effective_clusters - 1, 1)
        for_few_clusters = (stdtrit(self.total - 1, tail) / stdtrit(degrees, tail)) ** 2
        varies = variance > 0
        trials = np.minimum(share * (1 - share) / np.where(varies, variance, 1), self.total) * for_few_clusters
        # Where all clusters agree, as at 0% and 100%, each is taken for one observation.
        trials = np.where(varies, trials, self.effective_clusters)
        hits, misses = share * trials, (1 - share) * trials
        low = np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0)
        high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1)
        return [Interval(*ends) for ends in zip(low.tolist(), high.tolist(), strict=True)]

    def _variances(self) -> Floats:
        """Add up the squares of `shifts` for all columns at once, without a table of all clusters by all columns."""
        rest = self.total - self.sizes
        if_absent = self.shares**2 * ((self.sizes / rest) ** 2).sum()
        expected = self.shares[self._column] * self.sizes[self._cluster]
        present = ((expected - self._count) ** 2 - expected**2) / rest[self._cluster] ** 2
        squares = if_absent + np.bincount(self._column, present, len(self.counts))
        beyond_rounding = squares > 1e-13 * if_absent
        return np.where(beyond_rounding, squares * (1 - 1 / len(self.clusters)), 0)

    def by_cluster(self, column: int) -> Floats:
        own = self._column == column
        return np.bincount(self._cluster[own], self._count[own], len(self.clusters)).astype(np.float64)

    def shifts(self, column: int) -> Floats:
        """Return how far a column's share moves when each cluster is left out."""
        without: Floats = (self.counts[column] - self.by_cluster(column)) / (self.total - self.sizes)
        return without - float(self.shares[column])


def difference(first: Sample, second: Sample, column: int, comparisons: int = 1) -> Interval | None:
    """Return the interval of the first share minus the second, if both have one."""
    one, other = first.intervals_among(comparisons)[column], second.intervals_among(comparisons)[column]
    if one is None or other is None:
        return None
    a, b = float(first.shares[column]), float(second.shares[column])
    correlation = _correlation(first, second, column)

    def margin(x: float, y: float) -> float:
        return math.sqrt(max(x**2 + y**2 - 2 * correlation * x * y, 0))

    return Interval(a - b - margin(a - one.low, other.high - b), a - b + margin(one.high - a, b - other.low))


def _correlation(first: Sample, second: Sample, column: int) -> float:
    """Return how the two shares move together when a cluster that is in both groups is left out of both at once."""
    _shared, here, there = np.intersect1d(first.clusters, second.clusters, assume_unique=True, return_indices=True)
    one, other = first.shifts(column), second.shifts(column)
    scale = float(np.linalg.norm(one) * np.linalg.norm(other))
    found = float(one[here] @ other[there]) / scale if scale > 1e-18 else 0.0
    clusters = min(first.effective_clusters, second.effective_clusters)
    if found <= 0 or clusters < _CLUSTERS_FOR_CORRELATION:
        return min(found, 0)
    # A continuity correction. Without it, authors who are all alike in both groups would give an interval of no width.
    return max(found - 2 / clusters, 0)
