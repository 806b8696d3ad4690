"""The job that counts, and what starts it after a change."""

import time
from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.counts import freshness, storing, updating
from corpora import jobs
from corpora.models import Corpus, Poem

# After this long, the job lets the others in the queue go first.
TURN_SECONDS = 1.5

jobs.on_sweep(freshness.request_marked)


@jobs.handler(freshness.JOB, gettext_noop("Counting rhymes"), routine=True)
def count(run: jobs.Run, source: str) -> None:
    corpus, end = run.job.corpus, time.monotonic() + TURN_SECONDS
    if not corpus or corpus.deleted_at:
        return
    try:
        for done, total in updating.steps(corpus, source):
            run.progress(done, total)
            if time.monotonic() >= end:
                jobs.go_on_later(run)
                return
    except storing.Overtaken:
        jobs.go_on_later(run)


@receiver([signals.poems_added, signals.poems_removed])
def _count_other_poems(corpus: Corpus, **kwargs: Any) -> None:
    freshness.catch_up(corpus)


@receiver(signals.text_changed)
def _count_changed_text(poem: Poem, **kwargs: Any) -> None:
    freshness.catch_up(poem.corpus)
