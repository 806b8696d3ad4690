import os
import socket
import threading
import time
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.db import DatabaseError, connection
from django.utils import timezone

from abbacus import processes
from corpora import jobs
from corpora.management.database import DatabaseCommand
from corpora.models import Worker

_BEAT_SECONDS = 8


class Command(DatabaseCommand):
    help = "Run one Celery worker. `serve` does so by itself; start more to share the work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=jobs.QUEUES, default=jobs.DEFAULT_QUEUE)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        from abbacus.celery import app  # makes the broker's folders

        warnings.filterwarnings("ignore", "You.re running the worker with superuser")  # it reads JSON, never pickles
        processes.end_with_parent()
        name = f"{os.getpid()}@{socket.gethostname()}"
        threading.Thread(target=_show_life, args=(name, queue), daemon=True).start()
        # Solo: torch hangs in a process forked after it has computed.
        app.worker_main(
            ["--quiet", "worker", "--pool=solo", f"--queues={queue}", f"--hostname={name}", "--loglevel=ERROR",
             "--without-gossip", "--without-mingle", "--without-heartbeat"]
        )  # fmt: skip


def _show_life(name: str, queue: str) -> None:
    while True:
        with suppress(DatabaseError):
            Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen_at": timezone.now()})
        connection.close()
        time.sleep(_BEAT_SECONDS)
