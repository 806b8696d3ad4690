"""Read poems from tables with a row for each line, stanza or poem: CSV, TSV and spreadsheets."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, repeat
from typing import Any

from corpora.formats import answer_tables, cells, limits, not_verse, own_csv, own_fields, poepy, spreadsheets
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.book.wording import is_marker, section_of
from corpora.formats.columns import Layout, lay_out, words_in
from corpora.formats.decoding import tidy
from corpora.formats.headings import POEM, exact_role, likely_role, plain
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.formats.years import date_in, kind_of_year
from corpora.verse import source_notation
from corpora.verse.words import fold_text

_FACTS = ("poem", "title", "author", "year", "language")
# What R and pandas write over their row numbers.
_ROW_INDEX = re.compile(r"|Unnamed: \d+|\.\.\.\d+")
_UNNAMED_SHEET = re.compile(r"(?i)(?:sheet|tabelle(?:nblatt)?|blatt|feuil(?:le)?|hoja|foglio|list) ?\d*")


@dataclass(slots=True)
class Table:
    """The rows under the headings, all of one width, with their numbers. `gaps` are those after an empty row.

    `values` has for each row what may be its poem's own fields, by name. Where the file's structure sets the poems
    apart, as nesting does in JSON, `owners` has for each row an object that stands for its poem.
    """

    layout: Layout
    body: list[tuple[int, list[str]]]
    values: Sequence[Mapping[str, Any]]
    heading: list[str] = field(default_factory=list)
    gaps: set[int] = field(default_factory=set)
    sheet: str = ""
    owners: Sequence[object] = ()


@dataclass(slots=True)
class _Row:
    """`apart` says that an empty row came before, and `signed` that the row itself names an author."""

    at: int
    apart: bool
    cells: dict[str, str]
    signed: bool
    owner: object
    values: Mapping[str, Any]


def read(file: SourceFile, options: ReadOptions) -> Document:
    document = Document(file.name, "table", [])
    tables, errors = [], []
    for sheet in spreadsheets.read_sheets(file, encoding=options.encoding):
        document.encoding = sheet.encoding
        rows = list(sheet.rows)
        # A workbook's headings show only here.
        if not options.format and not options.columns and poepy.have_headings(rows):
            return poepy.read(file, options)
        if "text" not in options.columns:
            answer_tables.refuse(file.name, (row for _, row in rows))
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
    return read_tables(document, kept, options)


def read_tables(document: Document, tables: Sequence[Table], options: ReadOptions) -> Document:
    """Give the document the poems of these tables, and the columns of the first."""
    document.headings = tables[0].layout.headings
    document.columns = {role: document.headings[i] for role, i in tables[0].layout.roles.items()}
    if len(tables) == 1 and own_csv.is_ours(document, options):
        return own_csv.read(document, tables[0].body, options)
    if unread := dict.fromkeys(heading for table in tables for heading in table.layout.unread_schemes):
        document.warnings.append(
            f"Columns of schemes that were not read: {', '.join(unread)}; choose one as the scheme."
        )
    raw_poems = [raw_poem for table in tables for raw_poem in _poems(document, table, alone=len(tables) == 1)]
    own_fields.mark_author_fields(raw_poems)
    return build_poems(document, raw_poems, options)


def _poems(document: Document, table: Table, *, alone: bool) -> list[RawPoem]:
    """Where each poem has a sheet of its own, the sheet's name is its title."""
    layout, rows = table.layout, list(_rows(table))
    separator = _separator(rows, layout)
    whole_poems = separator is not None and _are_whole_poems(rows, separator, layout)
    same = [list(run) for _, run in groupby(_sorted(rows), key=_poem_key)]
    runs = [[row] for row in rows] if whole_poems else [part for run in same for part in _restarts(run)]
    raw_poems = [_raw_poem(run, separator, layout) for run in runs]
    document.warnings += own_fields.set_from_rows(raw_poems, [[row.values for row in run] for run in runs])
    if not table.owners:
        _settle_authors(document, raw_poems, runs)
    if not alone and len(raw_poems) == 1 and not _UNNAMED_SHEET.fullmatch(table.sheet):
        raw_poems[0].title = raw_poems[0].title or table.sheet
    return raw_poems


