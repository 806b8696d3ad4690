"""Inserting many rows of plain fields. `bulk_create` spends more on building its SQL than an import on reading."""

from collections.abc import Sequence
from operator import attrgetter

from django.db import DEFAULT_DB_ALIAS, connections, models

# In one statement. More are no quicker, and SQLite keeps its last hundred statements in memory.
_VALUES = 2000


def insert(rows: Sequence[models.Model]) -> None:
    """Insert new rows of one model, whose fields are numbers, text or JSON, and give them their keys."""
    if not rows:
        return
    meta, connection = rows[0]._meta, connections[DEFAULT_DB_ALIAS]
    fields = [field for field in meta.fields if field is not meta.auto_field]
    values_of, quote = attrgetter(*(field.attname for field in fields)), connection.ops.quote_name
    as_json = [(place, field) for place, field in enumerate(fields) if isinstance(field, models.JSONField)]
    start = f"INSERT INTO {quote(meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)}) VALUES"
    blanks, step = f"({', '.join(['%s'] * len(fields))})", _VALUES // len(fields)
    with connection.cursor() as cursor:
        for chunk in (rows[first : first + step] for first in range(0, len(rows), step)):
            values = [value for row in chunk for value in values_of(row)]
            for place, field in as_json:
                column = slice(place, None, len(fields))
                values[column] = [field.get_db_prep_value(value, connection) for value in values[column]]
            cursor.execute(f"{start} {', '.join([blanks] * len(chunk))} RETURNING {quote(str(meta.pk.column))}", values)
            # Keys rise in the order of the rows, but need not come back in it.
            keys = sorted(key for (key,) in cursor.fetchall())
            for row, key in zip(chunk, keys, strict=True):
                row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
                row.pk = key if meta.auto_field else row.pk
