"""Commands that use the database: they create and migrate it, and finish their jobs before they exit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from corpora import jobs
from corpora.management.base import PlainCommand
from corpora.models import Corpus, Job
from corpora.verse import InputError


def needs_migration() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def corpus_named(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    known = ", ".join(f"“{known}”" for known in Corpus.objects.order_by("name").values_list("name", flat=True))
    raise InputError(f"There is no corpus named “{name}”; there {f'are: {known}' if known else 'is none yet'}.")


class DatabaseCommand(PlainCommand):
    def execute(self, *args: Any, **options: Any) -> None:
        try:
            settings.ABBACUS_HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.prepare_database()
            super().execute(*args, **options)
        except (OSError, OperationalError) as error:
            raise CommandError(f"The site's data cannot be used: {' '.join(str(error).split())}") from error
        except InputError as error:
            raise CommandError(str(error)) from error

    def prepare_database(self) -> None:
        if needs_migration():
            call_command("migrate", verbosity=0, interactive=False)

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
