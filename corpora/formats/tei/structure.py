"""Find the elements of a TEI file that are its poems, stanzas and verses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpora.formats.tei.lines import text_of
from corpora.formats.tei.tree import Element, child, kind, tag

_WHOLE = {"poem", "gedicht", "poème", "poeme", "poema", "poesia", "limerick", "haiku", "epigram"} | {
    "sonnet", "sonett", "soneto", "sonetto",
}  # fmt: skip
_STANZAS = {"stanza", "strophe", "estrofa", "strofa"}
_PARTS = {"group", "part", "section", "octave", "octet", "sestet", "refrain", "chorus"} | _STANZAS
_ASIDE = {"teiHeader", "note", "epigraph", "figure", "del", "rdg", "sic", "fw", "standOff", "egXML"}
_DIVIDERS = {"head", "milestone", "space", "p", "label", "trailer"}


@dataclass(slots=True)
class Passage:
    """A stanza: its `lg`, or whatever else holds its lines. A verse that speakers share has several elements."""

    holder: Element
    verses: list[list[Element]] = field(default_factory=list)


def find_poems(root: Element) -> dict[Element, list[Passage]]:
    poems: dict[Element, list[Passage]] = {}
    places: dict[Element, tuple[Element, Element]] = {}
    unfinished: list[Element] | None = None
    for line in verse_lines(root):
        parent = next(line.iterancestors("{*}lg", "{*}sp"), None)
        parent = _parent(line) if parent is None else parent
        if parent not in places:
            places[parent] = _poem_of(parent), _stanza_of(parent)
        poem, holder = places[parent]
        part = line.get("part", "N").upper()
        if unfinished and part in ("M", "F") and poem in poems:
            unfinished.append(line)
            unfinished = unfinished if part == "M" else None
            continue
        passages = poems.setdefault(poem, [])
        if not passages or passages[-1].holder is not holder or _starts_stanza(line, holder):
            passages.append(Passage(holder))
        passages[-1].verses.append(verse := [line])
        unfinished = verse if part == "I" else None
    return poems


def lines_aside(root: Element) -> int:
    """How many lines stand in notes and epigraphs."""
    return sum(next(line.iterancestors("{*}note", "{*}epigraph"), None) is not None for line in root.iter("{*}l"))


def _parent(element: Element) -> Element:
    wrappers = ("hi", "q", "quote", "said", "app", "lem", "choice", "corr", "add", "supplied", "seg")
    return next((item for item in element.iterancestors() if tag(item) not in wrappers), element)


def verse_lines(root: Element) -> Iterator[Element]:
    stack = [root]
    while stack:
        element = stack.pop()
        name = tag(element)
        if name == "l":
            yield element
        elif name and name not in _ASIDE:
            stack.extend(reversed(element))


def _starts_stanza(line: Element, holder: Element) -> bool:
    if tag(holder) == "sp" or (tag(holder) == "lg" and (kind(holder) not in _WHOLE or holder.get("rhyme"))):
        return False
    for before in line.itersiblings(preceding=True):
        if tag(before) == "l":
            return False
        if tag(before) in _DIVIDERS and before.get("unit") not in ("page", "line", "column"):
            return True
    return False


def _stanza_of(element: Element) -> Element:
    """The innermost group, unless it is an unlabelled piece of something that is called a stanza."""
    outer = element.getparent()
    if outer is None or tag(outer) != "lg" or kind(outer) not in _STANZAS or not outer.get("rhyme"):
        return element
    pieces = outer.iterdescendants("{*}lg")
    return element if any(piece.get("rhyme") or kind(piece) in _STANZAS for piece in pieces) else outer


def _poem_of(element: Element) -> Element:
    chain = [element, *element.iterancestors()]
    names = [tag(item) for item in chain]
    end = next((i for i, name in enumerate(names) if name in ("text", "floatingText")), len(chain) - 1)
    for item in chain[: end + 1]:
        if kind(item) in _WHOLE or tag(item) == "poem":
            return item
    if "sp" in names:
        return chain[end]
    groups = [item for item in chain[: end + 1] if tag(item) == "lg"]
    if groups and _stands_alone(groups[-1]):
        return groups[-1]
    divisions = (item for item in chain[:end] if tag(item).startswith("div") and kind(item) not in _STANZAS)
    return next(divisions, chain[end])


def _stands_alone(group: Element) -> bool:
    if kind(group) in _PARTS:
        return False
    titled = re.search(r"[^\W\dIVXLC]", text_of(child(group, "head")))
    return child(group, "lg") is not None or titled is not None
