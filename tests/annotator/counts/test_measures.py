from collections import Counter

import numpy as np
import pytest

from annotator.counts import measures, reading, rhymes, words
from annotator.counts.categories import StanzaKind
from annotator.counts.listing import Listing
from annotator.editing import removals
from corpora.verse import Poem, Scheme, Stanza
from tests.annotator.counts.helpers import count
from tests.annotator.explore.helpers import ANTHOLOGY, ending, gold_corpus
from tests.factories import poem

pytestmark = pytest.mark.django_db

LEFT_OUT = {"duplicate": 1, "without_gold": 1, "broken_line": 1}


def test_whole_poems_and_ranges_of_lines_account_for_every_poem_and_lead_to_their_verses():
    corpus = count(gold_corpus(*ANTHOLOGY), "gold")
    with reading.opened(corpus, "gold") as figures:

        def totals(measure):
            return figures.tally(measure).totals()

        whole = {"across_unknown": 2, "abcabcde": 1, "aaaa": 1, "aa": 1}
        assert totals(measures.WHOLE_SCHEME) == whole | LEFT_OUT
        # Gold for single stanzas gives the lines within one stanza, but not those of two.
        assert (
            totals(measures.line_range(2, 4)) == {"aba": 1, "aab": 1, "abc": 1, "aaa": 1, "other_length": 1} | LEFT_OUT
        )
        assert totals(measures.line_range(4, 5)) == {"across_unknown": 2, "ab": 1, "other_length": 2} | LEFT_OUT
        assert totals(measures.line_range(5, 8, of=8)) == {"aabb": 1, "abcd": 1, "other_length": 3} | LEFT_OUT
        assert sum(totals(measures.FORM).values()) == sum(totals(measures.FORM_FIT).values()) == len(ANTHOLOGY)

        everything = np.ones(len(figures.poems), bool)
        for measure in (measures.line_range(5, 8), measures.SCHEME, measures.BAND, measures.Partners("tide")):
            for value, number in totals(measure).items():
                found = Listing(figures, measure, everything, value.__eq__)
                assert len(found) == len(found[:]) == number
                assert [place for start in range(0, number + 2, 2) for place in found[start : start + 2]] == found[:]
        (place,) = Listing(figures, measures.line_range(5, 8), everything, "abcd".__eq__)[:]
        assert (place.poem_id, place.lines) == (corpus.poems.get(title="Tercets").pk, range(4, 8))

        among = words.pairs_among(figures.counting, ["tide", "side", "wide"], figures.poems.ids.tolist())
        assert among == {("side", "tide"): 3, ("tide", "tide"): 1, ("tide", "wide"): 1}


def test_a_removed_poem_leaves_the_tallies_at_once_and_the_dictionary_when_it_is_counted():
    corpus = count(gold_corpus(ANTHOLOGY[0], ANTHOLOGY[3]), "gold")
    removals.remove(corpus, poem_ids=[corpus.poems.get(title="Echo").pk])
    with reading.opened(corpus, "gold") as figures:
        assert not figures.is_current and figures.tally(measures.SCHEME).totals() == {"abab": 1, "aabb": 1}
    count(corpus, "gold")
    assert [words.look_up(figures.counting, word) for word in ("tide", "orange")] == [("tide", "tide", 1), None]


def test_odd_words_and_very_long_schemes_are_stored_and_found():
    long = "".join(chr(0x4E00 + 7919 * n % 9973) for n in range(1500))
    odd = poem(ending("a_b", "axb", long, "tide"), schemes=["aabb"])
    odd["stanzas"][0]["end_words"] = ["a_b", "axb", long, "tide"]
    endless = {"language": "en", "stanzas": [{"lines": ending(*["tide"] * 1500), "groups": list(range(1500))}]}
    with reading.opened(count(gold_corpus(odd, endless), "gold"), "gold") as figures:
        assert [word.folded for word in words.WordsLike(figures.counting, "a_*")[:9]] == ["a_b"]
        assert len(words.WordsLike(figures.counting, "%")) == 0
        assert len(words.WordsLike(figures.counting, "t*d*")) == 1
        assert words.look_up(figures.counting, long).pairs == 1
        assert figures.tally(measures.line_range(1499, 1500, of=1500)).totals() == {"ab": 1, "other_length": 1}


def test_a_long_poems_scheme_is_not_gone_through_for_each_stanza(monkeypatch):
    long = Poem(
        id="long",
        stanzas=[Stanza(["on to the tide", "on to the stone"], scheme=Scheme("ab")) for _ in range(100)],
        scheme=Scheme([*range(199), 0]),
    )
    lengths = []
    monkeypatch.setattr(rhymes, "Counter", lambda groups: lengths.append(len(groups)) or Counter(groups))
    assert Counter(rhymes.stanza_kinds(long)) == {StanzaKind.UNRHYMED: 98, StanzaKind.ONLY_ACROSS: 2}
    assert sum(lengths) <= 3 * 200
