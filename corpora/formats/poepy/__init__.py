"""Read and write the files of PoePy, the library for annotated rhymes by List, Hill and Foster."""

import re

from corpora.formats import spreadsheets
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.decoding import decode, refuse_binary
from corpora.formats.poepy import foreign, marked_text, own, rows
from corpora.formats.poepy.rows import have_headings
from corpora.formats.poepy.writer import write

__all__ = ["have_headings", "is_poepy", "read", "write"]

_ALIGNMENTS = re.compile(r'(?m)^<msa [^<>\n]{0,100}ref="rhymeids"')


def is_poepy(name: str, start: str) -> bool:
    """Tell from the start of a file's text whether it is PoePy's table, or its annotated text."""
    # LingPy may save megabytes of alignments above the table.
    if marked_text.is_marked(start) or _ALIGNMENTS.search(start):
        return True
    return rows.RHYME_IDS in start.lower() and have_headings(rows.of_text(name, start))


def read(file: SourceFile, options: ReadOptions) -> Document:
    if file.data.startswith(b"PK\x03\x04") or spreadsheets.is_xls(file.data):
        return _read_table(file.name, (row for sheet in spreadsheets.read_sheets(file) for row in sheet.rows), options)
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    if marked_text.is_marked(text):
        return foreign.build(Document(file.name, "poepy", [], encoding, "abbacus"), marked_text.poems(text), options)
    return _read_table(file.name, rows.of_text(file.name, text), options, encoding)


def _read_table(name: str, table: rows.Table, options: ReadOptions, encoding: str | None = None) -> Document:
    document = Document(name, "poepy", [], encoding, "abbacus")
    poems = rows.poems(name, table)
    if own.is_ours(poems[0][0][0]):
        return own.read(document, poems, options)
    return foreign.read(document, poems, options)
