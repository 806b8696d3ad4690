"""The backups that Abbacus makes unasked, in the data folder."""

import time
from datetime import timedelta
from pathlib import Path

from django.db import connection
from django.utils import timezone

from abbacus.backups import archive
from corpora import open_files, store
from corpora.verse import InputError

KEEP = 5


def daily() -> Path | None:
    """Back up a SQLite site, unless that was done within a day."""
    last = _made("daily")[-1:]
    due = not last or time.time() - last[0].stat().st_mtime > timedelta(days=1).total_seconds()
    return make("daily") if due and connection.vendor == "sqlite" else None


def before_migration(**signal: object) -> None:
    if connection.vendor != "sqlite":
        return
    try:
        make("before-upgrade")
    except InputError as error:
        raise InputError(f"{error} The database is upgraded only after a backup, so it is unchanged.") from error


def make(occasion: str) -> Path:
    """Older backups of the same occasion go only once the new one is whole."""
    path = store.backup_folder() / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"
    path.parent.mkdir(exist_ok=True)
    archive.write(path)
    for old in _made(occasion)[:-KEEP]:
        open_files.remove(old)
    return path


def _made(occasion: str) -> list[Path]:
    return sorted(store.backup_folder().glob(f"{occasion}-*.zip"))
