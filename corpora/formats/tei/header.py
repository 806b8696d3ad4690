"""Read the poems' metadata and licence from a TEI header."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from corpora.formats.tei.dates import Dated, header_year
from corpora.formats.tei.lines import text_of
from corpora.formats.tei.tree import XML_ID, Element, child, credit, kind

_AUTHOR_PATHS = (
    *("docAuthor", "author", "byline/docAuthor", "byline/author", "bibl/docAuthor", "bibl/author"),
    *("byline/persName", "byline/name", "opener/byline/docAuthor", "closer/byline/docAuthor"),
    *("signed/persName", "signed/name", "closer/signed/persName", "closer/signed/name"),
)
_BYLINE = re.compile(
    r"(?i)(?:(?:by|von|par|por|de|di) )?(?!the |an? |your|finis)((?:[^\W\d][\w.'’-]* ){0,3}[^\W\d][\w'’-]*)\.?"
)
_PARTICLES = ("von", "van", "de", "der", "di", "du", "la", "y")
_NOT_AUTHOR = re.compile(r"(?i)edit|transl|compil|herausg|übers|trad|encod|^(?:edt|trl|com)$")


@dataclass(frozen=True, slots=True)
class Header:
    title: str | None = None
    authors: tuple[str, ...] = ()
    dated: Dated | None = None
    language: str | None = None


def read_header(document: Element) -> Header:
    header = child(document, "teiHeader")
    if header is None:
        return Header()
    title = min(header.findall("{*}fileDesc/{*}titleStmt/{*}title"), key=_rank, default=None)
    main_title = None if title is None else title.find("{*}title[@type='main']")
    authors = _authors(header, "{*}fileDesc/{*}titleStmt/{*}author")
    cited = _authors(header, "{*}fileDesc/{*}sourceDesc//{*}author")
    # Two people who signed the printed book together are joint authors, and it goes under the first.
    authors = authors[:1] if len(authors) == 2 and authors == cited else authors or cited
    languages = header.findall("{*}profileDesc/{*}langUsage/{*}language")
    main = max(languages, key=lambda item: item.get("usage", "").zfill(3), default=None)
    language = None if main is None else main.get("ident") or main.get("id") or text_of(main)
    return Header(text_of(main_title) or text_of(title) or None, authors, header_year(document, header), language)


def _rank(title: Element) -> tuple[bool, bool, bool]:
    """Order titles so that a single work's comes first, and that of a series or corpus last."""
    of_series = title.get("level") in ("s", "j") or kind(title) in ("series", "collection", "corpus", "project", "sub")
    return of_series, title.get("level") != "a", kind(title) != "main"


def _authors(header: Element, path: str) -> tuple[str, ...]:
    names = (name_of(item) for item in header.iterfind(path) if not _NOT_AUTHOR.search(item.get("role", "")))
    return tuple(dict.fromkeys(filter(None, names)))


def name_of(person: Element | None) -> str | None:
    """`Surname, Forename` where the markup tells them apart."""
    if person is None:
        return None
    name = next((item for item in person.iterchildren("{*}persName", "{*}name") if text_of(item)), person)
    surname = " ".join(text_of(item) for item in name.iter("{*}surname"))
    given = " ".join(text_of(item) for item in name.iter("{*}forename", "{*}nameLink"))
    return ", ".join(filter(None, (surname.strip(), given.strip()))) or text_of(name) or None


def author_in(holder: Element) -> str | None:
    """Return the author that a poem or a division names for itself, as anthologies do."""
    for path in _AUTHOR_PATHS:
        if name := name_of(credit(holder, path)):
            return name
    if kind(holder) in ("author", "poet", "autor", "auteur"):
        return text_of(child(holder, "head")) or None
    for path in ("byline", "signed", "closer/signed"):
        found = _BYLINE.fullmatch(text_of(credit(holder, path)))
        if found and all(word[0].isupper() or word in _PARTICLES for word in found[1].split()):
            return found[1]
    return None


def people(root: Element) -> dict[str, str | None]:
    """Return the names of the file's persons and authors, by the pointers that lead to them."""
    return {f"#{key}": name_of(item) for item in root.iter("{*}person", "{*}author") if (key := item.get(XML_ID))}


def pointed_to(holder: Element, names: Mapping[str, str | None]) -> str | None:
    """Return the person that an attribute of a poem or a division gives as its author."""
    return next((name for key in ("author", "who", "corresp") if (name := names.get(holder.get(key, "")))), None)


def licence(root: Element) -> str:
    """The terms in the first header that states any."""
    for terms in root.iterfind(".//{*}teiHeader/{*}fileDesc/{*}publicationStmt/{*}availability"):
        text = " ".join(" ".join(terms.itertext()).split())
        links = [link for item in terms.iter("{*}licence") if (link := item.get("target")) and link not in text]
        if text or links:
            return " ".join([text, *links]).strip()
    return ""
