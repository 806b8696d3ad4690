"""Putting jobs in the queue, and taking them out."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from corpora.jobs.registry import kinds
from corpora.jobs.running import Run, execute
from corpora.models import Corpus, Job

TASK_NAME = "abbacus.run_job"

logger = logging.getLogger(__name__)
_held: ContextVar[list[int] | None] = ContextVar("held", default=None)


def enqueue(kind: str, *, corpus: Corpus | None = None, by: Any = None, **arguments: Any) -> Job:
    """Add a job, unless the same one is waiting already. It is sent once the transaction commits."""
    waiting = Job.objects.filter(kind=kind, corpus=corpus, state=Job.State.QUEUED)
    job = next((job for job in waiting if job.arguments == arguments), None)
    if job is None:
        spec = kinds()[kind]
        job = Job.objects.create(
            kind=kind, title=spec.title, queue=spec.queue, arguments=arguments, corpus=corpus, created_by=by
        )
    _dispatch(job)
    return job


def _dispatch(job: Job) -> None:
    if (held := _held.get()) is None:
        transaction.on_commit(partial(send, job))
    else:
        held.append(job.pk)


def send(job: Job) -> bool:
    """Tell a worker. If the broker is down, the job stays due and the sweep tries again."""
    # The file broker keeps one message for each id, and takes those of one instant in the order of their ids.
    task_id = f"job-{job.pk:012}"
    try:
        import_string(settings.CELERY_APP).send_task(TASK_NAME, [job.pk], queue=job.queue, task_id=task_id, retry=False)
    except Exception as error:
        logger.warning("Job %s waits, because the broker does not answer: %s", job.pk, error)
        return False
    Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(due_at=timezone.now() + settings.JOB_LEASE)
    return True


@contextmanager
def inline(*, watch: Callable[[Job, int, int], None] | None = None) -> Iterator[list[int]]:
    """On leaving, run in this process the jobs enqueued inside, and those that they enqueue. Yields their ids."""
    held: list[int] = []
    token = _held.set(held)
    try:
        yield held
        for job_id in held:  # grows as jobs enqueue others
            execute(job_id, watch=watch, may_retry=False)
    finally:
        _held.reset(token)


def go_on_later(run: Run) -> None:
    """Put a running job back at the end of the queue, so that others need not wait for all of it. Then return."""
    if run.release():
        _dispatch(run.job)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if ended.update(state=Job.State.QUEUED, attempts=0, error="", lease="", due_at=timezone.now(), finished_at=None):
        _dispatch(job)
