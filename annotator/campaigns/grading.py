"""Each member's progress, pace and accuracy, and their answers for a curator to look through."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import median

from django.db import models
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.agreement import Figure, proportion
from annotator.models import Annotation, Basis, Campaign, Gold, Membership, Revision
from corpora.verse import Scheme

_State = Annotation.State


class Show(models.TextChoices):
    ALL = "all", _("All")
    REMARKS = "remarks", _("With a remark")
    DOUBT = "doubt", _("Doubts")
    COMMENT = "comment", _("Comments")
    BROKEN = "broken", _("Reported lines")
    SKIPPED = "skipped", _("Skipped")
    RETURNED = "returned", _("Sent back")
    UNLIKE_GOLD = "unlike_gold", _("Unlike adjudicated gold")


_DOUBT, _COMMENT, _BROKEN = Q(doubt=True), ~Q(comment=""), Q(broken_lines__0__isnull=False)
_FILTERS = {
    Show.ALL: Q(),
    Show.REMARKS: _DOUBT | _COMMENT | _BROKEN | Q(state=_State.SKIPPED),
    Show.DOUBT: _DOUBT,
    Show.COMMENT: _COMMENT,
    Show.BROKEN: _BROKEN,
    Show.SKIPPED: Q(state=_State.SKIPPED),
    Show.RETURNED: Q(state=_State.RETURNED),
}


@dataclass(slots=True)
class Record:
    """`states` counts the member's answers by state; `judged` are those with adjudicated gold, `right` equal it."""

    member: Membership
    states: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    doubts: int = 0
    judged: int = 0
    right: int = 0
    last_saved: datetime | None = None

    @property
    def pace(self) -> float | None:
        """The median, since a student who leaves the page open would ruin a mean."""
        return median(self.seconds) if self.seconds else None

    @property
    def minutes(self) -> float:
        return sum(self.seconds) / 60

    @property
    def practice(self) -> dict[str, int]:
        """The present or last try."""
        marks = [answer["right"] for answer in self.member.practice_answers]
        return {"right": sum(marks), "answered": len(marks)}

    @property
    def accuracy(self) -> Figure:
        return proportion(self.right, self.judged)


def members(campaign: Campaign) -> list[Membership]:
    found = campaign.memberships.select_related("user")
    return sorted(found, key=lambda member: (str(member.user).casefold(), member.pk))


def records(campaign: Campaign, people: Sequence[Membership]) -> list[Record]:
    by_user = {member.user_id: Record(member) for member in people}
    theirs = _live(campaign).filter(annotator__in=list(by_user))
    for who, state, seconds, doubt in theirs.values_list("annotator", "state", "seconds", "doubt"):
        record = by_user[who]
        record.states[state] += 1
        record.doubts += doubt
        if seconds and state != _State.SKIPPED:
            record.seconds.append(seconds)
    for _pk, who, right in _judge(campaign, theirs):
        by_user[who].judged += 1
        by_user[who].right += right
    # An annotation's own time also moves when a curator sends it back or edits its text.
    given = theirs.filter(revisions__reason=Revision.Reason.ANSWER, revisions__state=_State.SUBMITTED)
    for who, last in given.values_list("annotator").annotate(Max("revisions__saved_at")):
        by_user[who].last_saved = last
    return list(by_user.values())


def answers(campaign: Campaign, show: Show, *, member: Membership | None = None) -> QuerySet[Annotation]:
    """The latest first."""
    found = _live(campaign).filter(annotator=member.user_id) if member else _live(campaign)
    if show == Show.UNLIKE_GOLD:
        found = found.filter(pk__in=[pk for pk, _who, right in _judge(campaign, found) if not right])
    found = found.filter(_FILTERS.get(show, Q()))
    return found.select_related("unit__poem", "unit__gold", "annotator").order_by("-saved_at", "-pk")


def adjudicated(campaign: Campaign, answer: Annotation) -> Scheme | None:
    gold: Gold | None = getattr(answer.unit, "gold", None)
    return _as_asked(campaign, gold.scheme) if gold and gold.basis == Basis.CURATOR else None


def reported_lines(answer: Annotation) -> list[int]:
    return [index for index, line_id in enumerate(answer.unit.line_ids) if line_id in answer.broken_lines]


def progress_rows(campaign: Campaign) -> list[Sequence[object]]:
    """Return a header, then a row for each member. An undefined figure is left empty."""
    rows = [_progress_row(campaign, record) for record in records(campaign, members(campaign))]
    return [_COLUMNS, *([row[name] for name in _COLUMNS] for row in rows)]


_COLUMNS = (
    *("name", "username", "pseudonym", "role", "status", "quota", *_State.values, "doubts"),
    *("median_seconds", "total_minutes", "practice_passed", "practice_right", "practice_answered"),
    *("adjudicated", "equal_to_gold", "accuracy", "accuracy_low", "accuracy_high", "joined", "last_answer"),
)


def _progress_row(campaign: Campaign, record: Record) -> dict[str, object]:
    member, accuracy = record.member, record.accuracy
    return {state: record.states[state] for state in _State.values} | {
        "name": str(member.user),
        "username": member.user.username,
        "pseudonym": member.user.pseudonym,
        "role": member.role,
        "status": "set_aside" if member.set_aside else "active" if member.active else "dropped_out",
        "quota": campaign.quota,
        "doubts": record.doubts,
        "median_seconds": _rounded(record.pace, 1),
        "total_minutes": _rounded(record.minutes if record.seconds else None, 1),
        "practice_passed": ("yes" if member.practice_passed else "no") if campaign.practice else None,
        "practice_right": record.practice["right"] if campaign.practice else None,
        "practice_answered": record.practice["answered"] if campaign.practice else None,
        "adjudicated": record.judged,
        "equal_to_gold": record.right,
        "accuracy": _rounded(accuracy.value, 4),
        "accuracy_low": _rounded(accuracy.low, 4),
        "accuracy_high": _rounded(accuracy.high, 4),
        "joined": _stamp(member.joined_at),
        "last_answer": _stamp(record.last_saved),
    }


def _rounded(number: float | None, digits: int) -> float | None:
    return None if number is None else round(number, digits)


def _stamp(moment: datetime | None) -> str | None:
    return timezone.localtime(moment).isoformat(timespec="minutes") if moment else None


def _live(campaign: Campaign) -> QuerySet[Annotation]:
    return Annotation.objects.filter(campaign=campaign, unit__retired=False)


def _as_asked(campaign: Campaign, gold: Scheme) -> Scheme:
    """Nobody is wrong for leaving out an assonance that they were not asked to mark."""
    return gold if campaign.assonance else gold.without_assonance()


def _judge(campaign: Campaign, found: QuerySet[Annotation]) -> Iterator[tuple[int, int, bool]]:
    """Each own answer to a unit with a curator's gold: its id, its annotator, and whether it equals the gold."""
    judged = found.filter(unit__gold__basis=Basis.CURATOR, own_scheme__isnull=False).exclude(state=_State.SKIPPED)
    for pk, who, own, gold in judged.values_list("pk", "annotator", "own_scheme", "unit__gold__scheme"):
        if len(own) == len(gold):
            yield pk, who, own == _as_asked(campaign, gold)
