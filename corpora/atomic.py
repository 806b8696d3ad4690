"""Write a file whole or not at all, and leave nothing else behind."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from corpora import open_files

_SCRATCH = ".abbacus-draft-"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a draft near `path`, which takes its place once it is on disk. Only its owner may read a private file."""
    with scratch_folder(path.parent, private=private) as folder:
        draft = folder / "draft"
        draft.touch(0o600 if private else 0o666)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        open_files.move(draft, path)


@contextmanager
def scratch_folder(parent: Path, *, private: bool = True) -> Iterator[Path]:
    """Yield a hidden folder that is removed afterwards. If the process is killed, the next one here removes it."""
    remove_abandoned(parent)
    folder = parent / f"{_SCRATCH}{uuid4().hex}"
    # FileLock would make a missing parent, and so hide a mistake in the path.
    parent.stat()
    try:
        # The lock comes first, so a folder whose lock is free has no owner.
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(0o700 if private else 0o777)
            yield folder
    finally:
        _remove(folder)


def remove_abandoned(parent: Path) -> None:
    """Remove the scratch folders whose processes have ended."""
    for folder in parent.glob(_SCRATCH + "[0-9a-f]" * 32):
        with suppress(OSError):  # in use, or another user's
            lock = FileLock(folder.with_suffix(".lock"))
            lock.acquire(timeout=0)
            lock.release()
            _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
