"""Read a date as a scholar writes it: "1650", "c. 1650", "1640–1645", "1640s", "17th century", "8 BC"."""

import datetime
import re
from dataclasses import dataclass

from corpora.verse.errors import InputError

EARLIEST_YEAR = -3000
# A work that took a few years is dated by its start, as catalogues do. A longer span is dated by its middle.
_SHORT_SPAN = 15

_BEFORE_CHRIST = re.compile(r"\s*(?:b\.? ?c\.?(?:e\.?)?|v\. ?chr\.?|av\. ?j\.?-?c\.?|a\. ?c\.?|до н\. ?э\.?)$")
_VAGUE = r"(?:c|ca|circa|about|around|um|etwa|vers|hacia|intorno al|cerca de|kolem|ок|около|~|before|after|vor|nach)"
_YEARS = re.compile(rf"(?:{_VAGUE}\.?\s*)?(-?\d{{1,4}})\??(?:\s*(?:[-–—/]|to|bis|à)\s*(\d{{1,4}})\??)?")
_DOUBT = re.compile(rf"^[\[(]?{_VAGUE}\.?\s*-?\d|\?")
_DAY = re.compile(
    r"(\d{4})(?:-\d\d-\d\d|/\d\d?/\d\d?)(?:[ t][\d:]+)?|(?:\d\d?[./]\s?){2}(\d{4})"
    r"|(?:\d\d?\.? )?(\w+)\.?(?: \d\d?)?,? (\d{4})"
)
_MONTHS = (
    "jan", "feb", "fév", "mar", "mär", "apr", "avr", "may", "mai", "jun", "jul", "jui", "aug", "aoû", "sep", "oct",
    "okt", "nov", "dec", "dez", "déc",
)  # fmt: skip
_DECADE = re.compile(r"(\d{3}0)(?:'?s|er(?: jahre)?)")
_CENTURY_WORD = r"(?:century|cent|c|jahrhunderts?|jhd?t?|siècle|s|siglo|secolo|sec|século|století|stol|век|в)\.?"
_ORDINAL = r"(\d\d?|[ivx]{1,5})(?:st|nd|rd|th|e|ème|º|°|\.)?"
_CENTURY = re.compile(rf"(?:(\w+)[ -](?:des )?)??(?:{_ORDINAL}[ -]?{_CENTURY_WORD}|{_CENTURY_WORD} ?{_ORDINAL})")
# The years of a century that a word before it narrows it down to.
_PARTS: dict[str | None, tuple[int, int]] = {
    **dict.fromkeys(("early", "frühes", "anfang", "début"), (0, 33)),
    **dict.fromkeys(("mid", "mitte", "milieu"), (34, 66)),
    **dict.fromkeys(("late", "spätes", "ende", "fin"), (67, 99)),
    None: (0, 99),
}
_ROMAN = {"i": 1, "v": 5, "x": 10}


@dataclass(frozen=True, slots=True)
class Date:
    """The years from `first` to `last`. `words` is what the scholar wrote, or empty for a plain year."""

    first: int
    last: int
    words: str = ""

    @property
    def year(self) -> int:
        """Return the year by which the date is sorted, searched and put into a period."""
        if self.last - self.first <= _SHORT_SPAN:
            return self.first
        return (self.first + self.last + 1) // 2

    @property
    def is_rough(self) -> bool:
        """Tell a span or an estimate from a year or a day."""
        return self.first != self.last or bool(_DOUBT.search(self.words.lower()))

    def __str__(self) -> str:
        return self.words or str(self.first)


def parse(text: str) -> Date:
    """Return the date that the whole text gives, or raise InputError."""
    words = " ".join(text.split())
    bare, is_before_christ = _BEFORE_CHRIST.subn("", words.lower().strip("[]()"))
    span = _century(bare) or _decade(bare) or _day(bare) or _years(bare, counts_down=bool(is_before_christ))
    if span is None:
        raise InputError(f"“{words}” is not a date. Write a year, or the like of c. 1650, 1640–1645 or 17th century.")
    first, last = (-max(span), -min(span)) if is_before_christ else span
    if first > last:
        raise InputError(f"“{words}” ends before it begins.")
    if first < EARLIEST_YEAR or first > datetime.date.today().year or last > datetime.date.today().year + 99:
        raise InputError(f"“{words}” is not a year in which a poem can have been written.")
    return Date(first, last, "" if words == str(first) else words)


def find(text: str) -> Date | None:
    """Return the date that the whole text gives, or None."""
    try:
        return parse(text)
    except InputError:
        return None


def is_rough(words: str) -> bool:
    """Tell whether the words leave the year open, as "c. 1650" and "17th century" do and "3 May 1650" does not."""
    date = find(words) if words else None
    return date is not None and date.is_rough


def _years(text: str, *, counts_down: bool) -> tuple[int, int] | None:
    if not (found := _YEARS.fullmatch(text)):
        return None
    first, last = found[1], found[2] or found[1]
    if len(last) < len(first) and not counts_down:
        last = first[: -len(last)] + last
    # "1650-03" is a month, not a span that runs backwards.
    is_month = bool(re.search(r"\d{4}-(?:0\d|1[012])$", text)) and int(last) < int(first)
    return int(first), int(first if is_month else last)


def _day(text: str) -> tuple[int, int] | None:
    found = _DAY.fullmatch(text)
    if not found or (found[3] and not found[3].startswith(_MONTHS)):
        return None
    year = int(found[1] or found[2] or found[4])
    return year, year


def _decade(text: str) -> tuple[int, int] | None:
    found = _DECADE.fullmatch(text)
    return (int(found[1]), int(found[1]) + 9) if found else None


def _century(text: str) -> tuple[int, int] | None:
    found = _CENTURY.fullmatch(text)
    # "c. 65" is about the year 65.
    if not found or found[1] not in _PARTS or re.fullmatch(r"c\.? ?\d+", text):
        return None
    number = found[2] or found[3]
    start = 100 * ((int(number) if number.isdigit() else _roman(number)) - 1)
    first, last = _PARTS[found[1]]
    return start + first, start + last


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
