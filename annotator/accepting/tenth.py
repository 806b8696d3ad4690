"""Has a second person annotate a random tenth of a curator's poems blind, and compares the two readings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import SystemRandom
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator import agreement, annotations
from annotator.agreement import Agreement, Answer, Disagreement
from annotator.campaigns import rules
from annotator.gold import reading, standing, unread
from annotator.models import Annotation, Basis, Gold, User
from annotator.models.accepting import BlindTenth, FirstReading
from annotator.models.review import Decision, Step
from annotator.work import guidelines
from corpora.models import Corpus, Scope, Unit
from corpora.verse import InputError, Scheme

# Fewer give a kappa without an interval.
FEWEST_POEMS = 5
_FIRST, _SECOND = "first", "second"
_BATCH_POEMS = 300


class Plan(NamedTuple):
    """The ids of the poems to draw from, and whether they are annotated by stanza or as a whole."""

    poem_ids: list[int]
    scope: str

    @property
    def size(self) -> int:
        return min(len(self.poem_ids), max(FEWEST_POEMS, math.ceil(len(self.poem_ids) / 10)))


@dataclass(frozen=True)
class Result:
    """The agreement so far. Of the `drawn` units, `changed` are left out for an edit or a removal.

    `saw_suggestions` counts the compared units that the curator read with a scheme on offer.
    """

    tenth: BlindTenth
    poems: int
    drawn: int
    changed: int
    saw_suggestions: int
    agreement: Agreement
    disagreements: list[Disagreement]

    @property
    def waiting(self) -> int:
        return self.drawn - self.changed - self.agreement.stanzas


def of_corpus(corpus: Corpus) -> QuerySet[BlindTenth]:
    return BlindTenth.objects.filter(campaign__corpus=corpus).select_related("campaign", "reader").order_by("pk")


def running(corpus: Corpus, reader: User) -> BlindTenth | None:
    """Return the reader's last tenth if it is open and still waits for answers."""
    last = of_corpus(corpus).filter(reader=reader, campaign__closed=False).last()
    return last if last and result(last).waiting else None


def plan(corpus: Corpus, reader: User) -> Plan:
    """Find the poems that the reader alone has read throughout. They are wholes if most were read as such."""
    in_poem = Q(unit__poem=OuterRef("pk"), unit__retired=False)
    decided = Step.objects.filter(in_poem, undone=False, basis=Basis.CURATOR)
    # Gold that was set with other people's answers in view is no reading of one's own.
    answered = Annotation.objects.filter(in_poem, Q(campaign__isnull=False) | Q(sheet__isnull=False))
    own = corpus.poems.filter(
        Exists(decided.filter(decision__by=reader)),
        ~Exists(decided.exclude(decision__by=reader)),
        ~Exists(answered),
        duplicate_of=None,
    )
    gold = Gold.objects.filter(basis=Basis.CURATOR)
    as_whole = Exists(gold.filter(in_poem, unit__scope=Scope.POEM))
    stanzas = Unit.objects.filter(poem=OuterRef("pk"), scope=Scope.STANZA, lines__1__isnull=False)
    by_stanza = ~Exists(stanzas.filter(~Exists(gold.filter(unit=OuterRef("pk")))))
    wholes = list(own.filter(as_whole, line_count__gt=1).values_list("pk", flat=True))
    either = list(own.filter(as_whole | by_stanza, longest_stanza__gt=1).values_list("pk", flat=True))
    return Plan(wholes, Scope.POEM) if len(wholes) * 2 > len(either) else Plan(either, Scope.STANZA)


