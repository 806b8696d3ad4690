from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.verse import Label, Scheme, SchemeError, notation
from tests.strategies import schemes


def test_schemes_that_label_every_pair_alike_are_equal():
    assert notation.parse("baab") == notation.parse("abba") == Scheme([0, 1, 1, 0])
    assert notation.parse("-a-a") == notation.parse("abcb")


def test_abba_gives_two_rhymes_and_four_other_pairs():
    labels = [label for _, _, label in notation.parse("abba").pairs()]
    assert (labels.count(Label.RHYME), labels.count(Label.NONE)) == (2, 4)


@pytest.mark.parametrize(
    ("text", "groups", "wide"),
    [
        ("aaA", (0, 0, 1), (0, 0, 0)),
        ("AA", (0, 1), (0, 0)),
        ("aabb a~b", (0, 0, 1, 1), (0, 0, 0, 0)),
        ("aa2a2a", (0, 1, 1, 0), None),
        ("a b a", (0, 1, 0), None),
    ],
)
def test_notation_is_read(text, groups, wide):
    scheme = notation.parse(text)
    assert (scheme.groups, scheme.assonance_groups) == (groups, wide)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("ab?a", "“\\?”"), ("", "no letters"), ("aba", "3 letters for 4 lines"), ("aabb a~c", "the letter c")],
)
def test_bad_notation_names_its_cause(text, cause):
    with pytest.raises(SchemeError, match=cause):
        notation.parse(text, lines=4)


def test_a_rhyme_cannot_span_two_assonance_groups():
    with pytest.raises(SchemeError, match="same assonance group"):
        Scheme([0, 0], [0, 1])


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 80).flatmap(schemes), st.booleans())
def test_any_scheme_survives_its_notation(scheme, dashes):
    assert notation.parse(notation.write(scheme, dashes=dashes), len(scheme)) == scheme


def test_a_chain_of_thousands_of_joins_makes_one_assonance():
    names = [notation.letter(number) for number in range(20_000)]
    joins = [f"{first}~{second}" for first, second in pairwise(names)]
    scheme = notation.parse(" ".join(["".join(names), *joins]))
    assert (len(set(scheme.groups)), set(scheme.wide_groups)) == (20_000, {0})
