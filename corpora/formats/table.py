"""Read poems from tables with a row for each line, stanza or poem: CSV, TSV and Excel."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from corpora.formats import limits, own_csv, spreadsheets
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.columns import Layout, lay_out
from corpora.formats.decoding import tidy
from corpora.formats.paragraphs import is_marker, section_of
from corpora.formats.raw_poems import Block, RawPoem, build_poems, year_in
from corpora.verse import source_notation
from corpora.verse.words import fold_text

_FACTS = ("poem", "title", "author", "year", "language")
_UNNAMED_SHEET = re.compile(r"(?i)(?:sheet|tabelle(?:nblatt)?|blatt|feuil(?:le)?|hoja|foglio|list) ?\d*")
_NOTHING = {"n/a", "na", "n.a.", "null", "nan", "none", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "-"}


@dataclass(slots=True)
class _Row:
    """`apart` says that an empty row came before."""

    at: int
    apart: bool
    cells: dict[str, str]


@dataclass(slots=True)
class _Table:
    """The rows under the headings, all of one width, with their numbers. `gaps` are those after an empty row."""

    layout: Layout
    body: list[tuple[int, list[str]]]
    heading: list[str]
    gaps: set[int]
    sheet: str = ""


def read(file: SourceFile, options: ReadOptions) -> Document:
    document = Document(file.name, "table", [])
    tables, errors = [], []
    for sheet in spreadsheets.read_sheets(file, encoding=options.encoding):
        document.encoding = sheet.encoding
        rows = list(sheet.rows)
        try:
            if any("".join(row).strip() for _, row in rows):
                tables.append(_table(file.name, rows, options, delimited=sheet.encoding is not None))
                tables[-1].sheet = sheet.name
        except ReadError as error:
            errors.append(error)
    if not tables:
        raise errors[0] if errors else ReadError(file.name, "The table is empty.")
    # Beside a sheet with headings, one without is likely to hold notes.
    kept = [table for table in tables if table.heading] or tables
    if left_out := len(errors) + len(tables) - len(kept):
        document.warnings.append(f"Sheets without a column of verse, left out: {left_out}.")
    document.headings = kept[0].layout.headings
    document.columns = {role: document.headings[i] for role, i in kept[0].layout.roles.items()}
    if len(kept) == 1 and own_csv.is_ours(document, options):
        return own_csv.read(document, kept[0].body, options)
    if unread := dict.fromkeys(heading for table in kept for heading in table.layout.unread_schemes):
        document.warnings.append(
            f"Columns of schemes that were not read: {', '.join(unread)}; choose one as the scheme."
        )
    return build_poems(
        document, [raw_poem for table in kept for raw_poem in _poems(table, alone=len(kept) == 1)], options
    )


def _poems(table: _Table, *, alone: bool) -> list[RawPoem]:
    """Where each poem has a sheet of its own, the sheet's name is its title."""
    raw_poems = list(_raw_poems(list(_rows(table)), table.layout))
    if not alone and len(raw_poems) == 1 and not _UNNAMED_SHEET.fullmatch(table.sheet):
        raw_poems[0].title = raw_poems[0].title or table.sheet
    return raw_poems


def _table(name: str, numbered: list[tuple[int, list[str]]], options: ReadOptions, *, delimited: bool) -> _Table:
    filled = [(at, row) for at, row in numbered if "".join(row).strip()]
    width = max(len(row) for _, row in filled)
    if width * len(filled) > limits.TABLE_CELLS:
        raise ReadError(name, f"The table has more than the limit of {limits.TABLE_CELLS:,} cells.")
    padded = [(at, row + [""] * (width - len(row))) for at, row in filled]
    ours = {"text": "text"} if set(own_csv.HEADINGS) <= set(padded[0][1]) else {}
    layout = lay_out(name, [row for _, row in padded[:1000]], {**ours, **options.columns})
    if layout.start == len(padded):
        raise ReadError(name, "The table has headings but no rows under them.")
    _require_text(name, layout, padded)
    gaps = {at for (_, above), (at, _) in pairwise(numbered) if not "".join(above).strip()}
    if delimited:
        _check_widths(name, filled, layout)
    return _Table(layout, padded[layout.start :], padded[layout.start - 1][1] if layout.start else [], gaps)


