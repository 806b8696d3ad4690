"""Reads the cells of a returned file, and finds its columns wherever they have been moved."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from xlsxwriter.utility import xl_col_to_name

from annotator.metadata.sheets.staging import Table
from annotator.sheets import beside_cells, row_ids
from annotator.sheets.writing import MOST_ROWS
from corpora.formats import SourceFile, answer_tables, limits, spreadsheets
from corpora.formats.answer_tables import Kind, plain
from corpora.formats.decoding import tidy
from corpora.verse import InputError

MOST_PAIRS = 200_000
_MOST_COLUMNS = 200
# Room for headings, titles and notes.
_SPARE_ROWS = 100
_PLACE_OF_A_PAIR = ("stanza1", "line1", "stanza2", "line2")
_COMMENT_HEADINGS = ("comment", "comments", "note", "notes", "remark", "kommentar", "anmerkung", "bemerkung")
# Most cells of a table of pairs repeat others.
_tidy = lru_cache(maxsize=4096)(tidy)

_Rows = list[tuple[int, list[str]]]


class Row(NamedTuple):
    """A row's name as its reader sees it, such as `12` or `Sonnets 12`, and its cells by their plain headings."""

    name: str
    cells: Mapping[str, str]

    def __call__(self, heading: str) -> str:
        """Return a cell as one tidy line, or "" if the table has no such column."""
        cell = self.cells.get(heading, "")
        return _tidy(cell) if len(cell) < 200 else tidy(cell)


