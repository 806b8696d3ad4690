"""A form with its patterns, and the forms that are built in."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from corpora.verse.forms.patterns import Pattern, read_patterns


@dataclass(frozen=True, slots=True)
class VerseForm:
    """`key` never changes, and is what files and filters say. `text` has the patterns as they were written."""

    key: str
    text: str
    patterns: tuple[Pattern, ...]

    @classmethod
    def read(cls, key: str, text: str) -> Self:
        """Make a form from its patterns, one a line. Raises `PatternError` with the cause."""
        return cls(key, text.strip(), read_patterns(text))


def _built_in() -> tuple[VerseForm, ...]:
    table = tomllib.loads(Path(__file__).with_name("built_in.toml").read_text(encoding="utf-8"))
    return tuple(VerseForm.read(key, text) for key, text in table.items())


BUILT_IN = _built_in()
