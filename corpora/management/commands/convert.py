"""Convert files of poems to one format."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from corpora import formats
from corpora.management.writing import WritingCommand
from corpora.verse import Poem


class Command(WritingCommand):
    help = "Read poems from any supported file, folder or archive, and write them in one format."
    outputs = formats.OUTPUTS

    def handle(self, *args: Any, **options: Any) -> None:
        to = self.chosen_output(options)
        poems = self.poems(options["files"], self.read_options(options))
        first = list(islice(poems, 1))
        if first or not self.unread:
            poems = chain(first, poems)
            chunks = formats.write(
                self._counted(poems) if to == "pgold" else poems, to, semicolons=options["semicolons"]
            )
            self.deliver(chunks, to, options["out"])

    def _counted(self, poems: Iterator[Poem]) -> Iterator[Poem]:
        unlabelled = 0
        for poem in poems:
            unlabelled += sum(stanza.scheme is None for stanza in poem.stanzas)
            yield poem
        if unlabelled:
            self.warn(f"Stanzas without a scheme, which .pgold cannot hold, left out: {unlabelled:,}.")
