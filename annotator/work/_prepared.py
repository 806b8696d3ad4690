"""Queries that the ORM writes once: building one costs far more than running it, and each answer needs many."""

from collections.abc import Callable
from datetime import datetime
from inspect import signature
from typing import Any

from django.db import connection
from django.db.models import Expression, IntegerField, QuerySet


class Blank(Expression):
    """Stands in a query for a number, a string or a time that is given when it runs."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=IntegerField())
        self.name = name

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


class Prepared:
    """Wraps a function that builds a query from blanks, and reads nothing else that can change."""

    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        self._build = build
        self._names = list(signature(build).parameters)
        self._compiled: tuple[Any, str, tuple[Any, ...]] | None = None

    def rows(self, *values: object) -> list[tuple[Any, ...]]:
        """As the database gives them: SQLite's truth values are 0 and 1."""
        _model, sql, params = self._bind(values)
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(cursor.fetchall())

    def objects(self, *values: object) -> list[Any]:
        model, sql, params = self._bind(values)
        return list(model._base_manager.raw(sql, params))

    def _bind(self, values: tuple[object, ...]) -> tuple[Any, str, list[Any]]:
        if self._compiled is None:
            found = self._build(*map(Blank, self._names))
            self._compiled = (found.model, *found.query.sql_with_params())
        model, sql, params = self._compiled
        given = dict(zip(self._names, map(_adapt, values), strict=True))
        return model, sql, [given[param.name] if isinstance(param, Blank) else param for param in params]


def _adapt(value: object) -> object:
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
