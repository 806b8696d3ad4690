"""Write a corpus's gold, or a release's, to standard output or to a file."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from annotator.library import poem_search
from annotator.models import Basis
from annotator.models.releases import Release
from annotator.releases import answers, archive, exports, pairs, tei_sources
from annotator.sheets import writing
from annotator.web import streams, workbooks
from corpora.management.database import DatabaseCommand, corpus_named
from corpora.management.writing import output_file
from corpora.models import Corpus
from corpora.verse import InputError

_TRAINING = ("types", "negatives", "ratio", "split", "shares", "seed")
_SHEET = ("blank", "whole_poems", "author", "word", "poem")
_ZIPS = ("copies", "sources", "zip")
_IMPLIED = {".xml": "tei", ".tei": "tei", ".jsonl": "jsonl", ".pgold": "pgold", ".graphml": "graphml", ".zip": "zip"}


def _shares(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.split(":")))
    except ValueError:
        raise ArgumentTypeError("give three numbers, such as 80:10:10") from None


class Command(DatabaseCommand):
    help = "Export a corpus's gold, or that of one of its releases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, metavar="NAME")
        parser.add_argument(
            "--to",
            choices=[*exports.SUFFIXES, "answers", "sheet", *_ZIPS],
            help="by default, what the name after --out implies, or else pairs. "
            "pairs and answers are CSV, or Excel workbooks if the name ends in .xlsx; "
            "graphml is the network of rhyming words, for Gephi and networkx; poepy is the table that PoePy reads; "
            "sheet is a workbook for a co-author to fill in or correct; "
            "copies (each annotator's, for `agreement`), "
            "sources (your TEI files with the gold written in) and zip (a whole release) are ZIP files",
        )
        parser.add_argument("--release", type=int, metavar="N", help="this release in place of the current gold")
        parser.add_argument("--basis", action="append", choices=Basis.values, help="only such gold; can be repeated")
        parser.add_argument("--with-unread", action="store_true", help="add the suggestions that were accepted unread")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write to this file; CSV is then marked for Excel")
        parser.add_argument("--no-assonance", action="store_true", help="leave assonances out of the pairs")
        parser.add_argument("--semicolons", action="store_true", help="in CSV, for Excel in German or French")
        parser.add_argument(
            "--keep-source-schemes",
            action="store_true",
            help="in sources, keep the files' schemes on stanzas without gold, marked by @resp; else they are removed",
        )
        table = parser.add_argument_group("pairs for training", "With any of these, no known rhyme is a non-rhyme.")
        table.add_argument("--types", action="store_true", default=None, help="each word pair once")
        table.add_argument("--negatives", choices=pairs.NEGATIVES, help="where non-rhymes come from (default: stanza)")
        table.add_argument("--ratio", choices=list(pairs.RATIOS), help="rhymes to non-rhymes (default: all)")
        table.add_argument(
            "--split", choices=[*pairs.PARTS, "all"], help="one part, or all with a column that names it"
        )
        table.add_argument("--shares", type=_shares, metavar="T:D:T", help="of the three parts (default: 80:10:10)")
        table.add_argument("--seed", type=int, metavar="N", help="default: 0")
        sheet = parser.add_argument_group("a sheet for a co-author", "It has all gold, and marks what is unread.")
        sheet.add_argument("--blank", action="store_true", help="without any scheme, for blind work")
        sheet.add_argument("--whole-poems", action="store_true", help="a row for each poem, not for each stanza")
        sheet.add_argument("--author", metavar="NAME", help="only poems whose author's name has these words")
        sheet.add_argument("--word", help="only poems with this word, as in the search of the list of poems")
        sheet.add_argument("--poem", action="append", metavar="ID", help="only the poem with this id; can be repeated")

    def handle(self, *args: Any, **options: Any) -> None:
        options["to"] = _format(options["to"], options["out"])
        corpus, to, out = corpus_named(options["corpus"].strip()), options["to"], options["out"]
        chosen = _options(options)
        if to in _ZIPS and not out:
            raise InputError(f"--to {to} makes a ZIP file: name it with --out.")
        release = None if options["release"] is None else _release(corpus, options["release"])
        if to in exports.SUFFIXES:
            gold_set = archive.gold_set(release) if release else exports.current(corpus, chosen.bases)
            if not gold_set.has_gold(chosen.bases):
                self.warn(f"“{corpus.name}” has no gold{' of these bases' if chosen.bases else ''} yet.")
            if not release and not chosen.bases and exports.has_unread(corpus):
                self.warn("Gold that was accepted unread is left out; --with-unread adds it.")
            if to == "pairs":
                blocks = _table(exports.pair_rows(gold_set, chosen), chosen, out)
            else:
                blocks = streams.encoded(exports.write(gold_set, to, chosen))
        elif to == "sheet":
            blocks = iter([_sheet(corpus, options)])
        else:
            blocks = _release_zip(release, to) if release else _other_export(corpus, to, chosen, out)
        if out:
            with output_file(out) as draft, draft.open("wb") as file:
                file.writelines(blocks)
        else:
            self.emit(block.decode() for block in blocks)


def _format(to: str | None, out: Path | None) -> str:
    suffix = out.suffix.lower() if out else ""
    if to == "sheet" and suffix != ".xlsx":
        raise InputError("--to sheet makes an Excel workbook: name it with --out, and let the name end in .xlsx.")
    if suffix in (".xls", ".ods"):
        raise InputError("Tables are written as CSV or XLSX: let the name after --out end in .csv or .xlsx.")
    if suffix == ".xlsx" and to not in (None, "pairs", "answers", "sheet"):
        raise InputError("Only --to pairs, --to answers and --to sheet can be written as .xlsx.")
    return to or _IMPLIED.get(suffix, "pairs")


def _options(options: dict[str, Any]) -> exports.Options:
    training = {name: options[name] for name in _TRAINING if options[name] is not None}
    if (training or options["no_assonance"]) and options["to"] != "pairs":
        raise InputError(f"--{next(iter(training), 'no-assonance')} works only with --to pairs.")
    if (asked := [name for name in _SHEET if options[name]]) and options["to"] != "sheet":
        raise InputError(f"--{asked[0].replace('_', '-')} works only with --to sheet.")
    if options["release"] is not None and options["to"] == "sheet":
        raise InputError("A sheet is made from the current gold, so --release does not work with --to sheet.")
    if options["basis"] and options["to"] not in (*exports.SUFFIXES, "sources", "sheet"):
        raise InputError(f"--basis does not work with --to {options['to']}.")
    if options["with_unread"] and options["to"] not in (*exports.SUFFIXES, "sources", "sheet"):
        raise InputError(f"--with-unread does not work with --to {options['to']}.")
    if options["semicolons"] and options["to"] not in ("pairs", "answers"):
        raise InputError("--semicolons works only with --to pairs or --to answers.")
    if options["keep_source_schemes"] and options["to"] != "sources":
        raise InputError("--keep-source-schemes works only with --to sources.")
    if "shares" in training and "split" not in training:
        raise InputError("--shares needs --split.")
    bases = options["basis"] or ()
    return exports.Options(
        bases=exports.with_unread(bases) if options["with_unread"] else bases,
        semicolons=options["semicolons"],
        keep_source_schemes=options["keep_source_schemes"],
        assonance=not options["no_assonance"],
        training=pairs.Training(**training) if training else None,
    )


def _sheet(corpus: Corpus, options: dict[str, Any]) -> bytes:
    query = poem_search.Query(author=options["author"] or "", word=options["word"] or "")
    ids = set(poem_search.poem_ids(corpus, query))
    if keys := options["poem"]:
        named = dict(corpus.poems.filter(key__in=keys).values_list("pk", "key"))
        if unknown := [key for key in keys if key not in named.values()]:
            raise InputError(f"“{corpus.name}” has no poem with the id “{unknown[0]}”.")
        ids &= named.keys()
    bases = options["basis"] or ()
    bases = exports.with_unread(bases) if bases and options["with_unread"] else bases
    layout = writing.Layout(blank=options["blank"], whole_poems=options["whole_poems"], bases=bases)
    return writing.write(corpus, layout, ids)


def _release(corpus: Corpus, number: int) -> Release:
    if release := corpus.releases.filter(number=number).first():
        return release
    raise InputError(f"“{corpus.name}” has no release {number}; it has {corpus.releases.count() or 'none'}.")


def _release_zip(release: Release, to: str) -> Iterator[bytes]:
    if to != "zip":
        raise InputError(f"A release has its {to} inside its ZIP: use --to zip.")
    return archive.blocks(archive.checked_path(release))


def _other_export(corpus: Corpus, to: str, options: exports.Options, out: Path | None) -> Iterator[bytes]:
    if to == "zip":
        raise InputError("--to zip needs --release. The other ZIP files are --to sources and --to copies.")
    if to == "sources":
        return streams.zipped(tei_sources.current(corpus, options.bases, keep_source=options.keep_source_schemes))
    poems, field_names = answers.read(corpus), exports.field_names(corpus)
    if to == "answers":
        return _table(answers.rows(poems, field_names), options, out)
    return streams.zipped(answers.files(poems, field_names))


def _table(rows: Iterable[Iterable[object]], options: exports.Options, out: Path | None) -> Iterator[bytes]:
    if out and out.suffix.lower() == ".xlsx":
        return iter([workbooks.write(rows)])
    return streams.encoded(streams.csv(rows, semicolons=options.semicolons), for_excel=bool(out))
