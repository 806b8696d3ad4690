"""The jobs behind the Explore pages."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.explore import files, freshness, index_builder, pair_scores
from annotator.explore.categories import Source
from corpora import jobs, texts
from corpora.models import Corpus, Poem

jobs.on_sweep(files.clear_up)


@jobs.handler(freshness.INDEX_JOB, gettext_noop("Counting rhymes"), routine=True)
def build_index(run: jobs.Run, source: str) -> None:
    if run.job.corpus:
        index_builder.build(run.job.corpus, Source(source), progress=run.progress)


@jobs.handler(freshness.HEAT_MAP_JOB, gettext_noop("Scoring a poem’s pairs"), routine=True)
def score_poem(run: jobs.Run, poem: int) -> None:
    for text in texts.load(Poem.objects.filter(pk=poem)):
        pair_scores.compute(text.plain())


@receiver(signals.corpus_purged)
def _remove_figures(corpus: Corpus, **kwargs: Any) -> None:
    files.remove_for(corpus)
