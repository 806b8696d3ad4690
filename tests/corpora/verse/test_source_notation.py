from contextlib import suppress
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.verse import Scheme, SchemeError, notation, source_notation
from tests.strategies import schemes

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "name", "ours"),
    [
        ("xaxa", "tei", "abcb"),
        ("XAXA", "tei", "abcb"),
        ("xaxa", "letters", "abab"),
        ("aAaA", "tei", "abab"),
        ("ABaA", "caseless", "abaa"),
        ("aaAxx", "assonance", "aaAbc"),
        ("abba / cd'cd'", "tei", "abbacdcd"),
        ("a-b-b-a", "tei", "abba"),
        ("a-a-", "tei", "abac"),
        ("1, 12, 1", "tei", "aba"),
        ("ее", "tei", "aa"),
    ],
)
def test_foreign_letters(text, name, ours):
    assert source_notation.parse(text, name) == notation.parse(ours)


@pytest.mark.parametrize("name", ["tei", "letters", "assonance"])
def test_a_long_scheme_runs_through_x_and_on_into_capitals(name):
    text = "".join(2 * letter for letter in ascii_lowercase + "AB")
    assert source_notation.parse(text, name) == Scheme(n // 2 for n in range(56))


@pytest.mark.parametrize("text", ["None", "unknown", "irregular", "N/A", "Kreuzreim", "?", " "])
def test_words_are_not_schemes(text):
    with pytest.raises(SchemeError):
        source_notation.parse(text, "tei")


@pytest.mark.parametrize(
    ("labelled", "name"),
    [
        ([("AABB", ["tide", "time", "stone", "home"])], "tei"),
        ([("aaA", ["tide", "side", "time"])], "assonance"),
        ([("aBaB", ["Bach", "Wiesen", "Dach", "Riesen"])], "tei"),
    ],
)
def test_capitals_mark_assonance_only_beside_small_letters_and_where_words_do_not_rhyme(labelled, name):
    assert source_notation.guess_notation(labelled) == name


@seeded
@given(st.integers(1, 60).flatmap(schemes))
def test_any_scheme_is_read_back_from_our_letters_and_from_numbers(scheme):
    assert source_notation.parse(notation.write(scheme), "abbacus") == scheme
    numbers = " ".join(map(str, scheme.groups))
    assert {source_notation.parse(numbers, name) for name in source_notation.NOTATIONS} == {scheme.without_assonance()}


@seeded
@given(st.text("abxAB12-~* /'?ſ", max_size=10), st.sampled_from(list(source_notation.NOTATIONS)))
def test_any_text_gives_a_scheme_or_a_message(text, name):
    with suppress(SchemeError):
        assert 0 < len(source_notation.parse(text, name)) <= len(text)
