"""Processes that compute with torch, each on one core. This module does not import it."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from threading import Thread


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(size: int) -> Iterator[Executor]:
    """The processes end with the block, or with this process if it is killed. The first starts loading at once."""
    earlier = set(multiprocessing.active_children())
    # A fork hangs once torch has computed.
    with ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start) as executor:
        try:
            executor.submit(cores)
            yield executor
        finally:
            for worker in set(multiprocessing.active_children()) - earlier:
                worker.terminate()


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    import torch

    # It also makes training give the same result on any number of cores.
    torch.set_num_threads(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
