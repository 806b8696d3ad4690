"""Running one job under a lease."""

import errno
import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from corpora.jobs import busy_class
from corpora.jobs.registry import kinds
from corpora.models import Job
from corpora.verse import InputError

MAX_ATTEMPTS = 3
_REPORT_EVERY = 0.5

logger = logging.getLogger(__name__)


class Cancelled(Exception):
    """The job was cancelled, or has passed to another run."""


class Run:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, job: Job, watch: Callable[[Job, int, int], None] | None = None) -> None:
        self.job, self._watch, self._reported = job, watch, 0.0
        self._rested = time.monotonic()

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.job.lease, state=Job.State.RUNNING)

    def progress(self, done: int, total: int) -> None:
        """Cheap enough to call often. Raises Cancelled when the handler should stop."""
        if self._watch:
            self._watch(self.job, done, total)
        if done == total or time.monotonic() - self._reported > _REPORT_EVERY:
            self._reported = time.monotonic()
            if not self._row().update(done=done, total=total):
                raise Cancelled
        if transaction.get_autocommit():  # never rest inside a transaction
            busy_class.give_way(time.monotonic() - self._rested)
        self._rested = time.monotonic()

    def release(self) -> bool:
        """Let the job wait again, with all its attempts. Return whether this run still held it."""
        return bool(self._row().update(state=Job.State.QUEUED, lease="", attempts=0, due_at=timezone.now()))

    def confirm(self) -> None:
        """Call in the transaction that stores a result: raises Cancelled unless this run still holds the job."""
        if not self._row().update(due_at=timezone.now() + settings.JOB_LEASE):
            raise Cancelled


@contextmanager
def _renewing(run: Run) -> Iterator[None]:
    """Renew the lease from a thread, since a handler may compute for long without a report."""
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(settings.JOB_LEASE.total_seconds() / 4):
            with suppress(DatabaseError, Cancelled):
                run.confirm()
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def execute(job_id: int, *, watch: Callable[[Job, int, int], None] | None = None, may_retry: bool = True) -> None:
    """Run the job if it is waiting. A message that arrives twice finds it taken."""
    lease = uuid.uuid4().hex
    taken = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, lease=lease, attempts=F("attempts") + 1, due_at=timezone.now() + settings.JOB_LEASE
    )
    if not taken or not (job := Job.objects.filter(pk=job_id, lease=lease).first()):
        return
    run = Run(job, watch)
    try:
        with _renewing(run):
            result = kinds()[job.kind].function(run, **job.arguments)
    except Cancelled:
        pass
    except KeyboardInterrupt:
        run._row().update(state=Job.State.CANCELLED, finished_at=timezone.now())
        raise
    except Exception as error:
        _fail(run, error, may_retry=may_retry)
    else:
        run._row().update(
            state=Job.State.DONE, result=result or {}, error="", done=F("total"), finished_at=timezone.now()
        )


def _fail(run: Run, error: Exception, *, may_retry: bool) -> None:
    final = isinstance(error, InputError)
    if is_disk_full(error):
        logger.warning("Job %s (%s) found the disk full.", run.job.pk, run.job.kind)
    elif not final:
        logger.error("Job %s (%s) failed", run.job.pk, run.job.kind, exc_info=error)
    if final or not may_retry or run.job.attempts >= MAX_ATTEMPTS:
        run._row().update(state=Job.State.FAILED, error=explain(error), finished_at=timezone.now())
    else:
        pause = timedelta(seconds=5 * run.job.attempts)
        run._row().update(state=Job.State.QUEUED, error=explain(error), due_at=timezone.now() + pause)


def is_disk_full(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, DatabaseError) and any(words in str(error) for words in ("disk is full", "No space left"))


def explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if is_disk_full(error):
        return "The disk is full. Free some space, then try again."
    return f"{type(error).__name__}: {error}"
