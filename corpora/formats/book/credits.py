"""Find the poets' names within titles and under the poems, and say how far each name and date reaches."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Book, Look, Role, Section, sections_of
from corpora.formats.book.kinds import WIDE
from corpora.formats.book.names import LIKELY, POSSIBLE, SURE
from corpora.formats.book.titles import worded

_NOBODY = ("various", "various authors", "verschiedene", "divers", "collectif", "unknown", "unbekannt")
_BRACKETED = re.compile(r"\(([^\d()]+?)(?:, [\d–-]+)?\)")
_CITATION = re.compile(r"([^,]+), (\D*[^\d,(]),? \(?(\d{4})\)?\.?")
_TITLE_AND_NAME = [
    re.compile(r"(?P<name>[^:]+?)(?::|,? [—–-]) (?P<title>.+)"),
    re.compile(r"(?P<title>.+?)(?:,? (?:by|BY|[—–-])|, (?:von|par|de)) (?P<name>.+)"),
    re.compile(r"(?P<title>.+) \((?P<name>[^()]+)\)"),
]


def book_author(book: Book) -> str | None:
    author = book.facts.author
    return None if not author or author.casefold().strip(". ") in _NOBODY else author


def set_apart(blocks: Sequence[Block]) -> list[Block]:
    """Divide headings such as `Ann Page: Ebb` in two, where most titles have a name, or the name is unmistakable."""
    heads = [labels[-1] for section in sections_of(blocks)[:-1] if (labels := worded(section.labels))]
    found = {label: parts for label in heads if (parts := _title_and_name(label.text))}
    usual = 2 * len(found) > len(heads)
    pieces = []
    for block in blocks:
        if block in found and (usual or re.search(r'[,"”] by ', block.text)):
            title, name = found[block]
            pieces.append(replace(block, lines=[title]))
            pieces.append(replace(block, lines=[name], look=Look(), gap=0, rank=0, role=Role.AUTHOR))
        elif block.role in (Role.HEADING, Role.DATE) and not block.rank and (cited := _citation(block.text)):
            poet, work, year = (replace(block, lines=[text], gap=0) for text in cited)
            pieces += [replace(poet, role=Role.HEADING, gap=block.gap), replace(work, role=Role.NOTE)]
            pieces.append(replace(year, role=Role.DATE))
        else:
            pieces.append(block)
    return pieces


def _citation(text: str) -> tuple[str, ...] | None:
    """Return the parts of `Ann Page, Verses (1871)`, but not those of a place and a date."""
    found = _CITATION.fullmatch(text[:200])
    least = LIKELY if wording.is_date(text) else POSSIBLE
    return found.groups() if found and names.score(found[1]) >= least else None


def _title_and_name(text: str) -> tuple[str, str] | None:
    for form in _TITLE_AND_NAME if len(text) < wording.LONGEST_VERSE else []:
        found = form.fullmatch(text)
        if found and names.score(found["name"]) >= LIKELY and not re.match("(?i)an? ", found["title"]):
            return found["title"].strip(',"“”„»«') or text, found["name"]
    return None


def mark_signatures(book: Book) -> None:
    """Find the names under the poems. A line that may be something else counts only where most poems have one."""
    for above, block in pairwise(book.blocks if not book_author(book) else []):
        bracketed = _BRACKETED.fullmatch(block.text) if block.role in (Role.HEADING, Role.DATE) else None
        if bracketed and above.role is Role.VERSE and not block.rank and names.score(bracketed[1]) >= LIKELY:
            block.role = Role.AUTHOR
    sections = sections_of(book.blocks)
    last = _first_label(sections[-1])
    ends_signed = last is not None and names.score(last.text) > 0
    untitled = not sections[0].labels
    found = [
        label for section in sections[1:] if (label := _signature(section, ends_signed=ends_signed, untitled=untitled))
    ]
    above_first = {label.appearance for label in worded(sections[0].labels)[-3:-1] if names.score(label.text)}
    if not ends_signed and found and found[0].appearance in above_first:
        # The names stand above the titles.
        return
    ends = sum(not item.stanzas or len(item.labels) > 1 or any(b.rank for b in item.labels) for item in sections[1:])
    full_names = sum(names.score(label.text) > 0 for label in found)
    # Surnames alone may be places, and so may any line in a book whose poet is known.
    plausible = 2 * full_names >= len(found) or (len(found) > 1 and not book_author(book))
    usual = 2 * len(found) > ends and plausible and (len(found) > 1 or not book_author(book))
    for label in found:
        score = names.score(label.text)
        if usual or score >= (SURE if book_author(book) else LIKELY):
            label.role, label.unsure = Role.AUTHOR, score < LIKELY and len(found) < 3


def _first_label(section: Section) -> Block | None:
    """Return the label that follows the verse above, with at most a date or a note between."""
    block = next((block for block in section.top if block.role not in (Role.DATE, Role.NOTE)), None)
    return block if block and block.role is Role.HEADING else None


def _signature(section: Section, *, ends_signed: bool, untitled: bool) -> Block | None:
    """Return the section's first label if it is spelled as a name and belongs to the poem above."""
    label, labels = _first_label(section), section.labels
    if not label or not names.is_name(label.text) or not worded([label]) or label.look.level in (1, 2):
        return None
    if label.rank >= WIDE and not label.look.level and not ends_signed:
        return None
    if len(labels) > 1:
        closer = labels[1].rank > label.rank or (wording.number_of(labels[1].text) or 0) > 1
        return label if closer or (ends_signed and names.score(label.text)) else None
    ends_poem = not section.stanzas or (ends_signed and (untitled or section.stanzas[0].rank > label.rank))
    return label if ends_poem else None


