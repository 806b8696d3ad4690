"""Read the poems' metadata and licence from a TEI header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from corpora.formats.raw_poems import year_in
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.tree import Element, child, kind, tag

# A file's own publication date, if earlier than this, cannot be that of a digital edition.
_FIRST_DIGITAL_YEAR = 1971
_DIGITAL = re.compile("digital|electronic|online", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Header:
    title: str | None = None
    author: str | None = None
    year: int | None = None
    language: str | None = None


def read_header(document: Element) -> Header:
    header = child(document, "teiHeader")
    if header is None:
        return Header()
    titles = header.findall("{*}fileDesc/{*}titleStmt/{*}title")
    title = next((item for item in titles if kind(item) == "main"), titles[0] if titles else None)
    author = child(header, "fileDesc", "titleStmt", "author")
    author = header.find("{*}fileDesc/{*}sourceDesc//{*}author") if author is None else author
    languages = header.findall("{*}profileDesc/{*}langUsage/{*}language")
    main = max(languages, key=lambda item: item.get("usage", "").zfill(3), default=None)
    language = None if main is None else main.get("ident") or main.get("id") or text_of(main)
    return Header(text_of(title) or None, name_of(author), next(filter(None, _years(document, header)), None), language)


def name_of(person: Element | None) -> str | None:
    """`Surname, Forename` where the markup tells them apart."""
    if person is None:
        return None
    name = next((item for item in person.iterchildren("{*}persName", "{*}name") if text_of(item)), person)
    surname = " ".join(text_of(item) for item in name.iter("{*}surname"))
    given = " ".join(text_of(item) for item in name.iter("{*}forename", "{*}nameLink"))
    return ", ".join(filter(None, (surname.strip(), given.strip()))) or text_of(name) or None


def year_of(date: Element | None) -> int | None:
    if date is None:
        return None
    values = [date.get(key) for key in ("when", "from", "notBefore", "value")] + [text_of(date), date.get("notAfter")]
    return next(filter(None, map(year_in, values)), None)


def _years(document: Element, header: Element) -> Iterator[int | None]:
    """Candidates for the year of the printed source, best first."""
    sources = header.findall("{*}fileDesc/{*}sourceDesc")
    dates = [date for source in sources for date in source.iter("{*}date") if _is_of_print(date)]
    yield from (year_of(date) for date in dates if kind(date) == "firstpublication")
    yield from map(year_of, dates)
    yield year_of(document.find("{*}text/{*}front//{*}docDate"))
    yield year_of(child(header, "profileDesc", "creation", "date"))
    own = (year_of(date) for date in header.iterfind("{*}fileDesc/{*}publicationStmt/{*}date"))
    # The Deutsches Lyrik Korpus and its kin put the poem's year where the file's own date belongs.
    poems_year = "(DLK)" in text_of(child(header, "fileDesc", "editionStmt"))
    yield from (year for year in own if year and (poems_year or year < _FIRST_DIGITAL_YEAR))
    citations = (item for source in sources for item in source.iterchildren("{*}bibl", "{*}p") if _is_of_print(item))
    yield from (year for item in citations if (year := year_in(text_of(item))) and year < _FIRST_DIGITAL_YEAR)


def _is_of_print(element: Element) -> bool:
    around = [element, *element.iterancestors()]
    if any(tag(item) in ("author", "editor", "persName", "respStmt") for item in around) or "access" in kind(element):
        return False
    citation = next((item for item in around if tag(item).startswith("bibl")), element)
    return not _DIGITAL.search(kind(citation))


def licence(root: Element) -> str:
    """The terms in the first header that states any."""
    for terms in root.iterfind(".//{*}teiHeader/{*}fileDesc/{*}publicationStmt/{*}availability"):
        text = " ".join(" ".join(terms.itertext()).split())
        links = [link for item in terms.iter("{*}licence") if (link := item.get("target")) and link not in text]
        if text or links:
            return " ".join([text, *links]).strip()
    return ""
