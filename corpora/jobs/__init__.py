"""Background jobs: register a handler, enqueue it, and Celery or the calling command runs it.

A handler may run again after a crash, so it must be idempotent.
"""

from corpora.jobs.queue import cancel, enqueue, inline, retry
from corpora.jobs.registry import DEFAULT_QUEUE, QUEUES, TRAINING_QUEUE, handler, on_sweep
from corpora.jobs.running import Cancelled, Run, execute
from corpora.jobs.summary import summarise
from corpora.jobs.sweeping import idle_queues, sweep

__all__ = [
    "DEFAULT_QUEUE",
    "QUEUES",
    "TRAINING_QUEUE",
    "Cancelled",
    "Run",
    "cancel",
    "enqueue",
    "execute",
    "handler",
    "idle_queues",
    "inline",
    "on_sweep",
    "retry",
    "summarise",
    "sweep",
]
