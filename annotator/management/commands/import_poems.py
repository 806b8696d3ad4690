"""Load poems from files into a corpus."""

from argparse import ArgumentParser
from pathlib import Path
from shlex import quote
from typing import Any

from tqdm import tqdm

from annotator import importing, suggesting
from corpora import formats, jobs
from corpora.management.base import FilesCommand
from corpora.management.database import DatabaseCommand
from corpora.models import Corpus
from corpora.verse import InputError

_AGAIN = {
    "--update": (importing.Again.UPDATE, "take over what the files have changed in poems that were loaded before"),
    "--overwrite": (importing.Again.OVERWRITE, "update, and also take back corrections made on the site"),
    "--as-new": (importing.Again.SEPARATE, "add changed poems as poems of their own"),
}


class Command(DatabaseCommand, FilesCommand):
    help = "Load poems into a corpus, which is made if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--corpus", required=True, metavar="NAME")
        labels = parser.add_mutually_exclusive_group()
        labels.add_argument("--annotator", default=importing.SOURCE_NAME, metavar="WHO", help="whose schemes they are")
        labels.add_argument("--gold", action="store_true", help="take the files' schemes as gold")
        again = parser.add_mutually_exclusive_group()
        for flag, (choice, text) in _AGAIN.items():
            again.add_argument(flag, dest="again", action="store_const", const=choice, help=text)
        parser.add_argument("--no-suggest", action="store_true", help="do not run the model")
        parser.add_argument("--licence", default="", help="the files' terms, in place of those that they state")
        parser.add_argument("--label-origin", default="", metavar="TEXT", help="who made the files' schemes")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["corpus"].strip()
        if not 0 < len(name) <= 200:
            raise InputError("A corpus's name must have between 1 and 200 characters.")
        corpus, is_new = Corpus.objects.get_or_create(name=name)
        with self.finishing_jobs():
            try:
                reports = self._load(corpus, options)
            finally:
                if is_new and not corpus.sources.exists():
                    corpus.delete()
            for report in reports:
                self._show(report)
                if report.holds_answers:
                    self._point_to_import_sheet(report.name, name, options["files"])
            self._warn_of_likely_mistakes(corpus if is_new and corpus.pk else None, reports, as_gold=options["gold"])
            if corpus.pk and not options["no_suggest"]:
                suggesting.request_suggestions(corpus)
                jobs.enqueue("check", corpus=corpus)
        if any(report.error for report in reports):
            raise SystemExit(1)

    def _load(self, corpus: Corpus, options: dict[str, Any]) -> list[importing.FileReport]:
        read = self.read_options(options)
        details = {key: options[key] for key in ("annotator", "licence", "label_origin")}
        details["again"] = options["again"] or importing.Again.KEEP
        items = (
            file
            if isinstance(file, formats.ReadError)
            else importing.Item(file, read, as_gold=options["gold"], **details)
            for file in formats.find_files(options["files"])
        )
        with tqdm(desc="Reading", unit=" poems", disable=None, leave=False) as bar:

            def progress(poems: int) -> None:
                bar.update(poems - bar.n)

            return importing.import_files(corpus, items, suggest=False, progress=progress)

    def _warn_of_likely_mistakes(
        self, new: Corpus | None, reports: list[importing.FileReport], *, as_gold: bool
    ) -> None:
        others = Corpus.objects.exclude(pk=new.pk).values_list("name", flat=True) if new else ()
        if new and (like := [name for name in others if name.casefold() == new.name.casefold()]):
            self.warn(f"“{new.name}” is a new corpus: it is not “{like[0]}”.")
        if any(report.not_updated for report in reports):
            self.warn("To take over the changes, load the files again with --update.")
        loaded = [report for report in reports if not report.error and not report.already_loaded]
        if as_gold and loaded and not any(report.labels for report in loaded):
            self.warn("The files have no usable schemes, so no gold was added.")

    def _point_to_import_sheet(self, file: str, corpus: str, paths: list[Path]) -> None:
        path = next((str(path) for path in paths if path.name == file), file)
        self.warn(f"Run: abbacus import_sheet --corpus {quote(corpus)} --annotator WHO {quote(path)}")

    def _show(self, report: importing.FileReport) -> None:
        if report.error:
            self.warn(report.error)
            return
        self.stdout.write(f"{report.name}: {report.summary()}")
        for warning in [*report.notes(), *report.warnings]:
            self.warn(f"{report.name}: {warning}")
