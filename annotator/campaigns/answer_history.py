"""Read from an answer's revisions when it was sent back, what came of that, and whether it can count as it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models import Annotation, Revision

_State, _Reason = Annotation.State, Revision.Reason
_SEATED = (_State.SUBMITTED, _State.RETURNED)


class Outcome(models.TextChoices):
    WAITING = "waiting", _("Not back yet")
    CHANGED = "changed", _("Came back changed")
    UNCHANGED = "unchanged", _("Came back unchanged")
    SKIPPED = "skipped", _("The student skipped it")
    WITHDRAWN = "withdrawn", _("A curator let it count as it was")
    HANDED_ON = "handed_on", _("Went to someone else")


@dataclass(slots=True)
class SendBack:
    """One time that a curator sent an answer back. `revision` says who, when and why."""

    revision: Revision
    outcome: Outcome = Outcome.WAITING
    ended_at: datetime | None = None


@dataclass(slots=True)
class SentBackCounts:
    """Counts answers that were sent back, each by the outcome of the last time."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.outcomes.total()

    @property
    def waiting(self) -> int:
        return self.outcomes[Outcome.WAITING]

    @property
    def parts(self) -> list[tuple[Outcome, int]]:
        return [(outcome, self.outcomes[outcome]) for outcome in Outcome if self.outcomes[outcome]]


def histories(answers: Iterable[Annotation]) -> dict[int, list[Revision]]:
    """Return the revisions of each answer by its id, the oldest first."""
    found = defaultdict(list)
    for revision in Revision.objects.filter(annotation__in=answers).select_related("by").order_by("number"):
        found[revision.annotation_id].append(revision)
    return found


def send_backs(history: Sequence[Revision]) -> list[SendBack]:
    """Return each time that a curator sent the answer back, the oldest first."""
    found: list[SendBack] = []
    unanswered: list[SendBack] = []
    for before, revision in pairwise(history):
        # Restoring work that was set aside also leaves an answer waiting, but asks nothing new.
        if revision.reason == _Reason.CURATOR and revision.state == _State.RETURNED and before.state in _SEATED:
            found.append(SendBack(revision))
            unanswered.append(found[-1])
        outcome = _outcome(before, revision)
        for each in unanswered:
            each.outcome, each.ended_at = outcome, None if outcome == Outcome.WAITING else revision.saved_at
        if outcome not in (Outcome.WAITING, Outcome.HANDED_ON):
            unanswered = []
    return found


def _outcome(before: Revision, revision: Revision) -> Outcome:
    """Return where an answer that was sent back stands after this revision."""
    if revision.state == _State.RETURNED:
        return Outcome.WAITING
    if revision.state == _State.SKIPPED:
        return Outcome.SKIPPED
    if revision.state != _State.SUBMITTED:
        return Outcome.HANDED_ON
    if revision.reason != _Reason.ANSWER:
        return Outcome.WITHDRAWN
    return Outcome.UNCHANGED if revision.scheme == before.scheme else Outcome.CHANGED


def awaits_student(history: Sequence[Revision]) -> bool:
    """Tell whether the student owes another look for a reason that undoing an edit would not remove."""
    for revision in reversed(history):
        if revision.state == _State.SUBMITTED:
            return False
        # The first revision of a split stanza's second half takes its state from the first half.
        if revision.state == _State.RETURNED and (revision.reason != _Reason.TEXT or revision.number == 1):
            return True
    return False


def fits_text(answer: Annotation, history: Sequence[Revision]) -> bool:
    """Tell whether the scheme is what the student would say of the present text."""
    if answer.scheme is None:
        return False
    submitted = [revision for revision in history if revision.state == _State.SUBMITTED]
    if submitted and submitted[-1].text_revision == answer.unit.revision:
        return True
    # An edit keeps the own scheme only if it certainly still holds. A later correction needs its lines back too.
    if answer.own_scheme is None:
        return False
    as_submitted = [(revision.scheme, revision.line_ids) for revision in submitted[-1:]]
    return answer.scheme == answer.own_scheme or (answer.scheme, answer.unit.line_ids) in as_submitted
