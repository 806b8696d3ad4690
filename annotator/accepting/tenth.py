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
from annotator.campaigns import comparing, rules
from annotator.gold import reading, standing, unread
from annotator.models import Annotation, Basis, Gold, Seat, User
from annotator.models.accepting import BlindTenth, FirstReading
from annotator.models.review import Decision, Step
from annotator.work import guidelines
from corpora.models import Corpus, Scope, Unit
from corpora.verse import InputError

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
    """Return the reader's tenth that still has work to hand out, if there is one."""
    open_seats = Seat.objects.filter(task__campaign=OuterRef("campaign"), task__poem__visible=True, done=False)
    return of_corpus(corpus).filter(Exists(open_seats), reader=reader, campaign__closed=False).last()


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
    """Compare the reader's schemes from the time of the draw with the campaign's own blind answers."""
    readings = list(tenth.first_readings.select_related("unit__poem").order_by("pk"))
    valid = {each.unit_id: each for each in readings if _is_current(each)}
    chosen = comparing.choose_answers(tenth.campaign, comparing.Selection.BLIND).answers
    blind = annotations.counting().filter(campaign=tenth.campaign, blind=True).exclude(annotator=tenth.reader_id)
    # With several answers to a unit, after a change of the rules, the earliest counts.
    who = dict(blind.order_by("-pk").values_list("unit", "annotator"))
    second = [each for each in chosen if each.unit in valid and who.get(each.unit) == each.annotator]
    answers = [each._replace(annotator=_SECOND) for each in second]
    for each in second:
        scheme = valid[each.unit].scheme
        answers.append(
            Answer(_FIRST, each.poem, each.unit, scheme if tenth.campaign.assonance else scheme.without_assonance())
        )
    return Result(
        tenth,
        poems=len(tenth.campaign.chosen_poems),
        drawn=len(readings),
        changed=len(readings) - len(valid),
        saw_suggestions=sum(valid[each.unit].saw_suggestion for each in second),
        agreement=agreement.compare(answers, annotators=[_FIRST, _SECOND]).pairs[0],
        disagreements=sorted(agreement.disagreements(answers, _FIRST, _SECOND), key=lambda each: each.unit),
    )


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
