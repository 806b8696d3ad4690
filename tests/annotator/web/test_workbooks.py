import io
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from annotator.web import workbooks
from corpora.verse import InputError


def cells(rows):
    return list(openpyxl.load_workbook(io.BytesIO(workbooks.write(rows))).active.iter_rows())


def test_text_stays_text_and_numbers_stay_numbers():
    texts = ["=1+1", "{=1+1}", "-ab-", "007", 'ſchoͤn; "so"', "mailto:x", "<r>a & b</r>"]
    noon = datetime(2026, 7, 1, 12, tzinfo=ZoneInfo("Europe/Berlin"))
    first, second = cells([texts, [3, 0.125, None, noon]])
    assert [(cell.value, cell.data_type) for cell in first] == [(text, "s") for text in texts]
    assert [cell.value for cell in second[:4]] == [3, 0.125, None, datetime(2026, 7, 1, 12)]


def test_what_excel_cannot_hold_is_refused_and_not_cut_off():
    with pytest.raises(InputError, match="longer than Excel allows"):
        workbooks.write([["a" * 40_000]])
    with pytest.raises(InputError, match="more rows"):
        workbooks.write([*[[]] * 1_048_576, ["one too many"]])
