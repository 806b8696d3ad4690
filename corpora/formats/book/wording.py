"""Tell from its words alone what a line or a block may be: a number, a date, a marker, a scheme or prose."""

import re
from collections.abc import Sequence
from itertools import pairwise

from corpora.verse import end_word
from corpora.verse.sounds import rhymes

LONGEST_VERSE = 160
_SECTION = (
    r"(?:pre|post)?[- ]?(?:chorus|hook|refrain|kehrreim)|verse|vers|bridge|intro|outro|interlude|strophe|stanza"
    r"|couplet|estribillo|coro|ritornello|envoi|envoy|antistrophe|epode"
)
_MARKER = re.compile(
    rf"\[[^\[\]]{{1,80}}\]:?(?: ?[(\[]?(?:[x×] ?\d|\d ?[x×])[)\]]?)?"
    rf"|\(?(?:\d+\. ?)?(?:{_SECTION})(?: \d+| [IV]+)?(?: ?\(?(?:x ?\d|\d ?x)\)?)?\)?[:.]?"
    rf"|\((?:{_SECTION})\b[^()]*\)|(?:{_SECTION}) \d+ ?[:(-].{{0,40}}",
    re.IGNORECASE,
)
ROMAN = r"(?=[IVXLCD])(?:CD|D?C{0,3})(?:XC|XL|L?X{0,4})(?:IX|IV|V?I{0,4})"
_NUMBER = re.compile(rf"\W{{0,3}}(?:N[or°º]\.? ?)?(\d{{1,3}}|{ROMAN}|(?=[ivx])x{{0,3}}(?:ix|iv|v?i{{0,3}}))\W{{0,3}}")
_ROMAN_VALUES = dict(zip("IVXLCD", (1, 5, 10, 50, 100, 500), strict=True))
_DIVISION = (
    "part(?:ie|e)?|canto|book|fytte|fit|act|scene|th?eil|gesang|buch|abth?eilung|chant|livre|libro|zpěv|песнь|часть"
)
_ORDINAL = (
    r"first|second[eao]?|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen)th"
    r"|(?:ers|zwei|drit|vier|fünf|sechs|sieb(?:en)?|ach|neun|zehn|elf|zwölf)te[rs]?|premi[eè]re?|\w+ième"
    r"|prim(?:er)?[ao]|segund[ao]|ter(?:cer|z)[ao]|(?:cuart|quart|quint)[ao]"
    r"|první|druhý|třetí|čtvrtý|(?:перв|втор|четв[её]рт|пят|шест)ая|третья"
)
_PART = re.compile(
    rf"(?:(?:{_DIVISION}) (?:the )?(?:\d+|[ivxl]+|one|two|three|four|five|six|seven|eight|nine|ten|{_ORDINAL})"
    rf"|(?:the )?(?:\d+\.|{_ORDINAL}) (?:{_DIVISION}))(?:\W*| ?[.:—–-]+ ?\w.{{0,80}})",
    re.IGNORECASE,
)
FACT = re.compile(
    r"(?:(?P<title>title|titel|titre|t[ií]tulo|titolo)|(?P<author>author|autor(?:in|e)?|auteur|artist|poet|dichter)"
    r"|(?P<date>year|jahr|date|datum|année|written|entstanden|first published|erstdruck)"
    r"|(?P<language>language|sprache)) ?: ?(?P<value>.+)",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\W{0,3}((?:[^\W\d]+\.?,? |\d{1,2}(?:st|nd|rd|th|er)?[.,]? ){0,7})(?:1\d{3}|20\d\d)(?:[-–/]\d{2,4})?"
    r"(?: г| года)?\W{0,3}"
)
# A month's name, or in any language a day's number.
_MONTH = re.compile(
    r"(?i)\b(?:jan|f[eé][bv]|m[aä]r[czs]|a[pv]r|ma[iy]\b|ju[nli]|aug|août|sep|o[ck]t|nov|d[eé][cz]|\d\d?\.? \w)"
)
DEDICATED = re.compile(
    r"(?i)\b(?:dedicated|inscribed|gewidmet|zugeeignet|dédiés?|dedica[dt][oa]|věnováno|посвящается)\b"
)
WRITTEN = re.compile(r"(?i)\W*(?:written|composed|geschrieben|entstanden|écrit)\b")
FIRST_PRINTED = re.compile(r"(?i)\W*(?:first (?:published|printed)|erstdruck|première publication)\b")
IMPRINT = re.compile(
    r"(?i)\b(?:copyright|all rights reserved|(?:printed|published) (?:by|in|for|at)|reprinted|\w+ edition|publishers?"
    r"|verlag|druck von|auflage|alle rechte|imprimerie|librairie|[ée]diteurs?|tous droits|isbn)\b|©|& (?:co|sons)\b"
)
SMALL_WORD = re.compile("a|à|an|and|at|by|de|der|des|du|for|from|in|la|le|of|on|or|the|to|und|van|von|with|zu")
_SUBTITLE = re.compile(
    r"[(\[].*[)\]]\.?|(?i:for|für|pour|to|an?|à|after|nach|para|in memor\w+|or,|oder|eine?|from the"
    r"|aus dem|written|composed|meine[mr]|herrn|ad|alla mia|al mio|památce|памяти) \S.*"
)
# The letters may follow a word for a scheme, any other label, or the stanza's number.
_SCHEME = re.compile(
    r"[(\[]?(?:(?P<named>(?i:rhyme(?: scheme)?|scheme|reim(?:schema)?|schema|rimes?|rima|schéma) ?[:=]? ?)"
    r"|(?:\w+(?: \w+)? ?(?:: ?|[(\[])|\d\d?[.)] )(?=.{4}))?(?P<letters>[A-Za-z][A-Za-z /,'-]{1,80}?)[)\]]?:?"
)
_CYRILLIC = str.maketrans("абвгдАБВГД", "abcdeABCDE")


