"""Read Word documents: a paragraph for each line or for each stanza, or a table with a row for each line."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.oxml.ns import qn

from corpora.formats import sizes
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.book import read_book
from corpora.formats.book.blocks import Book, Look
from corpora.formats.book.tables import table_lines
from corpora.formats.book.typed import POINTS_A_CHARACTER, Paragraph, blocks_of_paragraphs

_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_HIDDEN = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_ALIGNS = {"center": "center", "right": "right", "end": "right"}
_TWIPS_A_POINT = 20


def read(file: SourceFile, options: ReadOptions) -> Document:
    sizes.check_document(file)
    book = Book()
    try:
        word = docx.Document(io.BytesIO(file.data))
        paragraphs = list(_paragraphs(word.element.body, _styles(word.styles.element), book))
    except MemoryError:
        raise
    except Exception as error:  # python-docx lets through whatever its parsers raise.
        raise ReadError(file.name, "This is not a Word document, or it is damaged.") from error
    book.blocks = blocks_of_paragraphs(paragraphs)
    return read_book(Document(file.name, "docx", []), book, options)


def _setting(properties: Any, name: str, attribute: str = "val") -> str | None:
    """Return a property's value: None where it is not given, and "" where it is given without one."""
    element = None if properties is None else properties.find(qn(f"w:{name}"))
    return None if element is None else str(element.get(qn(f"w:{attribute}"), ""))


def _is_on(properties: Any, name: str, inherited: bool) -> bool:
    value = _setting(properties, name)
    return inherited if value is None else value not in ("0", "false")


def _measure(properties: Any, name: str, attribute: str, unit: int, inherited: float) -> float:
    value = _setting(properties, name, attribute) or ""
    return int(value) / unit if value.isdecimal() else inherited


def _with_layout(base: Paragraph, properties: Any) -> Paragraph:
    align, outline = _setting(properties, "jc"), _setting(properties, "outlineLvl") or ""
    look = replace(
        base.look,
        level=int(outline) + 1 if re.fullmatch("[0-8]", outline) else base.look.level,
        align=base.look.align if align is None else _ALIGNS.get(align, ""),
        indent=int(_measure(properties, "ind", "left", _TWIPS_A_POINT * POINTS_A_CHARACTER, base.look.indent)),
    )
    return Paragraph(
        look=look,
        before=_measure(properties, "spacing", "before", _TWIPS_A_POINT, base.before),
        after=_measure(properties, "spacing", "after", _TWIPS_A_POINT, base.after),
        close=_is_on(properties, "contextualSpacing", base.close),
        new_page=_is_on(properties, "pageBreakBefore", base.new_page),
    )


def _with_type(look: Look, properties: Any) -> Look:
    bold, italic = _is_on(properties, "b", look.bold), _is_on(properties, "i", look.italic)
    return replace(look, bold=bold, italic=italic, size=_measure(properties, "sz", "val", 2, look.size))


def _styles(root: Any) -> dict[str | None, Paragraph]:
    """Return each style, with what it inherits, as an empty paragraph. None is the default."""
    layout, type_ = (next(iter(root.xpath(f"w:docDefaults/*/w:{name}")), None) for name in ("pPr", "rPr"))
    base = _with_layout(Paragraph(look=_with_type(Look(), type_)), layout)
    elements = {style.styleId: style for style in root.xpath("w:style[@w:type='paragraph']")}
    styles: dict[str | None, Paragraph] = {None: base}
    for key, style in elements.items():
        chain = [style]
        while (parent := elements.get(chain[-1].basedOn_val)) is not None and len(chain) < 20:
            chain.append(parent)
        name = (style.name_val or "").lower()
        heading = re.fullmatch(r"heading ([1-9])", name)
        found = replace(base, look=replace(base.look, style=name, level=int(heading[1]) if heading else 0))
        for link in reversed(chain):
            found = _with_layout(replace(found, look=_with_type(found.look, link.rPr)), link.pPr)
        styles[key] = found
        if style.default:
            styles[None] = found
    return styles


def _paragraphs(body: Any, styles: dict[str | None, Paragraph], book: Book) -> Iterator[Paragraph]:
    """Yield those in tables and tracked insertions too, which python-docx's own lists leave out."""
    carried, done = "", set()
    for element in body.iter(qn("w:p"), qn("w:tbl")):
        if element in done or next(element.iterancestors(*_HIDDEN), None) is not None:
            continue
        if element.tag == qn("w:tbl"):
            if lines := table_lines(_rows(element), book):
                done = set(element.iter(qn("w:p")))
                yield Paragraph("\n".join([*lines, ""]), styles[None].look)
            continue
        text, carried = carried + _text(element), ""
        deleted = element.xpath("w:pPr/w:rPr/*[self::w:del or self::w:moveFrom]")
        if deleted and element.xpath("following-sibling::w:p[1]"):
            # The paragraph's end was deleted, so what is left of it runs on into the next.
            carried = text
            continue
        paragraph = _with_layout(styles.get(element.style, styles[None]), element.pPr)
        looks = [_with_type(paragraph.look, run.rPr) for run in _runs(element) if re.search(r"\w", run.text)]
        looks = looks or [paragraph.look]
        bold, italic = all(look.bold for look in looks), all(look.italic for look in looks)
        yield replace(paragraph, text=text, look=replace(looks[-1], bold=bold, italic=italic))
        ends_cell = element.getnext() is None and element.getparent().tag == qn("w:tc")
        if ends_cell and element.find("../" + qn("w:p")) is not element:
            yield Paragraph()


def _runs(paragraph: Any) -> list[Any]:
    return [
        run
        for run in paragraph.iter(qn("w:r"))
        if next(run.iterancestors(qn("w:p"), *_HIDDEN)) is paragraph and not _is_on(run.rPr, "vanish", False)
    ]


def _text(paragraph: Any) -> str:
    items = (item for run in _runs(paragraph) for item in run)
    return "".join(item.text or "" if item.tag == qn("w:t") else _CHARACTERS.get(item.tag, "") for item in items)


def _rows(table: Any) -> list[list[str]]:
    return [
        ["\n".join(map(_text, cell.iter(qn("w:p")))).strip() for cell in row.iter(qn("w:tc"))]
        for row in table.iterchildren(qn("w:tr"))
    ]