def _are_whole_poems(rows: Sequence[_Row], separator: str, layout: Layout) -> bool:
    """Tell whether each row is a poem: by a cell with several stanzas, or else by the heading."""
    if _has_stanzas(rows):
        return False
    headed = re.match(f"{POEM}|lyrics", plain(layout.headings[layout.roles["text"]])) is not None
    unnamed = not {"title", "poem"} & layout.roles.keys()
    return (headed and unnamed) or (separator == "\n" and any(_stanzas(row)[1:] for row in rows))


def _settle_authors(document: Document, raw_poems: Sequence[RawPoem], runs: Sequence[list[_Row]]) -> None:
    """Decide whether an empty author means "as above": only where each name is given once, over several poems."""
    signed = [any(row.signed for row in run) for run in runs]
    blank = [raw_poem for raw_poem, own in zip(raw_poems, signed, strict=True) if raw_poem.author and not own]
    names = [row.cells["author"] for run in runs for row in run if row.signed]
    given_once = len(names) == len(set(names)) <= len(blank) and any(len(run) > 1 for run in runs)
    if blank and given_once:
        document.warnings.append(f"Poems without an author, credited to the one above: {len(blank):,}.")
    elif blank:
        document.warnings.append(f"Poems whose author is left empty, not credited to the one above: {len(blank):,}.")
        for raw_poem in blank:
            raw_poem.author = None


def _table(name: str, numbered: list[tuple[int, list[str]]], options: ReadOptions, *, delimited: bool) -> Table:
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
    if "text" not in options.columns and not ours:
        _require_verse(name, layout, padded[layout.start : layout.start + 500])
    gaps = {at for (_, above), (at, _) in pairwise(numbered) if not "".join(above).strip()}
    if delimited:
        _check_widths(name, filled, layout)
    heading, body = padded[layout.start - 1][1] if layout.start else [], padded[layout.start :]
    return Table(layout, body, [] if ours else list(_spare_cells(layout, heading, body)), heading, gaps)


def _spare_cells(
    layout: Layout, heading: Sequence[str], body: Sequence[tuple[int, list[str]]]
) -> Iterator[dict[str, str]]:
    """Yield each row's cells in the columns that have a heading and no role. Rows that are alike share one object."""
    used = {*layout.roles.values(), *layout.series, *map(layout.headings.index, layout.unread_schemes)}
    spare = [i for i, cell in enumerate(heading) if i not in used and not _ROW_INDEX.fullmatch(cell.strip())]
    above, values = None, {}
    for _, row in body:
        if (own := [row[i] for i in spare]) != above:
            above, values = own, {layout.headings[i]: tidy(row[i]) for i in spare if own_fields.is_given(row[i])}
        yield values


def _require_text(name: str, layout: Layout, rows: Sequence[tuple[int, list[str]]]) -> None:
    if "text" not in layout.roles and "end_word" in layout.roles:
        layout.roles["text"] = layout.roles.pop("end_word")
    if "text" not in layout.roles or not any(row[layout.roles["text"]] for _, row in rows[layout.start :]):
        headings = ", ".join(heading[:40] for heading in layout.headings[:30])
        raise ReadError(
            name, f"No column holds verse, as far as can be told, among {headings}; head one “text”, or choose it."
        )


def _require_verse(name: str, layout: Layout, rows: Sequence[tuple[int, list[str]]]) -> None:
    """Refuse a table of other data: its text is prose, or neither its headings nor its text speak of verse."""
    heading = layout.headings[layout.roles["text"]]
    texts = [text for _, row in rows if (text := _by_role(row, layout)["text"])]
    named = exact_role(heading) is not None
    # Rows of many kinds have a text, but only a poem's run on under one title or have a stanza or a rhyme.
    specific = named and not re.fullmatch("(?i)text|content|body", heading)
    titles = [row[layout.roles[role]] for role in ("title", "poem") if role in layout.roles for _, row in rows]
    grouped = 2 * sum(b in ("", a) for a, b in pairwise(titles)) > len(titles) and words_in(texts) > 3
    grouped = grouped and ("title" in layout.roles or not any(map(str.isdigit, titles)))
    marks = {"stanza", "scheme", "end_word", *(["line"] if named else [])} & layout.roles.keys()
    marked = any(role == "scheme" or likely_role(layout.headings[layout.roles[role]])[0] for role in marks)
    bare = named and not not_verse.are_sentences(texts) and not not_verse.are_codes(texts)
    if not_verse.is_prose(texts) and not marked:
        cause = f"The column “{heading}” holds prose, not verse"
    elif specific or grouped or marked or bare or layout.series or not_verse.reads_as_verse(texts):
        return
    else:
        cause = f"No column holds verse, as far as can be told: “{heading}” does not read like it"
    raise ReadError(name, f"{cause}. If it is verse after all, choose it as the column of verse.")


