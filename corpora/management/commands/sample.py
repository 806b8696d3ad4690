"""Draw a balanced sample from files."""

import hashlib
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from corpora import formats, sampling
from corpora.management.base import FilesCommand
from corpora.verse import InputError

_RULES = {
    "first_year": "the first slot's first year",
    "last_year": "the last slot's last year",
    "slot_years": "years a slot",
    "stanzas": "stanzas a slot",
    "tolerance": "per cent by which a slot may miss that number",
    "max_lines": "lines of the longest stanza allowed",
    "min_per_author": "fewest poems that an author who is in a slot has there",
    "max_per_author": "most poems by one author in the whole sample",
}


class Command(FilesCommand):
    help = "Draw a sample of whole poems, balanced by time slot and author, and print it as JSONL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="another seed, another sample (default 0)")
        for rule, meaning in _RULES.items():
            default = getattr(sampling.Rules(), rule)
            parser.add_argument(
                f"--{rule.replace('_', '-')}",
                type=float if rule == "tolerance" else int,
                default=default,
                metavar="N",
                help=meaning if default is None else f"{meaning} (default {default})",
            )

    def handle(self, *args: Any, **options: Any) -> None:
        rules = sampling.Rules(**{rule: options[rule] for rule in _RULES})
        candidates = []
        # The texts wait on disk: a large corpus need not fit in memory, and a pipe can be read only once.
        with tempfile.TemporaryFile() as spool:
            for poem in self.poems(options["files"], self.read_options(options)):
                line = "".join(formats.write([poem], "jsonl")).encode()
                # Ids can repeat. The hash tells such poems apart whatever their order.
                candidates.append(sampling.candidate((poem.id, hashlib.sha256(line).digest(), spool.tell()), poem))
                spool.write(line)
            if self.unread and not candidates:
                return
            sample = sampling.draw(candidates, rules=rules, seed=options["seed"])
            if not sample.keys:
                cause = f"left out: {sampling.describe(sample.left_out)}" if sample.left_out else "there are none"
                raise InputError(f"No poem from {rules.first_year} to {rules.last_year} could be drawn ({cause}).")
            for line_of_report in _report(sample):
                self.warn(line_of_report)
            for *_, offset in sample.keys:
                spool.seek(offset)
                self.emit([spool.readline().decode()])


def _report(sample: sampling.Sample) -> Iterator[str]:
    yield f"{'Years':<11}{'Authors':>8}{'Poems':>7}{'Stanzas':>9}"
    for slot in sample.slots:
        authors = sum(share.poems > 0 for share in slot.authors)
        note = f"  Not filled. {slot.message}" if slot.shortfall else ""
        yield f"{slot.slot.label:<11}{authors:>8,}{len(slot.keys):>7,}{slot.stanzas:>9,}{note}"
    filled = len(sample.slots) - len(sample.unfilled)
    yield f"Slots filled: {filled} of {len(sample.slots)}. Poems: {len(sample.keys):,}. Stanzas: {sample.stanzas:,}."
    if sample.left_out:
        yield f"Poems left out: {sampling.describe(sample.left_out)}."
