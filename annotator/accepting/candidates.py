"""Finds the suggestions that may be accepted unread, and counts those that may not."""

from typing import NamedTuple

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Sum

from annotator.models import Annotation, Gold
from annotator.models.review import Step
from corpora.models import Poem, Scope, Unit
from scoring.models import Suggestion

# The confidences on offer, in per cent.
THRESHOLDS = (99, 95, 90, 80, 50, 0)


class Offer(NamedTuple):
    """What a threshold would take, and what it would leave. `expected_wrong` follows from the model's confidences."""

    percent: int
    taken: int
    left: int
    expected_wrong: int

    @property
    def threshold(self) -> float:
        return self.percent / 100


class Overview(NamedTuple):
    """Of the `waiting` units, `guessed` are in a language that the model only guesses, and `lacking` wait for it."""

    waiting: int
    guessed: int
    lacking: int
    offers: list[Offer]

    @property
    def can_offer(self) -> bool:
        return any(offer.taken for offer in self.offers)


def waiting(poems: QuerySet[Poem], scope: str) -> QuerySet[Unit]:
    """Return the units of two lines or more that have no gold, and about whose lines nobody has said anything."""
    units = Unit.objects.filter(poem__in=poems, scope=scope, lines__1__isnull=False)
    whole = Q(unit__poem=OuterRef("poem"), unit__scope=Scope.POEM, unit__retired=False)
    covering = [Q(unit=OuterRef("pk")), whole] if scope == Scope.STANZA else [Q(unit=OuterRef("pk"))]
    same_lines = covering if scope == Scope.STANZA else [Q(unit__poem=OuterRef("poem"), unit__retired=False)]
    units = units.filter(*(~Exists(Gold.objects.unread().filter(place)) for place in covering))
    return units.filter(*(~Exists(rows.filter(place)) for rows in _said_by_people() for place in same_lines))


def sure(poems: QuerySet[Poem], scope: str, version: str, threshold: float) -> QuerySet[Suggestion]:
    """Return the waiting units' suggestions by this model with at least this confidence.

    A suggestion with a warning is a guess at a language or script, and never becomes gold on the model's word.
    """
    current = Suggestion.objects.filter(assonance=False, model_version=version, text_revision=F("unit__revision"))
    return current.filter(unit__in=waiting(poems, scope), warning="", confidence__gte=threshold)


def overview(poems: QuerySet[Poem], scope: str, version: str) -> Overview:
    current = Q(
        suggestions__assonance=False, suggestions__model_version=version, suggestions__text_revision=F("revision")
    )
    units = waiting(poems, scope).annotate(found=FilteredRelation("suggestions", condition=current))
    sums: dict[str, Count | Sum] = {
        "waiting": Count("pk"),
        "suggested": Count("found"),
        "guessed": Count("found", filter=Q(found__warning__gt="")),
    }
    for percent in THRESHOLDS:
        is_sure = Q(found__warning="", found__confidence__gte=percent / 100)
        sums[f"taken{percent}"] = Count("found", filter=is_sure)
        sums[f"right{percent}"] = Sum("found__confidence", filter=is_sure, default=0)
    found = units.aggregate(**sums)
    total = found["waiting"] + without_unit(poems, scope).count()
    offers = []
    for percent in THRESHOLDS:
        count = found[f"taken{percent}"]
        offers.append(Offer(percent, count, total - count, round(count - found[f"right{percent}"])))
    return Overview(total, found["guessed"], total - found["suggested"], offers)


def without_unit(poems: QuerySet[Poem], scope: str) -> QuerySet[Poem]:
    """Return the poems that could be accepted as a whole, but have no whole-poem unit yet."""
    if scope != Scope.POEM:
        return poems.none()
    own = Q(unit__poem=OuterRef("pk"), unit__retired=False)
    untouched = poems.filter(*(~Exists(rows.filter(own)) for rows in _said_by_people()), line_count__gt=1)
    return untouched.filter(~Exists(Unit.with_hidden.filter(poem=OuterRef("pk"), scope=Scope.POEM)))


def _said_by_people() -> list[QuerySet[Gold] | QuerySet[Annotation] | QuerySet[Step]]:
    """Return the rows that put a person's word on their `unit`. To withdraw gold is a decision too."""
    answers = Annotation.objects.filter(state=Annotation.State.SUBMITTED)
    return [Gold.objects.read(), answers, Step.objects.filter(undone=False)]
