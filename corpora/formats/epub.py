"""Read EPUB books: their pages in reading order, as one book."""

import posixpath
from urllib.parse import unquote

from lxml import etree

from corpora.formats import sizes
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.book import markup, read_book
from corpora.formats.book.blocks import Book, Role
from corpora.formats.book.package import Package
from corpora.formats.decoding import as_utf8, tidy
from corpora.formats.raw_poems import RawPoem, year_in
from corpora.verse import YearOf

_OPF = "{http://www.idpf.org/2007/opf}"
# The pages that an EPUB's guide names and that hold no poems.
_MATTER = {"cover", "toc", "title-page", "copyright-page", "colophon", "index", "glossary", "bibliography", "notes"}


def read(file: SourceFile, options: ReadOptions) -> Document:
    package = Package(file, "an EPUB book")
    root = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    path = "" if root is None else root.get("full-path", "")
    contents = package.xml(path)
    pages = _pages(contents, posixpath.dirname(path))
    if "META-INF/encryption.xml" in package.names:
        locked = package.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        if any(unquote(item.get("URI", "")) in pages for item in locked):
            raise ReadError(file.name, "This book is copy-protected (DRM) and cannot be read.")
    sizes.check_pages(file.name, (package.data(name) for name in pages if name in package.names))
    book = Book(facts=_facts(contents), licence=tidy(contents.findtext(".//{*}rights") or ""))
    document = Document(file.name, "epub", [])
    css = "\n".join(
        package.data(name).decode(errors="ignore") for name in sorted(package.names) if name.endswith(".css")
    )
    for name, hint in pages.items():
        if name not in package.names:
            document.warnings.append(f"A page that the book lists is missing from it: {tidy(name)}.")
            continue
        data, document.encoding = as_utf8(SourceFile(file.name, package.data(name)), options.encoding)
        markup.add_page(book, file.name, markup.parse(data), hint, css)
    return read_book(document, book, options)


def _pages(contents: etree._Element, folder: str) -> dict[str, Role | None]:
    """Return the pages in reading order, each with its role if it is known to hold no poems."""

    def path(item: etree._Element) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))

    items = {item.get("id"): item for item in contents.iterfind("{*}manifest/{*}item")}
    matter = {path(item) for item in contents.iterfind("{*}guide/{*}reference") if item.get("type") in _MATTER}
    pages = {}
    for reference in contents.iterfind("{*}spine/{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is not None and "html" in item.get("media-type", "html"):
            aside = path(item) in matter or "nav" in item.get("properties", "").split()
            pages[path(item)] = Role.MATTER if aside else None
    return pages


def _facts(contents: etree._Element) -> RawPoem:
    """Return the facts that hold for all poems: not the e-book's own date, nor one of several poets."""
    roles = {item.get("refines"): item.text for item in contents.iterfind(".//{*}meta[@property='role']")}
    poets = [
        item.text
        for item in contents.iterfind(".//{*}creator")
        if (item.get(f"{_OPF}role") or roles.get(f"#{item.get('id')}")) not in ("edt", "trl", "ill", "com", "aui")
    ]
    dates = (
        item.text for item in contents.iterfind(".//{*}date") if item.get(f"{_OPF}event") == "original-publication"
    )
    return RawPoem(
        title=contents.findtext(".//{*}title"),
        author=poets[0] if len(poets) == 1 else None,
        language=contents.findtext(".//{*}language"),
        year=year_in(next(dates, None)),
        year_of=YearOf.FIRST_PRINT,
    )
