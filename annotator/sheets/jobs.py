"""Clears old drafts, and keeps the sheets that came with an upload of poems."""

from contextlib import suppress
from typing import Any

from django.dispatch import receiver

from annotator import signals
from annotator.importing.uploads import staging
from annotator.models import User
from annotator.models.uploads import UploadFile
from annotator.sheets import drafts
from corpora import jobs
from corpora.verse import InputError

jobs.on_sweep(drafts.clear_old)


@receiver(signals.answers_uploaded)
def _keep_as_draft(file: UploadFile, by: User | None, **kwargs: Any) -> None:
    # The poems are saved by now. A sheet that cannot be read says why when it is uploaded on its own page.
    with suppress(InputError):
        drafts.receive(file.upload.corpus, staging.source_file(file), by=by)
