"""Read the TEI that Abbacus wrote: exactly, with no guesses and no repairs."""

import re
from functools import partial
from typing import Any

from corpora.formats import jsonl, raw_poems
from corpora.formats.base import Document, ReadOptions
from corpora.formats.decoding import without_controls
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.structure import Passage
from corpora.formats.tei.tree import XML_LANG, XML_SPACE, Element, child, kind
from corpora.formats.tei.tree import is_ours as is_ours
from corpora.formats.tei.writer import MODEL
from corpora.verse import Poem, end_word


def read(document: Document, found: dict[Element, list[Passage]], options: ReadOptions) -> Document:
    document.notation = options.notation or "abbacus"
    document.poems = [
        jsonl.exact_poem(document, options, number, element.sourceline, partial(_poem, element, passages))
        for number, (element, passages) in enumerate(found.items(), 1)
    ]
    return document


def _exact(element: Element | None) -> str | None:
    if element is None:
        return None
    return without_controls("".join(element.itertext()) if element.get(XML_SPACE) == "preserve" else text_of(element))


def _notes(element: Element) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for note in element.iterchildren("{*}note"):
        if kind(note) == "basis":
            data["basis"] = _exact(note)
        elif kind(note) == "data" and isinstance(value := jsonl.load("", note.text or "{}"), dict):
            data |= value
    return data


def _persons_scheme(element: Element) -> str | None:
    return None if element.get("resp") == MODEL else element.get("rhyme")


def _poem(element: Element, passages: list[Passage], letters: str) -> Poem:
    year = re.fullmatch(r"-?\d{1,4}", text_of(child(element, "docDate")))
    data = {
        "id": without_controls(element.get("n", "")),
        "title": _exact(child(element, "head")),
        "author": _exact(child(element, "docAuthor")),
        "year": int(year[0]) if year else None,
        "language": element.get(XML_LANG),
        **_notes(element),
        "stanzas": [_stanza(passage) for passage in passages],
    }
    if (date := child(element, "docDate", "date")) is not None and kind(date):
        data["year_of"] = kind(date)
    poem = jsonl.poem_from_json(data, letters=letters)
    raw_poems.label_poem(poem, _persons_scheme(element), letters)
    return poem


def _stanza(passage: Passage) -> dict[str, Any]:
    elements = [verse[0] for verse in passage.verses]
    lines = [_exact(element) or "" for element in elements]
    marks = [child(element, "rhyme") for element in elements]
    ends = [end_word(line) if mark is None else text_of(mark) for line, mark in zip(lines, marks, strict=True)]
    notes = _notes(passage.holder) if kind(passage.holder) != "poem" else {}
    return {"end_words": ends, **notes, "lines": lines, "scheme": _persons_scheme(passage.holder)}
