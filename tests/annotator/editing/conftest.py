import pytest

from annotator import gold
from annotator.models import Basis
from corpora.verse import notation
from tests.factories import NIGHT, TIDE, WHEEL, annotate, campaign_for, corpus_of, poem, stanzas


@pytest.fixture
def long_poem(alice):
    """A poem of three stanzas, each with Alice's answer and a curator's gold."""
    corpus = corpus_of(poem(TIDE, NIGHT, WHEEL, id="coast", title="The Coast", author="Nobody", year=2026))
    campaign = campaign_for(corpus, alice)
    for unit, letters in zip(stanzas(corpus), ["abab", "aabb", "abba"], strict=True):
        annotate(unit, alice, letters, campaign)
        gold.assign([(unit, notation.parse(letters), Basis.CURATOR)])
    return corpus.poems.get()
