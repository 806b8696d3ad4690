"""Tell titles, bylines, markers and prose from verse, in formats that do not mark them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from corpora.verse import end_word

_SECTION = (
    r"(?:pre|post)?[- ]?(?:chorus|hook|refrain|kehrreim)|verse|vers|bridge|intro|outro|interlude|strophe|stanza"
    r"|couplet|estribillo|coro|ritornello|envoi|envoy"
)
_MARKER = re.compile(
    rf"\[[^\[\]]{{1,80}}\]:?(?: ?[(\[]?(?:[x×] ?\d|\d ?[x×])[)\]]?)?"
    rf"|\(?(?:\d+\. ?)?(?:{_SECTION})(?: \d+| [IV]+)?(?: ?\(?(?:x ?\d|\d ?x)\)?)?\)?[:.]?"
    rf"|\((?:{_SECTION})\b[^()]*\)|(?:{_SECTION}) \d+ ?[:(-].{{0,40}}",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\W{0,3}(?:(?:N[or]\.? ?)?\d{1,3}|[IVXLC]{1,9})\W{0,3}")
_PART = re.compile(
    r"(?:(?:part|canto|book|fytte|fit|teil|theil|gesang|partie|chant|livre|parte) (?:the )?"
    r"(?:\d+|[ivxl]+|one|two|three|four|five|six|seven|eight|nine|ten|first|second|third|\w+th|\w+i[eè]re?|\w+ième)"
    r"|(?:\d+\.|erster|zweiter|dritter|\w+ter|first|second|third|\w+th|première|\w+ième) "
    r"(?:part|teil|theil|gesang|partie))\W*",
    re.IGNORECASE,
)
FACT = re.compile(
    r"(?:(title|titel|titre)|(author|autor|auteur|artist|poet)|(year|jahr|date)|(language|sprache)) ?: ?(.+)",
    re.IGNORECASE,
)
_DATE = re.compile(r"\W{0,3}((?:[^\W\d]+\.?,? |\d{1,2}[.,]? ){0,4})(?:1\d{3}|20\d\d)(?:[-–/]\d{2,4})?\W{0,3}")
_MONTH = re.compile(
    r"\b(?:jan|f[eé][bv]|m[aä]r[czs]|a[pv]r|ma[iy]\b|ju[nli]|aug|août|sep|o[ck]t|nov|d[eé][cz])", re.IGNORECASE
)
_BYLINE = re.compile(r"(?:by|von|par|de|por|di|[—–~]|--?)(?::? +|(?<=[—–~-]))(.+)", re.IGNORECASE)
_SMALL_WORD = re.compile("a|an|and|at|by|de|der|des|du|for|from|in|la|le|of|on|the|to|und|van|von|with|zu")


@dataclass(slots=True)
class Paragraph:
    """Lines that stand together. `gap` counts the blank lines above; `heading` is set where the format says so."""

    lines: list[str]
    at: int | None = None
    gap: int = 1
    heading: bool = False
    verse: bool = False


def is_marker(line: str) -> bool:
    """`[Hook]`, `Chorus:`, `(Verse 2)`; not a line of verse that an editor put in brackets."""
    supplied = (
        line.startswith("[") and len(line.split()) > 4 and ":" not in line and not re.search(_SECTION, line, re.I)
    )
    return _MARKER.fullmatch(line) is not None and not supplied and bool(end_word(line))


def section_of(marker: str) -> str:
    return marker[1:].partition("]")[0] if marker.startswith("[") else marker.strip("():")


def is_number(line: str) -> bool:
    return _NUMBER.fullmatch(line) is not None


def is_part(line: str) -> bool:
    return _PART.fullmatch(line) is not None


def is_date(line: str) -> bool:
    """`(1821)` or `Dover, May 1822`, but not a title such as `Herbst 1914`."""
    found = _DATE.fullmatch(line) if len(line) < 60 else None
    return found is not None and (not found[1] or line[0] in "([" or "," in line or _MONTH.search(line) is not None)


def is_name(text: str) -> bool:
    words = re.sub(r"\(.*\)|[\d,–-]{4,}", " ", text).split()
    fitting = all(word[0].isupper() or word in ("von", "van", "de", "du", "la", "der", "zu") for word in words)
    return 1 <= len(words) <= 6 and fitting and words[-1][0].isupper() and not re.search("[!?;:]|,$", text)


def byline(line: str, *, signed: bool = False) -> str | None:
    """The name in `by Ann Page` or `— Ann Page`."""
    found = _BYLINE.fullmatch(line)
    if not found or not is_name(found[1]) or (signed and line[0].isalpha() and not line.lower().startswith("by ")):
        return None
    # "Von Liebe" and "De Profundis" are titles.
    return found[1] if len(found[1].split()) > 1 or line[0].islower() else None


def is_capitalised(line: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w’']*", line) if not _SMALL_WORD.fullmatch(word)]
    return bool(words) and all(word[0].isupper() for word in words)


def could_be_title(line: str) -> bool:
    return len(line) <= 100 and not line.endswith((",", ";", "—", "--", "/"))


def is_prose(lines: Sequence[str]) -> bool:
    """One very long line, or lines that are each filled up to one margin and run on in small letters."""
    if len(lines) == 1:
        return len(lines[0]) > 160
    width = max(map(len, lines))
    if sum(map(len, lines)) > (120 if width > 300 else 220) * len(lines):
        return True
    filled = sum(len(a) + 1 + len(b.split()[0]) > width - 3 for a, b in pairwise(lines))
    running = sum(b[0].islower() and a[-1].isalpha() for a, b in pairwise(lines))
    breaks = len(lines) - 1
    sentence = lines[0].lstrip("\"“'‘„»«([_")[:1].isupper() and not lines[-1][-1].isalnum()
    return width >= 60 and filled >= 0.85 * breaks and running >= 0.4 * breaks and sentence and len(lines) > 2


def may_be_prose(lines: Sequence[str]) -> bool:
    running = sum(len(a) >= 60 and b[0].islower() and a[-1].isalpha() for a, b in pairwise(lines))
    web = any(re.search(r"https?://|www\.|©|\w@\w+\.\w", line) for line in lines)
    return web or (len(lines[0]) > 100 if len(lines) == 1 else running > (len(lines) - 1) / 2)
