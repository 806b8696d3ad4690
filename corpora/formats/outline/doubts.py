"""Find the places at which a reader's guess is most likely to be wrong."""

from enum import StrEnum

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Role
from corpora.formats.outline.pieces import Piece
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


def doubt_in(piece: Piece) -> tuple[int, Doubt] | None:
    """Return the index in its passage of the piece's doubtful line, and the reason. A correction settles a doubt."""
    found = None if piece.is_corrected else _doubt_as_read(piece)
    return found if found and piece.start <= found[0] < piece.end else None


def _doubt_as_read(piece: Piece) -> tuple[int, Doubt] | None:
    passage, lines = piece.passage, piece.passage.lines
    if passage.unsure:
        return 0, _BY_ROLE.get(passage.role, Doubt.LEFT_OUT)
    if passage.stanza is None:
        return None
    if any(problem.code == DOUBTFUL_VERSE for problem in piece.section.poem.stanzas[passage.stanza].problems):
        return 0, Doubt.VERSE
    if len(lines) > 2 and _may_be_title(lines[0], lines[1], first=not passage.stanza and passage.starts):
        return 0, Doubt.TITLE_IN_VERSE
    if len(lines) > 2 and _may_be_signature(lines[-1], lines[-2]):
        return len(lines) - 1, Doubt.NAME_IN_VERSE
    return None


def _may_be_title(line: str, below: str, *, first: bool) -> bool:
    """`first` says that the line opens a poem that has no title."""
    if line.isupper() and not below.isupper():
        return wording.could_be_title(line)
    return first and len(line) < 0.6 * len(below) and line[-1:].isalnum()


def _may_be_signature(line: str, above: str) -> bool:
    if len(line) > _LONGEST_LABEL or not above.endswith(tuple(".!?")):
        return False
    return names.score(names.byline(line) or line) >= names.LIKELY
