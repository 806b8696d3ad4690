"""Jobs that bring poems into a corpus."""

from django.utils.translation import gettext_noop

from annotator import samples
from annotator.models.uploads import Upload
from annotator.uploads import reading, saving, staging
from corpora import jobs
from corpora.verse import InputError

jobs.on_sweep(staging.clear_abandoned)


def _waiting(run: jobs.Run, pk: int) -> Upload | None:
    """None once it is saved. An old job that is tried again must not act on an upload that has moved on."""
    upload = Upload.objects.filter(pk=pk).select_related("corpus").first()
    if upload and upload.reports is not None:
        return None
    if not upload or upload.job_id != run.job.pk:
        raise InputError("This upload was changed or discarded since; go on from the corpus's page.")
    return upload


@jobs.handler("fetch_corpus", gettext_noop("Downloading a public corpus"))
@jobs.handler("read_upload", gettext_noop("Reading files"))
def read_upload(run: jobs.Run, upload: int) -> None:
    if found := _waiting(run, upload):
        reading.read(found, run)


@jobs.handler("import_upload", gettext_noop("Saving poems"))
def import_upload(run: jobs.Run, upload: int) -> None:
    if found := _waiting(run, upload):
        saving.import_upload(found, run)


@jobs.handler("copy_sample", gettext_noop("Copying the sample’s poems"))
def copy_sample(run: jobs.Run, poems: list[int]) -> None:
    assert run.job.corpus
    samples.copy_poems(run.job.corpus, poems, run)
