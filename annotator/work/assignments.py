"""Chooses what a student works on next, or says why there is nothing."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from annotator.models import Annotation, Membership, Revision, Task
from annotator.work import member_status, seats, sql
from annotator.work.member_status import Stop


@dataclass(frozen=True, slots=True)
class Assignment:
    """Some units of one poem. `kind` is returned, calibration, poem or revision."""

    kind: str
    poem_id: int
    unit_ids: list[int]
    blind: bool
    seat_id: int | None = None


def next_assignment(member: Membership, counts: dict[str, int] | None = None) -> Assignment | Stop:
    """Choose returned answers, then calibration, then a held seat, then a new one. Asking again gives the same.

    `counts` is `sql.count_answers(member)`, if the caller has it already.
    """
    if stop := member_status.why_barred(member):
        return stop
    if member.campaign.practice.strip() and not member.practice_passed:
        return Stop("practice", _("Your work begins once you have passed the practice round."))
    counts = sql.count_answers(member) if counts is None else counts
    if Annotation.State.RETURNED in counts and (returned := _returned(member)):
        return returned
    work = _new_work(member, counts)
    if isinstance(work, Stop) and Annotation.State.RETURNED in counts:
        return Stop(work.code, _("There is nothing new for you. What was sent back still waits under “Your answers”."))
    return work


def _new_work(member: Membership, counts: dict[str, int]) -> Assignment | Stop:
    quota = member.campaign.quota
    while True:
        seat = seats.calibration_seat(member) or seats.held_seat(member)
        if not seat and quota is not None and counts.get(Annotation.State.SUBMITTED, 0) >= quota:
            return Stop("quota", _("You have reached your quota. Thank you!"))
        seat = seat or seats.claim_seat(member)
        if not seat:
            return _why_nothing(member)
        # Empty only if its last unit was answered between choosing the seat and claiming it.
        if units := [unit for unit, done in sql.unanswered_in_seat(member, seat.seat_id).items() if not done]:
            kind = "calibration" if seat.calibration else "poem"
            return Assignment(kind, seat.poem_id, units, bool(seat.blind), seat.seat_id)


def assignment_to_revise(member: Membership, unit_id: int) -> Assignment | Stop:
    """Return one of the student's earlier answers, to change it."""
    if stop := member_status.why_barred(member):
        return stop
    own = member_status.own_annotations(member).filter(unit=unit_id)
    if (poem := own.values_list("unit__poem", flat=True).first()) is None:
        return Stop("no_answer", _("You have no answer there to revise."))
    return Assignment("revision", poem, [unit_id], _is_blind(member, poem))


def _returned(member: Membership) -> Assignment | None:
    """Return the answers that were sent back and not skipped since, in the first poem that has any."""
    history = Revision.objects.filter(annotation=OuterRef("pk"))
    # Such a skip is the revision without a scheme that `answers` has put before the answer that stands.
    skipped = history.filter(number=OuterRef("number") - 1, state=Annotation.State.RETURNED, scheme=None)
    kept = history.filter(number=OuterRef("number"), reason=Revision.Reason.KEPT)
    returned = member_status.own_annotations(member).filter(state=Annotation.State.RETURNED)
    returned = returned.exclude(Exists(skipped) & Exists(kept))
    if not (rows := list(returned.order_by("pk").values_list("unit__poem", "unit"))):
        return None
    first = rows[0][0]
    return Assignment("returned", first, [unit for poem, unit in rows if poem == first], _is_blind(member, first))


def _is_blind(member: Membership, poem_id: int) -> bool:
    return not Task.objects.filter(campaign=member.campaign_id, poem=poem_id, blind=False, calibration=False).exists()


def _why_nothing(member: Membership) -> Stop:
    if sql.any_work_left(member, for_them=True):
        return Stop(
            "held",
            _("Other students are working on all that is left. Look in again later: what they leave comes back."),
        )
    if sql.any_work_left(member, for_them=False):
        return Stop("yours_done", _("You have done all that you can. What is left needs another annotator. Thank you!"))
    if not Task.objects.filter(campaign=member.campaign_id).exists():
        return Stop("no_poems", _("This campaign has no poems yet. Look in again later."))
    return Stop("done", _("Everything in this campaign has been annotated. Thank you!"))
