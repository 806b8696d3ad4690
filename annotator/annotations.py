"""The one way to store annotations: each change adds a revision and puts its unit up for checking.

Call these inside a transaction, with the units read through `lock`.
"""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from annotator import gold
from annotator.models import Annotation, Gold, Revision, Unchecked, User
from annotator.models.accepting import BlindTenth
from annotator.models.annotations import Answer
from corpora import bulk
from corpora.models import Unit

_ANSWER_FIELDS = [field.name for field in Answer._meta.get_fields()]


def lock(unit_ids: Iterable[int]) -> dict[int, Unit]:
    """Read the units, and keep others from changing their text, answers or gold until the transaction ends."""
    return {unit.pk: unit for unit in _locking(unit_ids)}


def hold(unit_ids: Iterable[int]) -> None:
    """Lock the units as `lock` does, without reading them."""
    list(_locking(unit_ids).values_list("pk"))


def _locking(unit_ids: Iterable[int]) -> QuerySet[Unit]:
    return Unit.with_hidden.select_for_update(no_key=True).filter(pk__in=list(unit_ids)).order_by("pk")


def counting() -> QuerySet[Annotation]:
    """Return the annotations that count towards agreement, flags and gold."""
    return Annotation.objects.filter(state=Annotation.State.SUBMITTED, unit__retired=False, unit__poem__visible=True)


def save(annotations: Sequence[Annotation], reason: str, *, by: User | None = None, token: str = "") -> None:
    """Store new or changed annotations. Their schemes must fit the present lines of their units."""
    for annotation in annotations:
        _prepare(annotation, reason)
    revisions = [_revision(annotation, reason, by, token) for annotation in annotations]
    for annotation in annotations:
        # A suggestion that was sent for other lines stays in the history only: edits rely on every scheme fitting.
        if annotation.shown_scheme and len(annotation.shown_scheme) != len(annotation.unit.lines):
            annotation.shown_scheme = None
    changed = [annotation for annotation in annotations if annotation.pk]
    Annotation.objects.bulk_create([annotation for annotation in annotations if not annotation.pk])
    for annotation in changed:
        annotation.save()
    for annotation, revision in zip(annotations, revisions, strict=True):
        revision.annotation_id = annotation.pk
    bulk.append(Revision, revisions)
    Unchecked.add({annotation.unit_id for annotation in annotations})
    _withdraw_automatic_gold(annotations)


def keep_aside(annotation: Annotation, late: Annotation, *, token: str = "") -> None:
    """Put a late change or a skip into the history, followed by the annotation, which stands as it was."""
    late.number, late.text_revision = annotation.number + 1, annotation.unit.revision
    annotation.number += 2
    annotation.save(update_fields=["number"])
    attempt = _revision(late, Revision.Reason.ANSWER, annotation.annotator, token)
    attempt.annotation_id = annotation.pk
    standing = _revision(annotation, Revision.Reason.KEPT, None, "")
    standing.saved_at = attempt.saved_at
    Revision.objects.bulk_create([attempt, standing])


def discard_copy(annotation: Annotation) -> None:
    """Delete a copy that an edit made, and that nobody has changed, when the edit is undone. Its original stays."""
    Annotation.objects.filter(pk=annotation.pk, number=1).delete()


def touch(units: Iterable[Unit]) -> None:
    """Have the worker check the units again. Until then they have no automatic gold."""
    units = list(units)
    Unchecked.add(unit.pk for unit in units)
    gold.withdraw(units, only_automatic=True)


def _withdraw_automatic_gold(annotations: Sequence[Annotation]) -> None:
    """Withdraw the gold that these answers may upset. A co-author's, from a sheet or a blind tenth, only flag it."""
    answers = [annotation for annotation in annotations if not annotation.sheet_id]
    if Gold.objects.filter(pk__in=[answer.unit_id for answer in answers], basis__in=gold.AUTOMATIC).exists():
        tenths = set(BlindTenth.objects.values_list("pk", flat=True))
        gold.withdraw([answer.unit for answer in answers if answer.campaign_id not in tenths], only_automatic=True)


def _prepare(annotation: Annotation, reason: str) -> None:
    """Check the scheme, and set what follows from a change: its number, time, and the student's own scheme."""
    if annotation.scheme is not None:
        gold.check_fit(annotation.unit, annotation.scheme)
    annotation.text_revision, annotation.saved_at = annotation.unit.revision, timezone.now()
    if annotation.pk:
        annotation.number += 1
    if reason == Revision.Reason.CURATOR and annotation.state == Annotation.State.RETURNED:
        annotation.prompted = True
    if reason in (Revision.Reason.ANSWER, Revision.Reason.IMPORT) and not annotation.prompted:
        annotation.own_scheme = annotation.scheme


def _revision(annotation: Annotation, reason: str, by: User | None, token: str) -> Revision:
    answer = {name: getattr(annotation, name) for name in _ANSWER_FIELDS}
    origin = {"annotation_id": annotation.pk, "reason": reason, "by_id": by.pk if by else None, "token": token}
    return Revision(line_ids=annotation.unit.line_ids, **origin, **answer)
