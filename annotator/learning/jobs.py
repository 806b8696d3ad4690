"""The jobs that fine-tune a model or teach it a language, and that score a corpus with another one."""

import shutil
from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals, suggesting
from annotator.counts import freshness
from annotator.learning import choosing, new_languages, training
from annotator.learning.planning import HoldOutOptions
from annotator.models.releases import Release
from annotator.review import checking
from corpora import jobs
from corpora.models import Corpus
from scoring.models import ModelVersion


@jobs.handler(training.JOB, gettext_noop("Fine-tuning the model"), queue=jobs.TRAINING_QUEUE, one_off=True)
def fine_tune(run: jobs.Run, release: int, base: int | None, name: str = "", **options: Any) -> dict[str, int]:
    model = ModelVersion.objects.get(pk=base) if base else None
    made = training.fine_tune(run, Release.objects.get(pk=release), model, HoldOutOptions(**options), name)
    return {"model": made.model_id}


@jobs.handler(new_languages.JOB, gettext_noop("Learning a language"), queue=jobs.TRAINING_QUEUE, one_off=True)
def learn_language(run: jobs.Run, language: str) -> dict[str, int]:
    return {"model": new_languages.learn(run, Corpus.with_deleted.get(jobs=run.job), language).model_id}


@jobs.handler(choosing.RESCORE_JOB, gettext_noop("Changing to another model"))
def rescore(run: jobs.Run) -> None:
    corpus = Corpus.with_deleted.get(jobs=run.job)
    suggesting.request_suggestions(corpus)
    checking.recheck(corpus)
    # Behind the suggestions in the queue, so that the count finds them made.
    freshness.catch_up(corpus)


@receiver(signals.corpus_purged)
def _remove_checkpoints(corpus: Corpus, **kwargs: Any) -> None:
    """A worker that is killed leaves them behind."""
    for job in corpus.jobs.filter(queue=jobs.TRAINING_QUEUE):
        shutil.rmtree(training.work_folder(job), ignore_errors=True)
