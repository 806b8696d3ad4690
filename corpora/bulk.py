"""Inserts rows with plain SQL, for the tables that an import adds most to.

`bulk_create` takes several times as long to prepare the rows as the database takes to store them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model
from more_itertools import chunked, flatten

# Keeps a statement well below the 32,766 values that SQLite allows.
_ROWS_AT_ONCE = 500


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of values that the database takes as they are."""
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    places = f"({', '.join(['%s'] * len(columns))})"
    for chunk in chunked(rows, _ROWS_AT_ONCE):
        with connection.cursor() as cursor:
            cursor.execute(start + ", ".join([places] * len(chunk)), list(flatten(chunk)))


def append(model: type[Model], entries: Sequence[Model]) -> None:
    """Insert the entries of a history. They do not learn their ids, and their foreign keys must be set as ids."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = [_prepared(field, [getattr(entry, field.attname) for entry in entries]) for field in fields]
    insert(model, [str(field.column) for field in fields], zip(*columns, strict=True))


def _prepared(field: "Field[Any, Any]", values: Sequence[Any]) -> list[Any]:
    """Return the values as the database takes them. Most are one and the same default, which is prepared once."""
    database = connections[DEFAULT_DB_ALIAS]
    distinct = {id(value): value for value in values}
    prepared = {key: field.get_db_prep_save(value, database) for key, value in distinct.items()}
    return [prepared[id(value)] for value in values]
