"""A corpus's jobs as progress bars: one a kind, however many chunks it has."""

from dataclasses import dataclass
from itertools import groupby

from corpora.jobs.sweeping import idle_queues
from corpora.models import Corpus, Job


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


def summarise(corpus: Corpus) -> Summary:
    jobs = corpus.jobs.defer("result", "arguments")
    waiting = list(jobs.filter(state__in=Job.OPEN).order_by("kind", "pk"))
    bars = []
    for kind, group in groupby(waiting, lambda job: job.kind):
        chunks = list(group)
        since = min(job.created_at for job in chunks)
        done = jobs.filter(kind=kind, state=Job.State.DONE, finished_at__gte=since).count()
        share = (done + sum(job.done / job.total for job in chunks if job.total)) / (done + len(chunks))
        bars.append(Bar(chunks[0].title, int(100 * share), bool(done) or any(job.attempts for job in chunks)))
    failed = {job.kind: job for job in jobs.filter(state=Job.State.FAILED).order_by("pk")}
    current = [
        job for job in failed.values() if not jobs.filter(kind=job.kind, created_at__gt=job.finished_at).exists()
    ]
    return Summary(bars, current, bool(waiting) and any(job.queue in idle_queues() for job in waiting[:1]))
