"""Learn whether a book has its poets' names above or under the titles, and find them there.

One line seldom shows whether it is a name or a title. All the lines in one place of a book do.
"""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Book, Role, Section, sections_of
from corpora.formats.book.credits import book_author
from corpora.formats.book.kinds import WIDE, commonest
from corpora.formats.book.names import LIKELY, POSSIBLE, SURE
from corpora.formats.book.titles import worded


@dataclass(frozen=True, slots=True)
class _Place:
    """The lines that are set alike above or under the titles. `needed` is the evidence that makes them poets."""

    lines: list[Block]
    needed: int
    everywhere: bool = False  # Three or more poems have a line each, so surnames will do.

    @property
    def names(self) -> list[Block]:
        return [line for line in self.lines if names.score(line.text) or names.is_surname(line.text)]

    def evidence(self, vocabulary: Container[str]) -> int:
        """Add up how surely the lines are names. One that has a word of the book's verse may well be a title."""
        scores = [names.score(line.text) for line in self.names]
        full_names = self.everywhere or 2 * sum(map(bool, scores)) >= len(scores)
        if len(scores) < 0.75 * len(self.lines) or not full_names:
            return 0
        rare = [not any(word.lower() in vocabulary for word in _capitalised(line.text)) for line in self.names]
        return sum(score if score > POSSIBLE else is_rare for score, is_rare in zip(scores, rare, strict=True))


def mark(book: Book) -> None:
    """Give the poets' names among the headings their role."""
    sections = sections_of(book.blocks)
    known = book_author(book)
    signed = sum(any(block.role is Role.AUTHOR for block in section.top[:1]) for section in sections[1:])
    for section in sections[:-1]:
        _mark_evident(section, known)
    heads = [head for section in sections[:-1] if (head := _head(section))]
    if not heads or 2 * signed >= len(sections):
        return
    vocabulary = {word for block in book.blocks if block.role is Role.VERSE for word in _words(block.text)}
    places = [_under_titles(heads), _above_titles(heads)]
    place = max(places, key=lambda place: place.evidence(vocabulary))
    # A book that names its poet has others only if they are evident.
    plausible = not known or (len(place.names) > 1 and any(names.score(line.text) > POSSIBLE for line in place.names))
    if plausible and place.evidence(vocabulary) >= place.needed:
        found = place.names
    else:
        found = [] if known else _stray_names(heads)
        for line in place.names if place.evidence(vocabulary) > POSSIBLE and not known else []:
            line.unsure = True
    sure = len(found) > 1 and any(names.score(line.text) >= LIKELY for line in found)
    for line in found:
        line.role, line.unsure = Role.AUTHOR, not sure or not names.score(line.text)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.casefold())


def _capitalised(text: str) -> list[str]:
    return [word.rstrip(".,") for word in text.split() if len(word) > 3 and word[0].isupper()]


def _mark_evident(section: Section, known: str | None) -> None:
    """Find the name of the book's poet, and names with the years of a life."""
    for label, below in pairwise([*section.top, section.stanzas[0]]):
        lived = names.has_life(label.text) or (below.role is Role.DATE and names.has_life(below.text))
        named = (lived and names.score(label.text)) or (known and _words(label.text) == _words(known))
        if label.role is Role.HEADING and named:
            label.role = Role.AUTHOR


def _head(section: Section) -> list[Block]:
    """Return the labels above a poem that has no byline, without a name that signs a preface."""
    labels = worded(section.labels)
    for above, block in pairwise(section.top):
        if above.role is Role.PROSE and block in labels[:-1] and block.rank < labels[labels.index(block) + 1].rank:
            labels.remove(block)
        elif block.role is Role.AUTHOR and above in labels[-1:]:
            return []
    return labels


def _likeliest(choices: Sequence[Sequence[Block]]) -> list[Block]:
    """Return of each choice the line that reads most like a name, among those that are set as most such lines are."""

    def best(lines: Sequence[Block]) -> Block:
        # The lines that a title page adds come first.
        return max(reversed(lines) if lines[0] in choices[0] else lines, key=lambda line: names.score(line.text))

    choices = [lines for lines in choices if lines]
    named = [line for line in map(best, reversed(choices)) if names.score(line.text)]
    named = named or [lines[-1] for lines in choices]
    usual = commonest((line.appearance for line in named), None)
    return [best(alike) for lines in choices if (alike := [line for line in lines if line.appearance == usual])]


def _under_titles(heads: Sequence[Sequence[Block]]) -> _Place:
    """Most poems must have a name there, and it stands out no more than the title."""
    lines = _likeliest([[b for a, b in pairwise(head) if b.rank <= max(a.rank, WIDE - 1)] for head in heads])
    plain = len(heads) == len(lines) == 1 and not lines[0].look.level and not lines[0].text.isupper()
    return _Place(
        lines if 2 * len(lines) > len(heads) else [], POSSIBLE if plain else LIKELY, len(lines) == len(heads) > 2
    )


def _above_titles(heads: Sequence[Sequence[Block]]) -> _Place:
    """A name there may head several poems, but so may the title of a cycle, and then more evidence is needed."""
    titles = {head[0].appearance for head in heads if len(head) == 1 and head[0].rank > WIDE}
    lines = _likeliest([[line for line in head[:-1] if line.appearance not in titles] for head in heads])
    if any(names.score(line.text) >= LIKELY for line in lines):
        return _Place(lines, LIKELY)
    each = len(lines) == len(heads)
    # Titles with a subtitle each stand just so.
    subtitled = sum(wording.is_subtitle(head[-1].text) and not head[-1].rank for head in heads)
    return _Place(lines if subtitled < len(lines) else [], LIKELY if each else SURE, each and len(heads) > 2)


def _stray_names(heads: Sequence[Sequence[Block]]) -> list[Block]:
    """Return the evident names in a book that has no place for them: on its title page, or close under a title."""
    titles = {head[0].appearance for head in heads if len(head) == 1}
    under = [head[-1] for head in heads if len(head) > 1 and (not head[-1].gap or head[-1].appearance not in titles)]
    lines = [*heads[0][:-1][:2], *(line for line in under if not line.rank)]
    return [line for line in lines if names.score(line.text) >= LIKELY]
