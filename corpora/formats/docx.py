"""Read Word documents: a paragraph for each line or for each stanza, or a table with a row for each line."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

import docx
from docx.oxml.ns import qn

from corpora.formats import columns, gutenberg
from corpora.formats.archives import check_office
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.compose import compose
from corpora.formats.decoding import tidy
from corpora.formats.paragraphs import Paragraph
from corpora.formats.raw_poems import RawPoem
from corpora.formats.text import paragraphs_of
from corpora.verse import end_word

_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_ON = "[not(@w:val='0' or @w:val='false')]"


@dataclass(frozen=True, slots=True)
class _Format:
    """`before` and `after` are the spacing, which is dropped beside the same style where `close` is set."""

    style: str = ""
    before: int = 0
    after: int = 0
    close: bool = False

    def changed(self, properties: Any) -> "_Format":
        if properties is None:
            return self
        spacing, close = properties.find(qn("w:spacing")), properties.find(qn("w:contextualSpacing"))
        given = {side: spacing.get(qn(f"w:{side}"), "") for side in ("before", "after") if spacing is not None}
        sizes = {side: int(size) for side, size in given.items() if size.isdecimal()}
        is_close = self.close if close is None else close.get(qn("w:val")) not in ("0", "false")
        return _Format(self.style, sizes.get("before", self.before), sizes.get("after", self.after), is_close)


@dataclass(frozen=True, slots=True)
class _Entry:
    """A Word paragraph."""

    text: str = ""
    bold: bool = False
    format: _Format = _Format()

    @property
    def heading(self) -> bool:
        return re.match(r"heading|title|titel|überschrift|titre", self.format.style) is not None


def read(file: SourceFile, options: ReadOptions) -> Document:
    check_office(file)
    document, facts = Document(file.name, "docx", []), RawPoem()
    try:
        word = docx.Document(io.BytesIO(file.data))
        entries = list(_entries(word.element.body, _styles(word.styles.element), document))
    except Exception as error:  # python-docx lets through whatever its parsers raise.
        raise ReadError(file.name, "This is not a Word document, or it is damaged.") from error
    return compose(document, gutenberg.unwrap(document, _paragraphs(entries), facts), facts, options)


def _styles(root: Any) -> dict[str | None, _Format]:
    """Each style with what it inherits. None is the default."""
    base = _Format().changed(next(iter(root.xpath("w:docDefaults/w:pPrDefault/w:pPr")), None))
    elements = {style.styleId: style for style in root.xpath("w:style[@w:type='paragraph']")}
    styles: dict[str | None, _Format] = {None: base}
    for name, style in elements.items():
        chain = [style]
        while (parent := elements.get(chain[-1].basedOn_val)) is not None and len(chain) < 20:
            chain.append(parent)
        styles[name] = replace(base, style=(style.name_val or "").lower())
        for link in reversed(chain):
            styles[name] = styles[name].changed(link.pPr)
        if style.default:
            styles[None] = styles[name]
    return styles


def _entries(body: Any, styles: dict[str | None, _Format], document: Document) -> Iterator[_Entry]:
    """Paragraphs in tables and tracked insertions too, which python-docx's own lists leave out."""
    carried, done = "", set()
    for element in body.iter(qn("w:p"), qn("w:tbl")):
        if element in done or next(element.iterancestors(*_HIDDEN), None) is not None:
            continue
        if element.tag == qn("w:tbl"):
            if lines := _table_lines(element, document):
                done = set(element.iter(qn("w:p")))
                yield from map(_Entry, [*lines, ""])
            continue
        look = styles.get(element.style, styles[None]).changed(element.pPr)
        if look.style.startswith("toc"):
            continue
        text, carried = carried + _text(element), ""
        if element.xpath("w:pPr/w:rPr/*[self::w:del or self::w:moveFrom]") and element.xpath(
            "following-sibling::w:p[1]"
        ):
            # The paragraph's end was deleted, so what is left of it runs on into the next.
            carried = text
            continue
        worded = [run for run in _runs(element) if run.text.strip()]
        yield _Entry(text, bool(worded) and all(run.xpath(f"w:rPr/w:b{_ON}") for run in worded), look)
        ends_cell = element.getnext() is None and element.getparent().tag == qn("w:tc")
        if look.style == "subtitle" or (ends_cell and element.find("../" + qn("w:p")) is not element):
            yield _Entry()


