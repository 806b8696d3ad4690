"""Define the input, options, result and error that all readers share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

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
