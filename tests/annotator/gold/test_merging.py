from itertools import combinations
from random import Random

import pytest

from annotator.gold.merging import with_stanza
from corpora.verse import Scheme
from corpora.verse.notation import parse


@pytest.mark.parametrize(
    ("whole", "span", "stanza", "words", "expected"),
    [
        ("abcbdefe", range(4, 8), "abab", "- - - - - - - -", "abcbdede"),
        # A line that joins a rhyme joins it in the other stanza too.
        ("ababcd", range(3, 6), "aba", "tide stone side alone day bone", "ababcb"),
        # A line that leaves a rhyme leaves it in the other stanza too.
        ("aaaaa", range(3), "aba", "tide stone side ride wide", "abaaa"),
        # Of two lines that are parted, the one that ends alike keeps the rhyme.
        ("aaaa", range(2), "ab", "stone side ride wide", "abbb"),
        ("aaaa", range(2), "ab", "side stone ride wide", "abaa"),
        # Joining two lines does not join their partners in another stanza.
        ("abcabc", range(3), "aba", "tide day side ride way stone", "abaabc"),
        ("abcd a~c", range(2, 4), "aa", "tide day time rhyme", "abcc a~c"),
    ],
)
def test_a_corrected_stanza_keeps_the_links_that_it_can(whole, span, stanza, words, expected):
    assert with_stanza(parse(whole), span, parse(stanza), words.split()) == parse(expected)


def random_scheme(random, lines):
    groups = [random.randrange(4) for _ in range(lines)]
    wide = [random.randrange(6) for _ in range(4)]
    return Scheme(groups, [wide[group] for group in groups])


def test_the_poem_agrees_with_the_stanza_and_no_other_pair_changes():
    random, span, words = Random(1), range(3, 7), ["word"] * 10
    for _ in range(2000):
        whole, stanza = random_scheme(random, 10), random_scheme(random, 4)
        merged = with_stanza(whole, span, stanza, words)
        assert merged.select(span) == (stanza if whole.assonance_groups else stanza.without_assonance())
        others = [line for line in range(10) if line not in span]
        assert all(merged.label(i, j) == whole.label(i, j) for i, j in combinations(others, 2))
        assert with_stanza(whole, span, whole.select(span), words) == whole
