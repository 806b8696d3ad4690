"""Adds a corpus's own fields to a table, as its last columns."""

from collections.abc import Mapping, Sequence

from corpora.formats.own_fields import free_names
from corpora.verse import fields


def headings(ours: Sequence[str], field_names: Sequence[str]) -> tuple[str, ...]:
    """Return our headings and then the fields'. A field that is named like one of ours gets `field_` before it."""
    return (*ours, *free_names(field_names, ours).values())


def cells(values: Mapping[str, object], field_names: Sequence[str]) -> tuple[object, ...]:
    return tuple(_cell(values.get(name)) for name in field_names)


def _cell(value: object) -> object:
    """Return a field's value as text, unless it is a number that a spreadsheet can hold exactly."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15
    return value if is_number else fields.as_text(value)
