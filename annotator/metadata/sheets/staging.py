"""Keep an uploaded spreadsheet's cells in the data folder while the curator matches its columns."""

import json
import re
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from annotator.metadata.changes import KEEP_DRAFTS
from corpora import open_files
from corpora.formats import SourceFile, spreadsheets
from corpora.formats.decoding import tidy
from corpora.models import Corpus
from corpora.verse import InputError

_MOST_COLUMNS = 200
_MOST_CELLS = 5_000_000
# A caption may stand above the headings.
_HEADINGS_WITHIN = 10


@dataclass
class Table:
    """One sheet. `rows` have their numbers in the file, and a cell for each heading."""

    file_name: str
    name: str
    headings: list[str]
    rows: list[tuple[int, list[str]]]

    def column(self, index: int) -> list[str]:
        """Return the cells of a column that are not empty."""
        return [cells[index] for _number, cells in self.rows if cells[index]]


def _folder() -> Path:
    return Path(settings.ABBACUS_HOME) / "sheets"


def stage(corpus: Corpus, file: SourceFile) -> str:
    """Read the file's sheets, and return the token by which `load` finds them."""
    found = (_table(file.name, sheet) for sheet in spreadsheets.read_sheets(file))
    if not (tables := [table for table in found if table]):
        cause = _("%s has no table. It needs a row of headings over two columns or more, and rows below it.")
        raise InputError(cause % file.name)
    return keep(corpus, tables)


def keep(corpus: Corpus, tables: Iterable[Table]) -> str:
    """Store the tables for a day, and return their token."""
    token = secrets.token_hex(12)
    _folder().mkdir(parents=True, exist_ok=True)
    _path(corpus, token).write_text(json.dumps([vars(table) for table in tables]))
    return token


def _table(file_name: str, sheet: spreadsheets.Sheet) -> Table | None:
    rows = _filled_rows(file_name, sheet.rows)
    start = _heading_row([sum(map(bool, cells)) for _number, cells in rows[:_HEADINGS_WITHIN]])
    if start is None or start + 1 == len(rows):
        return None
    width = max(len(cells) for _number, cells in rows)
    (_number, headings), *body = [(number, cells + [""] * (width - len(cells))) for number, cells in rows[start:]]
    table = Table(file_name, sheet.name, headings, body)
    _restore_whole_numbers(table)
    return table


def _restore_whole_numbers(table: Table) -> None:
    """Turn 1749.0 into 1749 where a whole column is written so, as programs do if it has gaps."""
    for index in range(len(table.headings)):
        if all(re.fullmatch(r"-?\d+[.,]0", cell) for cell in table.column(index)):
            for _number, cells in table.rows:
                cells[index] = cells[index][:-2]


def _heading_row(filled: list[int]) -> int | None:
    """Return the first row with over half as many filled cells as the fullest. A caption has fewer."""
    return next((index for index, cells in enumerate(filled) if cells > max(1, max(filled) / 2)), None)


def _filled_rows(file_name: str, rows: Iterable[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    found, width = [], 0
    for number, row in rows:
        cells = [" ".join(tidy(cell).split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            found.append((number, cells))
        width = max(width, len(cells))
        if width > _MOST_COLUMNS or width * len(found) > _MOST_CELLS:
            cause = _("%s has more than 200 columns or five million cells. Split it, and upload the parts.")
            raise InputError(cause % file_name)
    return found


def _path(corpus: Corpus, token: str) -> Path:
    # The token comes back from a form, and Windows would follow a "\.." in it out of the folder.
    return _folder() / f"{corpus.pk}-{''.join(filter(str.isalnum, token))[:50]}"


def load(corpus: Corpus, token: str) -> list[Table]:
    try:
        return [Table(**table) for table in json.loads(_path(corpus, token).read_text())]
    except FileNotFoundError:
        raise InputError(_("This spreadsheet is no longer there. Upload it again.")) from None


def discard_all(corpus: Corpus) -> None:
    for path in _folder().glob(f"{corpus.pk}-*"):
        path.unlink(missing_ok=True)


def discard(corpus: Corpus, token: str) -> None:
    open_files.remove(_path(corpus, token))


def clear_old() -> None:
    for path in _folder().glob("*"):
        if time.time() - path.stat().st_mtime > KEEP_DRAFTS.total_seconds():
            path.unlink(missing_ok=True)
