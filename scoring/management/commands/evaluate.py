"""Measure a model on labelled poems and pairs."""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpora.management.base import FilesCommand
from corpora.verse import InputError
from scoring import srn
from scoring.srn._evaluation import Evaluation, Row
from scoring.srn._pairtable import read_labelled


class Command(FilesCommand):
    help = "Measure a model on poems with schemes and on tables of labelled pairs, and list its errors."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--model", type=Path, help="a model file (default: the shipped model)")
        parser.add_argument("--assonance", action="store_true", help="a scheme's assonances must be right too")
        parser.add_argument("--errors", type=int, default=20, metavar="N", help="list the N surest (default: 20)")
        parser.add_argument("--json", action="store_true", help="print the figures and all errors as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        documents, tables = read_labelled(options["files"], options["language"], unread=False)
        tagger = srn.Tagger.load(options["model"])
        evaluation = Evaluation(tagger, assonance=options["assonance"])
        evaluation.add_poems(poem for document in documents for poem in document.poems)
        for name, pairs in tables.items():
            evaluation.add_pairs(name, pairs)
        if not (figures := evaluation.figures()):
            raise InputError("Nothing to measure: give poems with schemes, or pairs that rhyme and that do not.")
        if seen := evaluation.seen_poems:
            self.warn(f"The model was trained on {seen} of these poems, so the figures flatter it.")
        errors = sorted(evaluation.errors, key=lambda error: -error["confidence"])
        if options["json"]:
            report = {"model": tagger.info.version, "seen_poems": seen, "figures": figures, "errors": errors}
            self.stdout.write(json.dumps(report, ensure_ascii=False))
        else:
            self.stdout.write(f"Model {tagger.info.version}, with 95% intervals")
            self.emit(_lines(figures, errors, max(0, options["errors"])))


def _lines(figures: list[Row], errors: list[Row], most: int) -> Iterator[str]:
    for row in figures:
        interval = f"{row['low']:.3f} to {row['high']:.3f}" if "low" in row else ""
        yield f"{row['language'] or '?':4}{row['figure']:20}{row['value']:.3f}  {interval:16}n = {row['count']}\n"
    yield f"\nDifferences from the labels: {len(errors)}\n"
    for error in errors[:most]:
        yield "{place}: labelled {gold}, suggested {suggested} ({confidence:.2f})\n".format(**error)
        yield f"    {' '.join(error['words'])}\n"
