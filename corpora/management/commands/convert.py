"""Convert files of poems to one format."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from corpora import formats
from corpora.management.base import FilesCommand
from corpora.verse import Poem


class Command(FilesCommand):
    help = "Read poems from any supported file, folder or archive, and write them in one format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--to", choices=formats.OUTPUTS, default="jsonl", help="what to write (default: jsonl)")

    def handle(self, *args: Any, **options: Any) -> None:
        poems = self.poems(options["files"], self.read_options(options))
        first = list(islice(poems, 1))
        if first or not self.unread:
            poems = chain(first, poems)
            self.emit(formats.write(self._counted(poems) if options["to"] == "pgold" else poems, options["to"]))

    def _counted(self, poems: Iterator[Poem]) -> Iterator[Poem]:
        unlabelled = 0
        for poem in poems:
            unlabelled += sum(stanza.scheme is None for stanza in poem.stanzas)
            yield poem
        if unlabelled:
            self.warn(f"Stanzas without a scheme, which .pgold cannot hold, left out: {unlabelled:,}.")
