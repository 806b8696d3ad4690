"""Hypothesis strategies for verse."""

from hypothesis import strategies as st

from corpora.verse import Scheme


@st.composite
def schemes(draw, lines):
    """Any scheme of so many lines, with assonance or without."""
    numbers = st.lists(st.integers(0, lines - 1), min_size=lines, max_size=lines)
    groups, vowels = draw(numbers), draw(numbers)
    return Scheme(groups, [vowels[group] for group in groups] if draw(st.booleans()) else None)
