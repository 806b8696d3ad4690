"""Read a poem's date out of a cell or a citation, and tell from a label what it is the date of."""

import re

from corpora.formats.raw_poems import year_in
from corpora.verse import YearOf, dates

_LONGEST_SPAN = 15
_LONGEST_LIFE = 105
_SPAN = re.compile(r"(?<!\d)(1\d{3}|20\d\d)\??\s*(?:[-–—/]|to|bis|à)\s*(1\d{3}|20\d\d)(?!\d)")
_LIFE = re.compile(r"(?i)(?:\b(?:born|died|geb|gest|née?|morte?|b|d)\b\.?|[*†])\s*(?:in |en )?\d{4}")
_KINDS = {
    YearOf.FIRST_PRINT: r"(?:first|erst|premi[eè]re?|primer|prima|orig).*(?:pub|print|dru|ed|ausg|ver[oö]ff)|princeps",
    YearOf.WRITING: r"writ|compos|creat|entst|geschrieben|[eé]crit|r[eé]daction|origdate",
    YearOf.EDITION: r"edition|édition|ausgabe|auflage|edici[oó]n|edizione",
}


def single_year(text: str | None) -> int | None:
    """Return the year in a date or a citation. A long span, such as a life or a century, is no poem's year."""
    text = text or ""
    # A spreadsheet may have written the year as any other number.
    if re.fullmatch(r"[12]\.\d+[eE]\+?0?3", text):
        return round(float(text))
    text = re.sub(r"^([12])[,. '’\xa0\u202f](\d{3})\b", r"\1\2", text)
    text = _SPAN.sub(lambda span: span[1] if int(span[2]) - int(span[1]) <= _LONGEST_SPAN else "", text)
    return year_in(_LIFE.sub("", text))


def date_in(text: str | None) -> dates.Date | None:
    """Return a date such as "c. 1650" or "17th century" with its words, or else the single year in the text."""
    date = dates.find(text) if text and not text.strip("-. ").isdigit() else None
    if date and not _may_be_life(date):
        return date
    year = single_year(text)
    return dates.Date(year, year) if year else None


def _may_be_life(date: dates.Date) -> bool:
    """Tell whether a span of years is as long as a life, and not round as a period is: 1650–1700, 1601–1625."""
    by_quarters = date.first % 25 in (0, 1) and date.last % 25 in (0, 24)
    is_round = by_quarters or (date.first % 10 == date.last % 10 == 0 and date.last - date.first <= 50)
    has_two_years = len(re.findall(r"\d+", date.words)) > 1
    return has_two_years and _LONGEST_SPAN < date.last - date.first < _LONGEST_LIFE and not is_round


def is_timestamp(text: str) -> bool:
    """Tell whether a date has a time of day, as that of a download or an edit has."""
    return re.search(r"\d[T ](?!00:00)\d\d:\d\d", text) is not None


def kind_of_year(label: str) -> YearOf | None:
    """Return what a date with this heading or type is the date of, if the label says."""
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, label.lower())), None)
