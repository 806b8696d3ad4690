"""Clears old drafts and an erased person's previews, and keeps the sheets that came with an upload of poems."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.dispatch import receiver

from annotator import signals
from annotator.importing.uploads import staging
from annotator.models import User
from annotator.models.sheets import AnswerSheet
from annotator.models.uploads import UploadFile
from annotator.sheets import drafts
from annotator.sheets.findings import Options
from corpora import jobs
from corpora.verse import InputError

jobs.on_sweep(drafts.clear_old)


@receiver(signals.answers_uploaded)
def _keep_as_draft(file: UploadFile, by: User | None, **kwargs: Any) -> None:
    # The poems are saved by now. A sheet that cannot be read says why when it is uploaded on its own page.
    with suppress(InputError):
        drafts.receive(file.upload.corpus, staging.source_file(file), by=by)


@receiver(signals.person_erased)
def _erase_previews(user: User, **kwargs: Any) -> None:
    """A preview quotes comments, and a file or a column is often named after the person."""
    for draft in user.answer_sheets.filter(state=AnswerSheet.State.DRAFT):
        drafts.discard(draft)
    user.answer_sheets.update(report={}, name="", options=asdict(Options()))
