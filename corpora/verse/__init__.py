"""Poems, schemes and end words, without Django."""

from corpora.verse.errors import InputError
from corpora.verse.poem import Poem, Problem, Repair, Stanza, YearOf, fingerprint
from corpora.verse.scheme import Label, Scheme, SchemeError
from corpora.verse.words import end_word, fold

__all__ = [
    "InputError",
    "Label",
    "Poem",
    "Problem",
    "Repair",
    "Scheme",
    "SchemeError",
    "Stanza",
    "YearOf",
    "end_word",
    "fingerprint",
    "fold",
]