@transaction.atomic
def start(corpus: Corpus, reader: User) -> BlindTenth:
    """Draw the tenth, keep the reader's schemes as they are now, and make its campaign. A second click makes none."""
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    if found := running(corpus, reader):
        return found
    planned = plan(corpus, reader)
    if len(planned.poem_ids) < FEWEST_POEMS:
        text = _("A kappa needs at least %(fewest)s poems that you have read throughout. So far there are %(count)s.")
        raise InputError(text % {"fewest": FEWEST_POEMS, "count": len(planned.poem_ids)})
    chosen = sorted(SystemRandom().sample(planned.poem_ids, planned.size))
    readings = [each for ids in chunked(chosen, _BATCH_POEMS) for each in _first_readings(ids, planned.scope)]
    campaign = rules.create(
        corpus,
        name=_("A blind tenth"),
        guidelines=guidelines.default_text(get_language() or "en"),
        chosen_poems=chosen,
        scope=planned.scope,
        assonance=any(each.scheme.assonance_groups for each in readings),
        overlap=1,
        blind_percent=100,
    )
    tenth = BlindTenth.objects.create(campaign=campaign, reader=reader, population=len(planned.poem_ids))
    for each in readings:
        each.tenth = tenth
    FirstReading.objects.bulk_create(readings, batch_size=500)
    return tenth


def result(tenth: BlindTenth) -> Result:
    """Compare the reader's schemes from the time of the draw with the blind answers of others."""
    readings = list(tenth.first_readings.select_related("unit__poem").order_by("pk"))
    valid = {each.unit_id: each for each in readings if _is_current(each)}
    second = {pk: scheme for pk, scheme in _second_readings(tenth).items() if pk in valid}
    answers = []
    for pk, scheme in second.items():
        for side, given in [(_FIRST, valid[pk].scheme), (_SECOND, scheme)]:
            as_asked = given if tenth.campaign.assonance else given.without_assonance()
            answers.append(Answer(side, valid[pk].unit.poem_id, pk, as_asked))
    return Result(
        tenth,
        poems=len(tenth.campaign.chosen_poems),
        drawn=len(readings),
        changed=len(readings) - len(valid),
        saw_suggestions=sum(valid[pk].saw_suggestion for pk in second),
        agreement=agreement.compare(answers, annotators=[_FIRST, _SECOND]).pairs[0],
        disagreements=sorted(agreement.disagreements(answers, _FIRST, _SECOND), key=lambda each: each.unit),
    )


def _second_readings(tenth: BlindTenth) -> dict[int, Scheme]:
    """Return the earliest blind answer to each unit, from the campaign or a blank spreadsheet, by the unit's id."""
    # An answer's own scheme is what the person gave unprompted, so a filled-in spreadsheet leaves it alone.
    blind = Q(campaign=tenth.campaign, blind=True) | Q(sheet__isnull=False)
    answers = annotations.counting().filter(blind, unit__in=tenth.first_readings.values("unit"))
    by_others = answers.exclude(annotator=tenth.reader_id).filter(own_scheme__isnull=False)
    return dict(by_others.order_by("-pk").values_list("unit", "own_scheme"))


def _is_current(first: FirstReading) -> bool:
    return not first.unit.retired and first.unit.poem.visible and first.wording == unread.wording(first.unit)


def _first_readings(poem_ids: Sequence[int], scope: str) -> Iterator[FirstReading]:
    loaded = reading.load(list(poem_ids))
    gold = standing.of_texts(loaded)
    # The desk always shows the model's opinion, and a noise sample never. What was undone has still been seen.
    blind = Q(decision__kind=Decision.Kind.READ, shown_scheme=None) | Q(decision__kind=Decision.Kind.ADOPT)
    aided = set(Step.objects.filter(unit__poem__in=poem_ids).exclude(blind).values_list("unit", flat=True))
    for text in loaded:
        for unit in text.units:
            if unit.scope == scope and len(unit.lines) > 1 and unit.pk in gold:
                same_lines = [other.pk for other in text.units if other is unit or other.scope != scope]
                yield FirstReading(
                    unit=unit,
                    wording=unread.wording(unit),
                    scheme=gold[unit.pk].scheme,
                    saw_suggestion=not aided.isdisjoint(same_lines),
                )
