"""Move and delete files that another process may have open, which Windows refuses for as long as it does."""

import errno
import time
from collections.abc import Callable
from pathlib import Path

# Windows' codes for "access is denied" and "being used by another process".
_IN_USE = (5, 32)
# A download, a backup or a virus scanner lets go within moments. Excel does not.
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)


def move(source: Path, target: Path) -> None:
    """Put `source` in the place of `target`, in one step."""
    _when_free(target, lambda: source.replace(target))


def remove(path: Path) -> None:
    """Delete the file, if it is there."""
    _when_free(path, lambda: path.unlink(missing_ok=True))


def _when_free(path: Path, change: Callable[[], object]) -> None:
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            change()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
    cause = "It is open in another program, such as Excel, or is read-only"
    raise PermissionError(errno.EACCES, cause, str(path))
