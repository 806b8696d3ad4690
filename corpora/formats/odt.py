"""Read OpenDocument texts, as LibreOffice writes them."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.book import read_book
from corpora.formats.book.blocks import Book, Look
from corpora.formats.book.package import Package
from corpora.formats.book.styles import points
from corpora.formats.book.tables import table_lines
from corpora.formats.book.typed import POINTS_A_CHARACTER, Paragraph, blocks_of_paragraphs

_ALIGNS = {"center": "center", "right": "right", "end": "right"}
_CHARACTERS = {"line-break": "\n", "tab": "\t", "s": " "}
_NOT_TEXT = {"note", "annotation", "tracked-changes", "table-of-content", "alphabetical-index", "frame", "ruby-text"}
# A style's name, and what it sets or inherits: its properties by their names without the namespace.
_Styles = Mapping[str, Mapping[str, str]]


def read(file: SourceFile, options: ReadOptions) -> Document:
    package = Package(file, "an OpenDocument text")
    content = package.xml("content.xml")
    styles = _styles([package.xml("styles.xml"), content] if "styles.xml" in package.names else [content])
    body = content.find("{*}body/{*}text")
    if body is None:
        raise package.error
    book = Book()
    book.blocks = blocks_of_paragraphs(list(_paragraphs(body, styles, book)))
    return read_book(Document(file.name, "odt", []), book, options)


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attributes(element: etree._Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def _styles(roots: list[etree._Element]) -> _Styles:
    own: dict[str, dict[str, str]] = {}
    for style in (style for root in roots for style in root.iterfind("*/{*}style")):
        settings = _attributes(style)
        for properties in style:
            settings |= _attributes(properties)
        # A style that was made for one paragraph goes by the name of its parent.
        if _name(next(style.iterancestors())) == "styles":
            settings["called"] = settings.get("display-name", settings.get("name", "")).replace("_20_", " ").lower()
        own[settings.get("name", "")] = settings
    styles = {}
    for name, settings in own.items():
        chain = [settings]
        while (parent := own.get(chain[-1].get("parent-style-name", "?"))) and len(chain) < 20:
            chain.append(parent)
        called = chain[-1].get("parent-style-name", "").replace("_20_", " ").lower()
        styles[name] = {"called": called} | {key: value for link in reversed(chain) for key, value in link.items()}
    return styles


def _paragraphs(parent: etree._Element, styles: _Styles, book: Book) -> Iterator[Paragraph]:
    for element in parent:
        name = _name(element)
        if name in ("p", "h"):
            yield _paragraph(element, styles)
        elif name == "table" and (lines := table_lines(_rows(element), book)):
            yield Paragraph("\n".join([*lines, ""]))
        elif name not in _NOT_TEXT:
            yield from _paragraphs(element, styles, book)
            if name == "table-cell" and len(element) > 1:
                yield Paragraph()


def _paragraph(element: etree._Element, styles: _Styles) -> Paragraph:
    attributes, pieces = _attributes(element), list(_pieces(element, ""))
    name = attributes.get("style-name", "")
    style = styles.get(name, {"called": name.replace("_20_", " ").lower()})
    types = [{**style, **styles.get(span, {})} for text, span in pieces if re.search(r"\w", text)] or [dict(style)]
    level = attributes.get("outline-level", "1") if _name(element) == "h" else style["called"].removeprefix("heading ")
    look = Look(
        level=int(level) if re.fullmatch(r"\d\d?", level) else 0,
        style=style["called"],
        align=_ALIGNS.get(style.get("text-align", ""), ""),
        size=points(types[-1].get("font-size")),
        indent=int(points(style.get("margin-left")) / POINTS_A_CHARACTER),
        bold=all(type_.get("font-weight") in ("bold", "600", "700", "800", "900") for type_ in types),
        italic=all(type_.get("font-style") == "italic" for type_ in types),
    )
    return Paragraph(
        "".join(text for text, _ in pieces),
        look,
        before=points(style.get("margin-top")),
        after=points(style.get("margin-bottom")),
        close=style.get("contextual-spacing") == "true",
        new_page=style.get("break-before") == "page",
    )


def _pieces(element: etree._Element, span: str) -> Iterator[tuple[str, str]]:
    """Yield the element's text in pieces, each with the name of its span's style."""
    yield (element.text or "").replace("\n", " "), span
    for child in element:
        name, attributes = _name(child), _attributes(child)
        if name in _CHARACTERS:
            # Of a run of spaces, two show as well as many that it is one.
            yield _CHARACTERS[name] * (2 if attributes.get("c", "1") != "1" else 1), span
        elif name not in _NOT_TEXT:
            yield from _pieces(child, attributes.get("style-name", span))
        yield (child.tail or "").replace("\n", " "), span


def _rows(table: etree._Element) -> list[list[str]]:
    return [
        [
            "\n".join("".join(text for text, _ in _pieces(part, "")) for part in cell).strip()
            for cell in row.iterfind("{*}table-cell")
        ]
        for row in table.iter("{*}table-row")
    ]
