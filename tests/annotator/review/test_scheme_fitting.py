import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.review.scheme_fitting import closest_scheme, consistent_verdicts, fits
from corpora.verse import Label, Scheme, SchemeError, notation
from corpora.verse.comparing import differences, distance, is_slip
from corpora.verse.notation import parse
from tests.strategies import schemes

RHYME, ASSONANCE, NONE = Label


@pytest.mark.parametrize(
    ("start", "verdicts", "hint", "expected"),
    [
        ("abba", {(0, 3): NONE}, None, "abbc"),
        ("abba", {(0, 3): NONE}, "abab", "abab"),
        ("abcb", {(0, 2): RHYME}, None, "abab"),
        ("aabb", {(2, 3): ASSONANCE}, None, "aaBB"),
        ("aaaa", {(1, 2): NONE}, "aabb", "aabb"),
        ("aabb", {(0, 1): RHYME}, "abab", "aabb"),
        ("abbacdef", {(0, 3): NONE}, "ababccdd", "ababcdef"),
    ],
)
def test_a_verdict_makes_one_edit_and_the_hint_only_breaks_ties(start, verdicts, hint, expected):
    assert notation.write(closest_scheme(parse(start), verdicts, hint=hint and parse(hint))) == expected


@settings(max_examples=40)
@given(schemes(9), schemes(9), st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=20))
def test_it_fits_any_verdicts_that_some_scheme_fits(start, truth, pairs):
    verdicts = {(i, j): truth.label(i, j) for i, j in pairs if i < j}
    assert fits(closest_scheme(start, verdicts), verdicts)


def test_a_long_unit_keeps_what_no_verdict_touches():
    couplets = Scheme(line // 2 for line in range(2000))
    found = closest_scheme(couplets, {(0, 1): NONE, (500, 501): ASSONANCE, (1001, 1002): RHYME})
    assert [found.label(*pair) for pair in [(0, 1), (500, 501), (1001, 1002)]] == [NONE, ASSONANCE, RHYME]
    assert found.select(range(1100, 2000)) == couplets.select(range(1100, 2000))


def test_the_newest_of_contradictory_verdicts_hold():
    verdicts = {(0, 1): RHYME, (1, 2): RHYME, (0, 2): NONE}
    assert consistent_verdicts(verdicts, 3) == {(1, 2): RHYME, (0, 2): NONE}
    with pytest.raises(SchemeError):
        closest_scheme(parse("aaa"), verdicts)


@given(schemes(7), schemes(7))
def test_only_equal_schemes_have_no_differences(one, other):
    assert (one == other) == (not differences(one, other)) == (distance(one, other) == 0)


@pytest.mark.parametrize(
    ("typed", "meant", "slip"),
    [("abba", "abab", True), ("aaabbc", "aabbcc", True), ("abbccd", "aabbcc", True), ("abcd", "abab", False)],
)
def test_a_slip_is_a_swap_or_a_shift(typed, meant, slip):
    assert is_slip(parse(typed), parse(meant)) is slip
