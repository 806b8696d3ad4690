"""Bring JSON into one shape, in which every collection is a list, and find the keys that hold text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from corpora.formats.decoding import without_controls
from corpora.formats.headings import LINE, POEM, STANZA, exact_role

Path = tuple[str, ...]

# Where an object is a collection, each member keeps its own key under this one, and a bare value under the other.
KEY, VALUE = "(key)", "(value)"
_NUMBERED = re.compile(rf"(?i)((?:{POEM}|{STANZA}|{LINE}|[lsv])?)[ ._-]?(\d{{1,9}})")
_CONTAINER = re.compile(rf"(?i)(?:{POEM}|{STANZA}|{LINE})(?:e?[sn]|er?)?|data|items|records|results|rows|meta(?:data)?")
_NAME_PARTS = re.compile(r"(?i)(?:(last|sur|family|nach)|first|fore|given|vor)[ _]?(?:name)?")
_SAMPLE = 500


def as_lists(value: Any, *, top: bool = False) -> Any:
    """Return the value with a list for each object whose keys are numbers, ids or titles."""
    if isinstance(value, list):
        if keys := _keys_for_rows(value):
            return [dict(zip(keys, row, strict=True)) for row in value]
        return [as_lists(item) if isinstance(item, list | dict) else item for item in value]
    if not isinstance(value, dict):
        return value
    if _is_table(value):
        return [as_lists(dict(zip(value["columns"], row, strict=False))) for row in value["data"]]
    result: dict[str, Any] = {}
    numbered: dict[str, list[tuple[int, Any]]] = defaultdict(list)
    for key, item in value.items():
        item = as_lists(item) if isinstance(item, list | dict) else item
        if found := _number_in(key):
            numbered[found[0]].append((found[1], item))
        else:
            result[key] = item
    if not numbered and _is_collection(result, top=top):
        return [{KEY: key} | (item if isinstance(item, dict) else {VALUE: item}) for key, item in result.items()]
    for stem, members in numbered.items():
        # Tools that sort keys put `line.10` before `line.2`.
        result[stem or VALUE] = [item for _, item in sorted(members, key=lambda member: member[0])]
    if result.keys() == {VALUE}:
        return result[VALUE]
    return _with_text(result) if "words" in result or "tokens" in result else result


@lru_cache(maxsize=1 << 12)
def _number_in(key: str) -> tuple[str, int] | None:
    found = _NUMBERED.fullmatch(key)
    return (found[1], int(found[2])) if found else None


def _is_table(value: dict[str, Any]) -> bool:
    """Tell whether the object has a table's headings under `columns`, and its rows under `data`."""
    columns, rows = value.get("columns"), value.get("data")
    if not isinstance(columns, list) or not isinstance(rows, list):
        return False
    return all(isinstance(heading, str) for heading in columns) and all(isinstance(row, list) for row in rows)


def _keys_for_rows(rows: list[Any]) -> list[str]:
    """Return keys for lists that each hold a line beside its number or letter, or nothing for other lists."""
    if len(rows) < 2 or not all(isinstance(row, list) and 1 < len(row) == len(rows[0]) for row in rows):
        return []
    keys = []
    for number, cells in enumerate(zip(*rows, strict=True), 1):
        if any(isinstance(cell, list | dict) for cell in cells):
            return []
        longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
        is_letter = longest == 1 and any(str(cell).isalpha() for cell in cells)
        keys.append("text" if longest > 3 else "rhyme" if is_letter else f"column {number}")
    return keys if keys.count("text") == 1 and all(any(column) for column in zip(*rows, strict=True)) else []


def _is_collection(value: dict[str, Any], *, top: bool) -> bool:
    """Tell whether an object's keys name its members, and not its properties."""
    members = value.values()
    if not value or not all(isinstance(i, list | dict) or (isinstance(i, str) and "\n" in i) for i in members):
        return False
    known = sum(bool(exact_role(key) or _CONTAINER.fullmatch(key)) for key in value)
    if 2 * known >= len(value) or len(set(map(type, members))) > 1:
        return False
    names = all(re.search(r"^[^a-z]|[\d .]", key) for key in value)
    alike = len(value) > 1 and (top or len({frozenset(i) if isinstance(i, dict) else id(i) for i in members}) == 1)
    return names or alike


def _with_text(line: dict[str, Any]) -> dict[str, Any]:
    """Give a line that has only its words a text as well."""
    words = line.get("words") or line.get("tokens")
    if not isinstance(words, list) or any(isinstance(item, str) and " " in item for item in line.values()):
        return line
    keys = ("text", "word", "token", "form", "word_text")
    forms = [next((word[key] for key in keys if key in word), "") if isinstance(word, dict) else word for word in words]
    text = " ".join(form for form in forms if isinstance(form, str))
    return {"text": re.sub(r" (?=[,.;:!?])", "", text)} | line


def texts_by_path(value: Any) -> dict[Path, list[str]]:
    """Return the first few hundred strings that stand under each chain of keys."""
    found: dict[Path, list[str]] = defaultdict(list)

    def visit(item: Any, path: Path) -> None:
        if isinstance(item, dict):
            for key, member in item.items():
                visit(member, (*path, key))
        elif isinstance(item, list):
            for member in item[:_SAMPLE]:
                visit(member, path)
        elif isinstance(item, str) and item.strip() and len(found[path]) < _SAMPLE:
            found[path].append(item.strip())

    visit(value, ())
    return found


def heading_of(path: Path) -> str:
    return without_controls(".".join(path)) or VALUE


def properties(value: Any, path: Path) -> Iterator[tuple[str, Any]]:
    """Yield the plain values, and lists of them, that an object holds at any depth, each with its heading."""
    is_author = bool(path) and exact_role(path[-1]) == "author"
    if isinstance(value, dict):
        if is_author and "name" not in value and (name := _full_name(value)):
            yield heading_of((*path, "name")), name
        for key, item in value.items():
            yield from properties(item, (*path, key))
    elif not isinstance(value, list) or not any(isinstance(item, dict) for item in value):
        yield heading_of(path), value
    elif is_author:
        yield from properties(value[0], path)
    elif all(isinstance(item, dict) and isinstance(item.get("name"), str) for item in value):
        # Keywords are often objects.
        yield heading_of(path), [item["name"] for item in value]


def _full_name(person: dict[str, Any]) -> str:
    """Return `Surname, Forename` where the object has them apart."""
    parts = [(not found[1], text) for key, text in person.items() if (found := _NAME_PARTS.fullmatch(key)) and text]
    return ", ".join(str(text) for _, text in sorted(parts, key=lambda part: part[0]))
