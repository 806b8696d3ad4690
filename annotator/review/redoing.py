"""Redoes undone decisions, with their verdicts, wherever nobody has worked on the unit since."""

from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked

from annotator import annotations, gold
from annotator.models import Annotation, Basis, Gold, GoldChange, User
from annotator.models.review import Decision, Item, Reading, Step
from annotator.review import checking, decisions
from corpora.models import Unit
from corpora.verse import InputError, Scheme

_CHUNK = 500


def redo(decision: Decision, by: User) -> int:
    """Set the decision's gold again. Returns the number of units left alone, because of later work."""
    undone = decision.steps.filter(undone=True).count()
    if not undone:
        raise InputError(_("This decision stands, so there is nothing to redo."))
    redone = sum(_redo_steps(chunk, by) for chunk in chunked(redoable(decision), _CHUNK))
    if not redone:
        raise decisions.Stale(_("This cannot be redone, because the gold, an answer or the text has changed since."))
    Decision.objects.filter(pk=decision.pk).update(undone_at=None)
    return undone - redone


def redoable(decision: Decision) -> Iterator[int]:
    """Yield the ids of the decision's undone steps that can be redone without overwriting later work."""
    if decision.kind == Decision.Kind.ADOPT and _has_other_readings(decision):
        return
    ids = list(decision.steps.filter(undone=True).order_by("unit").values_list("pk", flat=True))
    for chunk in chunked(ids, _CHUNK):
        yield from (step.pk for step in _without_later_work(chunk))


@transaction.atomic
def _redo_steps(step_ids: Sequence[int], by: User) -> int:
    units = annotations.lock(Step.objects.filter(pk__in=step_ids).values_list("unit", flat=True))
    steps = _without_later_work(step_ids)
    note = gettext_noop("A decision was redone.")
    gold.assign([(units[step.unit_id], step.scheme, step.basis) for step in steps if step.scheme], by=by, note=note)
    gold.withdraw([units[step.unit_id] for step in steps if not step.scheme], by=by, note=note)
    Step.objects.filter(pk__in=[step.pk for step in steps]).update(undone=False)
    settled = [step.unit_id for step in steps if step.basis == Basis.CURATOR]
    Item.objects.filter(pk__in=settled).update(open=False, holder=None, held_until=None)
    checking.mark(step.unit_id for step in steps)
    return len(steps)


def _without_later_work(step_ids: Sequence[int]) -> list[Step]:
    """Return those of the undone steps whose unit is as the undo left it."""
    # Only the gold's history has the time of each unit's undo.
    undos = GoldChange.objects.filter(unit=OuterRef("unit"), note=decisions.UNDO_NOTE).order_by("-pk")
    later_answers = Annotation.objects.filter(unit=OuterRef("unit"), saved_at__gt=OuterRef("undone_at"))
    later_steps = Step.objects.filter(unit=OuterRef("unit"), undone=False, pk__gt=OuterRef("pk"))
    # A whole poem's gold and its stanzas' cover the same lines.
    later_on_same_lines = Step.objects.filter(
        unit__poem=OuterRef("unit__poem"), undone=False, decision__made_at__gt=OuterRef("undone_at")
    ).exclude(unit__scope=OuterRef("unit__scope"))
    steps = list(
        Step.objects.filter(pk__in=step_ids, undone=True)
        .alias(undone_at=Subquery(undos.values("saved_at")[:1]))
        .filter(~Exists(later_answers), ~Exists(later_steps), ~Exists(later_on_same_lines))
        .select_related("unit")
    )
    units = {step.unit_id: step.unit for step in steps}
    present, fitting = Gold.objects.read().in_bulk(list(units)), _gold_of_present_text(units)
    return [
        step
        for step in steps
        if decisions.has_same_lines(step, step.unit)
        and decisions.fixed_part(present.get(step.unit_id)) == decisions.fixed_before(step)
        # Source labels are accepted only where there is no gold, such as students' answers may have given since.
        and not (step.basis == Basis.IMPORTED and step.unit_id in present)
        and (step.scheme is None or (step.unit_id, step.scheme) in fitting)
    ]


def _gold_of_present_text(units: Mapping[int, Unit]) -> set[tuple[int, Scheme | None]]:
    """Return each (unit's id, scheme) that has been gold since the unit's text last changed."""
    changes = GoldChange.objects.filter(unit__in=list(units)).values_list("unit", "scheme", "text_revision")
    return {(pk, scheme) for pk, scheme, revision in changes if revision == units[pk].revision}


def _has_other_readings(decision: Decision) -> bool:
    """Return whether the noise sample has been read further, corrected or made gold anew since the decision."""
    readings = Reading.objects.filter(sample__adoption=decision, scheme__isnull=False)
    if readings.filter(read_at__gt=decision.made_at).exists():
        return True
    rhymes = {reading.unit_id: reading.scheme.groups for reading in readings}
    return any(rhymes.get(step.unit_id) != step.scheme.groups for step in decision.steps.all())
