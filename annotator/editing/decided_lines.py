"""Keep a curator's decisions with their lines when a poem is split or joined.

Decisions are looked up by poem. One that was made on lines which are now in another poem gets a copy of its step there.
"""

from annotator.models import Basis
from annotator.models.review import Step, Verdict
from corpora.copying import unsaved_copy
from corpora.models import Poem, Unit


def share(source: Poem, target: Poem) -> None:
    """Copy to the target poem the source's steps that concern any of its lines."""
    units = list(Unit.objects.filter(poem=target).order_by("position"))
    present = {_identity(step) for step in _steps(target)}
    for step in _steps(source):
        holding = (unit for unit in units if unit.scope == step.unit.scope and {*unit.line_ids} & {*step.line_ids})
        if not step.undone and _identity(step) not in present and (unit := next(holding, None)):
            copy = unsaved_copy(step, unit=unit)
            copy.save()
            Verdict.objects.bulk_create(unsaved_copy(verdict, step=copy) for verdict in step.verdicts.order_by("pk"))


def drop_copies(first: Poem, second: Poem) -> None:
    """Delete the copies by which the two poems share a step, before they are joined."""
    Step.objects.filter(pk__in=[step.pk for step in _copies(first, second)]).delete()


def drop_needless_copies(first: Poem, second: Poem) -> None:
    """Delete the copies whose unit has lost the lines that they were made for."""
    needless = [step for step in _copies(first, second) if not {*step.unit.line_ids} & {*step.line_ids}]
    Step.objects.filter(pk__in=[step.pk for step in needless]).delete()


def _copies(first: Poem, second: Poem) -> list[Step]:
    steps = _steps(first, second)
    originals = {_identity(step): step for step in reversed(steps)}
    return [step for step in steps if originals[_identity(step)] is not step]


def _steps(*poems: Poem) -> list[Step]:
    return list(Step.objects.filter(unit__poem__in=poems, basis=Basis.CURATOR).select_related("unit").order_by("pk"))


def _identity(step: Step) -> tuple[object, ...]:
    """Return what a step and its copies have in common."""
    return step.decision_id, step.unit.scope, *step.line_ids
