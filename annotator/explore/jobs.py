"""The job behind a poem's heat map."""

import shutil

from django.conf import settings
from django.utils.translation import gettext_noop

from annotator.explore import pair_scores
from corpora import jobs, texts
from corpora.models import Poem


@jobs.handler(pair_scores.JOB, gettext_noop("Scoring a poem’s pairs"), routine=True)
def score_poem(run: jobs.Run, poem: int) -> None:
    for text in texts.load(Poem.objects.filter(pk=poem)):
        pair_scores.compute(text)


@jobs.on_sweep
def _remove_old_files() -> None:
    """Remove the folder in which earlier releases kept their figures."""
    shutil.rmtree(settings.ABBACUS_HOME / "explore", ignore_errors=True)
