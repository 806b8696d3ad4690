"""Tell a file's format from its content."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import regex

from corpora.formats import answer_tables, columns, jsonl, not_verse, poepy, spreadsheets
from corpora.formats.archives import office_format
from corpora.formats.base import ReadError, ReadOptions, SourceFile
from corpora.formats.decoding import decode, refuse_binary
from corpora.formats.headings import exact_role

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_TEI = re.compile(r"<(\w+:)?(TEI(\.2)?|teiCorpus|teiHeader|lg|l)[\s>]")
_HTML = re.compile(r"<(!doctype html|(html|head|body|p|br|div|pre|h[1-6]|table|span)[\s/>])", re.IGNORECASE)
# Templates or `poem` tags, links to categories, or headings between equals signs.
_WIKI = re.compile(r"(?m)^\{\{\w[^{}\n]*(?:\}\}|$|\{\{)|<poem[\s>][^<]*\n[^<\n]+\n|^\[\[\w+:.+\]\]|^==+[^=\n]+==+ *$")
# Front matter, a picture or a link.
_MARKDOWN = re.compile(r"\A(?:---|\+\+\+) *\n[\w-]+ ?[:=]|\[[^\[\]\n]*\]\([^()\s]+[./][^()\s]+\)")
# What no punctuation looks like: a cell right after its comma, an empty cell, a tab between words, or a bar.
_DELIMITER = re.compile(r"""[,;]"?\w(?<!\d,\d)|\d,\d+,|[,;]{2}|^[,;]|\S *\t+\S|\|""")
# A rhyme letter in a column beside the verse, as `tag --to text` writes it.
_LETTER_APART = re.compile(r"\S  +(?:[A-Za-z]\d{0,3}|-)(?:$|  )")
# Before Python 3.11.5, `re` gets a possessive group wrong.
_NUMBERS = r" *\d(?:\d|[^\S\n])*+(?:\n|$)"
# The first record may be one that has lost its beginning.
_PGOLD = regex.compile(rf"(?:(?:.*\n)?(?:{_NUMBERS}){{2}}\s*)?POEM\d*\s.*\n+{_NUMBERS}")


def detect(file: SourceFile, options: ReadOptions) -> str:
    if file.data.startswith(b"PK\x03\x04"):
        readers = {"docx": "docx", "odt": "odt", "epub": "epub", "xlsx": "table", "ods": "table"}
        if name := readers.get(office_format(file.data) or ""):
            return name
        raise ReadError(file.name, "This kind of office file or archive cannot be read; save it as .docx or .xlsx.")
    if spreadsheets.is_xls(file.data):
        return "table"
    refuse_binary(file)
    start, _ = decode(SourceFile(file.name, file.data[:200_000]))
    start = re.sub("\r\n?", "\n", start.lstrip("\ufeff \t\r\n"))
    if _is_json(file.name, start):
        return "jsonl" if jsonl.is_ours(start) else "json"
    if not options.columns and poepy.is_poepy(file.name, start):
        return "poepy"
    not_verse.refuse_signed(file.name, start)
    if lightly_marked := _light_markup(file.name, start):
        return lightly_marked
    if re.match(r"<[?!A-Za-z]", start):
        if _TEI.search(start) and not re.search(r"<html[\s>]", start[:2000], re.IGNORECASE):
            return "tei"
        if _HTML.search(start):
            return "html"
        if start.startswith("<?xml") or re.search(r"</\w", start):
            return "tei"
    if _PGOLD.match(start):
        return "pgold"
    if re.search(r"(?m)^[ \t]*RHYME(-POEM)?[ \t:]+(\w{1,2}[ \t]+\w{1,2}\b|[a-z]+[ \t*]*$)", start):
        return "chicago"
    rows = _first_rows(file.name, start)
    if options.columns or answer_tables.kind_of(rows):
        return "table"
    if _is_punctuated_text(file.name, start, rows):
        not_verse.refuse_by_lines(file.name, start)
        return "text"
    if _has_known_headings(file.name, rows):
        return "table"
    not_verse.refuse_by_lines(file.name, start)
    return "table" if _looks_like_table(file.name, start, rows) else "text"