def _check_widths(name: str, rows: Sequence[tuple[int, list[str]]], layout: Layout) -> None:
    """Refuse a row with more cells than headings: an unquoted delimiter has cut its verse."""
    if layout.start:
        width = len(rows[layout.start - 1][1])
        for at, row in rows[layout.start :]:
            if "".join(row[width:]).strip():
                cause = f"The row has {len(row)} cells under {width} headings; put its verse in quotation marks."
                raise ReadError(name, cause, at)


def _rows(table: Table) -> Iterator[_Row]:
    """The cells by role. An empty cell for the poem or the stanza's number means "as above"."""
    layout = table.layout
    owned = zip(table.body, table.owners or repeat(None), table.values or repeat({}), strict=False)
    body = [(at, _by_role(row, layout), owner, values) for (at, row), owner, values in owned if row != table.heading]
    for mend in (cells.join_segments, cells.split_places, cells.take_last_ids, cells.mark_zeros):
        mend([row for _, row, _, _ in body])
    above, last_owner = dict.fromkeys((*_FACTS, "stanza"), ""), None
    apart = signed = False
    announced: Mapping[str, Any] = {}
    for at, row, owner, values in body:
        given = {role: text for role in above if row.get(role) and (text := _plain(role, row[role]))}
        if owner is not last_owner:
            above, last_owner, announced = dict.fromkeys(above, ""), owner, {}
        # A title typed again on each row may differ in case or by a stop.
        if _loosely(given.get("title", "")) == _loosely(above["title"]) and above["title"]:
            given.pop("title", None)
        if any(given.get(role, above[role]) != above[role] for role in ("poem", "title")):
            # An author may be given once for all the poems under the name; a title is never.
            above |= {"poem": "", "title": "", "stanza": "", "year": ""}
            above["author"] = "" if table.owners else above["author"]
        # A mark such as "n/a" is not an empty cell.
        above |= {role: "" for role in above if row.get(role) and not _plain(role, row[role])} | given
        apart = apart or at in table.gaps or not row["text"]
        signed = signed or "author" in given
        if row["text"]:
            yield _Row(at, apart, row | above, signed, owner, {**announced, **values} if announced else values)
            apart, signed, announced = False, False, {}
        elif given.keys() & {"poem", "title"}:
            # A row without verse may head the poem, and give its fields.
            announced = values


def _by_role(row: Sequence[str], layout: Layout) -> dict[str, str]:
    found = {role: row[i].strip() for role, i in layout.roles.items()}
    if layout.series:
        found["text"] = "\n".join(row[i] for i in layout.series if row[i].strip())
    return found


def _loosely(title: str) -> str:
    return fold_text(title).rstrip(". ")


def _plain(role: str, cell: str) -> str:
    if role != "title" and cell.lower() in cells.NOTHING:
        return ""
    if role == "year":
        return cell
    if role == "stanza":
        cell = unicodedata.normalize("NFKC", cell).rstrip(".")
    return tidy(re.sub(r"^(\d+)[.,]0+$", r"\1", cell) if role != "title" else cell)


def _raw_poem(rows: list[_Row], separator: str | None, layout: Layout) -> RawPoem:
    facts = {role: next((row.cells[role] for row in rows if row.cells[role]), "") for role in _FACTS}
    blocks = [block for row in rows for block in _blocks(row, separator)] if separator else _gather(rows)
    raw_poem = RawPoem(blocks, facts["poem"], facts["title"], facts["author"], language=facts["language"])
    if facts["year"]:
        raw_poem.set_date(date_in(facts["year"]), kind_of_year(layout.headings[layout.roles["year"]]))
    return raw_poem


