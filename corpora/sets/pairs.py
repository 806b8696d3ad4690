"""Derive labelled word pairs from the stanzas of a test set."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import combinations

import regex

from corpora.verse import Label, Poem

Words = tuple[str, str]

_OLD_UMLAUT = regex.compile("(?<=[aou])\u0364")
_BEFORE_HYPHEN = regex.compile(r".*[\-‐‑⸗]")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]")


def plain_word(word: str) -> str:
    """Return the word in lower case and today's letters, without apostrophes. Of a compound, only the last part."""
    word = unicodedata.normalize("NFKC", _OLD_UMLAUT.sub("\u0308", word.lower().replace("ꝛ", "r")))
    return _NOT_LETTERS.sub("", _BEFORE_HYPHEN.sub("", word))


def unseen_pairs(test: Sequence[Poem], train: Sequence[Poem]) -> dict[Words, Label]:
    """Return the test poems' pairs, without those that a labelled training stanza has."""
    seen = _pairs(train)
    return {words: label for words, label in _pairs(test).items() if words not in seen}


def _pairs(poems: Iterable[Poem]) -> dict[Words, Label]:
    """Pair all different end words of each labelled stanza. Words that rhyme in any stanza count as a rhyme."""
    labels: dict[Words, Label] = {}
    for stanza in (stanza for poem in poems for stanza in poem.stanzas):
        lines = zip(map(plain_word, stanza.end_words), stanza.scheme.groups, strict=True) if stanza.scheme else ()
        for (first, first_group), (second, second_group) in combinations(lines, 2):
            words = min(first, second), max(first, second)
            if first != second and labels.get(words) is not Label.RHYME:
                labels[words] = Label.RHYME if first_group == second_group else Label.NONE
    return labels
