"""Queries that the ORM writes once: building one costs far more than running it, and each answer needs many."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from inspect import signature
from typing import Any

from django.db import connection
from django.db.models import Expression, IntegerField, QuerySet
from django.db.models.sql import Query, UpdateQuery


class Blank(Expression):
    """Stands in a query for a number, a string or a time that is given when it runs."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=IntegerField())
        self.name = name

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


def update(rows: QuerySet[Any], **values: object) -> Query:
    """What `rows.update(**values)` would run. `rows` must be chosen by their own columns alone."""
    query = rows.query.chain(UpdateQuery)
    assert isinstance(query, UpdateQuery)
    query.add_update_values(values)
    return query


class Prepared:
    """Wraps a function that builds a query from blanks, and reads nothing else that can change."""

    def __init__(self, build: Callable[..., QuerySet[Any, Any] | Query]) -> None:
        self._build = build
        self._names = list(signature(build).parameters)

    def rows(self, *values: object) -> list[tuple[Any, ...]]:
        """As the database gives them: SQLite's truth values are 0 and 1."""
        with connection.cursor() as cursor:
            cursor.execute(*self._bind(values))
            return list(cursor.fetchall())

    def objects(self, *values: object) -> list[Any]:
        """For a query of all of one model's columns."""
        compiler, rows = self._compiled[0], self.rows(*values)
        converted = compiler.apply_converters(rows, self._converters)
        return [compiler.query.model.from_db(connection.alias, None, row) for row in converted]

    def run(self, *values: object) -> int:
        """For an `update`. Returns the number of rows that it matched."""
        with connection.cursor() as cursor:
            cursor.execute(*self._bind(values))
            return int(cursor.rowcount)

    @cached_property
    def _compiled(self) -> tuple[Any, str, tuple[Any, ...]]:
        found = self._build(*map(Blank, self._names))
        compiler = (found if isinstance(found, Query) else found.query).get_compiler(connection.alias)
        sql, params = compiler.as_sql()
        return compiler, sql, tuple(params)

    @cached_property
    def _converters(self) -> Any:
        compiler = self._compiled[0]
        return compiler.get_converters([column for column, *_rest in compiler.select])

    def _bind(self, values: tuple[object, ...]) -> tuple[str, list[Any]]:
        _compiler, sql, params = self._compiled
        given = dict(zip(self._names, map(_adapt, values), strict=True))
        return sql, [given[param.name] if isinstance(param, Blank) else param for param in params]


def _adapt(value: object) -> object:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
