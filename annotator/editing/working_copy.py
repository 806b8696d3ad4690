"""Hold a poem's stanzas while they are edited. A line's id stays with the end of its verse, which is what rhymes."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from corpora.models import StoredLine, Unit
from corpora.texts import Text
from corpora.verse import end_word, fold
from corpora.verse.broken import broken_lines, is_cut
from corpora.verse.poem import UNUSABLE_SCHEME


@dataclass
class Stanza:
    """A stanza being edited. `pk` is its unit's, or None for a new one. The lists are as a unit stores them."""

    pk: int | None
    lines: list[StoredLine]
    source_scheme: str = ""
    problems: list[dict[str, Any]] = field(default_factory=list)
    repairs: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def from_unit(cls, unit: Unit) -> Self:
        return deepcopy(cls(unit.pk, unit.lines, unit.source_scheme, unit.problems, unit.repairs))

    def split(self, index: int) -> "Stanza":
        """Cut off the lines from `index` on, with their problems and repairs."""
        moved = [p for p in self.problems if p.get("line") is not None and p["line"] >= index]
        rest = Stanza(None, self.lines[index:], problems=_shifted(moved, -index))
        self.lines, self.problems = self.lines[:index], [p for p in self.problems if p not in moved]
        # Going back through the repairs, `border` is where the cut lay in the lines as they were then.
        border, earlier = index, self.repairs
        self.repairs = []
        for repair in reversed(earlier):
            if repair["line"] >= border:
                rest.repairs.insert(0, repair | {"line": repair["line"] - border})
            else:
                self.repairs.insert(0, repair)
                border += len(repair["before"]) - len(repair["after"])
        return rest

    def join(self, other: "Stanza") -> None:
        self.problems += _shifted(other.problems, len(self.lines))
        self.repairs += _shifted(other.repairs, len(self.lines))
        self.lines += other.lines


def has_unusable_scheme(stanza: Stanza | Unit) -> bool:
    return any(problem["code"] == UNUSABLE_SCHEME for problem in stanza.problems)


def _shifted(remarks: Sequence[dict[str, Any]], by: int) -> list[dict[str, Any]]:
    return [remark if remark.get("line") is None else remark | {"line": remark["line"] + by} for remark in remarks]


@dataclass
class WorkingCopy:
    """A poem being edited. `joined_into` maps a line that was joined to another to the line that it is now part of."""

    stanzas: list[Stanza]
    next_line_id: int
    language: str
    joined_into: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, text: Text) -> Self:
        return cls([Stanza.from_unit(unit) for unit in text.stanzas], text.poem.next_line_id, text.poem.language)

    def replace(self, stanza: Stanza, start: int, count: int, texts: Sequence[str]) -> None:
        """Put the texts in place of some of a stanza's lines."""
        old, ids = stanza.lines[start : start + count], [line["id"] for line in stanza.lines]
        matches = _matching_old_lines(old, texts)
        new = [self._line(text, old_line) for text, old_line in zip(texts, matches, strict=True)]
        stanza.lines[start : start + count] = new
        if len(new) == 1:
            self.joined_into |= {line["id"]: new[0]["id"] for line in old}
        places = {line["id"]: index for index, line in enumerate(stanza.lines)}
        stanza.problems = [
            problem if problem.get("line") is None else problem | {"line": places.get(ids[problem["line"]])}
            for problem in stanza.problems
        ]

    def _line(self, text: str, old_line: StoredLine | None) -> StoredLine:
        line = StoredLine(id=old_line["id"] if old_line else self.next_line_id, text=text, end_word=end_word(text))
        if old_line is None:
            self.next_line_id += 1
        broken = bool(broken_lines([text], self.language or None))
        if old_line and end_word(old_line["text"]) == line["end_word"] and is_cut(old_line["text"]) == is_cut(text):
            # Its end is as it was, so what a curator said about that end still holds.
            line["end_word"], broken = old_line["end_word"], old_line.get("broken", False)
        return line | {"broken": True} if broken else line


def _matching_old_lines(old: Sequence[StoredLine], texts: Sequence[str]) -> list[StoredLine | None]:
    """Return for each text the old line that ended as it does. A single text goes on as the last of the old lines."""
    left, found = list(old), list[StoredLine | None]()
    for text in reversed(texts):
        same = [n for n, line in enumerate(left) if fold(end_word(line["text"])) == fold(end_word(text))]
        found.insert(0, left[same[-1]] if same else None)
        left = left[: same[-1]] if same else left
    return [old[-1]] if old and found == [None] else found
