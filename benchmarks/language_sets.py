"""The poems on which further languages are learnt and measured."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from benchmarks.common import SHARED
from corpora.verse import Poem, Scheme
from scoring.srn._pairtable import read_labelled

LANGUAGES = ("cs", "es", "it", "pt", "ru")
_STANZAS_A_POEM = 20
_MOST_TESTED_POEMS = {"es": 200}


def _read(name: str) -> list[Poem]:
    (document,), _ = read_labelled([SHARED / "bench" / name], None)
    return list(document.poems)


def labelled(language: str) -> list[Poem]:
    """Return the poems to measure on. The Czech ones have the labels of one of two people."""
    return _read("two-annotators/cs-a.jsonl" if language == "cs" else f"languages/dev-{language}.jsonl")


def training_poems(language: str) -> list[Poem]:
    return _read(f"languages/train-{language}.jsonl.gz")


def learnt_and_tested(language: str, stanzas: int) -> tuple[list[Poem], list[Poem]]:
    """Return up to so many stanzas without their labels, and labelled poems that are not among them.

    Portuguese has only one set, so each half of it serves one purpose.
    """
    tested = labelled(language)
    if language == "pt":
        poems, tested = tested[::2], tested[1::2]
    else:
        poems = training_poems(language)
    # RhymeTagger is slow.
    tested = Random(0).sample(tested, min(len(tested), _MOST_TESTED_POEMS.get(language, len(tested))))
    learnt = []
    for poem in Random(1).sample(poems, len(poems)):
        if bare := [replace(stanza, scheme=None) for stanza in poem.stanzas[: min(stanzas, _STANZAS_A_POEM)]]:
            learnt.append(Poem(bare, author=poem.author, language=language))
            stanzas -= len(bare)
    return learnt, tested


def share_exact(poems: Sequence[Poem], schemes: Iterable[Scheme]) -> float:
    """Return the share of labelled stanzas that these schemes for whole poems have exactly right."""
    return fmean(
        scheme.select(span).groups == stanza.scheme.groups
        for poem, scheme in zip(poems, schemes, strict=True)
        for stanza, span in zip(poem.stanzas, poem.spans(), strict=True)
        if stanza.scheme
    )
