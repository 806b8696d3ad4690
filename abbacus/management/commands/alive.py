import socket
from argparse import ArgumentParser
from typing import Any

from abbacus.processes import SWEEP
from corpora import jobs
from corpora.management.database import DatabaseCommand
from corpora.verse import InputError


class Command(DatabaseCommand):
    help = "For health checks: succeed if a worker for the queue, or the sweep, runs on this computer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*jobs.QUEUES, SWEEP])

    def prepare_database(self) -> None:
        """A health check changes nothing."""

    def handle(self, *args: Any, what: str, **options: Any) -> None:
        if not jobs.living_workers().filter(queue=what, name__endswith=f"@{socket.gethostname()}").exists():
            raise InputError(f"No process for “{what}” has given a sign of life lately.")
