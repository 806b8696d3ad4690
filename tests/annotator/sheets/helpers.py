"""Downloads a sheet, edits it as a co-author would, and sends it back."""

import csv
import io

import openpyxl
from django.db import transaction

from annotator import gold
from annotator.models import Annotation
from annotator.releases import exports
from annotator.review import checking
from annotator.sheets import drafts, writing
from annotator.sheets.findings import Options, said
from corpora.formats import SourceFile
from corpora.verse import notation
from tests import factories


def set_gold(corpus, basis="imported", schemes=("abab", "aabb", "abba")):
    units = zip(factories.stanzas(corpus), schemes, strict=False)
    with transaction.atomic():
        gold.assign([(unit, notation.parse(letters), basis) for unit, letters in units if letters])


def as_rows(data):
    headings, *rows = openpyxl.load_workbook(io.BytesIO(data)).worksheets[0].iter_rows(values_only=True)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def download(corpus, *schemes, **layout):
    """The sheet's rows, with `schemes` typed into the first ones. None leaves a row alone."""
    rows = as_rows(writing.write(corpus, writing.Layout(**layout)))
    for row, letters in zip(rows, schemes, strict=False):
        row["scheme"] = row["scheme"] if letters is None else letters
    return rows


def pairs_of(corpus, **options):
    text = "".join(exports.write(exports.current(corpus), "pairs", exports.Options(**options)))
    return list(csv.DictReader(io.StringIO(text), delimiter=";" if options.get("semicolons") else ","))


def relabel(rows, **labels):
    """`tide_side="none"` changes the label of that pair."""
    for words, label in labels.items():
        (row,) = (row for row in rows if {row["word1"], row["word2"]} == set(words.split("_")))
        row["label"] = label
    return rows


def cells(rows):
    headings = list(dict.fromkeys(name for row in rows for name in row))
    return [headings, *([row.get(name) for name in headings] for row in rows)]


def as_csv(table, name="back.csv", encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return SourceFile(name, text.getvalue().encode(encoding, "replace"))


def as_xlsx(table):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(file)
    return SourceFile("back.xlsx", file.getvalue())


def preview(corpus, rows, who="Maria", **options):
    file = rows if isinstance(rows, SourceFile) else as_csv(cells(rows))
    return drafts.receive(corpus, file, by=None, options=Options(**options), person=drafts.person_named(who))


def send_back(corpus, rows, who="Maria", **options):
    sheet = preview(corpus, rows, who, **options)
    drafts.save(sheet, Options(**options), drafts.person_named(who), seen=sheet.report["stamp"], by=None)
    checking.check(corpus)
    return sheet


def outcomes(sheet):
    return [(entry["outcome"], entry["scheme"]) for entry in sheet.report["entries"]]


def left_out(sheet):
    return {row["row"]: said(row["why"]) for row in sheet.report["left_out"]}


def answers(who="Maria"):
    found = Annotation.objects.filter(annotator__username=who, state="submitted").order_by("unit")
    return [notation.write(answer.scheme) for answer in found]
