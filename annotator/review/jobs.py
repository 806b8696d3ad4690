"""Registers the jobs that check and audit a corpus."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.review import audit, checking, word_pairs
from corpora import jobs
from corpora.models import Corpus, Poem

jobs.on_sweep(checking.enqueue_waiting)


@jobs.handler("check", gettext_noop("Checking annotations"), routine=True)
def check(run: jobs.Run) -> dict[str, int]:
    return {"poems": checking.check(run.job.corpus, progress=run.progress) if run.job.corpus else 0}


@jobs.handler("audit", gettext_noop("Training models for the audit"), queue=jobs.TRAINING_QUEUE)
def run_audit(run: jobs.Run) -> dict[str, int]:
    return {"poems": audit.run(run.job.corpus, progress=run.progress) if run.job.corpus else 0}


@receiver(signals.text_changed)
def _check_changed_text(poem: Poem, **kwargs: Any) -> None:
    checking.mark(poem.units.values_list("pk", flat=True))


@receiver(signals.poems_removed)
def _check_without_poems(corpus: Corpus, poems: QuerySet[Poem], **kwargs: Any) -> None:
    checking.mark(word_pairs.units_sharing_pairs(corpus.pk, poems))


@receiver(signals.poems_restored)
def _check_restored_poems(corpus: Corpus, poems: QuerySet[Poem], **kwargs: Any) -> None:
    # The model and the campaigns' rules may have changed meanwhile.
    own = checking.labelled_units().filter(poem__in=poems).values_list("pk", flat=True)
    checking.mark({*own, *word_pairs.units_sharing_pairs(corpus.pk, poems)})
