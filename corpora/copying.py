"""Copy a database row."""

from copy import copy
from typing import TypeVar

from django.db.models import Model

_Row = TypeVar("_Row", bound=Model)


def unsaved_copy(row: _Row, **changes: object) -> _Row:
    """Return a copy with some fields changed, which saving adds as a new row."""
    new = copy(row)
    new.pk, new._state.adding = None, True
    for name, value in changes.items():
        setattr(new, name, value)
    return new
