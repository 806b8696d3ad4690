"""Commands that use the database: they create and migrate it, and finish their jobs before they exit."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.dispatch import Signal
from filelock import FileLock
from tqdm import tqdm

from corpora import jobs
from corpora.management.base import Error, PlainCommand
from corpora.models import Corpus, Job
from corpora.verse import InputError
from corpora.verse.storable import storable

# Sent before a database that holds data is migrated. An error in a receiver stops the migration.
about_to_upgrade = Signal()


def refuse_newer_database(database: BaseDatabaseWrapper, what: str) -> None:
    loader = MigrationLoader(database)
    known = {*loader.disk_migrations, *(key for m in loader.disk_migrations.values() for key in m.replaces)}
    if any(key not in known for key in loader.applied_migrations if key[0] in loader.migrated_apps):
        raise InputError(f"The {what} comes from a newer Abbacus: upgrade this one first.")


def _refuse_old_sqlite() -> None:
    # Before 3.35 it lacks RETURNING, by which rows that are inserted together get their ids.
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < (3, 35):
        found = ".".join(map(str, sqlite3.sqlite_version_info))
        raise InputError(f"Abbacus needs SQLite 3.35 or newer, and this Python has {found}: install a newer Python.")


def migrate() -> None:
    with FileLock(settings.ABBACUS_HOME / "migrate.lock"):
        refuse_newer_database(connection, "database")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:
                about_to_upgrade.send(None)
            call_command("migrate", verbosity=0, interactive=False)


def corpus_named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    known = ", ".join(f"“{known}”" for known in Corpus.objects.order_by("name").values_list("name", flat=True))
    raise InputError(f"There is no corpus named “{name}”; there {f'are: {known}' if known else 'is none yet'}.")


def _refuse_unreadable_text(options: dict[str, Any]) -> None:
    """Refuse an argument that a terminal or a script sent in another encoding. Paths may be in any."""
    for value in options.values():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and storable(text) != text:
                cause = f"The argument “{storable(text)}” has a character that cannot be read"
                raise InputError(f"{cause}; set the terminal, or save the script, as UTF-8.")


class DatabaseCommand(PlainCommand):
    def execute(self, *args: Any, **options: Any) -> None:
        try:
            _refuse_unreadable_text(options)
            _refuse_old_sqlite()
            settings.ABBACUS_HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.prepare_database()
            super().execute(*args, **options)
        except (OSError, DatabaseError, sqlite3.Error) as error:
            raise Error(f"The site's data cannot be used: {' '.join(str(error).split())}") from error
        except InputError as error:
            raise Error(str(error)) from error

    def prepare_database(self) -> None:
        migrate()

    @contextmanager
    def finishing_jobs(self) -> Iterator[None]:
        """Run the jobs enqueued inside, with a progress bar, and fail if one of them does."""
        with tqdm(disable=None, leave=False) as bar:

            def watch(job: Job, done: int, total: int) -> None:
                bar.desc, bar.total = job.title, total
                bar.update(done - bar.n)

            with jobs.inline(watch=watch) as ids:
                yield
        if failed := Job.objects.filter(pk__in=ids, state=Job.State.FAILED).first():
            raise InputError(f"{failed.title} failed. {failed.error}")
