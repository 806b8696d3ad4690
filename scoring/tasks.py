"""Jobs that run the model."""

from django.utils.translation import gettext_noop

from corpora import jobs
from corpora.models import Poem
from scoring import suggestions


@jobs.handler("suggest", gettext_noop("Suggesting schemes"))
def suggest(run: jobs.Run, first: int, last: int, assonance: bool) -> dict[str, int]:
    poems = Poem.objects.filter(corpus=run.job.corpus, pk__range=(first, last))
    return {"poems": suggestions.make(poems, assonance=assonance, progress=run.progress)}
