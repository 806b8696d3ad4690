import gc
import os
import sys
import warnings
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from abbacus import processes
from annotator.counts import freshness
from corpora import jobs
from corpora.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run one Celery worker. `serve` does so by itself; start more to share the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=jobs.QUEUES, default=jobs.DEFAULT_QUEUE)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        from abbacus.celery import app  # other commands need not load Celery

        warnings.filterwarnings("ignore", "You're running the worker with superuser")  # it never reads pickles
        # A student who waits for a page comes first.
        if sys.platform != "win32":
            os.nice(10)
        # With torch loaded, a full collection takes 0.2 s, and students wait if it falls into a transaction.
        gc.set_threshold(10_000, 10, 100)
        processes.end_with_parent()
        name = processes.show_life(queue)
        # Counting loads the model, which the first edit would otherwise wait for.
        if queue == jobs.DEFAULT_QUEUE and settings.ABBACUS_PRELOAD:
            freshness.request_all()
        # Solo: torch hangs in a process forked after it has computed.
        worker = app.Worker(
            pool_cls="solo", queues=[queue], hostname=name, loglevel="ERROR", quiet=True,
            without_gossip=True, without_mingle=True, without_heartbeat=True,
        )  # fmt: skip
        worker.start()
        if worker.exitcode:
            raise SystemExit(worker.exitcode)
