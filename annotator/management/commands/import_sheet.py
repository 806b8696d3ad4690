"""Load a co-author's spreadsheet, or a corrected pairs.csv, as that person's answers."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotator.models.sheets import AnswerSheet
from annotator.sheets import drafts, previews
from annotator.sheets.findings import Capitals, Options, said
from annotator.sheets.planning import Outcome
from corpora.formats import SourceFile, limits
from corpora.formats.answer_tables import plain
from corpora.management.database import DatabaseCommand, corpus_named
from corpora.verse import InputError
from corpora.verse.storable import storable


class Command(DatabaseCommand):
    help = "Load a co-author's sheet or a corrected pairs.csv as their answers. Differences from the gold become flags."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="XLSX, XLS, ODS or CSV")
        parser.add_argument("--corpus", required=True, metavar="NAME")
        parser.add_argument("--annotator", required=True, metavar="WHO", help="a username, or a new person's name")
        parser.add_argument("--preview", action="store_true", help="say what would be stored, and store nothing")
        guesses = parser.add_argument_group("corrections to the guesses")
        guesses.add_argument("--answer-column", default="", metavar="HEADING", help="default: scheme, or label")
        guesses.add_argument("--comment-column", default="", metavar="HEADING", help="default: comment")
        guesses.add_argument(
            "--capitals",
            choices=[each.value for each in Capitals],
            default=Capitals.GUESS.value,
            help="what they mean; the guess is rhyme in ABAB and Abab, otherwise assonance",
        )
        guesses.add_argument("--x-is-a-letter", action="store_true", help="xaxa has two rhymes, not one")
        guesses.add_argument("--take-outdated", action="store_true", help="take earlier gold as answers too")
        guesses.add_argument("--take-back", action="store_true", help="drop earlier corrections that this file lacks")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus, person = corpus_named(options["corpus"].strip()), drafts.person_named(options["annotator"])
        reading = Options(**{field.name: options[field.name] for field in fields(Options)})
        sheet = drafts.receive(corpus, _file(options["file"]), by=None, options=reading, person=person)
        try:
            _check_columns(sheet, reading)
            self._show(sheet.report)
            if options["preview"] or not sheet.report["to_store"]:
                self.stdout.write("Nothing was stored.")
                return
            with self.finishing_jobs():
                drafts.save(sheet, reading, person, seen=sheet.report["stamp"], by=None)
            self.stdout.write(
                f"Answers stored for {person}: {sheet.report['to_store']}. Undo: {sheet.get_absolute_url()}"
            )
        finally:
            drafts.discard(sheet)

    def _show(self, report: Mapping[str, Any]) -> None:
        for row in report["left_out"]:
            self.warn(f"Row {row['row']} is left out ({row['about']}: “{row['typed']}”). {said(row['why'])}")
        if report["other_columns"]:
            self.warn(f"Columns that were not read: {', '.join(report['other_columns'])}. See --answer-column.")
        for entry in report["entries"]:
            if entry["outcome"] in (Outcome.DIFFERS, Outcome.COMMENTED) or entry["remarks"]:
                self.stdout.write(_line(entry))
        counts = {title: report["counts"].get(code) for code, (title, _explanation) in previews.SECTIONS.items()}
        counts |= {"Left as they came": report["counts"]["untouched"], "Empty rows": report["empty"]}
        counts["Rows left out"] = len(report["left_out"])
        self.stdout.write(" ".join(f"{title}: {count}." for title, count in counts.items() if count))


def _file(path: Path) -> SourceFile:
    try:
        with path.open("rb") as file:
            return SourceFile(storable(path.name), file.read(limits.PARSED_BYTES + 1))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def _check_columns(sheet: AnswerSheet, reading: Options) -> None:
    headings = sheet.report["headings"]
    for asked in filter(None, [reading.answer_column, reading.comment_column]):
        if plain(asked) not in map(plain, headings):
            raise InputError(f"The table has no column “{asked}”; it has: {', '.join(headings)}.")
    if not sheet.options["answer_column"]:
        raise InputError(f"Name the column of the answers with --answer-column; there are: {', '.join(headings)}.")


def _line(entry: Mapping[str, Any]) -> str:
    place = f"{entry['title']}, stanza {entry['stanza']}" if entry["stanza"] else entry["title"]
    comment = [f"“{' '.join(entry['comment'].split())}”"] if entry["comment"] else []
    scheme = f"{entry['typed']}, read as {entry['scheme']}" if entry["typed"] else entry["scheme"]
    answer = f"Row {entry['rows']} ({place}): {scheme or 'no scheme'}; the gold is {entry['gold'] or 'missing'}."
    return " ".join([answer, *comment, *map(said, entry["remarks"])])
