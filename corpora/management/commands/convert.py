from argparse import ArgumentParser
from typing import Any

from corpora import formats
from corpora.management.base import FilesCommand


class Command(FilesCommand):
    help = "Read poems from any supported file, folder or archive, and write them in one format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--to", choices=formats.OUTPUTS, default="jsonl", help="what to write (default: jsonl)")

    def handle(self, *args: Any, **options: Any) -> None:
        self.emit(formats.write(self.poems(options["files"], self.read_options(options)), options["to"]))
