"""The job that makes a release."""

from typing import Any

from django.utils.translation import gettext_noop

from annotator.releases import making
from corpora import jobs
from corpora.models import Corpus


@jobs.handler(making.JOB, gettext_noop("Making a release"), one_off=True)
def release(run: jobs.Run, **details: Any) -> dict[str, int]:
    corpus = Corpus.with_deleted.get(jobs=run.job)
    return {"release": making.make(run, corpus, making.Details(**details)).pk}
