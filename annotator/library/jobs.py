"""The jobs that copy a sample's poems into a corpus of their own, and that purge a corpus."""

from django.utils.translation import gettext_noop

from annotator.library import purging, samples
from corpora import jobs


@jobs.handler("copy_sample", gettext_noop("Copying the sample’s poems"))
def copy_sample(run: jobs.Run, poems: list[int]) -> None:
    assert run.job.corpus
    samples.copy_poems(run.job.corpus, poems, run)


@jobs.handler(purging.JOB, gettext_noop("Purging a corpus"))
def purge(run: jobs.Run, annotators: list[int]) -> None:
    if run.job.corpus:
        purging.purge(run.job.corpus, annotators, run)
