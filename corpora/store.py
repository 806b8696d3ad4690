"""Files that never change (sources, models, releases), kept in the data folder under their SHA-256."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from corpora.verse import InputError


def folder() -> Path:
    return Path(settings.ABBACUS_HOME) / "files"


def path(sha256: str) -> Path:
    return folder() / sha256[:2] / sha256


def put(chunks: bytes | Iterable[bytes]) -> str:
    """Store the bytes whole or not at all, and return their SHA-256."""
    folder().mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    descriptor, name = tempfile.mkstemp(dir=folder(), prefix="draft-")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            for chunk in [chunks] if isinstance(chunks, bytes) else chunks:
                digest.update(chunk)
                draft.write(chunk)
            draft.flush()
            os.fsync(draft.fileno())
        target = path(digest.hexdigest())
        target.parent.mkdir(exist_ok=True)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)
    return digest.hexdigest()


def get(sha256: str) -> bytes:
    try:
        return path(sha256).read_bytes()
    except FileNotFoundError:
        raise InputError(f"The stored file {path(sha256)} is missing. Restore it from a backup.") from None
