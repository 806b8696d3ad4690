"""Tell a disk that cannot be written from other faults, and say so in a sentence."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError

from corpora.verse import InputError

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or faulty",
    sqlite3.SQLITE_CANTOPEN: "no file can be made on the disk",
}


def disk_fault(error: Exception) -> str | None:
    """Return what is wrong with the disk, or None if the error has another cause."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    # Django wraps SQLite's error, whose lowest byte says what kind it is.
    original = error.__cause__ if isinstance(error, DatabaseError) else error
    return _SQLITE_CAUSES.get(getattr(original, "sqlite_errorcode", 0) & 0xFF)


@contextmanager
def explained(what_failed: str) -> Iterator[None]:
    """Turn a fault of the disk into an InputError that begins with `what_failed`."""
    try:
        yield
    except (OSError, DatabaseError, sqlite3.Error) as error:
        if cause := disk_fault(error):
            raise InputError(f"{what_failed}: {cause}.") from error
        raise
