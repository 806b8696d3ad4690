"""Prepares poems for being annotated as a whole: each gets its whole-poem unit, and a suggestion for that."""

from django.db.models import QuerySet
from django.utils.translation import gettext_noop
from more_itertools import chunked

from corpora import jobs, texts
from corpora.models import Corpus, Job, Poem, Scope
from scoring import suggestions


def prepare_now(poem: Poem) -> None:
    """Give one poem its unit at once. The suggestion needs the model, and so a worker."""
    if not poem.units.filter(scope=Scope.POEM).exists():
        texts.add_whole_units(Poem.objects.filter(pk=poem.pk))
        jobs.enqueue("suggest", corpus=poem.corpus, first=poem.pk, last=poem.pk, assonance=False)


def prepare_later(corpus: Corpus, poems: QuerySet[Poem]) -> None:
    """Have the workers prepare those of the poems that lack their unit, unless they are at it already."""
    if not Job.objects.filter(kind="whole_poems", corpus=corpus, state__in=Job.OPEN).exists():
        lacking = poems.exclude(units__scope=Scope.POEM).order_by("pk").values_list("pk", flat=True)
        for chunk in chunked(lacking, suggestions.CHUNK_POEMS):
            jobs.enqueue("whole_poems", corpus=corpus, poems=chunk)


@jobs.handler("whole_poems", gettext_noop("Suggesting schemes for whole poems"))
def whole_poems(run: jobs.Run, poems: list[int]) -> None:
    chosen = Poem.objects.filter(pk__in=poems)
    texts.add_whole_units(chosen)
    suggestions.make(chosen, progress=run.progress)