def _require_text(name: str, layout: Layout, rows: Sequence[tuple[int, list[str]]]) -> None:
    if "text" not in layout.roles and "end_word" in layout.roles:
        layout.roles["text"] = layout.roles.pop("end_word")
    if "text" not in layout.roles or not any(row[layout.roles["text"]] for _, row in rows[layout.start :]):
        headings = ", ".join(heading[:40] for heading in layout.headings[:30])
        raise ReadError(
            name, f"No column holds verse, as far as can be told, among {headings}; head one “text”, or choose it."
        )


def _check_widths(name: str, rows: Sequence[tuple[int, list[str]]], layout: Layout) -> None:
    """Refuse a row with more cells than headings: an unquoted delimiter has cut its verse."""
    if layout.start:
        width = len(rows[layout.start - 1][1])
        for at, row in rows[layout.start :]:
            if "".join(row[width:]).strip():
                cause = f"The row has {len(row)} cells under {width} headings; put its verse in quotation marks."
                raise ReadError(name, cause, at)


def _rows(table: _Table) -> Iterator[_Row]:
    """The cells by role. An empty cell for the poem or the stanza's number means "as above"."""
    above = dict.fromkeys((*_FACTS, "stanza"), "")
    layout, apart = table.layout, False
    for at, row in table.body:
        if row == table.heading:
            continue
        cells = {role: row[i].strip() for role, i in layout.roles.items()}
        if layout.series:
            cells["text"] = "\n".join(row[i] for i in layout.series if row[i].strip())
        given = {role: _plain(role, cells[role]) for role in above if cells.get(role)}
        # A title typed again on each row may differ in case or by a stop.
        if _loosely(given.get("title", "")) == _loosely(above["title"]) and above["title"]:
            given.pop("title", None)
        if any(given.get(role, above[role]) != above[role] for role in ("poem", "title")):
            # An author is often given once for all the poems under the name; a title is never.
            above |= {"poem": "", "title": "", "stanza": "", "year": ""}
        above |= given
        apart = apart or at in table.gaps or not cells["text"]
        if cells["text"]:
            yield _Row(at, apart, cells | above)
            apart = False


def _loosely(title: str) -> str:
    return fold_text(title).rstrip(". ")


def _plain(role: str, cell: str) -> str:
    if role != "title" and cell.lower() in _NOTHING:
        return ""
    if role == "year":
        return re.sub(r"^([12])[,. '’\xa0\u202f](\d{3})\b", r"\1\2", cell)
    if role == "stanza":
        cell = unicodedata.normalize("NFKC", cell).rstrip(".")
    return tidy(re.sub(r"^(\d+)[.,]0+$", r"\1", cell) if role != "title" else cell)


def _raw_poems(rows: list[_Row], layout: Layout) -> Iterator[RawPoem]:
    separator = _separator(rows, layout)
    whole_poems = separator == "\n" and "stanza" not in layout.roles and any(_stanzas(r)[1:] for r in rows)
    runs = [list(run) for _, run in groupby(_sorted(rows), key=_poem_key)]
    for run in [[row] for row in rows] if whole_poems else [part for same in runs for part in _restarts(same)]:
        facts = {role: next((row.cells[role] for row in run if row.cells[role]), "") for role in _FACTS}
        blocks = [block for row in run for block in _blocks(row, separator)] if separator else _gather(run, layout)
        yield RawPoem(blocks, facts["poem"], facts["title"], facts["author"], year_in(facts["year"]), facts["language"])


def _poem_key(row: _Row) -> tuple[str, ...]:
    return (row.cells["poem"], row.cells["title"], row.cells["author"])


def _number(cell: str) -> int | None:
    found = re.fullmatch(r"(\d{1,9})([.,]0*)?", cell)
    return int(found[1]) if found else None


def _sorted(rows: list[_Row]) -> list[_Row]:
    """Put a table that was sorted by something else back in order, if its numbers say beyond doubt how."""
    order = {key: n for n, key in enumerate(dict.fromkeys(map(_poem_key, rows)))}
    places = [
        (order[_poem_key(row)], _number(row.cells["stanza"] or "0"), _number(row.cells.get("line", "0")))
        for row in rows
    ]
    if len(set(places)) < len(rows) or any(None in place for place in places):
        return rows
    return [row for _, row in sorted(zip(places, rows, strict=True), key=lambda item: item[0])]


