"""Poems as plain data: what readers make, and what the model, the writers and the import take."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import regex

from corpora.verse.fields import RESERVED
from corpora.verse.scheme import Scheme
from corpora.verse.words import end_word, fold_text

_NOT_LETTERS = regex.compile(r"\P{L}+")


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong that was kept as it is. `line` indexes the stanza's lines."""

    code: str
    message: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Repair:
    """The lines `before` became the lines `after`, which start at index `line`. Undo from last to first."""

    code: str
    line: int
    before: tuple[str, ...]
    after: tuple[str, ...]


class YearOf(StrEnum):
    """What a poem's year is the date of."""

    WRITING = "writing"
    FIRST_PRINT = "first_print"
    EDITION = "edition"


BROKEN_LINE = "broken_line"
UNUSABLE_SCHEME = "unusable_scheme"


@dataclass(slots=True)
class Stanza:
    """`scheme` is None where there is no usable one; `source_scheme` keeps what the file said."""

    lines: list[str]
    end_words: list[str] = field(default_factory=list)
    scheme: Scheme | None = None
    source_scheme: str | None = None
    problems: list[Problem] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.end_words = self.end_words or [end_word(line) for line in self.lines]

    @property
    def broken_lines(self) -> set[int]:
        """Lines cut off in mid-word, which stay out of samples, pairs and training."""
        return {p.line for p in self.problems if p.code == BROKEN_LINE and p.line is not None}


@dataclass(slots=True)
class Poem:
    """`scheme` covers all lines, and is None where rhymes across stanzas are unknown.

    `extra`, here and on stanzas, holds further JSONL keys, such as `suggestion` or a scholar's `genre`.
    `author_fields` names those that are known to describe the author.
    `year_of` is None where nothing says what the year is the date of.
    `date` is the date in the scholar's words, where it is more than the `year` that stands for it: "17th century".
    """

    stanzas: list[Stanza]
    id: str = ""
    title: str | None = None
    author: str | None = None
    year: int | None = None
    language: str | None = None
    scheme: Scheme | None = None
    problems: list[Problem] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    year_of: YearOf | None = None
    date: str | None = None
    author_fields: frozenset[str] = frozenset()

    @property
    def has_scheme(self) -> bool:
        """Tell whether the poem or any of its stanzas has a scheme."""
        return bool(self.scheme or any(stanza.scheme for stanza in self.stanzas))

    @property
    def fields(self) -> dict[str, Any]:
        """Return the scholar's own metadata among the extra keys."""
        return {name: value for name, value in self.extra.items() if name not in RESERVED}

    @property
    def lines(self) -> list[str]:
        return [line for stanza in self.stanzas for line in stanza.lines]

    @property
    def end_words(self) -> list[str]:
        return [word for stanza in self.stanzas for word in stanza.end_words]

    @property
    def unusable_schemes(self) -> int:
        """Its stanzas', and that of the whole poem."""
        parts = [self.problems, *(stanza.problems for stanza in self.stanzas)]
        return sum(any(problem.code == UNUSABLE_SCHEME for problem in problems) for problems in parts)

    def spans(self) -> Iterator[range]:
        """Each stanza's place among the poem's lines."""
        start = 0
        for stanza in self.stanzas:
            yield range(start, start := start + len(stanza.lines))


def fingerprint(lines: Iterable[str]) -> str:
    """The same for the same letters, whatever their case, punctuation and line breaks."""
    return fingerprint_of_letters(folded_letters(lines))


def folded_letters(lines: Iterable[str]) -> str:
    """Return the lines' letters in folded form, and nothing between them."""
    return _NOT_LETTERS.sub("", fold_text(" ".join(lines)))


def fingerprint_of_letters(letters: str) -> str:
    return hashlib.blake2b(letters.encode(), digest_size=8).hexdigest()
