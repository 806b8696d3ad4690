"""Measure by simulation how often the 95% intervals of Explore hold the true share, or the true difference.

    python -m benchmarks.interval_coverage [--runs 2000]

Each cluster, a poem or an author, has a log-normal size and a share of its own from a beta distribution.
"""

import argparse
from typing import NamedTuple

import numpy as np

from annotator.explore.intervals import Sample, difference

CLUSTERS = (2, 3, 5, 10, 20, 50, 200)
LIKE, UNEQUAL = 0.5, 1.5
NINE_SHARES = np.array([30, 20, 12, 8, 6, 4, 3, 2, 15]) / 100


class World(NamedTuple):
    """`spread` is the deviation of the sizes' logarithms, and `likeness` the correlation within a cluster."""

    share: float
    likeness: float
    spread: float
    log_size: float = 4

    def sizes(self, random, clusters):
        return np.ceil(random.lognormal(self.log_size, self.spread, clusters)).astype(np.int64)

    def habits(self, random, clusters):
        weight = 1 / self.likeness - 1
        return random.beta(self.share * weight, (1 - self.share) * weight, clusters)


WORLDS = {
    "40%, one observation each": World(0.4, 0.3, 0, log_size=0),
    "40%, like sizes": World(0.4, 0.3, LIKE),
    "40%, very unequal sizes": World(0.4, 0.3, UNEQUAL),
    "40%, very unequal, habits alike": World(0.4, 0.05, UNEQUAL),
    "3%, very unequal, habits alike": World(0.03, 0.05, UNEQUAL),
    "3%, very unequal, the habit of a few": World(0.03, 0.3, UNEQUAL),
}
# The world of the first group, the second's share as a part of the first's, and the part of the clusters in both.
PAIRS = {
    "40% and 40%, other authors": (World(0.4, 0.3, UNEQUAL), 1, 0),
    "40% and 20%, half the authors in both": (World(0.4, 0.3, UNEQUAL), 0.5, 0.5),
    "40% and 40%, the same authors": (World(0.4, 0.3, UNEQUAL), 1, 1),
    "40% and 32%, the same authors, like sizes": (World(0.4, 0.3, LIKE), 0.8, 1),
    "40% and 32%, the same authors, one poem each": (World(0.4, 0.9, 0, log_size=0), 0.8, 1),
    "3% and 1.5%, other authors": (World(0.03, 0.05, UNEQUAL), 0.5, 0),
    "3% and 3%, the habit of a few": (World(0.03, 0.3, UNEQUAL), 1, 0),
}


def draw(random, world, habits, first_name=0):
    names, sizes = np.arange(len(habits)) + first_name, world.sizes(random, len(habits))
    return Sample(names, sizes, np.array([names, np.zeros_like(names), random.binomial(sizes, habits)]), 1)


def jackknife(sample, _random):
    return sample.intervals[0]


def percentile_bootstrap(sample, random):
    """The usual method, for comparison."""
    picks = random.integers(len(sample.sizes), size=(400, len(sample.sizes)))
    return np.quantile(sample.by_cluster(0)[picks].sum(axis=1) / sample.sizes[picks].sum(axis=1), [0.025, 0.975])


def share_coverage(world, clusters, runs, method=jackknife):
    """Return the part of the intervals that hold the true share, and their median width."""
    random = np.random.default_rng(clusters)
    found = [method(draw(random, world, world.habits(random, clusters)), random) for _ in range(runs)]
    return _summary(found, world.share)


def difference_coverage(world, factor, overlap, clusters, runs):
    random, found = np.random.default_rng(clusters), []
    own = clusters - round(overlap * clusters)
    for _ in range(runs):
        habits = world.habits(random, clusters + own)
        first, second = draw(random, world, habits[:clusters]), draw(random, world, factor * habits[own:], own)
        found.append(difference(first, second, 0))
    return _summary(found, world.share * (1 - factor))


def false_findings(clusters, runs, comparisons):
    """Return how often any of nine shares seems to differ between two groups that are drawn alike."""
    random, world, names = np.random.default_rng(clusters), World(0, 0.05, LIKE), np.arange(clusters)

    def group(first_name):
        sizes = world.sizes(random, clusters)
        counts = random.multinomial(sizes, random.dirichlet(NINE_SHARES * (1 / world.likeness - 1), clusters))
        owners, columns = counts.nonzero()
        return Sample(names + first_name, sizes, np.array([owners + first_name, columns, counts[owners, columns]]), 9)

    def finds_any(first, second):
        intervals = (difference(first, second, column, comparisons) for column in range(9))
        return any(low > 0 or high < 0 for low, high in intervals)

    return sum(finds_any(group(0), group(clusters)) for _ in range(runs)) / runs


def _summary(intervals, truth):
    low, high = np.array(intervals).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.median(high - low))


def _print_row(name, results):
    print(f"| {name} |", " | ".join(f"{100 * held:.0f} ({100 * width:.0f})" for held, width in results), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    print("| Coverage in per cent (median width in points), by clusters |", " | ".join(map(str, CLUSTERS)), "|")
    for name, world in WORLDS.items():
        _print_row(name, [share_coverage(world, clusters, runs) for clusters in CLUSTERS])
    for name in list(WORLDS)[2::3]:
        results = [share_coverage(WORLDS[name], clusters, runs, percentile_bootstrap) for clusters in CLUSTERS]
        _print_row(f"Percentile bootstrap: {name}", results)
    for name, pair in PAIRS.items():
        _print_row(f"Difference: {name}", [difference_coverage(*pair, clusters, runs) for clusters in CLUSTERS])
    for name, comparisons in (("each by itself", 1), ("widened for nine", 9)):
        rates = (false_findings(clusters, runs // 2, comparisons) for clusters in CLUSTERS)
        print(f"| False findings among nine shares, {name} |", " | ".join(f"{100 * rate:.0f}" for rate in rates), "|")


if __name__ == "__main__":
    main()
