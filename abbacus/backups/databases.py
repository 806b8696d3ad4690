"""Moving all rows between the site's database and a SQLite file, which is what a backup holds."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper

from annotator.models.counts import DERIVED
from corpora.management.database import refuse_newer_database

_ALIAS = "backup"
_ROWS = 2000


def snapshot(path: Path) -> None:
    """Copy the site's database as of one moment, while others go on writing. Counts are left out."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=OFF")
            _drop_derived_rows(copy)
        return
    with _migrated(path), transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _copy_rows(DEFAULT_DB_ALIAS, _ALIAS)


def _drop_derived_rows(copy: sqlite3.Connection) -> None:
    # Their pages become zeros, which take no room in the archive. That is much quicker than a VACUUM.
    copy.execute("PRAGMA secure_delete=ON")
    # The copy that is made before an upgrade may lack some of the tables.
    present = {name for (name,) in copy.execute("SELECT name FROM sqlite_master")}
    with copy:
        for table in present.intersection(model._meta.db_table for model in DERIVED):
            copy.execute(f"DELETE FROM {table}")


def bring_up_to_date(path: Path) -> None:
    """Migrate a snapshot from the release that wrote it."""
    with _migrated(path):
        pass


def load(path: Path) -> None:
    """Replace the site's database with an up-to-date snapshot, wholly or not at all."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as source:
            source.backup(connection.connection)
        connection.close()
        return
    with _migrated(path):
        _copy_rows(_ALIAS, DEFAULT_DB_ALIAS)


@contextmanager
def _migrated(path: Path) -> Iterator[None]:
    given = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    file = connections[_ALIAS] = DatabaseWrapper(connections.configure_settings(given)[DEFAULT_DB_ALIAS], _ALIAS)
    # `migrate` takes only the aliases that the settings list.
    connections.settings[_ALIAS] = file.settings_dict
    try:
        refuse_newer_database(file, "backup")
        call_command("migrate", database=_ALIAS, verbosity=0, interactive=False)
        yield
    finally:
        file.close()
        del connections[_ALIAS], connections.settings[_ALIAS]


def _copy_rows(source: str, target: str) -> None:
    tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    database = connections[target]
    # Foreign keys are checked at the commit, so the order of the tables does not matter.
    with transaction.atomic(target), database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
            cursor.execute(statement)
        for model in tables:
            if model not in DERIVED:
                _copy_table(model, source, target)
        for statement in database.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _copy_table(model: type[models.Model], source: str, target: str) -> None:
    """Plain inserts, since saving a model would renew its automatic timestamps."""
    database, fields = connections[target], model._meta.local_concrete_fields
    quote = database.ops.quote_name
    columns = ", ".join(quote(field.column or "") for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    found = model._base_manager.using(source).order_by("pk").values_list(*(field.attname for field in fields))
    rows = found.iterator(_ROWS)
    with database.cursor() as cursor:
        while batch := list(islice(rows, _ROWS)):
            cursor.executemany(
                insert,
                [[f.get_db_prep_save(value, database) for f, value in zip(fields, row, strict=True)] for row in batch],
            )
