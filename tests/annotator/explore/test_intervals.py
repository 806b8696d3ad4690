import numpy as np
import pytest
from scipy import stats

from annotator.explore.intervals import Sample, difference
from benchmarks import interval_coverage as simulation


def sample(hits, sizes, first_name=0):
    names = np.arange(len(sizes)) + first_name
    return Sample(names, np.array(sizes), np.array([names, 0 * names, hits]), 1)


def test_single_observations_get_the_textbook_interval():
    for hits in (0, 1, 120, 400):
        (found,) = sample([1] * hits + [0] * (400 - hits), [1] * 400).intervals
        assert found == pytest.approx(stats.binomtest(hits, 400).proportion_ci(), abs=2e-4)


def test_the_variance_is_that_of_leaving_out_each_cluster():
    sizes, hits = np.array([40, 7, 300, 22, 90, 61]), np.array([30, 0, 100, 2, 0, 40])
    without = (hits.sum() - hits) / (sizes.sum() - sizes)
    share = hits.sum() / sizes.sum()
    variance = 5 / 6 * ((without - share) ** 2).sum()
    degrees = sizes.sum() ** 2 / (sizes**2).sum() - 1
    trials = share * (1 - share) / variance * (stats.t.ppf(0.975, sizes.sum() - 1) / stats.t.ppf(0.975, degrees)) ** 2
    high = stats.beta.ppf(0.975, share * trials + 1, (1 - share) * trials)
    assert sample(hits, sizes).intervals[0].high == pytest.approx(high)


def test_a_cluster_may_come_in_parts_and_an_empty_one_is_none():
    cells = np.array([[7, 7, 9, 7], [0, 0, 0, 1], [2, 3, 1, 4]])
    parts = Sample(np.array([7, 9, 7, 8]), np.array([4, 6, 5, 0]), cells, 2)
    assert (parts.clusters.tolist(), parts.counts.tolist(), parts.total) == ([7, 9], [6, 4], 15)
    assert parts.intervals[0] == sample([5, 1], [9, 6]).intervals[0]


def test_few_clusters_and_one_long_work_never_look_certain():
    assert sample([500], [1000]).intervals == [None]
    assert difference(sample([500], [1000]), sample([1, 2], [5, 5]), 0) is None
    assert sample([0] * 3, [1000] * 3).intervals[0] == pytest.approx((0, 0.708), abs=1e-3)
    assert sample([1000] * 3, [1000] * 3).intervals[0] == pytest.approx((0.292, 1), abs=1e-3)
    epic = sample([2000] + [1] * 30, [2000] + [5] * 30)
    assert epic.shares[0] > 0.9 and epic.intervals[0].low < 0.2


def test_authors_in_both_groups_are_left_out_of_both_at_once():
    habits, sizes = np.arange(20, 80, 2), [100] * 30
    early = sample(habits, sizes)
    paired, apart = (difference(sample(habits + 5, sizes, first), early, 0) for first in (0, 100))
    assert apart.low < 0 < paired.low < 0.05 < paired.high < apart.high


def test_authors_who_are_alike_in_both_groups_leave_room_for_one_who_is_not():
    same = sample([1, 0] * 10, [1] * 20)
    assert difference(same, same, 0).high > 0.1


def test_many_comparisons_widen_an_interval():
    (found,) = sample([1] * 120 + [0] * 280, [1] * 400).intervals_among(5)
    assert found == pytest.approx(stats.binomtest(120, 400).proportion_ci(0.99), abs=2e-4)


@pytest.mark.parametrize("clusters", [3, 20])
def test_intervals_hold_the_truth_in_simulation(clusters):
    held, width = simulation.share_coverage(simulation.WORLDS["3%, very unequal, habits alike"], clusters, 200)
    assert held >= 0.92 and width < {3: 0.9, 20: 0.1}[clusters]
    pair = simulation.PAIRS["40% and 32%, the same authors, like sizes"]
    assert simulation.difference_coverage(*pair, clusters, 200)[0] >= 0.92
