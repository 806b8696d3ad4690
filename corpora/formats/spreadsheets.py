"""Read the rows of CSV and TSV files and of workbooks, and write CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import accumulate, groupby
from operator import itemgetter
from statistics import mode
from typing import Literal

from lxml import etree

from corpora.formats import limits, sizes
from corpora.formats.archives import office_format
from corpora.formats.base import ReadError, SourceFile
from corpora.formats.decoding import decode, refuse_binary

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DELIMITERS = ",;\t|"
# Apostrophes count too, so that a cell that already begins with one comes back with it.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
# A spreadsheet may split a row at any of these, so a cell that holds one is quoted.
_QUOTED = ",;|\t\r\n\ufeff"

csv.field_size_limit(max(csv.field_size_limit(), limits.PARSED_BYTES))


@dataclass(slots=True)
class Sheet:
    """Rows with their numbers in the file, empty ones too."""

    rows: Iterator[tuple[int, list[str]]]
    encoding: str | None = None
    name: str = ""


def csv_lines(rows: Iterable[Iterable[object]], *, delimiter: str = ",") -> Iterator[str]:
    """Yield CSV a row at a time. Text that a spreadsheet would run gets an apostrophe, which reading takes off."""
    # The writer quotes the cells that hold any character of its line terminator. From Python 3.13 on, it refuses
    # the delimiter there.
    terminator = _QUOTED.replace(delimiter, "")
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, lineterminator=terminator).writerow(map(_guarded, row))
        yield line.getvalue().removesuffix(terminator) + "\n"


def _guarded(value: object) -> str:
    text = "" if value is None else str(value)
    return "'" + text if _FORMULA.match(text) and not isinstance(value, int | float) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def read_sheets(file: SourceFile, *, encoding: str | None = None, quoted: bool = False) -> Iterator[Sheet]:
    """Yield the visible sheets. `quoted` says that a program wrote the file, so its quotation marks enclose cells."""
    if is_xls(file.data) or (file.data.startswith(b"PK\x03\x04") and office_format(file.data) == "ods"):
        yield from _other_workbook(file)
    elif file.data.startswith(b"PK\x03\x04"):
        yield from _workbook(file)
    else:
        refuse_binary(file)
        text, encoding = decode(file, encoding)
        yield Sheet(text_rows(file.name, text, quoted=quoted), encoding)


def text_rows(
    name: str, text: str, *, quoted: bool = False, delimiter: str | None = None
) -> Iterator[tuple[int, list[str]]]:
    # Excel's own way to name the delimiter.
    named = re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', text)
    text = text[named.end() :] if named else text
    delimiter = named[1] if named else delimiter or _guess_delimiter(text)
    spaced = delimiter != "\t" and _is_spaced(text, delimiter)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if not quoted and _quotes_are_verse(text, delimiter) else csv.QUOTE_MINIMAL
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=delimiter, quoting=quoting, skipinitialspace=spaced, strict=True)
    start, cells = 1, 0
    try:
        for row in reader:
            cells += len(row)
            _check_size(name, start, len(row), cells)
            yield start, [unguarded(cell) for cell in row]
            start = reader.line_num + 1
    except csv.Error as error:
        raise ReadError(name, "A quotation mark opens a cell here but does not close it at its end.", start) from error


def _is_spaced(text: str, delimiter: str) -> bool:
    first = text[:2000].lstrip().partition("\n")[0]
    return (0 < first.count(delimiter) == first.count(delimiter + " ") and not first.startswith('"')) or (
        f'"{delimiter} "' in first and f'"{delimiter}"' not in first
    )


def _check_size(name: str, row: int, width: int, cells: int) -> None:
    """Check a row by its number and its width, and the count of all cells so far."""
    if cells > limits.TABLE_CELLS:
        raise ReadError(name, f"The table has more than the limit of {limits.TABLE_CELLS:,} cells.")
    if width > limits.TABLE_COLUMNS:
        raise ReadError(name, f"A row has more than the limit of {limits.TABLE_COLUMNS:,} columns.", row)
    if row > limits.TABLE_ROWS:
        raise ReadError(name, f"The table has more than the limit of {limits.TABLE_ROWS:,} rows.")


def _guess_delimiter(text: str) -> str:
    import clevercsv

    # Quoted verse and apostrophes are taken out: their commas and line breaks would outweigh the table's own.
    outline = re.sub(r"""(?:"[^"]*")+|["'\\\0]""", "x", text)
    dialect = clevercsv.Detector().detect(outline[:5000], delimiters=_DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _quotes_are_verse(text: str, delimiter: str) -> bool:
    """Tell whether the table was typed without quoting, so that its quotation marks belong to the verse."""
    if '"' not in text:
        return False
    widths = [line.count(delimiter) for line in text.splitlines() if line.strip()]
    if not mode(widths) or widths.count(mode(widths)) <= 0.95 * len(widths):
        return False
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error:
        return True
    # Read with quoting, a line that opens a speech swallows the rows down to the one that closes it.
    return any("\n" in cell and re.search(r" \w", cell) for row in rows for cell in row)


def is_xls(data: bytes) -> bool:
    """Tell an old Excel workbook from the other files that Office kept in the same container."""
    if not data.startswith(b"\xd0\xcf\x11\xe0"):
        return False
    streams = [name for name in ("Workbook", "Book", "WordDocument") if f"{name}\0".encode("utf-16-le") in data]
    return bool(streams) and "WordDocument" not in streams


def _other_workbook(file: SourceFile) -> Iterator[Sheet]:
    """Yield the sheets of an XLS or ODS file."""
    import python_calamine as calamine

    try:
        if not is_xls(file.data):
            sizes.check_workbook(file)
            _check_ods(file)
        book = calamine.load_workbook(io.BytesIO(file.data))
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                yield Sheet(_sheet_rows(file.name, rows), name=about.name)
    except calamine.PasswordError as error:
        raise ReadError(file.name, "The workbook is protected by a password; save it without one.") from error
    except (ReadError, MemoryError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is no Exception.
        raise ReadError(file.name, "The workbook is damaged, or protected by a password.") from error


def ods_rows(file: SourceFile) -> Iterator[tuple[str, int, etree._Element]]:
    """Yield each row of an ODS file after its sheet's name and its number. A row is emptied once the next is taken."""
    sheet, number = "", 1
    with zipfile.ZipFile(io.BytesIO(file.data)).open("content.xml") as content:
        tags = (f"{_ODS}table", f"{_ODS}table-row")
        for event, element in etree.iterparse(content, ("start", "end"), tag=tags, resolve_entities=False):
            if event == "start" and element.tag == tags[0]:
                sheet, number = element.get(f"{_ODS}name", ""), 1
            elif event == "end" and element.tag == tags[1]:
                yield sheet, number, element
                number += int(element.get(f"{_ODS}number-rows-repeated", 1))
                element.clear()
                if (above := element.getprevious()) is not None and (parent := above.getparent()) is not None:
                    parent.remove(above)


def _check_ods(file: SourceFile) -> None:
    """Refuse sheets beyond the limits, since a few bytes can repeat a cell and calamine makes room for every one."""
    cells = 0
    for _, rows in groupby(ods_rows(file), key=itemgetter(0)):
        height = width = 0
        for _, number, row in rows:
            ends = accumulate(int(cell.get(f"{_ODS}number-columns-repeated", 1)) for cell in row)
            if filled := [end for end, cell in zip(ends, row, strict=True) if len(cell) or _has_value(cell.keys())]:
                height = max(height, number + int(row.get(f"{_ODS}number-rows-repeated", 1)) - 1)
                width = max(width, filled[-1])
        cells += height * width
        _check_size(file.name, height, width, cells)


def _has_value(attributes: Iterable[str]) -> bool:
    return any("value" in name or "formula" in name for name in attributes)


def _workbook(file: SourceFile) -> Iterator[Sheet]:
    """Yield the sheets of an XLSX file. openpyxl reads a row at a time, so the limits hold before memory runs out."""
    import openpyxl

    sizes.check_workbook(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise ReadError(file.name, "This is not an Excel workbook, or it is damaged.") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            # Some programs state a wrong size, which would cut the table short.
            sheet.reset_dimensions()
            yield Sheet(_sheet_rows(file.name, sheet.iter_rows(values_only=True)), name=sheet.title)


def _sheet_rows(name: str, rows: Iterable[Iterable[object]]) -> Iterator[tuple[int, list[str]]]:
    number = cells = 0
    try:
        for number, values in enumerate(rows, 1):
            row = [_shown(value) for value in values]
            while row and not row[-1]:
                row.pop()
            cells += len(row)
            _check_size(name, number, len(row), cells)
            yield number, row
    except (ReadError, MemoryError):
        raise
    except Exception as error:
        raise ReadError(name, "The workbook is damaged.", number + 1) from error


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else unguarded(str(value).replace("_x000D_", ""))
