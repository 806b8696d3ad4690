"""Reads the files in a release's ZIP."""

import csv
import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from annotator.models.releases import Release
from annotator.releases import exports
from annotator.web import streams
from corpora import store
from corpora.formats import spreadsheets
from corpora.formats.jsonl import poem_from_json
from corpora.verse import InputError

FORMAT = 1
NAMES = {"pairs": "pairs.csv", "tei": "gold.xml", "jsonl": "gold.jsonl", "pgold": "gold.pgold"}
UNITS = "units.jsonl"
# The columns of a release's tables that hold numbers. Any other cell is text, even if it looks like one.
_NUMBER_COLUMNS = {
    *("year", "stanza", "stanza1", "line1", "stanza2", "line2"),
    *("campaign", "blind", "doubt", "milliseconds", "revision"),
}


def checked_path(release: Release) -> Path:
    """Return the path of the release's ZIP, after checking that its bytes are those that were released."""
    path = store.path(release.sha256)
    try:
        with path.open("rb") as file:
            intact = hashlib.file_digest(file, "sha256").hexdigest() == release.sha256
    except OSError:
        intact = False
    if not intact:
        message = _(
            "The file of release %(number)s is missing or damaged. Restore a backup, or copy its ZIP to %(path)s."
        )
        raise InputError(message % {"number": release.number, "path": path})
    return path


def blocks(path: Path, name: str | None = None) -> Iterator[bytes]:
    """Yield the bytes of one file in the ZIP, or of the ZIP itself."""
    with zipfile.ZipFile(path) as archive, archive.open(name) if name else path.open("rb") as file:
        yield from iter(partial(file.read, streams.BLOCK), b"")


def records(path: Path, name: str) -> Iterator[Any]:
    """Yield the objects of a JSONL file in the ZIP."""
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        yield from map(json.loads, file)


def table_rows(path: Path, name: str) -> Iterator[list[object]]:
    """Yield the headings and the rows of a CSV file in the ZIP."""
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        rows = csv.reader(io.TextIOWrapper(file, encoding="utf-8-sig", newline=""))
        headings = next(rows)
        yield [*headings]
        for row in rows:
            yield [_cell(heading, text) for heading, text in zip(headings, row, strict=True)]


def _cell(heading: str, text: str) -> object:
    is_number = heading in _NUMBER_COLUMNS and text.removeprefix("-").isdecimal()
    return int(text) if is_number else spreadsheets.unguarded(text)


def gold_set(release: Release) -> exports.GoldSet:
    if release.format > FORMAT:
        raise InputError(_("This release was made by a newer Abbacus. Please upgrade."))
    path = checked_path(release)
    return exports.released(release.card, lambda: map(poem_from_json, records(path, NAMES["jsonl"])))
