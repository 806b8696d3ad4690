"""Write a table as an Excel workbook, in which numbers are numbers and users' text is never a formula."""

import io
from collections.abc import Iterable
from datetime import date
from itertools import islice

from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from corpora.verse import InputError

_OPTIONS = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}
# What XlsxWriter returns for a cell that Excel cannot hold.
_TOO_LONG = -2
_MOST_ROWS = 1_048_576
_COLUMN_WIDTH = 18


def write(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the XLSX file. The first row is the header. A time is written as its own zone's clock shows it."""
    # Counted first, since writing a million rows takes minutes.
    rows = list(islice(rows, _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise InputError(_("This table has more rows than Excel can hold (1,048,576). Download it as CSV."))
    file = io.BytesIO()
    with Workbook(file, _OPTIONS) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True, "text_wrap": True}))
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                if row == 0:
                    sheet.set_column(column, column, _COLUMN_WIDTH)
                if value is not None and value != "":
                    # The general `write` would take some texts for formulas or links.
                    is_text = not isinstance(value, int | float | date)
                    _check(sheet.write_string(row, column, str(value)) if is_text else sheet.write(row, column, value))
    return file.getvalue()


def _check(result: int) -> None:
    if result == _TOO_LONG:
        raise InputError(_("A cell of this table is longer than Excel allows (32,767 characters). Download it as CSV."))
