"""Build the training and test sets."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpora import sets
from corpora.management.base import PlainCommand


class Command(PlainCommand):
    help = "Build the model's training and test sets from what fetch downloaded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", type=Path, metavar="SOURCES", help="the folder that fetch --into filled")
        parser.add_argument(
            "--to", type=Path, default=Path("data"), metavar="FOLDER", help="a new or empty folder (default: data)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        built = sets.build(options["sources"], options["to"])
        self.stdout.write(f"Saved in {options['to']}:")
        for name, contents in sorted(built.contents.items()):
            self.stdout.write(f"  {name:36}{contents}")
        for note in built.notes:
            self.warn(note)
