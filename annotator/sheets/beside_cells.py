"""Reads what a workbook keeps beside its cells' values, where a co-author's words would else be lost.

`-a-a`, typed into a cell that is not set to text, is kept as the formula `=-a-a`, whose value is an error or nothing.
And people attach notes to cells.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field

from corpora.formats import ReadError, SourceFile
from corpora.formats.archives import office_format
from corpora.formats.spreadsheets import ods_rows

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
_MOST_REPEATS = 200

# The sheet's name, the row's number from 1, and the column's index.
Place = tuple[str, int, int]
# By the sheet's name: how many rows and columns have something in them.
Sizes = Mapping[str, tuple[int, int]]


@dataclass
class BesideCells:
    formulas: dict[Place, str] = field(default_factory=dict)
    notes: dict[Place, str] = field(default_factory=dict)


def read(file: SourceFile, sizes: Sizes) -> BesideCells:
    """Read the named sheets of an XLSX or ODS file whose cells were read without an error. Others give nothing."""
    kind = office_format(file.data) if file.data.startswith(b"PK") else None
    try:
        return _of_ods(file) if kind == "ods" else _of_xlsx(file, sizes) if kind == "xlsx" else BesideCells()
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise ReadError(file.name, "The workbook is damaged.") from error


def _of_xlsx(file: SourceFile, sizes: Sizes) -> BesideCells:
    import openpyxl

    found, archive = BesideCells(), zipfile.ZipFile(io.BytesIO(file.data))
    # These looks are much quicker than a second reading, which few files need.
    has_notes = any("comment" in name.lower() for name in archive.namelist())
    sheets = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    if not has_notes and not any(re.search(rb"[<:]f[ >]", sheet) for sheet in sheets):
        return found
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=not has_notes)
    for sheet in (sheet for sheet in book.worksheets if sheet.title in sizes):
        rows, columns = sizes[sheet.title]
        for number, row in enumerate(sheet.iter_rows(min_row=1, max_row=rows, min_col=1, max_col=columns), 1):
            for column, cell in enumerate(row):
                if cell.data_type == "f":
                    formula = getattr(cell.value, "text", cell.value)
                    found.formulas[sheet.title, number, column] = str(formula)
                if has_notes and cell.comment:
                    found.notes[sheet.title, number, column] = cell.comment.text
    return found


def _of_ods(file: SourceFile) -> BesideCells:
    found = BesideCells()
    for name, number, row in ods_rows(file):
        column, repeats = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for cell in row:
            if formula := cell.get(f"{_TABLE}formula"):
                for offset in range(min(repeats, _MOST_REPEATS)):
                    found.formulas[name, number + offset, column] = formula.removeprefix("of:")
            if paragraphs := cell.findall(f"{_OFFICE}annotation/{_TEXT}p"):
                found.notes[name, number, column] = "\n".join("".join(each.itertext()) for each in paragraphs)
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
    return found
