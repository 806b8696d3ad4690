"""The workers and the sweep that run beside the web server."""

import logging
import os
import subprocess
import sys
import threading
import time
from typing import NoReturn

from django.db import connection

from corpora import jobs

_SUPERVISED = "ABBACUS_SUPERVISED"
_SWEEP_SECONDS = 1.5

logger = logging.getLogger(__name__)


class Workers:
    """One worker process a queue, restarted when it dies."""

    def __init__(self) -> None:
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self._processes = {queue: _spawn(queue) for queue in jobs.QUEUES}
        self._watcher.start()

    def stop(self) -> None:
        """Kill them outright: jobs are built to survive that, and Ctrl-C should not wait for a training."""
        self._stopping.set()
        self._watcher.join()
        for process in self._processes.values():
            process.kill()
            process.wait()

    def _watch(self) -> None:
        while not self._stopping.wait(2):
            for queue, process in self._processes.items():
                if process.poll() is not None:
                    logger.warning("The %s worker ended with status %s; starting another.", queue, process.returncode)
                    self._processes[queue] = _spawn(queue)


def _spawn(queue: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "abbacus", "worker", "--queue", queue],
        stdin=subprocess.PIPE,
        env=os.environ | {_SUPERVISED: "1", "C_FORCE_ROOT": "1"},
        start_new_session=True,  # Ctrl-C is for the server, which then stops them
    )


def end_with_parent() -> None:
    """In a worker that `serve` started: end when the pipe from it closes, even if it was killed."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if os.environ.get(_SUPERVISED):
        threading.Thread(target=wait, daemon=True).start()


def sweep_forever() -> NoReturn:
    while True:
        try:
            jobs.sweep()
        except Exception:
            logger.exception("The sweep failed and will try again.")
            connection.close()
            time.sleep(10)
        time.sleep(_SWEEP_SECONDS)
