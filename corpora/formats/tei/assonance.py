"""Keep assonance out of `@rhyme`, where other programs would count it as rhyme, and put it back for reading.

The scheme with its assonance stands beside the attribute: in a note in our own TEI, and in a processing instruction in
a scholar's file, whose schema may allow no note there.
"""

from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from corpora.formats.tei.tree import Element, is_ours
from corpora.verse import Scheme, SchemeError, notation

TYPE = "assonance"
_INSTRUCTION = "abbacus-assonance"
ABOUT_INSTRUCTIONS = f"@rhyme tells of rhymes alone; an instruction {_INSTRUCTION} gives the scheme with its assonance."


def set_scheme(element: Element, scheme: Scheme) -> None:
    """Write a scheme into an element of a scholar's file."""
    for earlier in _records(element, "."):
        _remove(earlier)
    element.set("rhyme", notation.write(scheme.without_assonance()))
    if scheme.assonance_groups:
        element.append(etree.ProcessingInstruction(_INSTRUCTION, notation.write(scheme)))


def remove_stale(root: Element) -> None:
    """Remove the assonance of elements that have no scheme any more."""
    for record in _records(root, ".//*[not(@rhyme)]"):
        _remove(record)


def restore(root: Element) -> None:
    """Put each assonance back into its `@rhyme`, unless someone has changed the rhymes there since."""
    for record in _records(root, ".//*[@rhyme]"):
        holder = record.getparent()
        with suppress(SchemeError):
            scheme = notation.parse(record.text or "")
            if holder is not None and notation.parse(holder.get("rhyme", "")) == scheme.without_assonance():
                holder.set("rhyme", notation.write(scheme))


def _records(start: Element, holders: str) -> Iterator[Element]:
    yield from start.xpath(f"{holders}/processing-instruction('{_INSTRUCTION}')")
    notes = start.xpath(f"{holders}/*[local-name() = 'note'][@type = '{TYPE}']")
    # In a scholar's file, a note of this type is the scholar's own.
    if notes and is_ours(start.getroottree().getroot()):
        yield from notes


def _remove(record: Element) -> None:
    if (holder := record.getparent()) is not None:
        holder.remove(record)
