"""Mark corrections on a section's passages, which are cut into pieces where a correction concerns only some lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Any

from corpora.formats.base import Correction, Passage
from corpora.formats.book.blocks import Role
from corpora.formats.outline.sections import Section

Place = tuple[str, int, int]
# Attributes of a poem, with the number of the correction that gave them.
Details = tuple[int, dict[str, Any]]


class Action(StrEnum):
    TITLE = "title"
    AUTHOR = "author"  # of the poem that the lines stand in
    SIGNATURE = "signature"  # the author of the poem above
    POET = "poet"  # the author of the poems below
    VERSE = "verse"
    NOT_VERSE = "not_verse"
    START_POEM = "start_poem"
    JOIN_POEM = "join_poem"
    START_STANZA = "start_stanza"
    JOIN_STANZA = "join_stanza"
    CONFIRM = "confirm"  # a doubtful guess was right
    DETAILS = "details"
    LEAVE_OUT = "leave_out"  # a whole poem
    KEEP = "keep"


ROLES = {
    Action.TITLE: Role.TITLE,
    Action.AUTHOR: Role.AUTHOR,
    Action.SIGNATURE: Role.AUTHOR,
    Action.POET: Role.GROUP_AUTHOR,
    Action.VERSE: Role.VERSE,
    Action.NOT_VERSE: Role.NOTE,
}
FOR_POEMS = (Action.DETAILS, Action.LEAVE_OUT, Action.KEEP)
KEPT = "kept"


@dataclass(eq=False, slots=True)
class Piece:
    """The lines of a passage from `start` to before `end`.

    Corrections are numbered from 1, so that a later one can overrule an earlier one. `made` is the number of the one
    that gave the role, and `starts` and `joins` of the last that began a poem here or joined two. The reader's is 0.
    """

    section: Section
    passage: Passage
    start: int
    end: int
    role: str
    made: int = 0
    starts: int | None = None
    joins: int = -1
    is_signature: bool = False
    is_checked: bool = False
    starts_stanza: bool | None = None
    details: list[Details] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return self.passage.lines[self.start : self.end]

    @property
    def text(self) -> str:
        """Return the lines as one, without the marks that stand for italics."""
        return " ".join(self.lines).replace("_", "").strip("*= ")

    @property
    def place(self) -> Place:
        return self.passage.id, self.start, self.end

    @property
    def position(self) -> int:
        return self.passage.position + self.start

    @property
    def is_verse(self) -> bool:
        return self.role == Role.VERSE

    @property
    def is_corrected(self) -> bool:
        """Tell whether the curator has said what these lines are, or what begins with them."""
        return bool(self.made or self.starts or self.joins > 0 or self.is_checked or self.starts_stanza is not None)

    @property
    def opens_section(self) -> bool:
        """Tell whether the reader began the section's poem here."""
        return self.passage.starts and not self.start


class Corrections:
    """A file's corrections, looked up by passage. `found` gives the position of each such passage that was met."""

    def __init__(self, corrections: Sequence[Correction]) -> None:
        self.all = corrections
        self.found: dict[str, int] = {}
        self.everywhere: list[Details] = []
        self._by_passage: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for number, correction in enumerate(corrections, 1):
            if not correction["places"]:
                self.everywhere.append((number, _details(correction)))
            for passage_id, start, end in correction["places"]:
                self._by_passage[passage_id].append((number, start, end))

    def pieces(self, section: Section) -> list[Piece]:
        """Return the section's passages as corrected pieces."""
        return [piece for passage in section.passages for piece in self._cut(section, passage)]

    def _cut(self, section: Section, passage: Passage) -> list[Piece]:
        marks = self._by_passage.get(passage.id, ())
        length = len(passage.lines)
        edges = sorted({0, length, *(min(edge, length) for _, start, end in marks for edge in (start, end))})
        pieces = [Piece(section, passage, start, end, passage.role) for start, end in pairwise(edges)]
        if passage.starts:
            pieces[0].starts = 0
        for number, start, end in marks:
            self.found[passage.id] = passage.position
            if concerned := [piece for piece in pieces if start <= piece.start < end]:
                _mark(concerned, number, self.all[number - 1])
        return pieces

    def warnings(self) -> list[str]:
        """Warn of corrections that have a place outside the passages that were met."""
        lost = sum(any(place[0] not in self.found for place in each["places"]) for each in self.all)
        return [f"Corrections whose place in the file was not found: {lost:,}."] if lost else []


def _details(correction: Correction) -> dict[str, Any]:
    action = correction["action"]
    return correction.get("details", {}) if action == Action.DETAILS else {KEPT: action == Action.KEEP}


def _mark(pieces: Sequence[Piece], number: int, correction: Correction) -> None:
    action, first = Action(correction["action"]), pieces[0]
    if action in FOR_POEMS:
        first.details.append((number, _details(correction)))
        return
    if action in ROLES:
        for piece in pieces:
            piece.role, piece.made, piece.is_signature = ROLES[action], number, action is Action.SIGNATURE
    if action in (Action.TITLE, Action.POET, Action.START_POEM):
        first.starts = number
    elif action is Action.JOIN_POEM:
        first.joins = number
    elif action in (Action.START_STANZA, Action.JOIN_STANZA):
        first.starts_stanza = action is Action.START_STANZA
    elif action is Action.CONFIRM:
        for piece in pieces:
            piece.is_checked = True
