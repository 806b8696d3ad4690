from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from abbacus import backups
from corpora.management.database import DatabaseCommand
from corpora.verse import InputError


class Command(DatabaseCommand):
    help = "Write the whole site into one file. The site may be in use meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.is_dir():
            raise InputError(f"{file} is a folder: name a file, such as {file / 'abbacus.zip'}.")
        if not file.parent.is_dir():
            raise InputError(f"The folder {file.parent} does not exist.")
        if file.exists() and file.stat().st_size and not backups.is_backup(file):
            raise InputError(f"{file} exists and is no Abbacus backup: choose another name.")
        backups.write(file)
        self.stdout.write(f"Wrote {file}.")
