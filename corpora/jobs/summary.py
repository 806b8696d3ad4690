"""A corpus's jobs as progress bars: one a kind, however many chunks it has."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from django.utils import timezone

from corpora.jobs.registry import kinds
from corpora.jobs.sweeping import idle_queues
from corpora.models import Corpus, Job

_ONE_OFF_FAILURE_SHOWN = timedelta(hours=1)


@dataclass(frozen=True)
class Bar:
    title: str
    percent: int
    started: bool


@dataclass(frozen=True)
class Summary:
    running: list[Bar]
    failed: list[Job]
    no_worker: bool


def failure_is_current(job: Job) -> bool:
    """Return whether the job failed and pages should still say so. The list of jobs always does."""
    kind = kinds().get(job.kind)
    is_old = job.finished_at is not None and job.finished_at < timezone.now() - _ONE_OFF_FAILURE_SHOWN
    return job.state == Job.State.FAILED and not (kind and kind.one_off and is_old)


def summarise(corpus: Corpus) -> Summary:
    jobs = corpus.jobs.defer("result", "arguments")
    waiting = list(jobs.filter(state__in=Job.OPEN).order_by("kind", "pk"))
    bars = []
    for kind, group in groupby(waiting, lambda job: job.kind):
        chunks = list(group)
        since = min(job.created_at for job in chunks)
        done = jobs.filter(kind=kind, state=Job.State.DONE, finished_at__gte=since).count()
        share = (done + sum(job.done / job.total for job in chunks if job.total)) / (done + len(chunks))
        bars.append(
            Bar(chunks[0].title, int(100 * share), bool(done) or any(job.attempts or job.done for job in chunks))
        )
    failed = {job.kind: job for job in jobs.filter(state=Job.State.FAILED).order_by("pk") if failure_is_current(job)}
    current = [
        job for job in failed.values() if not jobs.filter(kind=job.kind, created_at__gt=job.finished_at).exists()
    ]
    return Summary(bars, current, bool(waiting) and any(job.queue in idle_queues() for job in waiting[:1]))
