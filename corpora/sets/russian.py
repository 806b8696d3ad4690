"""Build the Russian sets from RIFMA, whose poems people labelled."""

import json
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from corpora.formats import SourceFile
from corpora.sets.labelled import for_testing
from corpora.verse import Poem, Scheme, Stanza

FILES = r".+\.json"
# RIFMA names no poets to split by. This file gives the test poems' places in it, counted from 0.
_TEST_PLACES = Path(__file__).with_name("russian_test.txt")
_NO_RHYME = "-"


def read(file: SourceFile) -> list[Poem]:
    return [
        Poem(_stanzas(record["poem_text"], record.get("rhyme_scheme") or ""), id=f"rifma-{place}", language="ru")
        for place, record in enumerate(json.loads(file.data))
    ]


def _stanzas(text: str, scheme: str) -> list[Stanza]:
    """Return the labelled stanzas, or none unless the scheme has a mark for each line."""
    blocks = [[line.strip() for line in block.split("\n")] for block in re.split(r"\n\s*\n", text.strip())]
    marks = "".join(scheme.split())
    if len(marks) != sum(map(len, blocks)):
        return []
    groups = (place if mark == _NO_RHYME else mark for place, mark in enumerate(marks))
    return [Stanza(lines, scheme=Scheme(islice(groups, len(lines)))) for lines in blocks]


def split(poems: Iterable[Poem]) -> tuple[list[Poem], list[Poem]]:
    """Return the training poems and the test poems."""
    test_ids = {f"rifma-{place}" for place in _TEST_PLACES.read_text(encoding="utf-8").split()}
    train: list[Poem] = []
    test: list[Poem] = []
    for poem in poems:
        (test if poem.id in test_ids else train).append(poem)
    return train, for_testing(test, train)
