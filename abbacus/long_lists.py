"""Let `__in` take a list of any length on SQLite, most builds of which allow a query only 32,766 parameters."""

import json
from typing import Any

from django.db.models.lookups import In

# Low enough for a query with several lists.
_MOST_PARAMETERS = 5000


def register() -> None:
    # Django's documented way to give one database other SQL.
    In.as_sqlite = _as_sqlite  # type: ignore[attr-defined]


def _as_sqlite(lookup: Any, compiler: Any, connection: Any) -> tuple[str, Any]:
    """Send a long list of numbers or texts as one JSON parameter."""
    sql, params = lookup.as_sql(compiler, connection)
    if len(params) <= _MOST_PARAMETERS or not lookup.rhs_is_direct_value():
        return sql, params
    column, _, places = sql.rpartition(" IN (")
    count = places.count("%s")
    others, values = params[: len(params) - count], params[len(params) - count :]
    if places != ", ".join(["%s"] * count) + ")" or not all(isinstance(value, int | str) for value in values):
        return sql, params
    return f"{column} IN (SELECT value FROM json_each(%s))", (*others, json.dumps(values))
