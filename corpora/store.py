"""Files that never change (sources, models, releases), kept in the data folder under their SHA-256."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from corpora import atomic
from corpora.verse import InputError


def folder() -> Path:
    return Path(settings.ABBACUS_HOME) / "files"


def backup_folder() -> Path:
    """Return where the site keeps the backups that it makes unasked."""
    return Path(settings.ABBACUS_HOME) / "backups"


def path(sha256: str) -> Path:
    return folder() / sha256[:2] / sha256


def put(chunks: bytes | Iterable[bytes]) -> str:
    """Store the bytes whole or not at all, and return their SHA-256."""
    folder().mkdir(parents=True, exist_ok=True)
    # The name is known only after the last chunk.
    with tempfile.SpooledTemporaryFile(10_000_000, dir=str(folder())) as spool:
        digest = hashlib.sha256()
        for chunk in [chunks] if isinstance(chunks, bytes) else chunks:
            digest.update(chunk)
            spool.write(chunk)
        spool.seek(0)
        target = path(digest.hexdigest())
        # Windows cannot replace a file that somebody is reading.
        if _is_whole(target):
            target.touch()
            return target.name
        target.parent.mkdir(exist_ok=True)
        with atomic.replacing(target, private=True) as draft, draft.open("wb") as file:
            shutil.copyfileobj(spool, file)
    return target.name


def _is_whole(stored: Path) -> bool:
    try:
        with stored.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == stored.name
    except OSError:
        return False


def get(sha256: str) -> bytes:
    try:
        return path(sha256).read_bytes()
    except FileNotFoundError:
        raise InputError(f"The stored file {path(sha256)} is missing. Restore it from a backup.") from None
