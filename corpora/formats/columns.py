"""Find a table's heading row, and guess what each column holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_lowercase

from corpora.formats.base import ReadError
from corpora.formats.decoding import tidy
from corpora.verse import fold, source_notation

COLUMN_ROLES = {
    "text": "Verse: a line, a stanza or a poem",
    "poem": "Poem's id or number",
    "title": "Title",
    "author": "Author",
    "year": "Year",
    "language": "Language",
    "stanza": "Stanza's number",
    "line": "Line's number",
    "scheme": "Rhyme scheme, or the line's letter",
    "end_word": "End word",
}
_POEM, _STANZA = "poem|gedicht|po[eè]me|poema|song|lied|work", "stanza|strophe|strofa|estrofa|couplet"
_LINE = "line|verse?|verso|zeile|verszeile|ligne"
_NUMBER = "(?:id|no|nr|num|number|nummer|index|idx|n)"
_HEADINGS = {
    "text": rf"(?:{_POEM}|{_STANZA}|{_LINE})?n?(?:text[eo]?|content|inhalt)|lyrics|lines|verses|zeilen|wortlaut|body",
    "poem": rf"(?:{_POEM}|text){_NUMBER}|{_NUMBER}(?:{_POEM})|file(?:name)?|datei",
    "title": rf"(?:{_POEM})?(?:title|titel|titre|t[ií]tulo|titolo|überschrift)|(?:{_POEM})name",
    "author": r"(?:author|autor(?:in)?|auteur|autore|poet|poète|dichter(?:in)?|verfasser|artist|writer)(?:name)?",
    "year": r"(?:pub|publication|erscheinungs)?(?:year|jahr|année|annee|año|anno|date|datum)|published",
    "language": r"lang(?:uage|ue)?(?:code)?|sprache|idioma|lingua",
    "stanza": rf"(?:{_STANZA})n?{_NUMBER}|{_NUMBER}(?:de)?(?:{_STANZA})",
    "line": rf"(?:{_LINE})n?{_NUMBER}|{_NUMBER}(?:de)?(?:{_LINE})",
    "scheme": r"(?:end)?(?:rhyme|reim|rimes?|rima)?(?:s?cheme|sch[eé]ma|pattern|letter|buchstabe|label|group)?"
    r"|schémaderimes?|annotation|gold",
    "end_word": r"(?:end|last|rhyme|reim|final)(?:word|wort)",
    # What these hold shows only in their cells.
    "poem?": _POEM,
    "stanza?": _STANZA,
    "line?": _LINE,
    "id?": _NUMBER,
}
_SERIES = re.compile(rf"(?:{_LINE}|l|v)\d+")
_RHYME = re.compile(r"(?i)rhym|reim|\brim[ea]|sch[eé]m[ea]|annot")
_HEADING_ROWS = 30


@dataclass(slots=True)
class Layout:
    """`start` indexes the first row of data. `series` are columns such as line 1, line 2, that hold a stanza."""

    start: int
    headings: list[str]
    roles: dict[str, int]
    series: list[int]
    unread_schemes: list[str] = field(default_factory=list)


def _key(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", fold(tidy(heading[:80])).replace("#", "no").replace("°", "o"))


def _role(heading: str) -> str | None:
    key = _key(heading)
    return next((role for role, pattern in _HEADINGS.items() if key and re.fullmatch(pattern, key)), None)


def heading_row(rows: Sequence[Sequence[str]], wanted: Sequence[str] = ()) -> int | None:
    """The index of the row that has the most known headings, if it has enough."""
    best, most = None, 0
    for index, row in enumerate(rows[:_HEADING_ROWS]):
        cells = [cell for cell in row if cell.strip()]
        known = {_key(c) for c in cells if _role(c) or _SERIES.fullmatch(_key(c)) or tidy(c) in wanted}
        named = any(
            _role(cell) == "text" or (_role(cell) == "line?" and index == 0) or tidy(cell) in wanted for cell in cells
        )
        if len(known) > most and (len(known) > 1 or (named and index < 5)):
            best, most = index, len(known)
    return best


def lay_out(name: str, rows: Sequence[Sequence[str]], chosen: Mapping[str, str]) -> Layout:
    """`rows` are all of one width. `chosen` names the heading for some roles."""
    index = heading_row(rows, [heading for heading in chosen.values() if heading])
    if index is None:
        index = _unknown_headings(rows)
    start = 0 if index is None else index + 1
    headings: list[str] = []
    for number, cell in enumerate(rows[index] if index is not None else [""] * len(rows[0]), 1):
        headings.append(tidy(cell) if tidy(cell) and tidy(cell) not in headings else f"Column {number}")
    cells = [[row[i].strip() for row in rows[start : start + 500] if row[i].strip()] for i in range(len(headings))]
    roles = {role: _find(name, headings, heading) for role, heading in chosen.items() if heading}
    series = [] if "text" in chosen else [i for i, heading in enumerate(headings) if _SERIES.fullmatch(_key(heading))]
    series = series if len(series) > 1 else []

    def offer(role: str | None, column: int) -> None:
        if role and role not in roles and role not in chosen and column not in roles.values() and cells[column]:
            roles[role] = column

    named = [(_role(heading) or "", i) for i, heading in enumerate(headings)]
    for role, i in sorted(named, key=lambda item: (item[0].endswith("?"), item[0] == "id?", -_words(cells[item[1]]))):
        offer(_settle(role, cells[i], "text" in roles or bool(series), roles), i)
    if series:
        roles["text"] = series[0]
    unnamed = [i for role, i in named if not role and i not in series]
    for i in sorted(unnamed, key=lambda i: -_words(cells[i]) * len(set(cells[i])))[:1]:
        offer("text" if _words(cells[i]) >= 2 else None, i)
    for i in unnamed:
        offer(_by_content(cells[i], headless=index is None or heading_row(rows) is None, taken=roles), i)
    # Such as "Rhyme (Ann)" and "Rhyme (Ben)": one is the scheme, but of several none is.
    rhymed = [i for i, heading in enumerate(headings) if _RHYME.search(heading) and are_schemes(cells[i])]
    if len(rhymed) == 1:
        offer("scheme", rhymed[0])
    spare = [] if "scheme" in chosen else [headings[i] for i in rhymed if i not in roles.values()]
    return Layout(start, headings, roles, series, spare)


def _find(name: str, headings: Sequence[str], heading: str) -> int:
    for same in (str.strip, _key):
        if found := [i for i, other in enumerate(headings) if same(other) == same(heading)]:
            return found[0]
    raise ReadError(name, f"There is no column “{heading}”; the headings are {', '.join(headings[:30])}.")


def _unknown_headings(rows: Sequence[Sequence[str]]) -> int | None:
    """A first full row that has words where the rows under it have numbers or schemes."""
    index = next((i for i, row in enumerate(rows[:5]) if sum(bool(cell.strip()) for cell in row) > 1), 0)
    for i, cell in enumerate(rows[index]):
        under = [row[i].strip() for row in rows[index + 1 : index + 50] if row[i].strip()]
        if cell.strip() and any(test(under) and not test([cell.strip()]) for test in (_numbers, are_schemes)):
            return index
    filled = [cell.strip() for cell in rows[index] if cell.strip()]
    labels = len(filled) > 1 and all(re.fullmatch(r"[^\W\d][\w.-]*", cell) for cell in filled)
    return index if labels and not any(cell in row for cell in filled for row in rows[index + 1 : index + 3]) else None


def _words(cells: Sequence[str]) -> float:
    worded = (cell for cell in cells if not cell.startswith(("{", "http")))
    return sum(len(re.findall(r"[^\W\d_]{2,}", cell)) for cell in worded) / max(len(cells), 1)


def _numbers(cells: Sequence[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"\d+([.,]0*)?", cell) for cell in cells)


def _is_scheme(cell: str) -> bool:
    letters = "".join(sorted({label.lower() for label in source_notation.labels(cell[:200])} - {"-", "x"}))
    return not cell.isdigit() if len(cell) == 1 else bool(letters) and ascii_lowercase.startswith(letters)


def are_schemes(cells: Sequence[str]) -> bool:
    return bool(cells) and sum(map(_is_scheme, cells)) >= 0.8 * len(cells)


def _settle(role: str, cells: Sequence[str], has_text: bool, taken: Mapping[str, int]) -> str | None:
    if not role.endswith("?"):
        return None if role == "text" and _numbers(cells) else role
    if role == "id?":
        # An id that changes with every line is not the poem's.
        whole = any(re.search(r"\n\s*\n", cell) for cell in cells)
        return "poem" if whole or (len(set(cells)) < len(cells) and "title" not in taken) else None
    if _words(cells) >= 2 and not has_text:
        return "text"
    if role == "poem?":
        return "title" if "title" not in taken and (_words(cells) >= 1 and not re.search(r"\d", cells[0])) else "poem"
    return role[:-1]


def _by_content(cells: Sequence[str], *, headless: bool, taken: Mapping[str, int]) -> str | None:
    if not headless:
        return None
    if are_schemes(cells):
        return "scheme"
    if _numbers(cells) and all(1000 <= float(cell[:4].replace(",", ".")) <= 2100 for cell in cells):
        return "year"
    repeats = sum(a == b for a, b in pairwise(cells)) > len(cells) / 3
    if _numbers(cells):
        return "stanza" if repeats else "line"
    return "title" if repeats and _words(cells) >= 1 else None
