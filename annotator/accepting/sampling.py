"""Draws the sample that a curator checks before accepting the rest, and works out its error rate."""

from collections.abc import Sequence
from random import SystemRandom
from typing import NamedTuple, TypedDict

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.accepting import candidates
from annotator.gold import reading
from annotator.models import User
from annotator.models.accepting import Acceptance, Rest, SampledSuggestion
from annotator.review.intervals import Rate, clustered_rate
from corpora import wilson
from corpora.models import Corpus, Poem, Unit
from corpora.verse import InputError, Scheme
from corpora.verse.comparing import count_pairs
from scoring import versions
from scoring.models import Suggestion

USUAL_SIZE, SMALLEST, LARGEST = 60, 20, 1000


class Search(NamedTuple):
    """The poems of a search, its query string, and the same in words."""

    poems: QuerySet[Poem]
    query: str = ""
    words: str = ""


class Share(TypedDict):
    """A share with its 95% interval."""

    rate: float
    low: float
    high: float


class Figures(TypedDict):
    """Of the `drawn` units, `read` were compared, `wrong` of them differ, and `waiting` are still to be read.

    The others were left out, since their lines have changed. The rates are None until something is read.
    """

    drawn: int
    read: int
    waiting: int
    wrong: int
    unit_error: Share | None
    pair_error: Rate | None


class Checked(NamedTuple):
    """A unit of the sample, with the gold that a person has given it since, if any."""

    unit: Unit
    suggested: Scheme
    found: Scheme | None

    @property
    def is_wrong(self) -> bool:
        return self.found is not None and self.found.groups != self.suggested.groups


def draw(corpus: Corpus, by: User, search: Search, *, scope: str, threshold: float, size: int) -> Acceptance:
    """Draw a simple random sample of the sure suggestions. One that was open stays on record as unused.

    There is no seed to choose, so that nobody can look for a kind draw.
    """
    version = versions.active_info().version
    sure = candidates.sure(search.poems, scope, version, threshold).order_by("unit__poem", "unit")
    population = list(sure.values_list("unit", "text_revision"))
    if len(population) <= size:
        text = _(
            "Suggestions with this confidence: %(count)s. That is no more than the sample, so nothing would be left "
            "to accept. Choose a lower confidence or a smaller sample, or work through them."
        )
        raise InputError(text % {"count": len(population)})
    chosen = dict(SystemRandom().sample(population, size))
    found = Suggestion.objects.filter(unit__in=list(chosen), assonance=False).select_related("unit")
    by_unit = {each.unit_id: each for each in found if each.unit.revision == chosen[each.unit_id]}
    with transaction.atomic():
        Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
        for earlier in corpus.acceptances.select_for_update().filter(state=Acceptance.State.OPEN):
            earlier.state, earlier.figures = Acceptance.State.UNUSED, figures(earlier)
            earlier.save(update_fields=["state", "figures"])
            Rest.objects.filter(acceptance=earlier).delete()
        acceptance = corpus.acceptances.create(
            by=by,
            scope=scope,
            threshold=threshold,
            model_version=version,
            query=search.query,
            search=search.words,
            population=len(population),
        )
        Rest.objects.create(acceptance=acceptance, units=[row for row in population if row[0] not in chosen])
        SampledSuggestion.objects.bulk_create(
            SampledSuggestion(acceptance=acceptance, unit=each.unit, line_ids=each.unit.line_ids, scheme=each.scheme)
            for each in (by_unit[pk] for pk in chosen if pk in by_unit)
        )
    return acceptance


def checked(acceptance: Acceptance) -> list[Checked]:
    """Return the sample in the order of the draw, without the units that are gone or have other lines."""
    sample = acceptance.sample.filter(unit__retired=False, unit__poem__visible=True)
    gold = reading.standing_gold(Poem.objects.filter(pk__in=sample.values("unit__poem")))
    return [
        Checked(each.unit, each.scheme, gold[each.unit_id].scheme if each.unit_id in gold else None)
        for each in sample.select_related("unit__poem").order_by("pk")
        if each.unit.line_ids == each.line_ids
    ]


def figures(acceptance: Acceptance) -> Figures:
    """Return the sample's figures. They follow the gold while it is open, and then stay as they were."""
    stored: Figures | None = acceptance.figures
    if stored:
        return stored
    sample = checked(acceptance)
    pairs = [_count_pairs(each.suggested.groups, each.found.groups) for each in sample if each.found]
    wrong = sum(each.is_wrong for each in sample)
    return Figures(
        drawn=acceptance.sample.count(),
        read=len(pairs),
        waiting=len(sample) - len(pairs),
        wrong=wrong,
        unit_error=_share(wrong, len(pairs)),
        pair_error=clustered_rate(pairs),
    )


def unused_before(acceptance: Acceptance) -> QuerySet[Acceptance]:
    """Return the corpus's earlier samples whose rest was not accepted, or was taken back."""
    earlier = Acceptance.objects.filter(corpus=acceptance.corpus_id, pk__lt=acceptance.pk)
    return earlier.exclude(state=Acceptance.State.ACCEPTED).order_by("pk")


def _share(count: int, total: int) -> Share | None:
    if not total:
        return None
    low, high = wilson.interval(count / total, total)
    return Share(rate=count / total, low=low, high=high)


def _count_pairs(suggested: Sequence[int], found: Sequence[int]) -> tuple[int, int]:
    """Count the line pairs that rhyme in only one of the two schemes, and all line pairs."""
    in_both = count_pairs(zip(suggested, found, strict=True))
    return count_pairs(suggested) + count_pairs(found) - 2 * in_both, len(found) * (len(found) - 1) // 2