def _is_json(name: str, start: str) -> bool:
    """Tell JSON from verse that opens with a bracket, as `[Hook]` does."""
    text = jsonl.without_comments(start).lstrip()
    if re.match(r"""(\[\s*)*\{\s*["'}]|(\[\s*)+"([^"\\\n]|\\.)*"\s*(,\s*"|\]\s*,)""", text):
        return True
    return name.lower().endswith((".json", ".jsonl", ".ndjson")) and bool(re.match(r'\[\s*[-\d"\[\]]', text))


def _light_markup(name: str, start: str) -> str | None:
    """Return `markdown` or `wiki` for a file that is one. Both may hold HTML, and a table's cells may hold either."""
    name = name.lower()
    if name.endswith(_TABLE_SUFFIXES) or re.match(r"(?i)<(\?xml|!doctype|html|(\w+:)?tei)", start):
        return None
    if name.endswith((".md", ".markdown")):
        return "markdown"
    if name.endswith((".wiki", ".wikitext", ".mediawiki")) or _WIKI.search(start):
        return "wiki"
    return "markdown" if _MARKDOWN.search(start) and not start.startswith("<") else None


def _first_rows(name: str, start: str) -> list[list[str]]:
    rows: list[list[str]] = []
    # The sample may end inside a cell, and verse may open a quotation that it never closes.
    with suppress(ReadError):
        rows.extend(row for _, row in islice(spreadsheets.text_rows(name, start), 200) if "".join(row).strip())
    return rows


def _is_punctuated_text(name: str, start: str, rows: list[list[str]]) -> bool:
    """Tell whether the commas and semicolons are the verse's own, however evenly they divide its lines.

    A program puts no space after a delimiter. Where there always is one, only a row of headings or a column of rhyme
    letters or of numbers shows that someone has typed a table.
    """
    lines = [line for line in start.split("\n", 200)[:200] if line.strip()]
    delimited = sum(bool(_DELIMITER.search(line)) for line in lines)
    if name.lower().endswith(_TABLE_SUFFIXES) or not rows or delimited > len(lines) / 20:
        return False
    if (index := columns.heading_row(rows)) is not None and _are_headings(rows, index):
        return False
    if sum(bool(_LETTER_APART.search(line)) for line in lines) > len(lines) / 2:
        return True
    # A comma at the end of a line begins no cell.
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    divided = [cells for cells in filled if len(cells) > 1]
    return len(divided) < 0.8 * len(rows) or not any(map(_are_labels, zip(*divided, strict=False)))


def _are_headings(rows: list[list[str]], index: int) -> bool:
    """Tell a row of headings from a verse that has a word such as "Verse" or "Song" between its commas."""
    cells = [cell for cell in rows[index] if cell.strip()]
    known = {exact_role(cell) for cell in cells} - {None}
    # Under headings, most rows have as many cells, or more where a line's own comma was not quoted.
    full = sum(len(row) >= len(cells) for row in rows[index + 1 :]) >= len(rows[index + 1 :]) / 2
    return len(known) > 1 and full and (index == 0 or len(rows[index - 1]) < len(rows[index]))


def _are_labels(cells: Sequence[str]) -> bool:
    return sum(map(str.isdigit, cells)) >= 0.8 * len(cells) or _are_rhyme_letters(cells)


def _are_rhyme_letters(cells: Sequence[str]) -> bool:
    """Schemes have an "a" somewhere, which a refrain's "O" or a closing quotation mark lacks."""
    return columns.are_schemes(cells) and "a" in "".join(cells).lower()


def _has_known_headings(name: str, rows: list[list[str]]) -> bool:
    if not rows or (heading := columns.heading_row(rows)) is None:
        return False
    width = Counter(map(len, rows)).most_common(1)[0][0]
    named = name.lower().endswith(_TABLE_SUFFIXES)
    return named or len(rows[heading]) == width > 1 or (heading == 0 and len(rows[0]) > 2)


def _looks_like_table(name: str, start: str, rows: list[list[str]]) -> bool:
    named = name.lower().endswith(_TABLE_SUFFIXES)
    if not rows:
        return named
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width == 1 or count < 0.9 * len(rows) - min(len(rows) // 5, 2) or count < 2:
        # One column that a spreadsheet has put in quotation marks.
        return named and width == 1 and count == len(rows) and bool(re.search(r'(?m)^".*"$', start))
    cells = [[row[i].strip() for row in rows if len(row) == width and row[i].strip()] for i in range(width)]
    numeric = any(column and sum(cell.isdigit() for cell in column) >= 0.8 * count for column in cells)
    return named or any(map(_are_rhyme_letters, cells)) or (numeric and width > 2)
