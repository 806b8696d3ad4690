"""Define the input, options, result and error that all readers share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from corpora.verse import InputError, Poem, Scheme, SchemeError


class ReadError(InputError):
    """A file that cannot be read: its name, the line if there is one, and the cause."""

    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{name}, line {line}: {cause}" if line else f"{name}: {cause}")
        self.name, self.cause, self.line = name, cause, line


@dataclass(frozen=True, slots=True)
class SourceFile:
    """One file, out of any folder or archive that held it."""

    name: str
    data: bytes


class Correction(TypedDict):
    """One step of a curator's, as plain data. `corpora.formats.outline` names the actions and carries them out.

    A place is a passage's id, the index of its first line and the index after its last. `text` is how the first place
    begins. `details` are attributes of a poem; without places they hold for every poem.
    """

    action: str
    places: list[tuple[str, int, int]]
    text: str
    details: NotRequired[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Corrections to the reader's guesses; None or empty means "guess".

    `columns` maps a role to a column's heading, or to "" for none; the roles that it leaves out are guessed.
    """

    language: str | None = None
    encoding: str | None = None
    format: str | None = None
    notation: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    repair: bool = True
    corrections: Sequence[Correction] = ()


@dataclass(slots=True)
class Passage:
    """Lines that stand together in a file, verse or not, and what the reader took them for.

    `role` is a `book.blocks.Role`, and `stanza` indexes the poem's stanzas. Passages that are set alike have the same
    `look`; `rank` is how much they stand out. `value` is the title or the name that the reader took from them.
    `id` follows from their text, and `position` counts the lines of all passages before.
    """

    lines: list[str]
    role: str
    stanza: int | None = None
    look: int = 0
    rank: int = 0
    starts: bool = False
    unsure: bool = False
    value: str = ""
    id: str = ""
    position: int = 0


@dataclass(slots=True)
class Document:
    """A file as it was read. `poems` may be lazy: go through it once, and expect ReadError on the way."""

    name: str
    format: str
    poems: Iterable[Poem]
    encoding: str | None = None
    notation: str | None = None
    licence: str = ""
    warnings: list[str] = field(default_factory=list)
    # For tables: every column's heading, and the heading taken for each role.
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    # For books: each poem's passages, with what is left out around it, and the author of poems that name none.
    passages: list[list[Passage]] = field(default_factory=list)
    author: str | None = None


def suggested(extra: Mapping[str, Any], key: str, lines: int) -> Scheme | None:
    """The model's scheme among a stanza's or a poem's extra keys, if there is one and it fits."""
    suggestion = extra.get("suggestion")
    if not isinstance(suggestion, dict):
        return None
    try:
        scheme = Scheme(suggestion[key], suggestion.get("assonance_groups"))
    except (KeyError, TypeError, SchemeError):
        return None
    return scheme if len(scheme) == lines else None
