"""Lay a corrected poem out for the page, as blocks in the file's order."""

from dataclasses import dataclass, field
from typing import Any

from more_itertools import constrained_batches

from annotator.importing.editor import labels
from annotator.importing.uploads.contents import Contents
from corpora import texts, verse
from corpora.formats.book.blocks import Role
from corpora.formats.outline import doubts
from corpora.formats.outline.doubts import Doubt
from corpora.formats.outline.drafts import Draft
from corpora.formats.outline.pieces import Action, Piece
from corpora.models import Unit

_LINES_OF_A_POEM = 200
_LINES_OF_FRONT_MATTER = 12
_NAMES = (Role.AUTHOR, Role.GROUP_AUTHOR)


@dataclass
class Block:
    """A piece on the page. One of verse has its stanza, of whose lines it is the `part`."""

    piece: Piece
    is_title: bool = False
    unit: Unit | None = None
    scheme: verse.Scheme | None = None
    part: range = range(0)

    @property
    def label(self) -> Any:
        if self.is_title:
            return labels.ACTIONS[Action.TITLE]
        return labels.ROLES.get(self.piece.role, labels.ACTIONS[Action.NOT_VERSE])

    @property
    def kind(self) -> str:
        """Return the class that styles it."""
        if self.piece.is_verse:
            return "is-verse" if self.ends_stanza else "is-verse runs-on"
        return "is-title" if self.is_title else "is-name" if self.piece.role in _NAMES else "is-left-out"

    @property
    def ends_stanza(self) -> bool:
        return self.unit is not None and self.part.stop == len(self.unit.lines)

    @property
    def doubt(self) -> "ShownDoubt | None":
        found = doubts.doubt_in(self.piece)
        return ShownDoubt(self.piece, *found) if found else None


@dataclass(frozen=True)
class ShownDoubt:
    piece: Piece
    line: int
    doubt: Doubt

    @property
    def is_about_one_line(self) -> bool:
        return self.doubt in (Doubt.TITLE_IN_VERSE, Doubt.NAME_IN_VERSE)

    @property
    def lines(self) -> list[str]:
        return self.piece.passage.lines[self.line : self.line + 1] if self.is_about_one_line else self.piece.lines

    @property
    def reason(self) -> Any:
        return labels.DOUBTS[self.doubt][0]

    @property
    def actions(self) -> list[tuple[Action, Any]]:
        return labels.choices([*labels.DOUBTS[self.doubt][1], Action.CONFIRM])


@dataclass
class ShownPoem:
    """A poem, or without one what stands outside the poems. `number` counts poems from 1.

    Of a long one only a stretch is shown. `earlier` and `later` are then the positions of the stretches around it.
    """

    draft: Draft
    number: int
    poem: verse.Poem | None
    duplicate_in: str = ""
    blocks: list[Block] = field(default_factory=list)
    earlier: int | None = None
    later: int | None = None

    @property
    def index(self) -> int:
        return self.number - 1

    @property
    def stanzas(self) -> list[Block]:
        return [block for block in self.blocks if block.unit]


def lay_out(book: Contents, draft: Draft, number: int, *, at: int | None = None) -> ShownPoem:
    """Return the draft for the page. Of a long one, the stretch with the position `at` is shown, or the first."""
    blocks = {piece: Block(piece, is_title=piece in draft.titles) for piece in draft.pieces}
    shown = ShownPoem(draft, number, _poem(book, draft, blocks) if draft.verse else None)
    most = _LINES_OF_A_POEM if draft.is_kept or at is not None else _LINES_OF_FRONT_MATTER
    stretches = list(constrained_batches(draft.pieces, most, get_len=lambda piece: len(piece.lines), strict=False))
    starts = [stretch[0].position for stretch in stretches]
    chosen = sum(start <= (at or 0) for start in starts[1:])
    shown.blocks = [blocks[piece] for piece in stretches[chosen]]
    shown.earlier = starts[chosen - 1] if chosen else None
    shown.later = next(iter(starts[chosen + 1 :]), None)
    return shown


def _poem(book: Contents, draft: Draft, blocks: dict[Piece, Block]) -> verse.Poem:
    """Return the poem as it would be saved, and give the blocks of verse their stanzas."""
    built = book.build(draft)
    poem, file = built.poem, book.file
    poem.author, poem.year = poem.author or file.author, file.year if poem.year is None else poem.year
    for unit, stanza, pieces in zip(texts.build(poem).stanzas, poem.stanzas, built.stanzas, strict=True):
        start = 0
        for piece in pieces:
            block = blocks[piece]
            block.unit, block.scheme, block.part = unit, stanza.scheme, range(start, start + len(piece.lines))
            start = block.part.stop
    return poem


def actions_for(draft: Draft, piece: Piece) -> dict[str, list[tuple[Action, Any]]]:
    """Return the corrections that can change something at this piece, by their kind."""
    has_lines = len(piece.lines) > 1
    roles = [Action.TITLE, Action.AUTHOR, Action.SIGNATURE, Action.POET]
    roles += [Action.NOT_VERSE] if piece.is_verse else [Action.VERSE, Action.NOT_VERSE]
    opens_poem = bool(draft.verse) and piece.position <= draft.verse[0].position
    edges = {
        Action.START_POEM: has_lines or piece is not draft.pieces[0],
        Action.JOIN_POEM: opens_poem and draft.position > 0,
        Action.START_STANZA: piece.is_verse and (has_lines or not opens_poem),
        Action.JOIN_STANZA: piece.is_verse and not opens_poem,
        Action.CONFIRM: doubts.doubt_in(piece) is not None,
    }
    return {"roles": labels.choices(roles), "edges": labels.choices([each for each in edges if edges[each]])}
