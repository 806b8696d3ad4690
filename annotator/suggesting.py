"""Brings a corpus's suggestions up to date, for all that its campaigns ask for."""

from corpora.models import Corpus
from scoring import suggestions


def request_suggestions(corpus: Corpus) -> None:
    """Call after an import, a change of text, a new campaign or a change of model."""
    suggestions.request(corpus)
    if corpus.campaigns.filter(assonance=True).exists():
        suggestions.request(corpus, assonance=True)
