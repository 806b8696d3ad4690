"""Makes jobs work in smaller batches, and rest between them, while a class answers all at once.

The web server says so by touching a file in the data folder, which all workers share.
"""

import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from django.conf import settings

# A class is busy after this many answers in this many seconds, and until as long after the last.
_ANSWERS, _SECONDS = 20, 3.0
_SMALLER = 5
# A job rests four times as long as it has worked, up to two seconds.
_REST, _LONGEST_REST = 4, 2.0

_recent: deque[float] = deque(maxlen=_ANSWERS)


def _signal_file() -> Path:
    return settings.ABBACUS_HOME / "busy-class"


def note_answer() -> None:
    _recent.append(now := time.monotonic())
    if len(_recent) == _ANSWERS and now - _recent[0] < _SECONDS:
        with suppress(OSError):
            _signal_file().touch()


def is_busy() -> bool:
    try:
        return abs(time.time() - _signal_file().stat().st_mtime) < _SECONDS
    except OSError:
        return False


def batch_size(usual: int) -> int:
    """Return a smaller size while a class is busy: on SQLite, answers wait while a batch is written."""
    return max(1, usual // _SMALLER) if is_busy() else usual


def give_way(worked: float) -> None:
    """Rest while a class is busy. Call outside any transaction, with the seconds of work since the last call."""
    if is_busy():
        time.sleep(min(_REST * worked, _LONGEST_REST))
