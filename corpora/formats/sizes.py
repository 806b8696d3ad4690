"""Count a file's elements in its bytes, and refuse too many before a parser builds them.

A few bytes make an element that takes a hundred times as much memory, so the limits on bytes are not enough.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

from corpora.formats import limits
from corpora.formats.archives import DAMAGE
from corpora.formats.base import ReadError, SourceFile

_PARAGRAPH = re.compile(rb"<(?:\w{1,20}:)?[ph][\s/>]")
# The end of a row or of a cell's shared text, after which a workbook's reader drops the elements.
_RECORD_END = re.compile(rb"</(?:\w{1,20}:)?(?:row|si|table-row)>|<(?:\w{1,20}:)?row\s[^<>]*/>")
# These have an element for each formula, and for each cell behind a pivot table. They are never parsed.
_UNREAD_PARTS = ("xl/calcChain.xml", "xl/pivotCache/")
_CHUNK_BYTES = 1 << 18


def check_xml(file: SourceFile) -> None:
    _check_elements(file.name, _elements(file.data), limits.XML_ELEMENTS)


def check_pages(name: str, pages: Iterable[bytes]) -> None:
    """Check a web page, or all the pages of an e-book."""
    _check_elements(name, sum(map(_elements, pages)), limits.BOOK_ELEMENTS)


def check_light_markup(name: str, text: str, marks: Iterable[str]) -> None:
    """Check Markdown or wikitext, in which each line and each of these marks may become an element."""
    _check_elements(name, sum(map(text.count, ("\n", *marks))), limits.BOOK_ELEMENTS)


def check_lines(file: SourceFile) -> None:
    if max(map(file.data.count, (b"\n", b"\r", b"\v"))) > limits.TEXT_LINES:
        raise ReadError(file.name, f"The file has more than the limit of {limits.TEXT_LINES:,} lines; split it.")


def check_json(name: str, text: str) -> None:
    """Check JSON that is parsed at once. Brackets and commas within its strings count too."""
    _check_elements(name, text.count("{") + text.count("["), limits.JSON_ELEMENTS)
    if text.count(",") > limits.JSON_VALUES:
        raise ReadError(name, f"The file has more than the limit of {limits.JSON_VALUES:,} values; split it.")


def check_document(file: SourceFile) -> None:
    """Check a Word document, an OpenDocument text or an e-book, whose parts are parsed whole."""
    elements = paragraphs = 0
    for chunk in _markup(file):
        elements += _elements(chunk)
        paragraphs += len(_PARAGRAPH.findall(chunk))
        _check_elements(file.name, elements, limits.XML_ELEMENTS)
        if paragraphs > limits.BOOK_ELEMENTS:
            limit = f"{limits.BOOK_ELEMENTS:,}"
            cause = f"The file has more than the limit of {limit} paragraphs, empty ones included; split it."
            raise ReadError(file.name, cause)


def check_workbook(file: SourceFile) -> None:
    """Check an XLSX or ODS file. Its rows are parsed one at a time, so it may have more elements in all."""
    elements = held = 0
    for chunk in _markup(file):
        count = _elements(chunk)
        elements += count
        held = 0 if _RECORD_END.search(chunk) else held + count
        _check_elements(file.name, elements, limits.WORKBOOK_ELEMENTS)
        _check_elements(file.name, held, limits.BOOK_ELEMENTS)


def _elements(markup: bytes) -> int:
    """Count the tags that open an element. Comments and instructions take as much memory, and count too."""
    return markup.count(b"<") - markup.count(b"</")


def _check_elements(name: str, count: int, limit: int) -> None:
    if count > limit:
        raise ReadError(name, f"The file has more than the limit of {limit:,} elements; split it.")


def _markup(file: SourceFile) -> Iterator[bytes]:
    """Yield the XML and HTML in a ZIP file in chunks, and pass over its pictures and fonts."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except DAMAGE as error:
        raise ReadError(file.name, "This is not a Word or Excel file, or it is damaged.") from error
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        raise ReadError(file.name, f"The file unpacks to more than the limit of {limits.FILE_BYTES // limits.MB} MB.")
    for member in archive.infolist():
        if member.filename.startswith(_UNREAD_PARTS):
            continue
        try:
            with archive.open(member) as stream:
                chunk = stream.read(_CHUNK_BYTES)
                is_markup = chunk.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"<", b"")
                while chunk and is_markup:
                    yield chunk
                    chunk = stream.read(_CHUNK_BYTES)
        except DAMAGE:
            continue  # The reader reports the damage if it needs this part.
