"""Background jobs: register a handler, enqueue it, and Celery or the calling command runs it.

A handler may run again after a crash, so it must be idempotent.
"""

from corpora.jobs.queue import cancel, enqueue, go_on_later, inline, retry
from corpora.jobs.registry import DEFAULT_QUEUE, QUEUES, TRAINING_QUEUE, handler, on_sweep
from corpora.jobs.running import Cancelled, Run, execute, explain, is_disk_full
from corpora.jobs.summary import failure_is_current, summarise
from corpora.jobs.sweeping import forget_old, idle_queues, living_workers, noteworthy, sweep

__all__ = [
    "DEFAULT_QUEUE",
    "QUEUES",
    "TRAINING_QUEUE",
    "Cancelled",
    "Run",
    "cancel",
    "enqueue",
    "execute",
    "explain",
    "failure_is_current",
    "forget_old",
    "go_on_later",
    "handler",
    "idle_queues",
    "inline",
    "is_disk_full",
    "living_workers",
    "noteworthy",
    "on_sweep",
    "retry",
    "summarise",
    "sweep",
]
