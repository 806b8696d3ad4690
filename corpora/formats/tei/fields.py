"""Read a poem's own fields from TEI: its type, its keywords, and what the file says of its author."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from corpora.formats import own_fields
from corpora.formats.decoding import tidy
from corpora.formats.raw_poems import RawPoem
from corpora.formats.tei.dates import date_of
from corpora.formats.tei.header import name_of
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.structure import is_structural
from corpora.formats.tei.tree import XML_ID, Element, child, kind, tag
from corpora.verse import fold

_Values = Iterator[tuple[str, str]]

_TRAITS = (
    "sex",
    "gender",
    "nationality",
    "occupation",
    "faith",
    "education",
    "residence",
    "affiliation",
    "socecStatus",
)


class Catalogue:
    """The persons and categories of one file, which its poems point to."""

    def __init__(self, root: Element) -> None:
        described = root.iter("{*}person", "{*}category", "{*}interp", "{*}term")
        self._by_pointer = {f"#{key}": item for item in described if (key := item.get(XML_ID))}
        self._by_name: dict[frozenset[str], Element] = {}
        for author in root.iter("{*}author", "{*}docAuthor"):
            pointers = (
                item.get(key, "") for item in author.iter("{*}*") for key in ("ref", "corresp", "key", "sameAs")
            )
            for person in self._targets(f"#{text.lstrip('#')}" for text in pointers):
                self._by_name.setdefault(_name_key(name_of(author)), person)
        for person in root.iter("{*}person"):
            for name in (name_of(person), *map(name_of, person.iterchildren("{*}persName", "{*}name"))):
                self._by_name.setdefault(_name_key(name), person)
        # Not a cached method: that cycle would keep the whole tree in memory until the collector comes by.
        self._of_header: dict[Element, dict[str, Any]] = {}
        self._of_person = cache(lambda person: _gathered(_facts(person)))

    def describe(self, poem: RawPoem, holders: Sequence[Element], documents: Sequence[Element]) -> None:
        """Set the poem's fields. `holders` hold this poem alone, and `documents` have its headers; inner ones first."""
        values: dict[str, Any] = {}
        for document in reversed(documents):
            if document not in self._of_header:
                self._of_header[document] = _gathered(self._classes(document))
            values |= self._of_header[document]
        values |= _gathered(found for holder in holders for found in self._own(holder))
        person = self._by_name.get(_name_key(poem.author)) if poem.author else None
        about_author = {} if person is None else self._of_person(person)
        poem.extra = own_fields.renamed(values | about_author)
        poem.author_fields = frozenset(about_author).intersection(poem.extra)

    def _targets(self, pointers: Iterable[str]) -> list[Element]:
        return [self._by_pointer[pointer] for pointer in pointers if pointer in self._by_pointer]

    def _own(self, holder: Element) -> _Values:
        if re.fullmatch(r"div\d?|lg|text|poem", tag(holder)):
            for key in ("type", "subtype"):
                if not is_structural(holder.get(key, "")):
                    yield key, holder.get(key, "")
        yield from self._categories(holder.get("ana", ""))
        for term in holder.iterfind("{*}index/{*}term"):
            yield term.get("type") or "keywords", text_of(term)

    def _classes(self, document: Element) -> _Values:
        for item in document.iterfind("{*}teiHeader/{*}profileDesc/{*}textClass/{*}*"):
            if tag(item) == "catRef":
                yield from self._categories(item.get("target", ""))
            elif tag(item) == "keywords":
                # A scheme is often the address of a vocabulary, which makes no name.
                scheme = re.fullmatch(r"#?([\w -]+)", item.get("scheme", ""))
                for term in item.findall(".//{*}term") or item.findall(".//{*}item") or [item]:
                    name = term.get("type") or item.get("n") or item.get("type") or (scheme and scheme[1])
                    yield name or "keywords", text_of(term)

    def _categories(self, pointers: str) -> _Values:
        for target in self._targets(pointers.split()):
            group = next(target.iterancestors("{*}taxonomy", "{*}interpGrp"), target)
            name = group.get("type") or (group is not target and group.get(XML_ID)) or "category"
            label = child(target, "catDesc") if tag(target) == "category" else target
            if tag(target) != "person":
                yield name, text_of(child(label, "term")) or text_of(label) or target.get(XML_ID, "")


def _name_key(name: str | None) -> frozenset[str]:
    """Return the words of a name, so that `Page, Ann` finds `Ann Page`."""
    return frozenset(re.findall(r"[^\W\d]+", fold(name or "")))


def _facts(person: Element) -> _Values:
    for key in ("sex", "gender"):
        if not text_of(child(person, key)):
            yield key, person.get(key, "")
    for item in person:
        name = tag(item)
        if name in _TRAITS:
            yield name, text_of(item) or _coded(item)
        elif name in ("birth", "death", "floruit"):
            yield name, _life_date(item)
            place = next((place for kind in ("settlement", "placeName") for place in item.iter(f"{{*}}{kind}")), None)
            yield f"{name}_place", text_of(place)
        elif name in ("trait", "state"):
            said = text_of(child(item, "desc")) or " ".join(map(text_of, item.iterchildren("{*}p")))
            label = text_of(child(item, "label"))
            yield item.get("type") or (said and label) or name, said or label or text_of(item) or _coded(item)


def _coded(element: Element) -> str:
    return element.get("value") or element.get("content") or element.get("key") or ""


def _life_date(event: Element) -> str:
    for element in (event, *event.iter("{*}date")):
        if kind(element) == "century" and (number := text_of(element)).isdigit():
            return f"{number}th century"
        if (element.attrib or child(element, "date") is None) and (date := date_of(element)):
            return str(date)
    return ""


def _gathered(found: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Return a text for each name that has one value, and a list for each that has several."""
    lists: dict[str, dict[str, None]] = defaultdict(dict)
    for name, text in found:
        if own_fields.is_given(text):
            lists[tidy(name)][tidy(text)] = None
    return {name: [*texts] if len(texts) > 1 else next(iter(texts)) for name, texts in lists.items()}
