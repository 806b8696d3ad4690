from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from abbacus import backups
from corpora.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Check a backup and load it, into SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace a site that has data")

    def prepare_database(self) -> None:
        """Left to the restore, since the present database may be the damaged one."""

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        saved = backups.restore(file, overwrite=overwrite)
        self.stdout.write(f"Restored {file}." + (f" What it replaced is in {saved}." if saved else ""))
