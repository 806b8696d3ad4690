"""Works out where an accepted suggestion is gold.

It is while its acceptance stands, its end words and language are the same, and nobody has given the lines gold or
answered otherwise. So it lapses at a person's word or an edit, and comes back when that is undone.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet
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


def refresh(poem_ids: Collection[int]) -> None:
    """Set and withdraw the unread gold of a few hundred poems at most. Call it with their units locked."""
    in_poems = Q(unit__in=Unit.objects.filter(poem__in=poem_ids))
    offered = list(accepted().filter(in_poems).order_by("acceptance"))
    present = dict(Gold.objects.unread().filter(in_poems).values_list("unit", "scheme"))
    if not offered and not present:
        return
    loaded = texts.load(Poem.objects.filter(pk__in=poem_ids))
    units = {unit.pk: unit for text in loaded for unit in text.units}
    wordings = {unit.pk: wording(unit, text.poem.language) for text in loaded for unit in text.units}
    fitting = {each.unit_id: each.scheme for each in offered if each.wording == wordings.get(each.unit_id)}
    said = _said(in_poems)
    wanted = {pk: fitting[pk] for text in loaded for pk in _uncontested(text, fitting, said)}
    lapsed = [units[pk] for pk in present if pk in units and pk not in wanted]
    gold.withdraw(lapsed, note=gettext_noop("The accepted suggestion no longer holds."))
    gold.assign([(units[pk], scheme, Basis.UNREAD) for pk, scheme in wanted.items() if present.get(pk) != scheme])


class _Said(NamedTuple):
    """What people have said, by the units' ids. A unit is `decided` if it has read gold, or a curator withdrew that."""

    with_gold: set[int]
    decided: set[int]
    answers: dict[int, list[Scheme]]


def _said(in_poems: Q) -> _Said:
    with_gold = set(Gold.objects.read().filter(in_poems).values_list("unit", flat=True))
    with_step = set(Step.objects.filter(in_poems, undone=False).values_list("unit", flat=True))
    submitted = Annotation.objects.filter(in_poems, state=Annotation.State.SUBMITTED, scheme__isnull=False)
    # A co-author's spreadsheet or blind tenth takes no gold away. It raises a flag against it instead.
    submitted = submitted.filter(sheet=None, campaign__blind_tenth__isnull=True)
    answers = defaultdict(list)
    for unit_id, scheme in submitted.values_list("unit", "scheme"):
        answers[unit_id].append(scheme)
    return _Said(with_gold, with_gold | with_step, answers)


def _uncontested(text: texts.Text, fitting: Mapping[int, Scheme], said: _Said) -> list[int]:
    """Return the ids of the poem's units whose `fitting` suggestion nobody has gone against or replaced."""
    if text.whole and text.whole.pk in said.decided:
        return []
    of_whole = said.answers.get(text.whole.pk, []) if text.whole else []
    spans = {unit.pk: span for unit, span in text.spans()}

    def holds_for_stanza(pk: int, scheme: Scheme) -> bool:
        answers = [*said.answers.get(pk, []), *(answer.select(spans[pk]) for answer in of_whole)]
        return pk not in said.decided and _all_agree(answers, scheme)

    if text.whole and (whole := fitting.get(text.whole.pk)) and _all_agree(of_whole, whole):
        # A stanza's read gold is merged into its poem's, so it cannot contest that.
        unsettled = [pk for pk in spans if pk not in said.with_gold]
        if all(holds_for_stanza(pk, whole.select(spans[pk])) for pk in unsettled):
            return [text.whole.pk]
    return [pk for pk in spans if pk in fitting and holds_for_stanza(pk, fitting[pk])]


def _all_agree(answers: Iterable[Scheme], suggested: Scheme) -> bool:
    return all(answer.groups == suggested.groups for answer in answers)
