"""Count poems, stanzas, pairs and authors."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from corpora import statistics
from corpora.management.base import FilesCommand
from corpora.slots import Period

_BAR = 30


class Command(FilesCommand):
    help = "Count the poems, stanzas, lines, words, rhyme pairs and authors in the files, in all and by time slot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
        parser.add_argument(
            "--slot-years",
            type=int,
            default=Period().slot_years,
            metavar="N",
            help="years a slot (default %(default)s)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        period = Period(slot_years=options["slot_years"])
        poems = [statistics.summarise(poem) for poem in self.poems(options["files"], self.read_options(options))]
        if self.unread and not poems:
            return
        table, timeline = statistics.table(poems), statistics.timeline(poems, period=period)
        if options["json"]:
            slots = [slot._asdict() | asdict(figures) for slot, figures in timeline]
            self.stdout.write(json.dumps(asdict(table) | {"timeline": slots}, indent=1))
        else:
            self.emit(_table(table))
            self.emit(_timeline(timeline))


def _table(table: statistics.Table) -> Iterator[str]:
    rows = {
        "Poems": table.poems,
        "Stanzas": table.stanzas,
        "Lines": table.lines,
        "Words": table.words,
        "Stanzas with a scheme": table.labelled_stanzas,
        "Rhyme pairs": table.rhyme_pairs if table.labelled_stanzas else None,
        "Assonance pairs": table.assonance_pairs if table.labelled_stanzas else None,
        "Authors": table.authors,
        "Poems per author, mean": table.mean_poems_per_author,
        "Poems per author, median": table.median_poems_per_author,
        "Poems without an author": table.poems_without_author,
        "Poems without a year": table.poems_without_year,
    }
    for name, value in rows.items():
        shown = "n/a" if value is None else f"{round(value, 1):,}"
        yield f"{name:<25}{shown:>12}\n"


def _timeline(timeline: Sequence[statistics.TimelineRow]) -> Iterator[str]:
    if timeline:
        yield f"\n{'Years':<11}{'Authors':>8}{'Poems':>9}{'Stanzas':>9}\n"
    most = max([1, *(table.stanzas for _, table in timeline)])
    for slot, table in timeline:
        bar = "#" * round(_BAR * table.stanzas / most)
        yield f"{slot.label:<11}{table.authors:>8,}{table.poems:>9,}{table.stanzas:>9,}  {bar}".rstrip() + "\n"
