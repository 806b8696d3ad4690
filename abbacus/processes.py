"""The workers and the sweep that run beside the web server."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import BaseFileLock, FileLock, Timeout

from abbacus import tidying
from corpora import jobs
from corpora.models import Worker

_SUPERVISED = "ABBACUS_SUPERVISED"
_SWEEP_SECONDS = 1.5
_TIDY_SECONDS = 3600
_BEAT_SECONDS = 8
SWEEP = "sweep"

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
    # Ctrl-C is for the server, which then stops the workers. So they get a process group of their own.
    apart: dict[str, Any]
    if sys.platform == "win32":
        # The priority stands in for the worker's `nice`.
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS}
    else:
        # In a session of their own, Linux would ignore their `nice`.
        apart = {"process_group": 0}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "abbacus", "worker", "--queue", queue],
        stdin=subprocess.PIPE,
        # Under `manage.py`, only this process's own path leads to the package.
        env=os.environ | {_SUPERVISED: "1", "C_FORCE_ROOT": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
        **apart,
    )


def end_with_parent() -> None:
    """In a worker that `serve` started: end when the pipe from it closes, even if it was killed."""
    if not os.environ.get(_SUPERVISED):
        return
    # On Windows, a waiting read of standard input blocks all else that touches it, such as a library being loaded.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def repeat(chore: Callable[[], object], seconds: float) -> NoReturn:
    while True:
        try:
            chore()
        except Exception as error:
            logger.error("%s failed and will be tried again. %s", chore.__name__, jobs.explain(error))
            connection.close()
            time.sleep(10)
        time.sleep(seconds)


def in_background(chore: Callable[[], object], seconds: float) -> None:
    threading.Thread(target=repeat, args=[chore, seconds], daemon=True).start()


def show_life(queue: str) -> str:
    """Keep telling the jobs page that this process lives, and return its name there."""
    name = f"{os.getpid()}@{socket.gethostname()}"

    def heartbeat() -> None:
        Worker.objects.update_or_create(name=name, queue=queue, defaults={"seen_at": timezone.now()})

    in_background(heartbeat, _BEAT_SECONDS)
    return name


def sweep_forever() -> NoReturn:
    show_life(SWEEP)
    in_background(tidying.tidy, _TIDY_SECONDS)
    repeat(jobs.sweep, _SWEEP_SECONDS)


def mark_serving() -> BaseFileLock:
    """Keep the result for as long as the site runs."""
    lock = FileLock(settings.ABBACUS_HOME / "serve.lock")
    with suppress(Timeout):  # several web servers may share a data folder
        lock.acquire(timeout=0)
    return lock


def is_serving() -> bool:
    lock = mark_serving()
    taken_by_another = not lock.is_locked
    lock.release()
    return taken_by_another
