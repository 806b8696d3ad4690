"""While a class answers all at once, jobs work in smaller batches and rest between them.

The web server says so by touching a file in the data folder, which all workers share.
"""

import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from django.conf import settings

# A rush is this many answers in this many seconds, and ends as long after the last.
_ANSWERS, _SECONDS = 20, 3.0
_SMALLER = 5
# A job rests four times as long as it has worked, up to half a second.
_REST, _LONGEST_REST = 4, 0.5

_recent: deque[float] = deque(maxlen=_ANSWERS)


def _sign() -> Path:
    return settings.ABBACUS_HOME / "rush"


def note_answer() -> None:
    _recent.append(now := time.monotonic())
    if len(_recent) == _ANSWERS and now - _recent[0] < _SECONDS:
        with suppress(OSError):
            _sign().touch()


def is_busy() -> bool:
    try:
        return abs(time.time() - _sign().stat().st_mtime) < _SECONDS
    except OSError:
        return False


def batch_size(usual: int) -> int:
    """On SQLite, students' answers wait while a batch is written."""
    return max(1, usual // _SMALLER) if is_busy() else usual


def give_way(worked: float) -> None:
    """Call outside any transaction, with the seconds of work since the last call."""
    if is_busy():
        time.sleep(min(_REST * worked, _LONGEST_REST))
