"""Plain text and lyrics."""

import re
from collections.abc import Iterable

from corpora.formats import gutenberg
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.compose import compose
from corpora.formats.decoding import decode, refuse_binary, tidy
from corpora.formats.drafts import Draft
from corpora.formats.paragraphs import Paragraph

_MARKDOWN = re.compile(r"#{1,6} +(.*?)[ #]*|\*\*([^*]+)\*\*")


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    document, facts = Document(file.name, "text", [], encoding), Draft()
    paragraphs = gutenberg.unwrap(document, paragraphs_of(text.replace("\x0b", "\n").split("\n")), facts)
    return compose(document, paragraphs, facts, options)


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
