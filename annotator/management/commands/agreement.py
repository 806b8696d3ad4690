"""Compare annotators' copies of the same poems."""

import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from annotator.agreement import compare, copies, output
from corpora.formats import spreadsheets
from corpora.management.base import FilesCommand
from corpora.verse import InputError


class Command(FilesCommand):
    help = "Say how far annotators agree. Each file or folder is one annotator's copy of the same poems."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print JSON in place of a table")
        form.add_argument("--csv", action="store_true", help="print CSV, a row for each figure")
        parser.add_argument("--whole-poems", action="store_true", help="compare schemes of whole poems, not of stanzas")
        parser.add_argument(
            "--min-shared",
            type=int,
            default=1,
            metavar="N",
            help="stanzas that two must share for a figure (default 1)",
        )
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="seed of the intervals (default 0)")

    def handle(self, *args: Any, **options: Any) -> None:
        paths = options["files"]
        if len(paths) < 2:
            raise InputError("Agreement needs two files or more, one for each annotator.")
        names = _names(paths)
        poems = {name: self.poems([path], self.read_options(options)) for name, path in zip(names, paths, strict=True)}
        matched = copies.match(poems, whole_poems=options["whole_poems"])
        if self.unread:
            raise InputError("There are no figures, because they would rest on only part of the files.")
        for warning in matched.warnings:
            self.warn(warning)
        report = compare(matched.answers, annotators=names, min_shared=options["min_shared"], seed=options["seed"])
        if options["json"]:
            self.stdout.write(json.dumps(output.to_json(report), ensure_ascii=False, indent=1, allow_nan=False))
        elif options["csv"]:
            self.emit(spreadsheets.csv_lines(output.rows(report)))
        else:
            self.emit(output.text(report))


def _names(paths: Sequence[Path]) -> list[str]:
    """Return each file's name, its path where two have one name, and a number too where that is not enough."""
    shared = Counter(path.name for path in paths)
    names: list[str] = []
    for path in paths:
        name = path.name if path.name and shared[path.name] == 1 else str(path)
        while name in names:
            name += f" ({len(names) + 1})"
        names.append(name)
    return names