def is_marker(line: str) -> bool:
    """`[Hook]`, `Chorus:`, `(Verse 2)`; not a line of verse that an editor put in brackets."""
    supplied = (
        line.startswith("[") and len(line.split()) > 4 and ":" not in line and not re.search(_SECTION, line, re.I)
    )
    return _MARKER.fullmatch(line) is not None and not supplied and bool(end_word(line))


def section_of(marker: str) -> str:
    return marker[1:].partition("]")[0] if marker.startswith("[") else marker.strip("():")


def number_of(line: str) -> int | None:
    """Return the value of a line that is only an Arabic or a Roman number."""
    if not (found := _NUMBER.fullmatch(line)):
        return None
    if found[1].isdecimal():
        return int(found[1])
    values = [_ROMAN_VALUES[letter] for letter in found[1].upper()]
    return sum(-value if value < following else value for value, following in pairwise([*values, 0]))


def is_number(line: str) -> bool:
    return _NUMBER.fullmatch(line) is not None


def is_part(line: str) -> bool:
    return _PART.fullmatch(line) is not None


def is_date(line: str) -> bool:
    """`(1821)` or `Dover, May 1822`, but not a title such as `Herbst 1914`."""
    if not (found := _DATE.fullmatch(line) if len(line) < 70 else None):
        return False
    said = WRITTEN.match(line) or FIRST_PRINTED.match(line)
    brief = len(found[1].split()) <= 5 and (line[0] in "([" or "," in line or _MONTH.search(line))
    return bool(not found[1] or said or brief)


def is_subtitle(line: str) -> bool:
    """Tell whether a line under a title is worded as a dedication or a subtitle is."""
    return bool(_SUBTITLE.fullmatch(line) or DEDICATED.search(line))


def scheme_letters(line: str) -> str:
    """Return the letters of a line such as `ABAB`, `(a b a b)` or `Rhyme: abba cddc`, or "" for any other line."""
    # Spanish and Italian schemes give each line's syllables too: 11A 7b.
    if not (found := _SCHEME.fullmatch(re.sub(r"\b\d\d?(?=[A-Za-z]\b)", "", line[:120]).translate(_CYRILLIC))):
        return ""
    letters = re.sub("[^A-Za-z-]", "", found["letters"])
    order = [ord(letter) for letter in dict.fromkeys(letters.lower()) if letter not in "x-"]
    # A scheme uses up the alphabet in order, and a word does not.
    adjacent = bool(order) and max(order) - min(order) < len(order) and min(order) < ord("s")
    rising = order == sorted(order) and len(order) < len(letters) and max(order, default=999) < ord("i")
    if not (adjacent or rising) or (not found["named"] and (letters.replace("-", "").istitle() or len(letters) < 2)):
        return ""
    return letters if "-" not in letters or len(found["letters"].split("-")) <= len(order) else letters.replace("-", "")


def is_capitalised(line: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w’']*", line) if not SMALL_WORD.fullmatch(word)]
    return bool(words) and all(word[0].isupper() for word in words)


def could_be_title(line: str) -> bool:
    return len(line) <= 100 and not line.endswith((",", ";", "—", "--", "/"))


def is_sentence(line: str) -> bool:
    """Tell whether the line ends with a stop and is not spelled as a title is."""
    return line.rstrip("\"'”’»«“) ").endswith(tuple(".!?…,;:—-")) and not is_capitalised(line)


def has_rhyme(lines: Sequence[str]) -> bool:
    words = [end_word(line) for line in lines[:30]]
    return any(len(word) > 1 and rhymes(word, other) for i, word in enumerate(words) for other in words[i + 1 : i + 5])


def is_rhymed(lines: Sequence[str]) -> bool:
    """Tell whether the lines have more rhymes than chance gives to prose."""
    words = [end_word(line).lower() for line in lines[:30]]
    pairs = sum(
        any(rhymes(word, other) and word != other for other in words[i + 1 : i + 4]) for i, word in enumerate(words)
    )
    return 4 * pairs >= len(words) > 3 and max(map(len, lines)) < 70


def is_prose(lines: Sequence[str]) -> bool:
    """One very long line, or lines that are each filled up to one margin and run on in small letters."""
    if len(lines) == 1:
        return len(lines[0]) > LONGEST_VERSE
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
