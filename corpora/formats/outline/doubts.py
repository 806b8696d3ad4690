"""Find the places at which a reader's guess is most likely to be wrong."""

from collections.abc import Iterator
from enum import StrEnum

from corpora.formats.base import Passage
from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Role
from corpora.formats.outline.sections import Section
from corpora.formats.raw_poems import DOUBTFUL_VERSE

_LONGEST_LABEL = 30


class Doubt(StrEnum):
    TITLE = "title"
    NUMBER = "number"
    AUTHOR = "author"
    PART = "part"
    LEFT_OUT = "left_out"
    VERSE = "verse"
    TITLE_IN_VERSE = "title_in_verse"
    NAME_IN_VERSE = "name_in_verse"


_BY_ROLE: dict[str, Doubt] = {
    Role.TITLE: Doubt.TITLE,
    Role.NUMBER: Doubt.NUMBER,
    Role.AUTHOR: Doubt.AUTHOR,
    Role.GROUP_AUTHOR: Doubt.AUTHOR,
    Role.PART: Doubt.PART,
    Role.VERSE: Doubt.VERSE,
}


def doubts_in(section: Section) -> Iterator[tuple[Passage, int, Doubt]]:
    """Yield each doubtful passage with the index of the line in question, and the reason."""
    for passage in section.passages:
        if passage.unsure:
            yield passage, 0, _BY_ROLE.get(passage.role, Doubt.LEFT_OUT)
        elif passage.stanza is not None:
            problems, lines = section.poem.stanzas[passage.stanza].problems, passage.lines
            if any(problem.code == DOUBTFUL_VERSE for problem in problems):
                yield passage, 0, Doubt.VERSE
            elif len(lines) > 2 and _may_be_title(lines[0], lines[1], first=not passage.stanza and passage.starts):
                yield passage, 0, Doubt.TITLE_IN_VERSE
            elif len(lines) > 2 and _may_be_signature(lines[-1], lines[-2]):
                yield passage, len(lines) - 1, Doubt.NAME_IN_VERSE


def _may_be_title(line: str, below: str, *, first: bool) -> bool:
    """`first` says that the line opens a poem that has no title."""
    if line.isupper() and not below.isupper():
        return wording.could_be_title(line)
    return first and len(line) < 0.6 * len(below) and line[-1:].isalnum()


def _may_be_signature(line: str, above: str) -> bool:
    if len(line) > _LONGEST_LABEL or not above.endswith(tuple(".!?")):
        return False
    return names.score(names.byline(line) or line) >= names.LIKELY
