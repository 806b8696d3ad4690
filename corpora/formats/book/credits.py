"""Find the poets' names above and below the poems, and say how far each name and date reaches."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Book, Look, Role, Section, sections_of
from corpora.formats.book.kinds import WIDE
from corpora.formats.book.names import LIKELY, POSSIBLE, SURE
from corpora.formats.book.titles import worded

_NOBODY = ("various", "various authors", "verschiedene", "divers", "collectif", "unknown", "unbekannt")
_BRACKETED = re.compile(r"\(([^\d()]+?)(?:, [\d–-]+)?\)")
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
        else:
            pieces.append(block)
    return pieces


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
    above_first = {label.appearance for label in sections[0].labels[-2:-1] if names.score(label.text) >= LIKELY}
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


def mark_poets(book: Book) -> None:
    """Find the names among the headings: in the place, under or above the titles, where this book mostly has names."""
    sections = sections_of(book.blocks)[:-1]
    known = (book_author(book) or "").casefold()
    for section in sections:
        for label, below in pairwise([*section.top, section.stanzas[0]]):
            lived = names.has_life(label.text) or (below.role is Role.DATE and names.has_life(below.text))
            named = (lived and names.score(label.text)) or label.text.casefold().rstrip(".") == known
            if label.role is Role.HEADING and named:
                label.role = Role.AUTHOR
    sections = [section for section in sections if worded(section.labels)]
    if not sections:
        return
    found = _under_titles(sections, least=SURE if known else LIKELY) or _above_titles(sections)
    for label in found or ([] if known else _on_title_page(sections[0])):
        label.role, label.unsure = Role.AUTHOR, names.score(label.text) < LIKELY or len(found) < 2


def _last_two(section: Section) -> tuple[Block, Block] | None:
    """Return the last two labels, if they stand together and the poem has no byline."""
    labels = worded(section.labels)[-2:]
    if len(labels) < 2:
        return None
    upper, lower = map(section.top.index, labels)
    together = all(block.role in (Role.DATE, Role.SUBTITLE, Role.ORNAMENT) for block in section.top[upper + 1 : lower])
    credited = any(block.role is Role.AUTHOR for block in section.top[upper:])
    return (labels[0], labels[1]) if together and not credited else None


def _under_titles(sections: Sequence[Section], *, least: int) -> list[Block]:
    """`least` is how sure a name must be where most poems have none."""
    pairs = [pair for section in sections if (pair := _last_two(section))]
    pairs = [(upper, lower) for upper, lower in pairs if lower.rank <= max(upper.rank, WIDE - 1)]
    named = [(upper, lower) for upper, lower in pairs if names.score(lower.text) >= max(names.score(upper.text), 1)]
    surest = max((names.score(lower.text) for _, lower in named), default=0)
    if 2 * len(named) > len(sections):
        first = named[0][1]
        plain = not first.look.level and not first.text.isupper()
        if surest >= least or (least == LIKELY and surest == POSSIBLE and plain):
            alike = [lower for _, lower in pairs if lower.look == first.look and names.is_name(lower.text)]
            return [label for label in alike if names.score(label.text) or len(label.text.split()) == 1]
    titles = {labels[0].appearance for section in sections if len(labels := section.labels) == 1}
    return [
        lower
        for _, lower in named
        if names.score(lower.text) >= least and (not lower.gap or lower.appearance not in titles) and not lower.rank
    ]


def _above_titles(sections: Sequence[Section]) -> list[Block]:
    heads = [worded(section.labels) for section in sections]
    alike: dict[object, list[Block]] = defaultdict(list)
    for i, labels in enumerate(heads):
        # A book's title is often set like its poets' names.
        for label, below in list(pairwise(labels))[0 if i else -1 :]:
            if len(heads) > 1 or not wording.is_subtitle(below.text) or below.rank:
                alike[label.appearance].append(label)
    titles = {labels[0].appearance for labels in heads if len(labels) == 1 and labels[0].rank > WIDE}
    for appearance, labels in alike.items():
        scores = [names.score(label.text) for label in labels]
        known = 4 * sum(score >= LIKELY for score in scores) >= len(labels)
        mostly = sum(map(bool, scores)) >= 0.75 * len(labels) and (known or _head_one_title_each(labels, heads))
        if mostly and appearance not in titles:
            named = [label for label in labels if names.is_name(label.text)]
            return [label for label in named if names.score(label.text) or len(label.text.split()) == 1]
    return []


def _head_one_title_each(labels: Sequence[Block], heads: Sequence[Sequence[Block]]) -> bool:
    """Tell whether every poem has one of these over its title. A cycle's heading would stand over several."""
    titles = [head[-1] for head in heads]
    stand_out = all(title.rank > WIDE and not wording.is_subtitle(title.text) for title in titles)
    return len(labels) == len(heads) > 1 and stand_out and all(names.score(label.text) for label in labels)


def _on_title_page(section: Section) -> list[Block]:
    """Return the name that stands with the book's title, above the first poem's."""
    top = [block for block in section.top if block.role is not Role.FRAME][:2]
    labels = [label for label in worded(section.labels)[:-1] if label in top]
    return [label for label in labels if names.score(label.text) >= LIKELY][-1:]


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
