import pytest

from annotator.agreement import Match, Reason, anchoring, proportion


@pytest.mark.parametrize(("hits", "total"), [(81, 263), (1, 29), (15, 16)])
def test_wilsons_bounds_are_where_the_score_test_just_rejects(hits, total):
    figure = proportion(hits, total)
    scores = [(hits / total - p) / (p * (1 - p) / total) ** 0.5 for p in (figure.low, figure.high)]
    assert scores == pytest.approx([1.959964, -1.959964])


def test_a_proportion_keeps_within_its_ends():
    assert (proportion(0, 7).low, proportion(7, 7).high) == (0, 1)
    assert proportion(0, 0).reason is Reason.NO_ANSWERS


def matches(shown, poems, hits, answers=1):
    return [Match((shown, poem), shown, poem < hits) for poem in range(poems) for _ in range(answers)]


def test_anchoring_is_the_rate_when_shown_minus_the_rate_when_hidden():
    found = anchoring(matches(True, 200, 180) + matches(False, 100, 60))
    assert (found.shown.value, found.hidden.value, found.difference.value) == pytest.approx((0.9, 0.6, 0.3))
    half = 1.96 * (0.9 * 0.1 / 200 + 0.6 * 0.4 / 100) ** 0.5
    assert (found.difference.low, found.difference.high) == pytest.approx((0.3 - half, 0.3 + half), abs=0.02)


def test_more_answers_to_the_same_poems_do_not_narrow_the_interval():
    few, many = (anchoring(matches(True, 40, 30, n) + matches(False, 20, 9, n)) for n in (1, 8))
    assert many.difference == few.difference
    assert (many.shown_answers, many.shown_poems, many.hidden_answers, many.hidden_poems) == (320, 40, 160, 20)


def test_anchoring_needs_both_kinds_of_answer():
    assert anchoring([]).difference.reason is Reason.NO_ANSWERS
    assert anchoring(matches(True, 9, 4)).difference.reason is Reason.NONE_HIDDEN
    assert anchoring(matches(False, 9, 4)).difference.reason is Reason.NONE_SHOWN
    assert anchoring(matches(True, 50, 40) + matches(False, 4, 2)).difference.interval_reason is Reason.FEW_POEMS