def poets_above(blocks: Sequence[Block]) -> Iterator[Block | None]:
    """Yield for each block the poet's name that it stands under. A heading that is set like the name ends its reach."""
    several = sum(block.role is Role.GROUP_AUTHOR for block in blocks) > 1
    poet = None
    for block in blocks:
        if block.role is Role.GROUP_AUTHOR:
            poet = block
        elif poet and block.role is Role.HEADING and (several or poet.look.level) and not names.byline(poet.text):
            alike = block.appearance == poet.appearance and block.rank >= poet.rank
            poet = None if alike and worded([block]) else poet
        yield poet


def mark_reach(blocks: Sequence[Block]) -> None:
    """A name above a title holds for the poems below it, and a date on the title page is the edition's."""
    sections = sections_of(blocks)
    signed = any(block.role is Role.AUTHOR for block in sections[-1].top)
    above_first = takewhile(lambda block: not block.starts, sections[0].top)
    poets = set() if signed else {block.appearance for block in above_first if block.role is Role.AUTHOR}
    for i, section in enumerate(sections):
        start = next((k for k, block in enumerate(section.top) if block.starts), None)
        name = next((block for block in section.top if block.role is Role.AUTHOR), None)
        if start is not None or not section.stanzas:
            _mark_above(section, len(section.top) if start is None else start, poets, first=not i)
        elif i and name and not section.stanzas[0].poem:
            # A name parts poems that have no titles.
            (section.stanzas[0] if signed else name).starts = True


def _mark_above(section: Section, start: int, poets: Container[object], *, first: bool) -> None:
    """Of the names and dates above a poem's start, those that do not close the poem before are the book's.

    `poets` is how the name above the first poem is set, in a book that does not sign its poems.
    """
    leading, prose = first, False
    for block in section.top[:start]:
        prose = prose or block.role is Role.PROSE
        leading = leading or block.role in (Role.HEADING, Role.MATTER)
        if block.role is Role.AUTHOR and section.stanzas and not block.text.startswith(names.DASHES):
            leading = leading or block.appearance in poets or block.rank > section.top[start].rank
        if block.role is Role.AUTHOR and leading:
            block.role = Role.GROUP_AUTHOR if section.stanzas else Role.MATTER
        elif block.role is Role.DATE and leading:
            block.role = Role.IMPRINT if first and not prose else Role.NOTE
