"""Find a table's heading row, and guess what each column holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from string import ascii_lowercase

import regex

from corpora.formats import not_verse
from corpora.formats.base import ReadError
from corpora.formats.decoding import tidy
from corpora.formats.headings import LINE, RHYME, exact_role, likely_role, plain
from corpora.formats.years import date_in, is_timestamp
from corpora.verse import source_notation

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
_SERIES = re.compile(rf"(?:{LINE}|l|v)\d+")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}]{2,}")
_PLACE = re.compile(
    r"[(\[]?(?:\w{1,12}[.,:;/_-] ?)?[A-Za-z]?(\d{1,6})(?:[.,:;/_ -] ?[A-Za-z]?|[A-Za-z])(\d{1,6})[)\]]?"
)
_HEADING_ROWS = 30


@dataclass(slots=True)
class Layout:
    """`start` indexes the first row of data. `series` are columns such as line 1, line 2, that hold a stanza."""

    start: int
    headings: list[str]
    roles: dict[str, int]
    series: list[int]
    unread_schemes: list[str] = field(default_factory=list)


def heading_row(rows: Sequence[Sequence[str]], wanted: Sequence[str] = ()) -> int | None:
    """The index of the row that has the most known headings, if it has enough."""
    best, most = None, 0
    for index, row in enumerate(rows[:_HEADING_ROWS]):
        cells = [cell for cell in row if cell.strip()]
        known = {plain(c) for c in cells if exact_role(c) or _SERIES.fullmatch(plain(c)) or tidy(c) in wanted}
        named = any(
            exact_role(cell) == "text" or (exact_role(cell) == "line?" and index == 0) or tidy(cell) in wanted
            for cell in cells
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
    guess_all = index is None or heading_row(rows) is None
    layout = assign_roles(name, headings, rows[start:], chosen, by_content=guess_all)
    layout.start = start
    return layout


def assign_roles(
    name: str,
    headings: list[str],
    rows: Sequence[Sequence[str]],
    chosen: Mapping[str, str],
    *,
    by_content: bool = False,
) -> Layout:
    """Find a column for each role that is not chosen. With `by_content`, also among those with unknown headings."""
    cells = [list(islice(filter(None, (row[i].strip() for row in rows)), 500)) for i in range(len(headings))]
    roles = {role: find(name, headings, heading) for role, heading in chosen.items() if heading}
    series = [] if "text" in chosen else [i for i, heading in enumerate(headings) if _SERIES.fullmatch(plain(heading))]
    series = series if len(series) > 1 else []

    def offer(role: str | None, column: int) -> None:
        if role and role not in roles and role not in chosen and column not in roles.values() and cells[column]:
            roles[role] = column

    def order(column: int) -> tuple[bool, bool, bool, float]:
        role, doubt = likely_role(headings[column])
        vague = role.endswith("?") or (role == "text" and doubt > 1)
        return role == "id?", vague, role == "scheme" and not are_schemes(cells[column]), doubt - _size(cells[column])

    named = [likely_role(heading)[0] for heading in headings]
    for i in sorted(range(len(headings)), key=order):
        if _fits(named[i], headings[i], cells[i]):
            offer(_settle(named[i], cells[i], "text" in roles or bool(series), roles), i)
    if series:
        roles["text"] = series[0]
    unnamed = [i for i, role in enumerate(named) if not role and i not in series]
    worded = [i for i in unnamed if words_in(cells[i]) >= 2 and not not_verse.is_prose(cells[i])]
    for i in sorted(worded, key=lambda i: -words_in(cells[i]) * len(set(cells[i])))[:1]:
        offer("text", i)
    for i in unnamed:
        offer("line" if places(cells[i]) else _by_content(cells[i]) if by_content else None, i)
    # Such as "Rhyme (Ann)" and "Rhyme (Ben)": one is the scheme, but of several none is.
    rhymed = [i for i, heading in enumerate(headings) if RHYME.search(heading) and are_schemes(cells[i])]
    if len(rhymed) == 1:
        offer("scheme", rhymed[0])
    spare = [] if "scheme" in chosen else [headings[i] for i in rhymed if i not in roles.values()]
    return Layout(0, headings, roles, series, spare)


def _size(cells: Sequence[str]) -> float:
    """Return a number below 1 that grows with the words in a cell, to decide between like headings."""
    return 1 - 1 / (1 + words_in(cells))


def _fits(role: str, heading: str, cells: Sequence[str]) -> bool:
    """Tell whether the cells bear out a heading that has other uses too, such as `label` or `date`."""
    if role == "scheme":
        if {cell.lower() for cell in cells} <= {"true", "false", "yes", "no"}:
            return False
        return bool(RHYME.search(heading)) or are_schemes(cells) or (_numbers(cells) and len(set(cells)) > 2)
    if role == "year":
        return any(map(date_in, cells)) and not all(map(is_timestamp, cells))
    if role == "text" and not exact_role(heading):
        return words_in(cells) >= 2
    return not (role == "author" and _numbers(cells))


def find(name: str, headings: Sequence[str], heading: str) -> int:
    """Return the index of a heading, however it is spelled. The last key of a path in JSON is enough."""
    for same in (str.strip, plain, lambda text: text.rpartition(".")[2]):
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


def words_in(cells: Sequence[str]) -> float:
    """Return the mean number of words in a cell."""
    worded = (cell for cell in cells if not cell.startswith(("{", "http")))
    return sum(len(_WORD.findall(cell)) for cell in worded) / max(len(cells), 1)


def _numbers(cells: Sequence[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"\d+([.,]0*)?", cell) for cell in cells)


def places(cells: Sequence[str]) -> list[tuple[int, int]]:
    """Return the stanza and line of each cell such as `2.3` or `(7, 2)`, or nothing if neither number counts lines."""
    found = list(map(_PLACE.fullmatch, cells))
    pairs = [(int(place[1]), int(place[2])) for place in found if place]
    for order in (pairs, [(second, first) for first, second in pairs]) if len(pairs) == len(cells) else ():
        if 2 * sum(after == (stanza, line + 1) for (stanza, line), after in pairwise(order)) >= len(pairs):
            return order
    return []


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
    if words_in(cells) >= 2 and not has_text:
        return "text"
    if role == "line?" and words_in(cells) >= 2:
        return None
    if role == "poem?":
        return "title" if "title" not in taken and (words_in(cells) >= 1 and not re.search(r"\d", cells[0])) else "poem"
    return role[:-1]


def _by_content(cells: Sequence[str]) -> str | None:
    if are_schemes(cells):
        return "scheme"
    if _numbers(cells) and all(1000 <= float(cell[:4].replace(",", ".")) <= 2100 for cell in cells):
        return "year"
    repeats = sum(a == b for a, b in pairwise(cells)) > len(cells) / 3
    if _numbers(cells):
        return "stanza" if repeats else "line"
    return "title" if repeats and words_in(cells) >= 1 else None
