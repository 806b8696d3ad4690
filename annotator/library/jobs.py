"""The job that copies a sample's poems into a corpus of their own."""

from django.utils.translation import gettext_noop

from annotator.library import samples
from corpora import jobs


@jobs.handler("copy_sample", gettext_noop("Copying the sample’s poems"))
def copy_sample(run: jobs.Run, poems: list[int]) -> None:
    assert run.job.corpus
    samples.copy_poems(run.job.corpus, poems, run)