def _restarts(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Where the stanzas are numbered from 1 again, another poem begins."""
    start = 0
    for i in range(1, len(rows)):
        before, now = _number(rows[i - 1].cells["stanza"]), _number(rows[i].cells["stanza"])
        if before is not None and now is not None and now <= 1 and now < before:
            yield rows[start:i]
            start = i
    yield rows[start:]


def _separator(rows: Sequence[_Row], layout: Layout) -> str | None:
    """What parts the lines in a cell, where a row is more than a line."""
    for mark in ("\n", r"\\n", r"<br\s*/?>", r"\|", r"\s/{1,2}\s"):
        pieces = [len(re.split(mark, row.cells["text"].replace("\r", "\n"))) for row in rows]
        share = sum(count > 1 for count in pieces) / max(len(rows), 1)
        if mark == "\n" and (layout.series or share > 0.3):
            return mark
        # A virgule or a caesura's bar in each line is not a line break.
        by_line = "line" in layout.roles or any(len(row.cells.get("scheme", "")) == 1 for row in rows[:20])
        if share > 0.7 and max(pieces) > 2 and not by_line:
            return mark
    return None


def _stanzas(row: _Row) -> list[str]:
    return re.split(r"\n\s*\n", re.sub("\r+\n?", "\n", row.cells["text"]))


def _blocks(row: _Row, separator: str) -> list[Block]:
    blocks = [block for text in _stanzas(row) for block in _sections(re.split(separator, text), row.at)]
    scheme = row.cells.get("scheme", "")
    labels, start = source_notation.labels(scheme), 0
    spelled = len(blocks) > 1 and len(labels) == sum(len(block.lines) for block in blocks)
    for block in blocks:
        block.scheme = " ".join(labels[start : (start := start + len(block.lines))]) if spelled else scheme
    return blocks


def _sections(lines: Sequence[str], at: int) -> list[Block]:
    """Markers such as `[Hook]` part the lyrics in a cell."""
    blocks = [Block([], at=at)]
    for line in filter(str.strip, lines):
        if line.lstrip().startswith("[") and is_marker(tidy(line)):
            blocks.append(Block([], at=at, extra={"section": section_of(tidy(line))}))
        else:
            blocks[-1].lines.append(line)
    return [block for block in blocks if block.lines]


def _gather(rows: list[_Row], layout: Layout) -> list[Block]:
    """Stanzas out of rows that hold a line each."""
    stanzas: list[list[_Row]] = []
    # Empty rows after every line are only spacing.
    spaced = sum(row.apart for row in rows[1:]) == len(rows) - 1 > 1
    for row in rows:
        if not stanzas or _starts_stanza(replace(row, apart=False) if spaced else row, stanzas[-1], layout):
            stanzas.append([])
        stanzas[-1].append(row)
    return [_block(stanza) for stanza in stanzas]


def _starts_stanza(row: _Row, above: list[_Row], layout: Layout) -> bool:
    if "stanza" in layout.roles:
        return row.cells["stanza"] != above[-1].cells["stanza"] and (
            above[-1].cells["stanza"],
            row.cells["stanza"],
        ) != ("", "1")
    number, before = _number(row.cells.get("line", "")), _number(above[-1].cells.get("line", ""))
    scheme, first = row.cells.get("scheme", ""), above[0].cells.get("scheme", "")
    next_scheme = len(source_notation.labels(scheme)) > 1 and (
        scheme != first or len(above) >= len(source_notation.labels(first)) or not above[-1].cells["scheme"]
    )
    return row.apart or next_scheme or (number is not None and before is not None and number < before)


def _block(rows: list[_Row]) -> Block:
    cells = [re.sub(r"^(\d+)[.,]0$", r"\1", row.cells.get("scheme", "")) for row in rows]
    given = [cell for cell in cells if cell]
    by_line = any(re.fullmatch(r"[^\W\d]\d*|\d{1,2}|-", cell) for cell in given)
    scheme = " ".join(cell or "-" for cell in cells) if by_line else " / ".join(dict.fromkeys(given))
    ends = [tidy(row.cells.get("end_word", "")) for row in rows]
    return Block([row.cells["text"] for row in rows], scheme, rows[0].at, end_words=ends if any(ends) else [])
