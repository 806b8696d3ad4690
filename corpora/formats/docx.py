"""Word documents: a paragraph for each line, or for each stanza."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import docx
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph

from corpora.formats import gutenberg
from corpora.formats.archives import check_office
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.compose import compose
from corpora.formats.decoding import tidy
from corpora.formats.drafts import Draft
from corpora.formats.paragraphs import Paragraph
from corpora.formats.text import paragraphs_of

_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


@dataclass(frozen=True, slots=True)
class _Entry:
    """A Word paragraph. `before` and `after` are the spacing around it."""

    text: str
    heading: bool
    bold: bool
    before: int
    after: int


def read(file: SourceFile, options: ReadOptions) -> Document:
    check_office(file)
    try:
        entries = list(_entries(file.data))
    except Exception as error:  # python-docx lets through whatever its parsers raise.
        raise ReadError(file.name, "This is not a Word document, or it is damaged.") from error
    document, facts = Document(file.name, "docx", []), Draft()
    return compose(document, gutenberg.unwrap(document, _paragraphs(entries), facts), facts, options)


def _entries(data: bytes) -> Iterator[_Entry]:
    """Paragraphs in tables and tracked insertions too, which python-docx's own lists leave out."""
    word = docx.Document(io.BytesIO(data))
    styles = {style.style_id: style.name or "" for style in word.styles}
    for element in word.element.body.iter(qn("w:p")):
        style = styles.get(element.style, "").lower()
        if style.startswith("toc") or next(element.iterancestors(*_HIDDEN), None) is not None:
            continue
        runs = [
            run
            for run in element.iter(qn("w:r"))
            if next(run.iterancestors(qn("w:p"), *_HIDDEN)) is element and not run.xpath("w:rPr/w:vanish")
        ]
        parts = [
            item.text or "" if item.tag == qn("w:t") else _CHARACTERS.get(item.tag, "") for r in runs for item in r
        ]
        worded = [run for run in runs if run.text.strip()]
        bold = bool(worded) and all(run.xpath("w:rPr/w:b[not(@w:val='0' or @w:val='false')]") for run in worded)
        spacing = WordParagraph(element, word).paragraph_format
        heading = re.match(r"heading|title|titel|überschrift|titre", style) is not None
        yield _Entry("".join(parts), heading, bold, spacing.space_before or 0, spacing.space_after or 0)
        if element.getnext() is None and element.getparent().tag == qn("w:tc") and element.getprevious() is not None:
            yield _Entry("", False, False, 0, 0)


def _paragraphs(entries: list[_Entry]) -> list[Paragraph]:
    filled = [entry for entry in entries if tidy(entry.text)]
    few_bold = sum(entry.bold for entry in filled) <= len(filled) / 2
    by_stanza = 2 * sum(entry.text.strip().count("\n") for entry in filled) >= len(filled)
    usual = Counter((entry.before, entry.after) for entry in filled).most_common(1)[0][0] if filled else (0, 0)
    paragraphs: list[Paragraph] = []
    lines: list[str] = []
    for entry in entries:
        text = tidy(entry.text)
        if text and (entry.heading or (entry.bold and few_bold and "\n" not in entry.text.strip() and len(text) < 80)):
            paragraphs += [*paragraphs_of(lines), Paragraph([text], heading=True)]
            lines = []
            continue
        apart = bool(text) and (by_stanza or len(text) > 160)
        if (apart or entry.before > usual[0]) and lines and lines[-1]:
            lines.append("")
        # The first empty paragraph after a stanza adds nothing to the gap that it has anyway.
        if text or not by_stanza or lines[-2:] == ["", ""] or lines[-1:] != [""]:
            lines += entry.text.split("\n")
        if text and (apart or entry.after > usual[1]):
            lines.append("")
    paragraphs += paragraphs_of(lines)
    for paragraph in paragraphs:
        paragraph.at = None
    return paragraphs
