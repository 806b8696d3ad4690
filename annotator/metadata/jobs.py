"""Jobs and signal receivers for fields."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.metadata import changes, settling
from annotator.metadata.sheets import staging
from annotator.models.metadata import DetailsChange
from corpora import jobs
from corpora.models import Corpus

jobs.on_sweep(changes.clear_drafts)
jobs.on_sweep(staging.clear_old)


@jobs.handler(changes.JOB, gettext_noop("Changing the details of poems"))
def _change_details(run: jobs.Run, change: int) -> None:
    found = DetailsChange.objects.filter(pk=change, job=run.job).first()
    if found and found.is_unfinished:
        changes.carry_out(found, run)


@receiver(signals.poems_added)
def _settle_new_fields(corpus: Corpus, **kwargs: Any) -> None:
    settling.settle(corpus)


@receiver(signals.corpus_purged)
def _discard_spreadsheets(corpus: Corpus, **kwargs: Any) -> None:
    staging.discard_all(corpus)
