"""Find the places in a file that are like one that was corrected. They are compared as they were read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from corpora.formats.base import Passage
from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Role
from corpora.formats.outline.pieces import Action, Place

# What a line's wording shows it to be, apart from its place.
_MARKS = {
    "bracketed": re.compile(r"[(\[].*[)\]]\W?"),
    "italic": re.compile(r"_[^_]+_\W?"),
    "after a dash": re.compile(r"[—–―~-].{1,40}"),
    "label": re.compile(r"\S+(?: \S+)?:"),
}
_HEADING = "heading"
_NAMING = (Action.AUTHOR, Action.SIGNATURE, Action.POET)


@dataclass(frozen=True, slots=True)
class Spot:
    """Lines of one of a section's passages."""

    passages: Sequence[Passage]
    index: int
    start: int
    end: int

    @property
    def passage(self) -> Passage:
        return self.passages[self.index]

    @property
    def place(self) -> Place:
        return self.passage.id, self.start, self.end

    @property
    def position(self) -> int:
        return self.passage.position + self.start

    @property
    def lines(self) -> list[str]:
        return self.passage.lines[self.start : self.end]

    @property
    def before(self) -> Passage | None:
        return self.passages[self.index - 1] if self.index else None

    @property
    def after(self) -> Passage | None:
        return self.passages[self.index + 1] if self.index + 1 < len(self.passages) else None

    @property
    def line_above(self) -> str:
        return self.passage.lines[self.start - 1] if self.start else self.before.lines[-1] if self.before else ""

    @property
    def line_below(self) -> str:
        return next(iter(self.passage.lines[self.end :] or (self.after.lines if self.after else ())), "")


def like(model: Spot, action: Action, sections: Iterable[Sequence[Passage]]) -> Iterator[Spot]:
    """Yield the spots that the action would suit as it does the model, which is among them."""
    is_whole = model.lines == model.passage.lines
    traits = _passage_traits if is_whole else _line_traits
    wanted = traits(model, action)
    anywhere = not is_whole and bool(shape(model.passage.lines, model.start))
    for passages in sections:
        for index, passage in enumerate(passages):
            if passage.role != model.passage.role:
                continue
            spans = [(0, len(passage.lines))] if is_whole else _spans(model, passage, anywhere=anywhere)
            for start, end in spans:
                spot = Spot(passages, index, start, end)
                if spot.lines == model.lines or traits(spot, action) == wanted:
                    yield spot


def _spans(model: Spot, passage: Passage, *, anywhere: bool) -> list[tuple[int, int]]:
    """Return the lines of a passage that stand where the model's do in theirs, or have its words."""
    count, length = model.end - model.start, len(passage.lines)
    if length <= count:
        return []
    from_end = len(model.passage.lines) - model.end
    starts = {model.start if model.start <= from_end else length - from_end - count}
    if model.start and from_end:
        # In the middle of a block, a line is known by its wording or else by the block's length.
        starts = set(range(length)) if anywhere else starts if length == len(model.passage.lines) else set()
    starts |= {index for index, line in enumerate(passage.lines) if line == model.lines[0]}
    return [(start, start + count) for start in sorted(starts) if 0 <= start <= length - count]


def shape(lines: Sequence[str], index: int) -> str:
    """Name what sets a line apart from the others of its passage, or return "" if nothing does."""
    line = lines[index]
    if wording.is_number(line):
        return "number"
    if line.isupper() and (len(lines) == 1 or not all(other.isupper() for other in lines)):
        return "capitals"
    if mark := next((name for name, pattern in _MARKS.items() if pattern.fullmatch(line)), None):
        return mark
    if len(lines) == 1 or not wording.could_be_title(line):
        return ""
    is_short = len(line) < 0.6 * median(map(len, lines[max(index - 4, 0) : index + 5])) and line[-1:].isalnum()
    return _HEADING if is_short or wording.is_capitalised(line) else ""


def _line_traits(spot: Spot, action: Action) -> object:
    lines = spot.passage.lines
    if action is Action.START_STANZA:
        return len(lines), spot.start
    found = shape(lines, spot.start)
    if action in _NAMING and not found and _is_name(lines[spot.start]):
        return "name"
    opens, closes = _edges(spot)
    if opens and not spot.start and found in ("", _HEADING):
        # A title among the lines is known by standing first in a poem that has none.
        is_titled = any(passage.role == Role.TITLE for passage in spot.passages)
        if not is_titled:
            return "first line", wording.could_be_title(lines[0])
    return found or (opens, closes, len(lines), spot.lines[-1][-1:].isalnum())


def _is_name(line: str) -> bool:
    return names.score(names.byline(line) or line) >= names.LIKELY


def _edges(spot: Spot) -> tuple[bool, bool]:
    """Tell whether the spot is in its poem's first stanza, and whether it is in the last."""
    last = next((passage for passage in reversed(spot.passages) if passage.role == Role.VERSE), None)
    return spot.passage.stanza == 0, spot.passage is last


def _passage_traits(spot: Spot, action: Action) -> object:
    passage, before, after = spot.passage, spot.before, spot.after
    if action is Action.JOIN_STANZA:
        return before and (before.role, len(before.lines)), len(passage.lines)
    worded = shape(passage.lines, 0) if len(passage.lines) == 1 else ""
    if passage.role != Role.VERSE:
        is_above_verse = after is not None and after.role == Role.VERSE
        return passage.look, min(len(passage.lines), 2), worded, is_above_verse, _is_sentence(spot)
    if action is Action.START_POEM:
        return passage.look, passage.rank, before and before.role
    if action is Action.JOIN_POEM:
        return passage.look, passage.rank, passage.starts
    return passage.look, len(passage.lines), worded, _edges(spot), _is_sentence(spot)


def _is_sentence(spot: Spot) -> bool:
    """Tell a short passage that runs like a sentence from one that is worded like a title or a name."""
    return len(spot.lines) == 1 and spot.passage.role != Role.PROSE and wording.is_sentence(spot.lines[0])
