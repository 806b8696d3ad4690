"""Read plain text and lyrics."""

import re
from collections.abc import Iterable

from corpora.formats import gutenberg
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.compose import compose
from corpora.formats.decoding import decode, refuse_binary, tidy, with_newlines
from corpora.formats.paragraphs import Paragraph
from corpora.formats.raw_poems import RawPoem

_MARKDOWN = re.compile(r"#{1,6} +(.*?)[ #]*|\*\*([^*]+)\*\*")
# Time stamps and tags of .lrc files, Markdown's quotation marks and line ends.
_MARKUP = re.compile(r"(?m)^(?:\[\d+:\d\d(?:[.:]\d+)?\])+|^\[(?:al|by|re|ve|length|offset):.*\]$|^>(?: |$)|\\$")
_LRC_FACT = re.compile(r"(?m)^\[(ar|ti):(.*)\]$")
# What comes along when lyrics are copied from Genius.
_GENIUS = re.compile(r"(?m)\A\s*\d+ Contributors?.*\n?|^You might also like\n?|(?:\d{1,4}|\d\.\dK)?Embed\s*\Z")


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    text = with_newlines(text)
    text = _without_markup(text) if options.repair else text
    document, facts = Document(file.name, "text", [], encoding), RawPoem()
    paragraphs = gutenberg.unwrap(document, paragraphs_of(text.replace("\x0b", "\n").split("\n")), facts)
    return compose(document, paragraphs, facts, options)


def _without_markup(text: str) -> str:
    text = _LRC_FACT.sub(lambda found: f"{'Artist' if found[1] == 'ar' else 'Title'}: {found[2]}", text)
    return _GENIUS.sub("", _MARKUP.sub("", text))


def paragraphs_of(lines: Iterable[str], *, first: int = 1) -> list[Paragraph]:
    """Blank lines part paragraphs. Markdown's headings, and lines that are underlined, are headings."""
    paragraphs: list[Paragraph] = []
    gap = 1
    for number, line in enumerate(lines, first):
        text = tidy(line)
        heading = _MARKDOWN.fullmatch(text) if len(text) < 300 else None
        if not text:
            gap += 1 + line.count("\f")
        elif heading:
            paragraphs.append(Paragraph([heading[1] or heading[2] or ""], number, max(gap, 1), heading=True))
            gap = 0
        elif not gap and len(paragraphs[-1].lines) == 1 and re.fullmatch(r"={3,}|-{3,}|~{3,}", text):
            paragraphs[-1].heading = True
        elif gap or paragraphs[-1].heading:
            paragraphs.append(Paragraph([line.strip()], number, max(gap, 1)))
            gap = 0
        else:
            paragraphs[-1].lines.append(line.strip())
    return paragraphs
