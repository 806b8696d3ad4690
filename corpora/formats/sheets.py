"""Rows of text out of CSV, TSV and Excel files, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from typing import Literal

from corpora.formats import limits
from corpora.formats.archives import check_office
from corpora.formats.base import ReadError, SourceFile
from corpora.formats.decoding import decode_exactly, refuse_binary

_DELIMITERS = ",;\t|"
# Apostrophes count too, so that a cell that already begins with one comes back with it.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NEEDS_QUOTES = re.compile('[",;|\t\r\n\ufeff]')
_SAMPLE_ROWS = 300

csv.field_size_limit(max(csv.field_size_limit(), limits.PARSED_BYTES))


@dataclass(slots=True)
class Sheet:
    """Rows with their numbers in the file, empty ones too."""

    rows: Iterator[tuple[int, list[str]]]
    encoding: str | None = None
    name: str = ""


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """CSV, a row at a time. Text that a spreadsheet would run gets an apostrophe, which `read_rows` takes off."""
    for row in rows:
        yield ",".join([_cell(value) for value in row]) + "\n"


def _cell(value: object) -> str:
    if value is None or isinstance(value, int | float):
        return "" if value is None else str(value)
    text = str(value)
    text = "'" + text if _FORMULA.match(text) else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def read_rows(file: SourceFile, *, encoding: str | None = None) -> Iterator[list[str]]:
    """The rows that are not empty, of a text table or of a workbook's first sheet that has any."""
    for sheet in read_sheets(file, encoding=encoding):
        rows = (row for _, row in sheet.rows if any(map(str.strip, row)))
        if first := next(rows, None):
            yield first
            yield from rows
            return


def read_sheets(file: SourceFile, *, encoding: str | None = None) -> Iterator[Sheet]:
    if file.data.startswith(b"PK\x03\x04"):
        yield from _workbook(file)
    else:
        refuse_binary(file)
        text, encoding = decode_exactly(file, encoding)
        yield Sheet(text_rows(file.name, text), encoding)


def text_rows(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    # Excel's own way to name the delimiter.
    named = re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text)
    text = text[named.end() :] if named else text
    delimiter, quoting = _dialect(text, named[1] if named else _DELIMITERS)
    spaced = delimiter != "\t" and _is_spaced(text, delimiter)
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=delimiter, quoting=quoting, skipinitialspace=spaced, strict=True)
    start = 1
    try:
        for row in reader:
            _check_size(name, start, len(row))
            yield start, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in row]
            start = reader.line_num + 1
    except csv.Error as error:
        raise ReadError(name, "A quotation mark opens a cell here but does not close it at its end.", start) from error


def _is_spaced(text: str, delimiter: str) -> bool:
    first = text[:2000].lstrip().partition("\n")[0]
    return (0 < first.count(delimiter) == first.count(delimiter + " ") and not first.startswith('"')) or (
        f'"{delimiter} "' in first and f'"{delimiter}"' not in first
    )


def _check_size(name: str, row: int, cells: int) -> None:
    if cells > limits.TABLE_COLUMNS:
        raise ReadError(name, f"A row has more than the limit of {limits.TABLE_COLUMNS:,} columns.", row)
    if row > limits.TABLE_ROWS:
        raise ReadError(name, f"The table has more than the limit of {limits.TABLE_ROWS:,} rows.")


def _dialect(text: str, delimiters: str) -> tuple[str, Literal[0, 3]]:
    """The delimiter that gives the most even rows, and whether quotation marks are syntax or part of the verse."""
    sample = text[:500_000]
    quoted = {delimiter: _evenness(sample, delimiter, csv.QUOTE_MINIMAL) for delimiter in delimiters}
    bare = {delimiter: _evenness(sample, delimiter, csv.QUOTE_NONE) for delimiter in delimiters}
    best = max(delimiters, key=lambda delimiter: quoted[delimiter][:2])
    plain = max(delimiters, key=lambda delimiter: bare[delimiter][:2])
    # Read with quoting, a line that opens a speech swallows the rows down to the one that closes it.
    speech = bare[plain][2] > quoted[plain][2] and re.search(rf'"[^"\r\n{re.escape(plain)}]* \w', sample) is not None
    swallowed = bare[plain][0] > 0.95 and (speech or not _is_strict(text, plain))
    if swallowed and bare[plain][:2] >= quoted[best][:2]:
        return plain, csv.QUOTE_NONE
    return best if quoted[best][0] else delimiters[0], csv.QUOTE_MINIMAL


def _is_strict(text: str, delimiter: str) -> bool:
    try:
        for _ in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True) if '"' in text else ():
            pass
    except csv.Error:
        return False
    return True


def _evenness(sample: str, delimiter: str, quoting: Literal[0, 3]) -> tuple[float, int, int]:
    """The share of rows with the commonest width above one, that width, and the number of rows."""
    spaced = delimiter != "\t" and _is_spaced(sample, delimiter)
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, quoting=quoting, skipinitialspace=spaced)
    widths = []
    for row in islice(reader, _SAMPLE_ROWS * 10):
        if any(map(str.strip, row)):
            widths.append(len(row))
        if reader.line_num >= _SAMPLE_ROWS * 10:
            break
    common = Counter(width for width in widths if width > 1).most_common(1)
    if not common:
        return 0, 1, len(widths)
    width, count = common[0]
    # Title rows above the table, and rows whose last cells were left off, count for less against it.
    short = sum(other < width for other in widths[widths.index(width) :] if other > 1)
    title = min(widths.index(width), 5, count)
    return (count + short / 2) / (len(widths) - title * 0.9), width, len(widths)


def _workbook(file: SourceFile) -> Iterator[Sheet]:
    import openpyxl

    check_office(file)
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


def _sheet_rows(name: str, rows: Iterable[tuple[object, ...]]) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, values in enumerate(rows, 1):
            row = [_shown(value) for value in values]
            while row and not row[-1]:
                row.pop()
            _check_size(name, number, len(row))
            yield number, row
    except ReadError:
        raise
    except Exception as error:
        raise ReadError(name, "The workbook is damaged.", number + 1) from error


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    text = "" if value is None else str(value).replace("_x000D_", "")
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text
