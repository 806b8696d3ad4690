"""Define what a reader makes of a book: its blocks, how each looks, and the roles that they can have."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from corpora.formats.decoding import tidy
from corpora.formats.raw_poems import RawPoem

# The level of a heading for which the file gives none.
LOWEST_LEVEL = 7
# More blank lines than part any stanzas: the gap of a rule or a new chapter.
BREAK = 4
_ITALIC = re.compile(r"([_*=])([^_*=]+)\1\W{0,2}")


class Role(StrEnum):
    VERSE = "verse"
    TITLE = "title"
    NUMBER = "number"  # of a poem
    SUBTITLE = "subtitle"
    AUTHOR = "author"
    DATE = "date"
    LANGUAGE = "language"
    SCHEME = "scheme"
    PART = "part"  # a label within a poem: a speaker, a canto, a refrain, a stanza's number
    HEADING = "heading"  # of a book or a cycle; also any short line, until it has a better role
    GROUP_AUTHOR = "group_author"  # of all the poems below
    IMPRINT = "imprint"
    PROSE = "prose"
    NOTE = "note"
    EPIGRAPH = "epigraph"
    QUOTATION = "quotation"
    MATTER = "matter"  # front and back matter: contents, prefaces, indexes
    FRAME = "frame"  # what a web site or Project Gutenberg puts around the book
    ORNAMENT = "ornament"


@dataclass(frozen=True, slots=True)
class Look:
    """How the file sets a block. Blocks that are set alike have equal looks.

    `level` is a heading's, from 1, and else 0. `size` is the type's where the file gives one, and `indent` the margin
    in characters. `hint` is the role that the markup or the style's name suggests.
    """

    level: int = 0
    style: str = ""
    align: str = ""
    size: float = 0
    indent: int = 0
    bold: bool = False
    italic: bool = False
    hint: Role | None = None


@dataclass(eq=False)
class Block:
    """Lines that stand together, with their indentation. To change the lines, make a new block.

    The reader gives `gap`, the blank lines above; `at`, the line in the file; and `poem`, a number that the blocks
    of one poem share where the markup encloses it. `assign_roles` gives the rest: `rank` is how much the block stands
    out from the book's verse, and `starts` says that a poem starts here.
    """

    lines: list[str]
    look: Look = field(default_factory=Look)
    gap: int = 1
    at: int | None = None
    poem: int = 0
    role: Role | None = None
    rank: int = 0
    starts: bool = False
    unsure: bool = False

    @cached_property
    def texts(self) -> list[str]:
        return [tidy(line) for line in self.lines]

    @cached_property
    def text(self) -> str:
        """All lines as one, without the marks that stand for italics."""
        text = " ".join(self.texts).replace("_", "")
        return text.strip("*= ") if self.italic else text.strip()

    @cached_property
    def italic(self) -> bool:
        return self.look.italic or _ITALIC.fullmatch(" ".join(self.texts)) is not None

    @cached_property
    def indent(self) -> int:
        return self.look.indent + min(map(indent_of, self.lines))

    @property
    def appearance(self) -> tuple[Look, bool, bool]:
        """The look, with what plain text shows by typing: italics and capitals."""
        return self.look, self.italic, not self.look.level and self.text.isupper()

    def cut(self, places: Iterable[int]) -> list["Block"]:
        """Return the block in pieces, one of which begins at each of these lines."""
        edges = sorted({0, len(self.lines), *places})
        if len(edges) == 2:
            return [self]
        return [
            replace(self, lines=self.lines[start:end], gap=0 if start else self.gap, at=self.at and self.at + start)
            for start, end in pairwise(edges)
        ]


@dataclass(slots=True)
class Book:
    """A file's blocks in order, those that are left out too. `facts` is what the file says of all its poems."""

    blocks: list[Block] = field(default_factory=list)
    facts: RawPoem = field(default_factory=RawPoem)
    licence: str = ""
    columns_left_out: int = 0


@dataclass(slots=True)
class Section:
    """Stanzas, and what stands between them and the verse before. A book's last section has no stanzas."""

    top: list[Block] = field(default_factory=list)
    stanzas: list[Block] = field(default_factory=list)

    @property
    def labels(self) -> list[Block]:
        return [block for block in self.top if block.role is Role.HEADING]


def sections_of(blocks: Sequence[Block]) -> list[Section]:
    """Divide a book at each heading, title, number or author that follows verse."""
    sections, between = [Section()], []
    for block in blocks:
        if block.role is not Role.VERSE:
            between.append(block)
            continue
        if not sections[-1].stanzas:
            sections[-1].top = between
        elif any(other.role in (Role.HEADING, Role.TITLE, Role.NUMBER, Role.AUTHOR) for other in between):
            sections.append(Section(between))
        sections[-1].stanzas.append(block)
        between = []
    return [*(section for section in sections if section.stanzas), Section(between)]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def blocks_of(lines: Iterable[str], look: Look, *, gap: int = 0, first: int | None = None) -> Iterator[Block]:
    """Yield the blocks that blank lines part. `gap` is the blank lines before, and `first` the first line's number."""
    run: list[str] = []
    for i, line in enumerate([*lines, ""]):
        if tidy(line):
            run.append(line.rstrip())
            continue
        if run:
            yield Block(run, look, gap, first and first + i - len(run))
            run, gap = [], 0
        gap += 1 + line.count("\f")
