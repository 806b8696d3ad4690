from django.db import transaction

from annotator.accepting import sampling, taking
from annotator.models import Gold
from annotator.models.review import Decision
from annotator.review import decisions, records
from corpora.models import Scope, Unit
from corpora.verse import notation
from scoring import suggestions
from scoring.models import Suggestion
from tests import factories
from tests.annotator.review.helpers import ending_in

RHYMES = ["tide stone side alone", "light night deep sleep", "still way day hill"]


def suggested_corpus(count=4, *, name="Harbour", first=0, **metadata):
    """Poems of two quatrains, with the shipped model's suggestions."""
    poems = [
        factories.poem(
            *(ending_in(RHYMES[(n + k) % 3], f"verse {notation.letter(n) * 3} of {name} ends in") for k in (0, 1)),
            id=f"poem-{n}",
            **metadata,
        )
        for n in range(first, first + count)
    ]
    corpus = factories.corpus_of(*poems, name=name)
    suggestions.make(corpus.poems.all())
    return corpus


def suggestion_for(unit):
    return Suggestion.objects.get(unit=unit, assonance=False).scheme


def read(unit, by, letters=None, *, shown=True):
    """Save a reading as the workbench does: the suggestion, or else these letters."""
    suggested = suggestion_for(unit)
    scheme = notation.parse(letters) if letters else suggested
    change = decisions.NewGold(records.of_units([unit.pk])[unit.pk], scheme, shown=suggested if shown else None)
    with transaction.atomic():
        return decisions.save(Decision(corpus=unit.poem.corpus, kind=Decision.Kind.READ, by=by), [change])


def draw(corpus, by, *, size=2, threshold=0.0, scope=Scope.STANZA, poems=None):
    search = sampling.Search(corpus.poems.all() if poems is None else poems)
    return sampling.draw(corpus, by, search, scope=scope, threshold=threshold, size=size)


def read_sample(acceptance, by, *, wrong=0):
    for number, each in enumerate(sampling.checked(acceptance)):
        read(each.unit, by, "a" * len(each.suggested) if number < wrong else None)


def accepted(corpus, by, **options):
    acceptance = draw(corpus, by, **options)
    read_sample(acceptance, by)
    taking.accept(acceptance, by)
    return acceptance


def unread_units():
    return list(Unit.objects.filter(pk__in=Gold.objects.unread().values("unit")).order_by("pk"))
