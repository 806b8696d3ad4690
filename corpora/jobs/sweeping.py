"""The sweep: resend what is overdue, since brokers lose messages and workers die."""

from datetime import timedelta

from django.db.models import Exists, ManyToOneRel, OuterRef, Q, QuerySet
from django.utils import timezone
from more_itertools import chunked

from corpora.jobs.queue import send
from corpora.jobs.registry import QUEUES, kinds, sweepers
from corpora.jobs.running import MAX_ATTEMPTS
from corpora.models import Job, Worker

WORKER_SILENCE = timedelta(seconds=30)
_KEEP_ROUTINE = timedelta(minutes=10)
_KEEP_FINISHED = timedelta(days=30)


def sweep() -> None:
    _take_back()
    for job in Job.objects.filter(state=Job.State.QUEUED, due_at__lte=timezone.now()).order_by("pk"):
        if not send(job):
            break
    old = Job.objects.filter(_routine_done(), finished_at__lt=timezone.now() - _KEEP_ROUTINE)
    if old.exists():
        old.delete()
    for sweeper in sweepers():
        sweeper()


def forget_old() -> None:
    """Delete the jobs that ended long ago, except those that something still needs.

    A corpus keeps its last round of each kind: pages show its failures, and a deleted corpus resumes it.
    """
    ended = Job.objects.filter(finished_at__lt=timezone.now() - _KEEP_FINISHED).exclude(state__in=Job.OPEN)
    later = Job.objects.filter(corpus=OuterRef("corpus"), kind=OuterRef("kind"), created_at__gt=OuterRef("finished_at"))
    old = set(ended.filter(Q(corpus=None) | Exists(later)).values_list("pk", flat=True))
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):  # such as an upload, whose page shows how its job ended
            old -= set(relation.field.model._base_manager.values_list(relation.field.name, flat=True))
    for batch in chunked(old, 500):
        ended.filter(pk__in=batch).delete()


def noteworthy() -> QuerySet[Job]:
    """All but the routine jobs that succeeded, which would bury a failure while a class works."""
    return Job.objects.exclude(_routine_done())


def _routine_done() -> Q:
    return Q(kind__in=[name for name, kind in kinds().items() if kind.routine], state=Job.State.DONE)


def _take_back() -> None:
    now = timezone.now()
    abandoned = Job.objects.filter(state=Job.State.RUNNING, due_at__lt=now)
    if abandoned.exists():  # an idle sweep takes no write lock
        error = f"Its worker stopped {MAX_ATTEMPTS} times in the middle of it."
        abandoned.filter(attempts__gte=MAX_ATTEMPTS).update(state=Job.State.FAILED, error=error, finished_at=now)
        abandoned.update(state=Job.State.QUEUED, lease="")


def living_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE)


def idle_queues() -> list[str]:
    """The queues that no living worker serves."""
    served = living_workers().values_list("queue", flat=True)
    return sorted(set(QUEUES) - set(served))
