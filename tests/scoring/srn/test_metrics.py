import pytest
from scipy.stats import binomtest

from corpora.verse import Label
from scoring.srn import metrics

RHYME, ASSONANCE, NONE = Label


@pytest.mark.parametrize(("hits", "total"), [(0, 5), (37, 40), (9, 9)])
def test_a_share_has_wilsons_interval(hits, total):
    found = metrics.share(hits, total)
    assert (found.low, found.high) == pytest.approx(binomtest(hits, total).proportion_ci(method="wilson"), abs=1e-4)


def test_errors_that_cluster_in_poems_widen_the_interval():
    spread, clustered = metrics.ratio([9] * 20, [10] * 20), metrics.ratio([0, 0] + [10] * 18, [10] * 20)
    assert spread.value == clustered.value == 0.9
    assert clustered.low < spread.low - 0.05


def test_balanced_accuracy_weighs_both_sides_alike():
    labels = [(RHYME, RHYME), (RHYME, ASSONANCE), (ASSONANCE, NONE)] + [(NONE, NONE)] * 50
    assert metrics.balanced_accuracy(labels, {RHYME}).value == 0.75
    assert metrics.balanced_accuracy(labels, {RHYME, ASSONANCE}).value == pytest.approx(5 / 6)
    assert metrics.balanced_accuracy(labels[:2], {RHYME}) is None


def test_calibration_error_is_the_gap_to_the_share_right():
    assert metrics.calibration_error([(0.9, True), (0.9, False)] * 10) == pytest.approx(0.4)


def test_links_are_pairs_of_lines_in_one_group():
    assert metrics.link_counts([0, 0, 0, 1], [0, 0, 1, 1]) == (2, 5)
