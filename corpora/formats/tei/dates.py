"""Choose a poem's year among the many dates in a TEI file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpora.formats.tei.lines import text_of
from corpora.formats.tei.tree import Element, child, credit, kind, tag
from corpora.formats.years import date_in, kind_of_year, single_year
from corpora.verse import YearOf
from corpora.verse.dates import Date

# No date before this year can be that of a digital edition.
_FIRST_DIGITAL_YEAR = 1971
_DIGITAL_KIND = re.compile("digital|electronic|online")
_DIGITAL_SIGN = re.compile(
    r"(?i)digit|num[eé]ri[qs]|ele[ck]troni|online|en ligne|virtu[ae]l|gutenberg|wikisource|\be-?(?:text|book)|\bweb"
    r"|internet|encod|transcri|scanned|access|retriev|download|abgerufen|consult|cd-?rom|\d{4}-\d\d-\d\d"
)
_OTHER_EVENT = re.compile(r"access|birth|born|death|died|floruit|life|download|retriev|import|digiti|updat|modif")
_LIFE = re.compile(r"(?i)\b(?:born|died|lived|geboren|gestorben|lebte|née?|mort|nació|murió)\b|[*†]")
_NOT_THE_TEXTS = {"author", "editor", "persName", "respStmt", "person", "personGrp", "birth", "death", "event"} | {
    "org", "place", "acquisition", "provenance", "adminInfo", "binding", "surrogates", "series", "seriesStmt",
}  # fmt: skip


class Dated(NamedTuple):
    date: Date
    of: YearOf | None

    @property
    def year(self) -> int:
        return self.date.year


def own_year(holders: Sequence[Element]) -> Dated | None:
    """Return the date that stands with the poem itself. One in a dateline is that of the writing."""
    paths = ("docDate", "byline/docDate", "bibl/docDate", "bibl/date", "head/date", "date", "year")
    datelines = ("dateline/date", "closer/dateline/date", "opener/dateline/date", "closer/date", "trailer/date")
    for holder in holders:
        for path in (*paths, *datelines):
            date = credit(holder, path)
            # A date in a title, such as a battle's, is the poem's only if its type says so.
            if date is None or (path == "head/date" and not kind_of_year(kind(date))):
                continue
            if found := _dated(date, YearOf.WRITING if path in datelines else None):
                return found
    return None


def header_year(document: Element, header: Element) -> Dated | None:
    """Return the best of the header's dates. A recent one gives way to any that cannot be an e-text's."""
    found = list(filter(None, _candidates(document, header)))
    return min(found, key=lambda dated: dated.year >= _FIRST_DIGITAL_YEAR, default=None)


def _dated(date: Element | None, usual: YearOf | None) -> Dated | None:
    if date is None or _OTHER_EVENT.search(kind(date)):
        return None
    inner = child(date, "date")
    date = date if inner is None else inner
    found = date_of(date)
    return Dated(found, kind_of_year(f"{kind(date)} {date.get('subtype', '')} {tag(date)}") or usual) if found else None


def date_of(element: Element) -> Date | None:
    """Return the date in an element's attributes or text. It keeps its words only if it is a span or an estimate."""
    first, last = ((element.get(a) or element.get(b) or "")[:4] for a, b in (("from", "notBefore"), ("to", "notAfter")))
    span = "–".join(dict.fromkeys(filter(None, (first, last))))
    values = [element.get("when"), element.get("when-iso"), span, element.get("value")]
    written = date_in(text_of(element))
    date = next(filter(None, map(date_in, values)), written)
    if date and written and written.is_rough and written.year == date.year:
        return written
    return date if date is None or date.is_rough else Date(date.year, date.year)


def _candidates(document: Element, header: Element) -> Iterator[Dated | None]:
    """Yield the years that may be the poems', best first."""
    sources = header.findall("{*}fileDesc/{*}sourceDesc")
    dates = [date for source in sources for date in source.iter("{*}date", "{*}origDate")]
    printed = [found for date in dates if (found := _of_source(date))]
    yield from (found for found in printed if found.of == YearOf.FIRST_PRINT)
    yield from printed
    yield _dated(document.find("{*}text/{*}front//{*}docDate"), YearOf.EDITION)
    own = [found for date in header.iterfind("{*}fileDesc/{*}publicationStmt/{*}date") if (found := _dated(date, None))]
    creation = child(header, "profileDesc", "creation")
    written = _dated(creation, YearOf.WRITING)
    # Some projects record under `creation` when they made the file.
    if creation is not None and written:
        with_file = any(found.year == written.year for found in own) or _looks_digital(creation)
        yield written if written.year < _FIRST_DIGITAL_YEAR or not with_file else None
    # The Deutsches Lyrik Korpus and its kin put the poem's year where the file's own date belongs.
    poems_year = "(DLK)" in text_of(child(header, "fileDesc", "editionStmt"))
    yield from (found for found in own if poems_year or found.year < _FIRST_DIGITAL_YEAR)
    for citation in (item for source in sources for item in source.iterchildren("{*}bibl", "{*}p")):
        year = single_year(_without_names(citation))
        if year and year < _FIRST_DIGITAL_YEAR and not _DIGITAL_KIND.search(kind(citation)):
            yield Dated(Date(year, year), YearOf.EDITION)


def _without_names(citation: Element) -> str:
    """Return a citation's text without the parts whose numbers are not its year."""
    text = text_of(citation)
    for item in citation.iterdescendants():
        if tag(item) in _NOT_THE_TEXTS or tag(item) in ("date", "title", "idno", "biblScope", "ref"):
            text = text.replace(text_of(item), "", 1)
    return re.sub(r"https?://\S+|(?:#|\b(?:[Nn]o|Nr|pp?|S)\.) ?\d+", "", text)


def _of_source(date: Element) -> Dated | None:
    """Return a date in the description of the source, unless it is a person's or an e-text's."""
    around = list(date.iterancestors())
    if any(tag(item) in _NOT_THE_TEXTS or tag(item) == "title" for item in around):
        return None
    citation = next((item for item in around if tag(item).startswith("bibl")), around[0])
    sentence = re.split(r"[.;] ", "".join([around[0].text or "", *_tails_before(date)]))[-1][-60:]
    if _LIFE.search(sentence):
        return None
    found = _dated(date, kind_of_year(kind(citation)) or _said_of(sentence))
    if not found or _DIGITAL_KIND.search(kind(citation)):
        return None
    return None if found.year >= _FIRST_DIGITAL_YEAR and _looks_digital(citation) else found


def _tails_before(element: Element) -> list[str]:
    return [item.tail or "" for item in element.itersiblings(preceding=True)][::-1]


def _said_of(sentence: str) -> YearOf:
    """Return what a date is of, by the words that lead up to it, as in "first printed in"."""
    return kind_of_year(" ".join(sentence.split()[-3:])) or YearOf.EDITION


def _looks_digital(citation: Element) -> bool:
    """Tell whether a citation names an e-text, gives a date to the day, or has a link in place of an imprint."""
    names = {tag(item) for item in citation.iter()}
    if names & {"ref", "ptr"} and not names & {"publisher", "pubPlace"}:
        return True
    said = [item for item in citation.iter("{*}*") if tag(item) not in ("ref", "ptr", "note", "idno")]
    return any(_DIGITAL_SIGN.search(" ".join([item.text or "", item.tail or "", *item.values()])) for item in said)
