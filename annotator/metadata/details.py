"""A poem's details under one kind of key: title, author, year, language, and each of the corpus's own fields.

A value is JSON, and None where the poem has none. That of the year is the number and the date's words.
"""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from corpora.models import Poem, YearOf
from corpora.verse import dates, fields

TITLE, AUTHOR, YEAR, YEAR_OF, LANGUAGE = "title", "author", "year", "year_of", "language"
LABELS = {
    TITLE: _("Title"),
    AUTHOR: _("Author"),
    YEAR: _("Year"),
    YEAR_OF: _("The year is that of"),
    LANGUAGE: _("Language"),
}
COLUMNS = ("title", "author", "year", "date", "year_of", "language", "fields")
_FIELD = "field:"

Details = dict[str, Any]


def field_key(name: str) -> str:
    return _FIELD + name


def field_name(key: str) -> str | None:
    """Return the name of the field that the key stands for, or None for a detail that every corpus has."""
    return key.removeprefix(_FIELD) if key.startswith(_FIELD) else None


def year_value(date: dates.Date | None) -> list[Any] | None:
    return [date.year, date.words] if date else None


def label(key: str) -> str:
    return str(LABELS.get(key) or field_name(key))


def text(key: str, value: Any) -> str:
    """Return the value as it stands on a page or in a table's cell."""
    if value and key == YEAR:
        return value[1] or str(value[0])
    if value and key == YEAR_OF:
        return str(YearOf(value).label)
    return fields.as_text(value)


def load(poems: QuerySet[Poem]) -> dict[int, Details]:
    """Return the details of any number of poems, by their ids."""
    return {pk: _from_columns(*columns) for pk, *columns in poems.order_by("pk").values_list("pk", *COLUMNS)}


def of(poem: Poem) -> Details:
    return _from_columns(*(getattr(poem, column) for column in COLUMNS))


def _from_columns(*columns: Any) -> Details:
    title, author, year, date, year_of, language, own = columns
    found = {TITLE: title or None, AUTHOR: author or None, YEAR_OF: year_of or None, LANGUAGE: language or None}
    found[YEAR] = None if year is None else [year, date]
    return found | {_FIELD + name: value for name, value in own.items()}


def put(poem: Poem, key: str, value: Any) -> list[str]:
    """Set one detail of the poem without saving it, and return the columns that hold it."""
    if (name := field_name(key)) is not None:
        if value is None:
            poem.fields.pop(name, None)
        else:
            poem.fields[name] = value
        return ["fields"]
    if key == YEAR:
        poem.year, poem.date = value or (None, "")
        return ["year", "date"]
    setattr(poem, key, value or "")
    return [key]
