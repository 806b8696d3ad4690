"""The check's work, counted in queries, rows and calls of the network."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.review import checking, queue, word_pairs
from corpora.verse import notation
from scoring.srn._lexicon import Sounds
from tests import factories
from tests.annotator.review.helpers import ending_in

pytestmark = pytest.mark.django_db


def unchecked(count, words="tide stone side alone", letters="abab", name="Harbour"):
    openings = [f"{letters} verse {'a' * n} ends in" for n in range(count)]
    poems = [factories.poem(ending_in(words, opening), schemes=[letters], id=opening) for opening in openings]
    return factories.corpus_of(*poems, name=name, again="separate")


def test_more_poems_take_no_more_queries_or_calls_of_the_network(monkeypatch):
    calls, logits = [], Sounds.logits
    monkeypatch.setattr(Sounds, "logits", lambda *arguments: calls.append(1) or logits(*arguments))
    costs = []
    for count in (2, 20):
        corpus = unchecked(count, name=str(count))
        calls.clear()
        with CaptureQueriesContext(connection) as queries:
            assert checking.check(corpus) == count
        costs.append((len(queries), len(calls)))
    assert costs[0] == costs[1]
    assert costs[0][1] > 0


def test_only_the_uses_of_word_pairs_that_are_labelled_both_ways_are_read(monkeypatch):
    read, look_up = {}, word_pairs.look_up
    monkeypatch.setattr(word_pairs, "look_up", lambda *arguments: read.update(found := look_up(*arguments)) or found)
    checking.check(corpus := unchecked(3))
    checking.check(unchecked(1, "tide side", "aa"))
    assert read == {}
    checking.check(unchecked(1, "stone alone", "ab"))
    assert {key: len(uses) for key, uses in read.items()} == {word_pairs.key("en", "stone", "alone"): 3}
    (item,) = queue.open_items(corpus)
    assert (item.scheme, "both_ways" in item.codes) == (notation.parse("ab"), True)


def test_poems_are_checked_alike_in_one_batch_and_in_several(monkeypatch):
    found = []
    for name, size in (("Whole", 50), ("Parts", 1)):
        monkeypatch.setattr(checking, "_BATCH_POEMS", size)
        unchecked(1, letters="abcb", name=name)
        corpus = unchecked(6, name=name)
        assert checking.check(corpus) == 7
        found.append([(item.codes, item.proposal) for item in queue.open_items(corpus)])
    assert found[0] == found[1] == [(" both_ways missed_rhyme ", notation.parse("abab"))]
