"""Build the poem of a draft."""

from dataclasses import dataclass, replace
from itertools import pairwise

from more_itertools import split_when

from corpora.formats.book.blocks import Role
from corpora.formats.outline import stanzas
from corpora.formats.outline.drafts import Draft
from corpora.formats.outline.pieces import Piece
from corpora.formats.raw_poems import check_size
from corpora.verse import Poem, YearOf
from corpora.verse.fields import RESERVED


@dataclass(frozen=True, slots=True)
class Built:
    """A corrected poem, and the pieces of each of its stanzas."""

    poem: Poem
    stanzas: list[list[Piece]]


def build(draft: Draft, name: str, notation: str | None) -> Built:
    """Build the poem of a draft that has verse. `name` and `notation` are the file's."""
    groups = list(split_when(draft.verse, _starts_stanza))
    built = [stanzas.build(group, draft.verse, notation) for group in groups]
    for stanza in built:
        check_size(name, stanza.lines, None)
    read = draft.section.poem
    poem = replace(read, stanzas=built, **draft.details)
    poem.year_of = YearOf(poem.year_of) if poem.year_of and poem.year is not None else None
    if any(piece.made and piece.passage.role == Role.SUBTITLE for piece in draft.pieces) or draft.is_split_off:
        poem.extra = {key: value for key, value in poem.extra.items() if key != "subtitle"}
    if built != read.stanzas:
        poem.scheme = stanzas.scheme_in_poem(draft.verse)
        poem.extra = {key: value for key, value in poem.extra.items() if key not in RESERVED}
    for above, piece in pairwise(draft.verse):
        if piece.section is not above.section:
            # Where the joined poems differ, the first one's fields hold.
            poem.extra = piece.section.poem.fields | poem.extra
            poem.author_fields |= piece.section.poem.author_fields
    if draft.is_split_off:
        first = draft.verse[0]
        poem.id, poem.problems = f"{read.id}/{first.passage.id}.{first.start + 1}", []
    return Built(poem, groups)


def _starts_stanza(above: Piece, piece: Piece) -> bool:
    return piece.passage is not above.passage if piece.starts_stanza is None else piece.starts_stanza
