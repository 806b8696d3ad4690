"""Recovers schemes that a spreadsheet took for formulas.

`-a-a`, typed into a cell that is not set to text, is kept as `=-a-a`. Its value is an error, or nothing at all.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator

from lxml import etree

from corpora.formats import SourceFile
from corpora.formats.archives import office_format

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_MOST_REPEATS = 200

# The sheet's name, the row's number from 1, and the column's index.
Place = tuple[str, int, int]


def of_workbook(file: SourceFile) -> dict[Place, str]:
    """Return the formulas of an XLSX or ODS file whose cells have been read without an error. Others give none."""
    kind = office_format(file.data) if file.data.startswith(b"PK") else None
    return dict(_of_ods(file) if kind == "ods" else _of_xlsx(file) if kind == "xlsx" else ())


def _of_xlsx(file: SourceFile) -> Iterator[tuple[Place, str]]:
    import openpyxl

    archive = zipfile.ZipFile(io.BytesIO(file.data))
    # Much quicker than a second reading, which few files need.
    if not any(re.search(rb"[<:]f[ >]", archive.read(name)) for name in archive.namelist() if "worksheets/" in name):
        return
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(), 1):
                for column, cell in enumerate(row):
                    if cell.data_type == "f":
                        yield (sheet.title, number, column), str(getattr(cell.value, "text", cell.value))


def _of_ods(file: SourceFile) -> Iterator[tuple[Place, str]]:
    content = io.BytesIO(zipfile.ZipFile(io.BytesIO(file.data)).read("content.xml"))
    for _event, sheet in etree.iterparse(content, tag=f"{_ODS}table", resolve_entities=False):
        number = 1
        for row in sheet.iter(f"{_ODS}table-row"):
            column, repeats = 0, int(row.get(f"{_ODS}number-rows-repeated", 1))
            for cell in row:
                if formula := cell.get(f"{_ODS}formula"):
                    for offset in range(min(repeats, _MOST_REPEATS)):
                        yield (sheet.get(f"{_ODS}name", ""), number + offset, column), formula.removeprefix("of:")
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            number += repeats
        sheet.clear()