def read(file: SourceFile) -> tuple[Kind, list[Table]]:
    """Return the kind of the file, and those of its sheets that hold answers."""
    if len(file.data) > limits.PARSED_BYTES:
        raise InputError(_("A spreadsheet may have up to %d MB.") % (limits.PARSED_BYTES // limits.MB))
    sheets = [(sheet.name, _filled_rows(sheet)) for sheet in spreadsheets.read_sheets(file, quoted=True)]
    kinds = [answer_tables.kind_of(cells for _number, cells in rows) for _name, rows in sheets]
    if not (kind := next(filter(None, kinds), None)):
        cause = _("%s is neither a sheet for a co-author nor a pairs.csv from Abbacus. Download one, and fill that in.")
        needed = _("A sheet must keep its column “id”, and a pairs.csv its columns word1, word2, label and poem.")
        raise InputError(f"{cause % file.name} {needed}")
    if len(set(kinds) - {None}) > 1:
        raise InputError(_("%s has both schemes and pairs. Upload them as two files.") % file.name)
    sheets = [sheet for sheet, found in zip(sheets, kinds, strict=True) if found]
    _check_length(sum(len(rows) for _name, rows in sheets), MOST_ROWS if kind == Kind.SHEET else MOST_PAIRS)
    # One more column, which may have nothing but formulas without a value.
    sizes = {name: (rows[-1][0], max(len(cells) for _number, cells in rows) + 1) for name, rows in sheets}
    beside, as_table = beside_cells.read(file, sizes), _pairs_table if kind == Kind.PAIRS else _schemes_table
    found = [as_table(file.name, name, _with_formulas(name, rows, beside.formulas)) for name, rows in sheets]
    for table in found:
        _add_notes(table, beside.notes)
    return kind, found


def _filled_rows(sheet: spreadsheets.Sheet) -> _Rows:
    # Numbered as a spreadsheet shows them: in CSV, a stanza takes several of the file's lines.
    numbered = ((number, cells) for number, (_line, cells) in enumerate(sheet.rows, 1) if "".join(cells).strip())
    rows = [(number, cells[:_MOST_COLUMNS]) for number, cells in islice(numbered, MOST_PAIRS + _SPARE_ROWS + 1)]
    _check_length(len(rows), MOST_PAIRS)
    return rows


def _check_length(rows: int, most: int) -> None:
    if rows > most + _SPARE_ROWS:
        cause = _("This table has more than %s rows. Delete those that were not changed, or upload it in parts.")
        raise InputError(cause % intcomma(most))


def _with_formulas(name: str, rows: _Rows, typed: Mapping[beside_cells.Place, str]) -> _Rows:
    """Put in what was typed wherever a formula has an error or no value."""
    by_number = dict(rows)
    for (sheet, number, column), formula in typed.items():
        if sheet == name and column < _MOST_COLUMNS and (cells := by_number.get(number)):
            cells += [""] * (column + 1 - len(cells))
            if not cells[column] or cells[column].startswith(("#", "Err:")):
                cells[column] = formula
    return rows


def _add_notes(table: Table, notes: Mapping[beside_cells.Place, str]) -> None:
    """Add the notes on a row's cells to its comment, in a new column if there is none for comments."""
    by_number = dict(table.rows)
    own = [
        (by_number[n], note) for (sheet, n, _column), note in notes.items() if sheet == table.name and n in by_number
    ]
    if not own:
        return
    if not (heading := comment_heading(table.headings)):
        table.headings.append(heading := "comment")
        for cells in by_number.values():
            cells.append("")
    column = table.headings.index(heading)
    for cells, note in own:
        cells[column] = f"{cells[column]}\n{note}"


def comment_heading(headings: Iterable[str]) -> str:
    """Return the heading that is likeliest to be that of the comments, or ""."""
    by_plain = {plain(heading): heading for heading in headings}
    return next((by_plain[name] for name in _COMMENT_HEADINGS if name in by_plain), "")


def _pairs_table(file_name: str, name: str, rows: _Rows) -> Table:
    at = next(index for index, (_number, cells) in enumerate(rows) if answer_tables.kind_of_row(cells))
    table = _table(file_name, name, rows, at)
    if missing := [heading for heading in _PLACE_OF_A_PAIR if heading not in map(plain, table.headings)]:
        cause = _("%(file)s lacks columns that say where each pair stands: %(columns)s.")
        raise InputError(cause % {"file": file_name, "columns": ", ".join(missing)})
    return table


def _schemes_table(file_name: str, name: str, rows: _Rows) -> Table:
    """Find the ids by their form, and the headings by the ids, so that both may have been moved or renamed."""
    places = [(at, n) for at, (_number, cells) in enumerate(rows) for n, cell in enumerate(cells) if _is_id(cell)]
    if not places:
        cause = _("%s has no row with an id. Without the column “id”, its rows cannot be placed.")
        raise InputError(cause % file_name)
    column = Counter(n for _at, n in places).most_common(1)[0][0]
    headed = (at for at, (_number, cells) in enumerate(rows) if [*map(plain, cells[column : column + 1])] == ["id"])
    above_first = places[0][0] - 1
    table = _table(file_name, name, rows, next(headed, above_first if above_first >= 0 else None))
    table.headings = [f"{heading} (2)" if plain(heading) == "id" else heading for heading in table.headings]
    table.headings[column] = "id"
    return table


def _is_id(cell: str) -> bool:
    return len(cell) < 50 and row_ids.parse(cell) is not None


def _table(file_name: str, name: str, rows: _Rows, heading_row: int | None) -> Table:
    width = max(len(cells) for _number, cells in rows)
    rows = [(number, cells + [""] * (width - len(cells))) for number, cells in rows]
    given = [""] * width if heading_row is None else rows[heading_row][1]
    headings: list[str] = []
    taken = {""}
    for index, cell in enumerate(given):
        heading = tidy(cell)[:60]
        headings.append(f"{heading} (column {xl_col_to_name(index)})".strip() if plain(heading) in taken else heading)
        taken.add(plain(heading))
    # Two tables that were pasted together repeat their headings.
    return Table(file_name, name, headings, [row for row in rows if row[1] != given])


def rows_of(tables: Sequence[Table]) -> Iterator[Row]:
    for table in tables:
        headings, prefix = [plain(heading) for heading in table.headings], f"{table.name} " if len(tables) > 1 else ""
        yield from (Row(f"{prefix}{n}", dict(zip(headings, cells, strict=True))) for n, cells in table.rows)


def headings_of(tables: Sequence[Table]) -> list[str]:
    return list({plain(heading): heading for table in tables for heading in table.headings}.values())


def other_columns(tables: Sequence[Table], known: Collection[str]) -> list[str]:
    """Return the headings of the columns that have something in them, and are not among the `known` ones."""
    known = {*map(plain, known)}
    found = []
    for table in tables:
        for index, name in enumerate(table.headings):
            if plain(name) not in known and "".join(table.column(index)).strip():
                found.append(name)
    return list(dict.fromkeys(found))
