"""Works out where an accepted suggestion is gold.

It is while its acceptance stands, its end words and language are the same, and no person has given the lines a scheme.
So it lapses at a person's word or an edit, and comes back when that is undone.
"""

import hashlib
from collections.abc import Collection, Iterator, Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotator import gold
from annotator.models import Annotation, Basis, Gold
from annotator.models.accepting import Acceptance, AcceptedSuggestion
from annotator.models.review import Step
from corpora import texts
from corpora.models import Poem, Unit
from corpora.verse import Scheme, fold


def wording(unit: Unit, language: str = "") -> str:
    """Return a hash of what a scheme depends on: the unit's end words, and for a model's scheme their language."""
    words = [fold(line["end_word"]) for line in unit.lines]
    return hashlib.sha256(repr((language, words)).encode()).hexdigest()[:16]


def accepted() -> QuerySet[AcceptedSuggestion]:
    """Return the suggestions of the acceptances that have not been undone."""
    return AcceptedSuggestion.objects.filter(acceptance__state=Acceptance.State.ACCEPTED)


def said_by_people() -> list[QuerySet[Gold] | QuerySet[Annotation] | QuerySet[Step]]:
    """Return the rows that put a person's word on their `unit`. To withdraw gold is a decision too."""
    answers = Annotation.objects.filter(state=Annotation.State.SUBMITTED)
    return [Gold.objects.read(), answers, Step.objects.filter(undone=False)]


def refresh(poem_ids: Collection[int]) -> None:
    """Set and withdraw the unread gold of a few hundred poems at most. Call it with their units locked."""
    offered = list(accepted().filter(unit__in=_units_of(poem_ids)).order_by("acceptance"))
    present = dict(Gold.objects.unread().filter(unit__in=_units_of(poem_ids)).values_list("unit", "scheme"))
    if not offered and not present:
        return
    loaded = texts.load(Poem.objects.filter(pk__in=poem_ids))
    units = {unit.pk: unit for text in loaded for unit in text.units}
    wordings = {unit.pk: wording(unit, text.poem.language) for text in loaded for unit in text.units}
    fitting = {each.unit_id: each.scheme for each in offered if each.wording == wordings.get(each.unit_id)}
    settled, *others = (
        set(rows.filter(unit__in=_units_of(poem_ids)).values_list("unit", flat=True)) for rows in said_by_people()
    )
    spoken = settled.union(*others)
    wanted = {pk: fitting[pk] for text in loaded for pk in _free_units(text, fitting, spoken, settled)}
    lapsed = [units[pk] for pk in present if pk in units and pk not in wanted]
    gold.withdraw(lapsed, note=gettext_noop("The accepted suggestion no longer holds."))
    gold.assign([(units[pk], scheme, Basis.UNREAD) for pk, scheme in wanted.items() if present.get(pk) != scheme])


def _units_of(poem_ids: Collection[int]) -> QuerySet[Unit]:
    return Unit.objects.filter(poem__in=poem_ids)


def _free_units(text: texts.Text, fitting: Mapping[int, Scheme], spoken: set[int], settled: set[int]) -> Iterator[int]:
    """Yield the ids of the poem's units whose `fitting` suggestion is gold.

    People have said something about the `spoken` units, and of these the `settled` have gold.
    """
    if text.whole and text.whole.pk in spoken:
        return
    # A stanza's gold is merged into its poem's. A mere answer cannot be, so it holds the poem's suggestion back.
    has_open_answer = any(unit.pk in spoken and unit.pk not in settled for unit in text.stanzas)
    if text.whole and text.whole.pk in fitting and not has_open_answer:
        yield text.whole.pk
    else:
        yield from (unit.pk for unit in text.stanzas if unit.pk in fitting and unit.pk not in spoken)