def _poem_key(row: _Row) -> tuple[object, ...]:
    return (row.owner, row.cells["poem"], row.cells["title"], row.cells["author"])


def _has_stanzas(rows: Sequence[_Row]) -> bool:
    return any(row.cells["stanza"] for row in rows)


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
        if share > 0.7 and max(pieces) > 2 and not by_line and not _divides_words(rows, mark):
            return mark
    return None


def _divides_words(rows: Sequence[_Row], mark: str) -> bool:
    """Tell whether the mark parts syllables or feet, which are shorter than lines."""
    return words_in([piece for row in rows[:200] for piece in re.split(mark, row.cells["text"])]) < 2.2


def _stanzas(row: _Row) -> list[str]:
    text = cells.without_styles(re.sub("\r+\n?", "\n", row.cells["text"]))
    return re.split(r"\n\s*\n|\s//\s" if " / " in text else r"\n\s*\n", text)


def _blocks(row: _Row, separator: str) -> list[Block]:
    blocks = [block for text in _stanzas(row) for block in _sections(re.split(separator, text), row.at)]
    for block in blocks:
        block.scheme = row.cells.get("scheme", "")
    return _share_out(blocks)


def _share_out(blocks: list[Block]) -> list[Block]:
    """Where all the stanzas have one scheme that spells out all their lines, give each its own part."""
    labels, start = source_notation.labels(blocks[0].scheme or "") if blocks else [], 0
    same = all(block.scheme in (blocks[0].scheme, "") for block in blocks)
    if len(blocks) > 1 and same and len(labels) == sum(len(block.lines) for block in blocks):
        for block in blocks:
            block.scheme = " ".join(labels[start : (start := start + len(block.lines))])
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


def _gather(rows: list[_Row]) -> list[Block]:
    """Stanzas out of rows that hold a line each, or a marker such as `[Hook]`."""
    cells.label_lines([row.cells for row in rows])
    stanzas: list[tuple[str | None, list[_Row]]] = []
    # Empty rows after every line are only spacing.
    spaced, numbered = sum(row.apart for row in rows[1:]) == len(rows) - 1 > 1, _has_stanzas(rows)
    for row in rows:
        if row.cells["text"].startswith("[") and is_marker(marker := tidy(row.cells["text"])):
            stanzas.append((section_of(marker), []))
        elif not stanzas or _starts_stanza(replace(row, apart=False) if spaced else row, stanzas[-1][1], numbered):
            stanzas.append((None, [row]))
        else:
            stanzas[-1][1].append(row)
    return _share_out([_block(stanza, section) for section, stanza in stanzas if stanza])


def _starts_stanza(row: _Row, above: list[_Row], numbered: bool) -> bool:
    if not above:
        return False
    if numbered:
        numbers = above[-1].cells["stanza"], row.cells["stanza"]
        return numbers[0] != numbers[1] and numbers != ("", "1")
    number, before = _number(row.cells.get("line", "")), _number(above[-1].cells.get("line", ""))
    scheme, first = row.cells.get("scheme", ""), above[0].cells.get("scheme", "")
    next_scheme = len(source_notation.labels(scheme)) > 1 and (
        scheme != first or len(above) >= len(source_notation.labels(first)) or not above[-1].cells["scheme"]
    )
    return row.apart or next_scheme or (number is not None and before is not None and number < before)


def _block(rows: list[_Row], section: str | None) -> Block:
    labels = [row.cells["scheme"] for row in rows]
    given = [label for label in labels if label]
    by_line = any(re.fullmatch(r"[^\W\d]\d*['’′]?|\d{1,2}|-", label) for label in given)
    scheme = " ".join(label or "-" for label in labels) if by_line else " / ".join(dict.fromkeys(given))
    ends = [tidy(row.cells.get("end_word", "")) for row in rows]
    lines, extra = [row.cells["text"] for row in rows], {"section": section} if section else {}
    return Block(lines, scheme, rows[0].at, end_words=ends if any(ends) else [], extra=extra)
