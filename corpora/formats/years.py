"""Read a year out of a date, and tell from a label what it is the date of."""

import re

from corpora.formats.raw_poems import year_in
from corpora.verse import YearOf

_LONGEST_SPAN = 15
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


def kind_of_year(label: str) -> YearOf | None:
    """Return what a date with this heading or type is the date of, if the label says."""
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, label.lower())), None)
