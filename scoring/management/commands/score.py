"""Label a table of word pairs."""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from corpora import formats
from corpora.formats import spreadsheets
from corpora.management.base import PlainCommand
from corpora.verse import InputError, end_word
from scoring import srn
from scoring.srn._pairtable import PairTable

_ADDED = ["label", "p_rhyme", "p_assonance"]


class Command(PlainCommand):
    help = "Label each row of word1,word2,language as rhyme, assonance or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            metavar="PAIRS.csv",
            help="a CSV, TSV or XLSX table with headings; - is standard input",
        )
        parser.add_argument("--language", help="the words' language, such as de, in place of the table's")
        parser.add_argument("--model", type=Path, help="a model file (default: the shipped model)")

    def handle(self, *args: Any, **options: Any) -> None:
        table = self._read(options["file"])
        pairs = list(table.pairs(options["language"]))
        tagger = srn.Tagger.load(options["model"])
        headings = [f"source_{heading}" if heading.lower() in _ADDED else heading for heading in table.headings]
        rows = [
            [*row, score.label.value, f"{score.p_rhyme:.4f}", f"{score.p_assonance:.4f}"]
            for (_, row), score in zip(table.rows, tagger.score_pairs(pairs), strict=True)
        ]
        self.emit(spreadsheets.csv_lines([headings + _ADDED, *rows]))
        warnings = Counter(_warning(tagger, *pair) for pair in pairs)
        for warning in filter(None, warnings):
            self.warn(f"{warnings[warning]} of {len(pairs)} rows: {warning}")

    def _read(self, path: Path) -> PairTable:
        files = list(self.files([path]))
        if len(files) != 1:
            raise InputError(f"{path} holds {len(files)} files; give one table.")
        if isinstance(files[0], formats.ReadError):
            raise files[0]
        return PairTable.read(files[0])


def _warning(tagger: "srn.Tagger", first: str, second: str, language: str) -> str | None:
    if not (end_word(first) and end_word(second)):
        return "A word is missing, so the label is none."
    return tagger.warning(language, [first, second]) or tagger.note(language)
