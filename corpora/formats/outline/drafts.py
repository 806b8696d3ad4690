"""Divide corrected pieces into poems, and work out what each is called and who wrote it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any

from more_itertools import split_when

from corpora.formats.book.blocks import Role
from corpora.formats.book.poems import poet_in
from corpora.formats.outline.pieces import KEPT, Corrections, Details, Piece
from corpora.formats.outline.sections import Section


@dataclass(eq=False, slots=True)
class Draft:
    """The pieces from one poem's start to the next. One without verse, such as front matter, makes no poem.

    `details` are the attributes that the poem gets in place of those that were read, and `titles` the pieces that
    its title is taken from. `poet` is the name that stood over the poems before it began.
    """

    pieces: list[Piece] = field(default_factory=list)
    verse: list[Piece] = field(default_factory=list)
    titles: list[Piece] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    is_kept: bool = False
    poet: str = ""

    @property
    def position(self) -> int:
        return self.pieces[0].position

    def has(self, position: int) -> bool:
        return self.position <= position < self.pieces[-1].position + len(self.pieces[-1].lines)

    @property
    def stands_alone(self) -> bool:
        """Tell whether `drafts_of` can begin here, and then yields the same as it does from the file's start."""
        return bool(self.verse) and not self.is_split_off and not self.pieces[0].start

    @property
    def section(self) -> Section:
        """Return the section whose poem this one takes after."""
        return self.verse[0].section

    @property
    def is_split_off(self) -> bool:
        return not any(piece.opens_section and piece.section is self.section for piece in self.pieces)


def drafts_of(sections: Iterable[Section], corrections: Corrections, start: int = 0, poet: str = "") -> Iterator[Draft]:
    """Yield the sections' corrected poems, and what stands outside them.

    To begin in the middle of a file, give the position and the poet of a draft that stands alone.
    """
    pieces = (piece for section in sections for piece in corrections.pieces(section) if piece.position >= start)
    before: Draft | None = None
    handed_on: list[Details] = []
    for draft in _divide(pieces):
        draft.poet = poet
        if draft.verse:
            lead = list(takewhile(lambda piece: not piece.is_verse, draft.pieces))
            # The second half of a poem keeps the author, year and language that were given to the whole.
            follows = before is not None and before.verse[-1].section is draft.section and draft.is_split_off
            given = [*(handed_on if follows else ()), *_given(draft)]
            _describe(draft, lead, poet_among(lead) or poet, [*given, *corrections.everywhere])
            handed_on = [(number, _without_title(details)) for number, details in given]
            before = draft
        poet = poet_among(draft.pieces) or poet
        yield draft


def poet_among(pieces: Sequence[Piece]) -> str:
    """Return the last name among the pieces that stands over the poems below it, or ""."""
    for piece in reversed(pieces):
        if piece.role == Role.GROUP_AUTHOR:
            return poet_in(piece.text) if piece.made else piece.passage.value
    return ""


def _divide(pieces: Iterable[Piece]) -> Iterator[Draft]:
    draft = Draft()
    between: list[Piece] = []
    for piece in pieces:
        between.append(piece)
        if not piece.is_verse:
            continue
        first, *others = (between[start:end] for start, end in pairwise([0, *_starts(between), len(between)]))
        draft.pieces += first
        for part in others:
            if draft.pieces:
                yield draft
            draft = Draft(part)
        draft.verse.append(piece)
        between = []
    # What is left has no verse, and so is no poem even if it begins like one.
    end = next(iter(_starts(between)), len(between))
    draft.pieces += between[:end]
    yield from (each for each in (draft, Draft(between[end:])) if each.pieces)


def _starts(between: Sequence[Piece]) -> list[int]:
    """Return where drafts start among the pieces that lead from one piece of verse up to the next."""
    joined = max((piece.joins for piece in between), default=-1)
    starts = [index for index, piece in enumerate(between) if piece.starts is not None and piece.starts > joined]
    if not starts:
        return []
    signed = max((index + 1 for index, piece in enumerate(between) if piece.is_signature), default=0)
    first = max(starts[0], signed)
    # A poem whose verse was all taken out does not pass its title on to the next.
    emptied = max((index for index, piece in enumerate(between) if _was_taken_out(piece)), default=-1)
    return [first, *[index for index in starts if index > emptied >= first][:1]]


def _was_taken_out(piece: Piece) -> bool:
    return piece.passage.stanza is not None and piece.role == Role.NOTE


def _given(draft: Draft) -> list[Details]:
    """Return the details that a curator typed for the poem. Those of a poem that was joined to it do not count."""
    first_verse = draft.pieces.index(draft.verse[0])
    later = takewhile(lambda piece: piece.starts is None, draft.pieces[first_verse + 1 :])
    return [details for piece in (*draft.pieces[: first_verse + 1], *later) for details in piece.details]


def _without_title(details: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in details.items() if name != "title"}


def _describe(draft: Draft, lead: Sequence[Piece], poet: str, given: list[Details]) -> None:
    """Give the draft its details: those that were read, and then the curator's in the order in which they were made."""
    draft.titles = _titles(lead)
    made = max((piece.made for piece in draft.titles), default=0)
    title = " ".join(map(_title_in, draft.titles))
    said = [(made, {"title": title or None}), (0, {"author": _author_as_read(draft) or poet or draft.section.author})]
    for piece in draft.pieces:
        if piece.role == Role.AUTHOR and piece.made:
            said.append((piece.made, {"author": poet_in(piece.text) or piece.text}))
    for _, details in sorted([*said, *given], key=lambda each: each[0]):
        draft.details |= details
    draft.is_kept = draft.details.pop(KEPT, True)


def _titles(lead: Sequence[Piece]) -> list[Piece]:
    """Return the pieces above the verse that are its title: the curator's last choice, or else the reader's."""
    runs = split_when(lead, lambda a, b: (a.role, bool(a.made)) != (b.role, bool(b.made)))
    if chosen := [run for run in runs if run[0].made and run[0].role == Role.TITLE]:
        return max(chosen, key=lambda run: max(piece.made for piece in run))
    for role in (Role.TITLE, Role.NUMBER):
        if found := [piece for piece in lead if piece.role == role]:
            return found[:1]
    return []


def _title_in(piece: Piece) -> str:
    """Return the title as the reader tidied it, unless the curator has changed what it is made of."""
    is_as_read = not piece.made and piece.lines == piece.passage.lines
    return (is_as_read and piece.passage.value) or piece.text


def _author_as_read(draft: Draft) -> str:
    """Return the name that the reader found in the poem, or in the one that it was split from, if it still is one."""
    own = [piece for piece in draft.pieces if piece.passage.role == Role.AUTHOR and piece.passage.value]
    if own:
        return next((piece.passage.value for piece in own if piece.role == Role.AUTHOR and not piece.made), "")
    return next((each.value for each in draft.section.passages if each.role == Role.AUTHOR and each.value), "")
