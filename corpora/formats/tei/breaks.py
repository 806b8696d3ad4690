"""Make `l` elements for verse that has only `lb` between its lines, or that names them otherwise."""

from collections.abc import Sequence
from itertools import groupby

from lxml import etree

from corpora.formats.book.wording import is_prose
from corpora.formats.tei.lines import printed_lines
from corpora.formats.tei.tree import Element, tag
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

_NOT_VERSE = tuple(f"{{*}}{name}" for name in ("teiHeader", "front", "back", "note", "epigraph", "figure", "argument"))
_PLAIN_NAMES = (
    dict.fromkeys(("line", "vers", "verso", "zeile", "ligne"), "l")
    | dict.fromkeys(("stanza", "strophe", "estrofa", "strofa"), "lg")
    | dict.fromkeys(("poem", "gedicht", "poeme", "poema", "poesia"), "poem")
    | dict.fromkeys(("title", "titel", "titre", "titulo", "titolo"), "title")
    | dict.fromkeys(("author", "poet", "autor", "auteur", "autore"), "author")
)


def rename_plain_elements(root: Element) -> None:
    """Give TEI's names to the elements of home-made XML, such as `stanza` and `line`."""
    if next(root.iter("{*}l", "{*}teiHeader"), None) is not None:
        return
    names = [(element, _PLAIN_NAMES.get(tag(element).lower())) for element in root.iter("{*}*")]
    if any(name in ("lg", "poem") for _, name in names):
        for element, name in names:
            element.tag = name or element.tag


def divide_paragraphs(root: Element) -> tuple[int, int]:
    """Turn paragraphs of verse into stanzas, and count them and the others. A division is judged as a whole."""
    divisions: dict[Element | None, list[tuple[Element, list[str]]]] = {}
    for element in root.iter("{*}p", "{*}ab", "{*}lg"):
        innermost = next(element.iterdescendants("{*}p", "{*}ab", "{*}lg"), None) is None
        if innermost and next(element.iterancestors(*_NOT_VERSE), None) is None:
            divisions.setdefault(element.getparent(), []).append((element, printed_lines(element)))
    taken = 0
    for members in divisions.values():
        blocks = [(element, lines) for element, lines in members if _may_be_stanza(lines)]
        if _are_verse([list(filter(None, lines)) for _, lines in blocks]):
            taken += len(blocks)
            for element, lines in blocks:
                _make_stanzas(element, lines)
    return taken, sum(any(lines) for members in divisions.values() for _, lines in members) - taken


def divide_lines(root: Element) -> None:
    """Turn an `l` that holds its whole stanza into several."""
    for group in root.iter("{*}lg"):
        if len(found := group.findall("{*}l")) == 1 and len(found[0].findall("{*}lb")) > 1:
            lines = list(filter(None, printed_lines(found[0])))
            if len(lines) > 2 and _are_verse([lines]) and min(map(len, lines)) > max(map(len, lines)) / 3:
                group[group.index(found[0]) : group.index(found[0]) + 1] = _elements(found[0], lines)


def _may_be_stanza(lines: Sequence[str]) -> bool:
    filled = list(filter(None, lines))
    return len(filled) > 1 and not is_prose(filled)


def _are_verse(blocks: Sequence[Sequence[str]]) -> bool:
    """Tell verse from prose, whose lines seldom begin with a capital or rhyme."""
    later = [line.lstrip("\"“'‘„‚»«([—– ") for lines in blocks for line in lines[1:]]
    ends = [[end_word(line) for line in lines] for lines in blocks]
    rhymed = sum(
        any(rhymes(word, other) and word != other for other in words[i + 1 : i + 4])
        for words in ends
        for i, word in enumerate(words)
    )
    return bool(later) and (sum(line[:1].isupper() for line in later) > 0.7 * len(later) or rhymed > 0.35 * len(later))


def _elements(source: Element, lines: Sequence[str]) -> list[Element]:
    made = [source.makeelement("l") for _ in lines]
    for element, line in zip(made, lines, strict=True):
        element.text = line
        element.sourceline = min(source.sourceline or 0, 65535)  # type: ignore[misc]  # The stubs call it read-only.
    return made


def _make_stanzas(element: Element, lines: Sequence[str]) -> None:
    # Two breaks in a row part stanzas, unless a page ends there.
    paged = any(tag(item) in ("pb", "cb", "fw", "note", "figure") for item in element.iter())
    runs = [list(run) for filled, run in groupby(filter(None, lines) if paged else lines, key=bool) if filled]
    element.tag, element.text = "lg", None
    element[:] = []
    if len(runs) == 1:
        element.extend(_elements(element, runs[0]))
        return
    element.set("type", element.get("type", "group"))
    for run in runs:
        etree.SubElement(element, "lg").extend(_elements(element, run))
