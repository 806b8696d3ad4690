"""What a student works on next, or why there is nothing."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotator.models import Membership, Task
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


def next_assignment(member: Membership, *, answered: int | None = None) -> Assignment | Stop:
    """Returned answers, then calibration, then a held seat, then a new one. Asking again gives the same.

    `answered` is `standing.answered(member)`, if the caller has it already.
    """
    if stop := member_status.why_barred(member):
        return stop
    if member.campaign.practice.strip() and not member.practice_passed:
        return Stop("practice", _("Your work begins once you have passed the practice round."))
    if returned := _returned(member):
        return returned
    while place := seats.calibration(member) or seats.held(member) or _within_quota(member, answered):
        if isinstance(place, Stop):
            return place
        # Empty only if its last unit was answered between choosing the seat and claiming it.
        if units := [unit for unit, had in seats.lacking(member, place.seat_id, place.poem_id).items() if not had]:
            kind = "calibration" if place.calibration else "poem"
            return Assignment(kind, place.poem_id, units, bool(place.blind), place.seat_id)
    return _why_nothing(member)


def assignment_to_revise(member: Membership, unit_id: int) -> Assignment | Stop:
    """One of the student's earlier answers, to change it."""
    if stop := member_status.why_barred(member):
        return stop
    own = member_status.own_annotations(member).filter(unit=unit_id, unit__retired=False)
    if (poem := own.values_list("unit__poem", flat=True).first()) is None:
        return Stop("no_answer", _("You have no answer there to revise."))
    return Assignment("revision", poem, [unit_id], _is_blind(member, poem))


def _returned(member: Membership) -> Assignment | None:
    if not (rows := sql.returned.rows(member.campaign_id, member.user_id)):
        return None
    first = rows[0][0]
    return Assignment("returned", first, [unit for poem, unit in rows if poem == first], _is_blind(member, first))


def _is_blind(member: Membership, poem_id: int) -> bool:
    return not sql.assisted.rows(member.campaign_id, poem_id)


def _within_quota(member: Membership, answered: int | None) -> seats.Place | Stop | None:
    quota = member.campaign.quota
    if quota is not None and (member_status.answered_count(member) if answered is None else answered) >= quota:
        return Stop("quota", _("You have reached your quota. Thank you!"))
    return seats.claim(member)


def _why_nothing(member: Membership) -> Stop:
    if seats.any_unfinished(member, for_them=True):
        return Stop(
            "held",
            _("Other students are working on all that is left. Look in again later: what they leave comes back."),
        )
    if seats.any_unfinished(member, for_them=False):
        return Stop("yours_done", _("You have done all that you can. What is left needs another annotator. Thank you!"))
    if not Task.objects.filter(campaign=member.campaign_id).exists():
        return Stop("no_poems", _("This campaign has no poems yet. Look in again later."))
    return Stop("done", _("Everything in this campaign has been annotated. Thank you!"))
