"""Draw a balanced sample from files."""

import hashlib
import tempfile
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from corpora import formats, sampling
from corpora.management.base import FilesCommand
from corpora.sampling import by_form, where
from corpora.verse import InputError, dates, fields
from corpora.verse.forms import BUILT_IN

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
    help = "Draw a sample of whole poems, balanced by time slot, author and any field, and print it as JSONL."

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
        parser.add_argument(
            "--where",
            action="append",
            default=[],
            metavar="FIELD=VALUE",
            help="only poems with this value, or with a number in a range such as 1600..1650; can be repeated",
        )
        parser.add_argument(
            "--form",
            action="append",
            default=[],
            choices=[form.key for form in BUILT_IN],
            metavar="FORM",
            help="only poems of this form, such as petrarchan_sonnet, by their schemes or suggestions; can be repeated",
        )
        parser.add_argument("--regular", action="store_true", help="only poems that have a form and keep to it")
        parser.add_argument("--balance-by", metavar="FIELD", help="give each value of this field its own slots")
        parser.add_argument("--no-periods", action="store_true", help="balance by the field alone, whatever the years")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = sampling.Rules(**{rule: options[rule] for rule in _RULES})
        wanted, field, periods = where.parse(options["where"]), options["balance_by"], not options["no_periods"]
        if not field and not periods:
            raise InputError("--no-periods needs a field to balance by; give --balance-by.")
        candidates, fitting, rough, values = [], set(), set(), defaultdict(list)
        names: set[str] = set()
        forms = by_form.FormFilter(options["form"], options["regular"])
        # The texts wait on disk: a large corpus need not fit in memory, and a pipe can be read only once.
        with tempfile.TemporaryFile() as spool:
            for poem in self.poems(options["files"], self.read_options(options)):
                line = "".join(formats.write([poem], "jsonl")).encode()
                # Ids can repeat. The hash tells such poems apart whatever their order.
                key = poem.id, hashlib.sha256(line).digest(), spool.tell()
                candidates.append(sampling.candidate(key, poem))
                spool.write(line)
                names.update(poem.fields)
                for value in fields.items(poem.fields.get(field)):
                    values[value].append(key)
                if where.fits(poem.fields, wanted) and forms.fits(poem):
                    fitting.add(key)
                if dates.is_rough(poem.date or ""):
                    rough.add(key)
            if self.unread and not candidates:
                return
            _check_names([*wanted, *([field] if field else [])], names)
            for remark in forms.remarks():
                self.warn(remark)
            balance = sampling.Balance(dict(sorted(values.items())), periods) if field else None
            sample = sampling.draw(candidates, rules=rules, seed=options["seed"], only=fitting, balance=balance)
            if not sample.keys:
                cause = f"left out: {sampling.describe(sample.left_out)}" if sample.left_out else "there are none"
                years = f" from {rules.first_year} to {rules.last_year}" if periods else ""
                raise InputError(f"No poem{years} could be drawn ({cause}).")
            for line_of_report in _report(sample):
                self.warn(line_of_report)
            if periods and (number := len(rough.intersection(sample.keys))):
                self.warn(f"Poems drawn that are dated only roughly: {number:,}.")
            for *_, offset in sample.keys:
                spool.seek(offset)
                self.emit([spool.readline().decode()])


def _check_names(asked: list[str], known: set[str]) -> None:
    for name in asked:
        if name not in known:
            raise InputError(f"No poem has a field “{name}”. Their fields are: {', '.join(sorted(known)) or 'none'}.")


def _report(sample: sampling.Sample) -> Iterator[str]:
    width = max(11, *(len(slot.label) for slot in sample.slots))
    yield f"{'Slot' if sample.slots[0].value else 'Years':<{width}}{'Authors':>8}{'Poems':>7}{'Stanzas':>9}"
    for slot in sample.slots:
        authors = sum(share.poems > 0 for share in slot.authors)
        note = f"  Not filled. {slot.message}" if slot.shortfall else ""
        yield f"{slot.label:<{width}}{authors:>8,}{len(slot.keys):>7,}{slot.stanzas:>9,}{note}"
    filled = len(sample.slots) - len(sample.unfilled)
    yield f"Slots filled: {filled} of {len(sample.slots)}. Poems: {len(sample.keys):,}. Stanzas: {sample.stanzas:,}."
    if sample.left_out:
        yield f"Poems left out: {sampling.describe(sample.left_out)}."
