"""Read saved web pages."""

import re

from bs4 import BeautifulSoup
from bs4.element import Tag

from corpora.formats import sizes
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.book import markup, read_book
from corpora.formats.book.blocks import Book
from corpora.formats.decoding import as_utf8, tidy
from corpora.formats.raw_poems import RawPoem


def read(file: SourceFile, options: ReadOptions) -> Document:
    data, encoding = as_utf8(file, options.encoding)
    sizes.check_pages(file.name, [data])
    page = markup.parse(data)
    facts = RawPoem(title=page.title.get_text() if page.title else None, author=_meta(page, "author|dc.creator"))
    book = Book(facts=facts, licence=_licence(page))
    markup.add_page(book, file.name, page)
    return read_book(Document(file.name, "html", [], encoding), book, options)


def _meta(page: BeautifulSoup, names: str) -> str | None:
    found = page.find("meta", attrs={"name": re.compile(f"(?i)^({names})$")})
    return str(found.get("content", "")) or None if isinstance(found, Tag) else None


def _licence(page: BeautifulSoup) -> str:
    for link in page.find_all(["a", "link"], href=True):
        if re.search("license|copyright", str(link.get("rel"))) or "creativecommons.org/" in link["href"]:
            return tidy(link.get_text() + " " + re.sub("^//", "https://", str(link["href"])))
    return tidy(_meta(page, "dc.rights|copyright") or "")
