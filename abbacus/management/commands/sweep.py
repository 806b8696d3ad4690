from typing import Any

from abbacus import processes
from corpora.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Resend overdue jobs, start checks and tidy up, until stopped. `serve` does so by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        processes.sweep_forever()
