"""Write Abbacus's CSV of poems, a row for each line, and read it back with no guesses and no repairs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from corpora.formats import jsonl, own_fields, raw_poems
from corpora.formats.base import Document, ReadError, ReadOptions, suggested
from corpora.formats.decoding import without_controls
from corpora.formats.spreadsheets import csv_lines
from corpora.verse import InputError, Poem, Problem, Scheme, Stanza, end_word, notation, source_notation
from corpora.verse.poem import UNUSABLE_SCHEME

HEADINGS = [
    *("poem_id", "title", "author", "year", "language", "stanza", "line", "text", "end_word", "rhyme"),
    *("scheme", "basis", "suggestion", "confidence", "suspicion", "stanza_data", "poem_scheme", "poem_data"),
]


def write(poems: Iterable[Poem], *, semicolons: bool = False) -> Iterator[str]:
    delimiter = ";" if semicolons else ","
    yield from csv_lines([HEADINGS], delimiter=delimiter)
    for poem in poems:
        rows = map(_with_decimal_commas, _rows(poem)) if semicolons else _rows(poem)
        yield "".join(csv_lines(rows, delimiter=delimiter))


def _with_decimal_commas(row: list[object]) -> list[object]:
    """An Excel that splits at semicolons would read 1.234 as a thousand and more."""
    return [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row]


def _letters(scheme: Scheme | None) -> str:
    return notation.write(scheme) if scheme else ""


def _json(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False) if data else ""


def named_rows(poem: Poem) -> Iterator[dict[str, str]]:
    """Yield the poem's rows as text, by heading."""
    for row in _rows(poem):
        yield {heading: "" if cell is None else str(cell) for heading, cell in zip(HEADINGS, row, strict=True)}


def _rows(poem: Poem) -> Iterator[list[object]]:
    """What holds for a whole stanza or poem stands in its first row."""
    facts = [poem.id, poem.title, poem.author, poem.year, poem.language]
    of_poem: list[object] = [_letters(poem.scheme), _json(jsonl.poem_extras(poem))]
    for number, stanza in enumerate(poem.stanzas, 1):
        labels = notation.letters(stanza.scheme)[0] if stanza.scheme else [""] * len(stanza.lines)
        of_stanza = _stanza_cells(stanza)
        for place, line in enumerate(zip(stanza.lines, stanza.end_words, labels, strict=True), 1):
            yield [*facts, number, place, *line, *of_stanza, *of_poem]
            of_stanza, of_poem = [""] * len(of_stanza), [""] * len(of_poem)


def _stanza_cells(stanza: Stanza) -> list[object]:
    data = jsonl.stanza_extras(stanza)
    basis = data.pop("basis") if isinstance(data.get("basis"), str) and data["basis"] else ""
    guess = suggested(data, "groups", len(stanza.lines))
    confidence = data["suggestion"].get("confidence") if guess else None
    return [_letters(stanza.scheme), basis, _letters(guess), confidence, data.get("suspicion"), _json(data)]


def is_ours(document: Document, options: ReadOptions) -> bool:
    usual = {role: "poem_id" if role == "poem" else role for role in document.columns}
    if (
        not set(HEADINGS) <= set(document.headings)
        or document.columns["text"] != "text"
        or any(usual.get(r) != h for r, h in options.columns.items())
    ):
        return False
    document.columns = usual
    return True


def read(document: Document, body: Sequence[tuple[int, list[str]]], options: ReadOptions) -> Document:
    document.notation = options.notation or "abbacus"
    # Rows are found by their numbers, so the table may have been sorted. An id may be used twice.
    found: list[dict[int, dict[int, dict[str, str]]]] = []
    starts: list[int] = []
    latest: dict[str, int] = {}
    for at, cells in body:
        row = dict(zip(document.headings, map(without_controls, cells), strict=True))
        if not (row["text"] or row["poem_id"] in latest or row["stanza"] == row["line"] == "1"):
            continue
        try:
            stanza, line = (int(float(row[key].replace(",", "."))) for key in ("stanza", "line"))
        except (ValueError, OverflowError) as error:
            raise ReadError(document.name, "The row needs numbers under “stanza” and “line”.", at) from error
        if row["poem_id"] not in latest or line in found[latest[row["poem_id"]]].get(stanza, {}):
            latest[row["poem_id"]] = len(found)
            found.append({})
            starts.append(at)
        found[latest[row["poem_id"]]].setdefault(stanza, {})[line] = row
    poems = []
    for number, (at, stanzas) in enumerate(zip(starts, found, strict=True), 1):
        rows = [[row for _, row in sorted(lines.items())] for _, lines in sorted(stanzas.items())]
        poems.append(jsonl.exact_poem(document, options, number, at, partial(poem_from_rows, rows)))
    document.poems = poems
    return document


def json_cell(text: str) -> dict[str, Any]:
    if not isinstance(data := jsonl.load("", text.strip() or "{}"), dict):
        raise InputError("A “data” cell must hold a JSON object.")
    return data


def poem_from_rows(stanzas: list[list[dict[str, str]]], letters: str) -> Poem:
    """Return the poem in these rows, which are given by stanza. `letters` is the notation of its schemes."""
    first = stanzas[0][0]
    data = {key: first[key] or None for key in ("title", "author", "year", "language")} | json_cell(first["poem_data"])
    data |= _added_columns([row for rows in stanzas for row in rows])
    poem = jsonl.poem_from_json(data | {"id": first["poem_id"], "stanzas": [*map(_stanza, stanzas)]}, letters=letters)
    for stanza, rows in zip(poem.stanzas, stanzas, strict=True):
        _compare(stanza, " ".join(row["rhyme"] or "-" for row in rows), letters)
    raw_poems.label_poem(poem, first["poem_scheme"], letters)
    return poem


def _added_columns(rows: list[dict[str, str]]) -> dict[str, Any]:
    """Return the poem's fields in columns that someone has added to our table."""
    added = [name for name, cell in rows[0].items() if name not in HEADINGS and own_fields.is_given(cell)]
    same = [name for name in added if all(row[name] in ("", rows[0][name]) for row in rows)]
    return own_fields.renamed({name: rows[0][name] for name in same})


def _stanza(rows: list[dict[str, str]]) -> dict[str, Any]:
    basis = {"basis": rows[0]["basis"]} if rows[0]["basis"] else {}
    return (
        json_cell(rows[0]["stanza_data"])
        | basis
        | {
            "lines": [row["text"] for row in rows],
            "end_words": [row["end_word"] or end_word(row["text"]) for row in rows],
            "scheme": rows[0]["scheme"],
        }
    )


def _compare(stanza: Stanza, by_line: str, letters: str) -> None:
    """Reconcile the two columns that hold the scheme, since someone may have typed into either."""
    if not by_line.strip("- "):
        return
    other = Stanza(stanza.lines, stanza.end_words)
    jsonl.set_scheme(other, by_line, letters)
    if not stanza.scheme and other.scheme:
        stanza.scheme = other.scheme
    elif stanza.scheme and (not other.scheme or other.scheme.groups != stanza.scheme.groups):
        stanza.source_scheme, stanza.scheme = notation.write(stanza.scheme), None
        by_line = "".join(source_notation.labels(by_line))
        message = f"The scheme “{stanza.source_scheme}” and the lines' letters “{by_line}” disagree."
        stanza.problems.append(Problem(UNUSABLE_SCHEME, message))
