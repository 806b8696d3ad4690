"""Loads the history of a unit's gold and annotations."""

from dataclasses import dataclass

from annotator.gold import standing
from annotator.gold.standing import StandingGold
from annotator.models import Annotation, Gold, GoldChange, Revision
from annotator.models.review import Step
from annotator.review import records
from corpora.models import Unit


@dataclass(frozen=True)
class History:
    """A unit's gold, decisions and answers. Each list has the newest first."""

    gold: Gold | StandingGold | None
    changes: list[GoldChange]
    steps: list[Step]
    annotations: list[tuple[Annotation, list[Revision]]]
    # None for a retired unit.
    record: records.UnitRecord | None = None


def load(unit: Unit) -> History:
    revisions = Revision.objects.filter(annotation__unit=unit).select_related("by").order_by("-number")
    annotations = unit.annotations.select_related("annotator", "campaign").order_by("pk")
    record = records.of_units([unit.pk]).get(unit.pk)
    return History(
        standing.of_unit(unit, unread=True) if record else Gold.objects.filter(unit=unit).first(),
        list(unit.gold_changes.select_related("by").order_by("-pk")),
        list(unit.review_steps.select_related("decision__by").prefetch_related("verdicts").order_by("-pk")),
        [(each, [revision for revision in revisions if revision.annotation_id == each.pk]) for each in annotations],
        record,
    )
