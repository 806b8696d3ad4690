"""Read plain text and lyrics."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corpora.formats import tagged_text
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.book import read_book
from corpora.formats.book.blocks import LOWEST_LEVEL, Block, Book, Look, blocks_of
from corpora.formats.decoding import decode, refuse_binary, with_newlines

# Headings as they are typed in Markdown's manner.
_HEADING = re.compile(r"(#{1,6}) +(.*?)[ #]*|\*\*([^*]+)\*\*")
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
# Time stamps and tags of .lrc files, and Markdown's quotation marks and line ends.
_STAMP = r"\d+:\d\d(?:[.:]\d+)?"
_MARKUP = re.compile(
    rf"(?m)^(?:\[{_STAMP}\])+ *(?:(?:v\d|[MFD]): *)?|<{_STAMP}>|\[\d+:\d\d[.:]\d+\]"
    r"|^\[(?:al|au|by|id|la|re|ve|length|offset|tool|#):.*\][ \t]*$|^>(?: |$)|\\$"
)
_LRC_FACT = re.compile(r"(?m)^[ \t]*\[(ar|ti):(.*)\][ \t]*$")
# What comes along when lyrics are copied from Genius.
_GENIUS = re.compile(r"(?m)\A\s*\d+ Contributors?.*\n?|^You might also like\n?|(?:\d{1,4}|\d\.\dK)?Embed\s*\Z")


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    text = tagged_text.as_plain(with_newlines(text))
    text = _without_markup(text) if options.repair else text
    blocks = blocks_of(text.replace("\x0b", "\n").split("\n"), Look(), first=1)
    book = Book([piece for block in blocks for piece in _with_headings(block)])
    return read_book(Document(file.name, "text", [], encoding), book, options)


def _without_markup(text: str) -> str:
    text = _LRC_FACT.sub(lambda found: f"{'Artist' if found[1] == 'ar' else 'Title'}: {found[2]}", text)
    return _GENIUS.sub("", _MARKUP.sub("", text))


def _with_headings(block: Block) -> Iterator[Block]:
    """Yield the block in pieces, with the lines that are marked or underlined as headings."""
    if len(block.lines) > 1 and _UNDERLINE.fullmatch(block.texts[1]):
        title, _, *rest = block.cut([1, 2])
        yield replace(title, look=Look(level=1 if block.texts[1][0] == "=" else 2))
        yield from rest
        return
    marked = [i for i, text in enumerate(block.texts) if len(text) < 300 and _HEADING.fullmatch(text)]
    for piece in block.cut([*marked, *(i + 1 for i in marked)]):
        if marked and len(piece.texts[0]) < 300 and (found := _HEADING.fullmatch(piece.texts[0])):
            piece = replace(
                piece, lines=[found[2] or found[3] or "#"], look=Look(level=len(found[1] or "") or LOWEST_LEVEL)
            )
        yield piece
