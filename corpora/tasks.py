"""The job that clears erased text out of the database's file."""

from django.utils.translation import gettext_noop

from corpora import compacting, jobs


@jobs.handler(compacting.JOB, gettext_noop("Compacting the database"))
def compact(run: jobs.Run) -> None:
    compacting.compact()
