"""Registers the job that accepts many suggestions, or undoes that."""

from django.utils.translation import gettext_noop

from annotator.accepting import taking
from annotator.models.accepting import Acceptance
from corpora import jobs


@jobs.handler(taking.JOB, gettext_noop("Changing the gold that is accepted unread"))
def _carry_out(run: jobs.Run, acceptance_id: int) -> None:
    if acceptance := Acceptance.objects.filter(pk=acceptance_id).first():
        taking.carry_out(acceptance, run.progress)
