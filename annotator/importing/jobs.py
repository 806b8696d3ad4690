"""Jobs that bring poems into a corpus."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.importing.batch import discard_abandoned
from annotator.importing.uploads import reading, saving, staging
from annotator.models.uploads import Upload
from corpora import jobs
from corpora.models import Corpus

jobs.on_sweep(staging.clear_abandoned)
jobs.on_sweep(discard_abandoned)


def _upload_for(run: jobs.Run, pk: int) -> Upload | None:
    """Return the upload, or None if it was saved, changed or discarded since, so that a retried job does nothing."""
    return Upload.objects.filter(pk=pk, job=run.job, reports__isnull=True).select_related("corpus").first()


@jobs.handler("fetch_corpus", gettext_noop("Downloading a public corpus"))
@jobs.handler("read_upload", gettext_noop("Reading files"))
def read_upload(run: jobs.Run, upload: int) -> None:
    if found := _upload_for(run, upload):
        reading.read(found, run)


@jobs.handler("import_upload", gettext_noop("Saving poems"))
def import_upload(run: jobs.Run, upload: int) -> None:
    if found := _upload_for(run, upload):
        saving.import_upload(found, run)


@receiver(signals.corpus_purged)
def _clear_uploads(corpus: Corpus, **kwargs: Any) -> None:
    for upload in corpus.uploads.only("token", "corpus"):
        staging.clear(upload)
