"""Reading a release's frozen files."""

import hashlib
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
from corpora.formats import jsonl
from corpora.verse import InputError, Poem

FORMAT = 1
NAMES = {"pairs": "pairs.csv", "tei": "gold.xml", "jsonl": "gold.jsonl", "pgold": "gold.pgold"}
UNITS = "units.jsonl"


def checked_path(release: Release) -> Path:
    """The ZIP, once its bytes are known to be those that were released."""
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
    """One file of the ZIP, or the ZIP itself."""
    with zipfile.ZipFile(path) as archive, archive.open(name) if name else path.open("rb") as file:
        yield from iter(partial(file.read, streams.BLOCK), b"")


def records(path: Path, name: str) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        yield from map(json.loads, file)


def _poems(path: Path) -> Iterator[Poem]:
    return map(jsonl.poem_from_json, records(path, NAMES["jsonl"]))


def edition(release: Release) -> exports.Edition:
    if release.format > FORMAT:
        raise InputError(_("This release was made by a newer Abbacus. Please upgrade."))
    return exports.Edition(release.card["title"], partial(_poems, checked_path(release)), release.card["notes"])