def _runs(paragraph: Any) -> list[Any]:
    return [
        run
        for run in paragraph.iter(qn("w:r"))
        if next(run.iterancestors(qn("w:p"), *_HIDDEN)) is paragraph and not run.xpath(f"w:rPr/w:vanish{_ON}")
    ]


def _text(paragraph: Any) -> str:
    items = (item for run in _runs(paragraph) for item in run)
    return "".join(item.text or "" if item.tag == qn("w:t") else _CHARACTERS.get(item.tag, "") for item in items)


def _table_lines(table: Any, document: Document) -> list[str]:
    """Of a table with a row for each line: the verse, with the rhyme letters typed after it."""
    rows = [
        ["\n".join(map(_text, cell.iter(qn("w:p")))).strip() for cell in row.iter(qn("w:tc"))]
        for row in table.iterchildren(qn("w:tr"))
    ]
    width = max(map(len, rows), default=0)
    if width < 2 or len(rows) < 2 or any("\n" in cell for row in rows for cell in row):
        return []
    rows = [row + [""] * (width - len(row)) for row in rows[columns.heading_row(rows[:1]) == 0 :]]
    cells = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    sizes = [sum(map(len, column)) for column in cells]
    # Of a text and its translation, the first.
    verse = next(i for i, size in enumerate(sizes) if size >= 0.6 * max(sizes))
    letters = next((i for i, c in enumerate(cells) if columns.are_schemes(c) and _are_letters(c) and i != verse), None)
    if others := sum(any(map(end_word, column)) for i, column in enumerate(cells) if i not in (verse, letters)):
        document.warnings.append(f"Columns of a table beside the verse, left out: {others}.")
    lines = []
    for _, run in groupby(rows, key=lambda row: bool(row[verse])):
        marked = [(row[verse], "" if letters is None else row[letters]) for row in run]
        labelled = all(line for line, _ in marked) and any(letter for _, letter in marked)
        lines += [f"{line}\t{letter or '-'}" if labelled else line for line, letter in marked]
    return lines


def _are_letters(cells: Sequence[str]) -> bool:
    """Tell rhyme letters, which start at a, from letters for cadences, such as m and w."""
    return all(len(cell) == 1 for cell in cells) and "a" in "".join(cells).lower()


def _gap(above: _Format, below: _Format) -> int:
    same = above.style == below.style
    return max(0 if same and above.close else above.after, 0 if same and below.close else below.before)


def _spaced(entries: Sequence[_Entry]) -> set[int]:
    """The paragraphs that have more space above them than is usual among the lines around them."""
    wide: set[int] = set()
    for _, run in groupby(range(len(entries)), key=lambda i: entries[i].heading or not entries[i].text.strip()):
        gaps = {b: _gap(entries[a].format, entries[b].format) for a, b in pairwise(run)}
        counts = Counter(gaps.values())
        usual = max(sorted(counts), key=counts.__getitem__, default=0)
        wide.update(i for i, gap in gaps.items() if gap > usual)
    return wide


def _paragraphs(entries: list[_Entry]) -> list[Paragraph]:
    filled = [entry for entry in entries if tidy(entry.text)]
    few_bold = sum(entry.bold for entry in filled) <= len(filled) / 2
    by_stanza = 2 * sum(entry.text.strip().count("\n") for entry in filled) >= len(filled)
    spaced = _spaced(entries)
    paragraphs: list[Paragraph] = []
    lines: list[str] = []
    for i, entry in enumerate(entries):
        text = tidy(entry.text)
        if text and (entry.heading or (entry.bold and few_bold and "\n" not in entry.text.strip() and len(text) < 80)):
            paragraphs += [*paragraphs_of(lines), Paragraph([text], heading=True)]
            lines = []
            continue
        apart = bool(text) and (by_stanza or len(text) > 160)
        if (apart or (text and i in spaced)) and lines and lines[-1]:
            lines.append("")
        # The first empty paragraph after a stanza adds nothing to the gap that it has anyway.
        if text or not by_stanza or lines[-2:] == ["", ""] or lines[-1:] != [""]:
            lines += entry.text.split("\n")
        if apart:
            lines.append("")
    paragraphs += paragraphs_of(lines)
    for paragraph in paragraphs:
        paragraph.at = None
    return paragraphs
