"""Claims, renews and gives back seats. A seat is one student's pass through one poem: see docs/work.md.

Every claim is a conditional UPDATE, so of two students only one gets a seat, on any database.
Transactions lock in one order: membership, unit, task, seat.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, Q, When
from django.utils import timezone

from annotator.models import Membership, Seat, Task
from annotator.work import sql
from annotator.work.sql import OpenSeat
from corpora.models import Unit

# Where a student's partners sit in the ring of active students.
_NEIGHBOURS = (-2, -1, 1, 2)
# After this long, a begun poem goes to anyone before a fresh one does.
_LONG_WAIT = timedelta(days=3)


def calibration_seat(member: Membership) -> OpenSeat | None:
    """Return the student's own seat at the first calibration poem that they have not been through."""
    if not (found := sql.next_calibration_task(member)):
        return None
    task_id, poem_id = found
    claimed = _claim_by(member) | {"done": False}
    seat, _is_new = Seat.objects.update_or_create(task_id=task_id, number=member.user_id, defaults=claimed)
    return OpenSeat(seat.pk, task_id, poem_id, blind=True, calibration=True)


def held_seat(member: Membership) -> OpenSeat | None:
    """Return a seat that the student holds and has work in, renewed. Those without any are given back."""
    for seat in sql.held_seats(member):
        with transaction.atomic():
            if keep_or_give_back(member, seat.seat_id):
                return seat
    return None


def claim_seat(member: Membership) -> OpenSeat | None:
    """Claim a new seat. Each try is a transaction of its own, so that claims never wait for each other in a circle."""
    while True:
        candidates, unbegun = _candidates(member)
        if not candidates:
            return None
        for seat in candidates:
            with transaction.atomic():
                sql.lock_member(member)
                if held := sql.held_seats(member):  # the student's other tab was quicker
                    return held[0]
                if _try_to_claim(member, seat, unbegun):
                    return seat


def seat_for_answer(member: Membership, unit: Unit, preferred: int | None) -> int | None:
    """Find a seat for the student's answer to the locked unit, and leave it as it will be with that answer."""
    if preferred and sql.renew_claim(member, preferred, _claim_end(member)) and _make_room(member, preferred, unit):
        return preferred
    usable = Seat.objects.filter(_is_free() | Q(holder=member.user_id))
    of_poem = usable.filter(task__campaign=member.campaign_id, task__poem=unit.poem_id)
    open_to_them = of_poem.filter(Q(task__calibration=False) | Q(number=member.user_id))
    # After a split or a join, the student's own seat in the unit's poem is another than the one that went out.
    own_first = Case(When(holder=member.user_id, then=0), default=1)
    for pk in open_to_them.exclude(annotations__unit=unit.pk).order_by(own_first, "pk").values_list("pk", flat=True):
        if usable.filter(pk=pk).update(**_claim_by(member)) and _make_room(member, pk, unit):
            return int(pk)
    return None


def keep_or_give_back(member: Membership, seat_id: int) -> bool:
    """Tell whether the student still holds the seat and has work in it. Call in a transaction."""
    is_theirs = sql.renew_claim(member, seat_id, _claim_end(member))
    return is_theirs and _settle(seat_id, sql.unanswered_in_seat(member, seat_id))


def reopen(seat_id: int) -> None:
    """Open a finished seat to everyone again, because an answer is leaving it."""
    seat = Seat.objects.filter(pk=seat_id)
    if any(seat.select_for_update(no_key=True).values_list("done", flat=True)):
        seat.update(done=False, holder=None, expires_at=None)


def _make_room(member: Membership, seat_id: int, unit: Unit) -> bool:
    """Tell whether the locked seat lacks this unit. If so, settle the seat as if it had the answer."""
    unanswered = sql.unanswered_in_seat(member, seat_id)
    if unanswered.pop(unit.pk, None) is None:
        return False
    _settle(seat_id, unanswered)
    return True


def _settle(seat_id: int, unanswered: dict[int, bool]) -> bool:
    """Tell whether the holder has work in the locked seat. If not, mark it done, or free it for others."""
    if not all(unanswered.values()):
        return True
    if unanswered:
        Seat.objects.filter(pk=seat_id, task__calibration=False).update(holder=None, expires_at=None)
    else:
        Seat.objects.filter(pk=seat_id).update(done=True)
    return False


def _candidates(member: Membership) -> tuple[list[OpenSeat], bool]:
    """Return seats in poems that a partner has begun, else that wait long, else unbegun (with True), else any."""
    now = timezone.now()
    if seats := sql.claimable_begun_by(member, _partners(member)):
        return seats, False
    if seats := sql.claimable_begun_before(member, now - _LONG_WAIT):
        return seats, False
    if seats := sql.claimable_unbegun(member):
        return seats, True
    # Others may have begun the last fresh poems since `now`, by a clock of their own.
    return sql.claimable_begun_before(member, now + _LONG_WAIT), False


def _partners(member: Membership) -> list[int]:
    """Return the ids of the students who joined just before and after this one."""
    working = Q(role=Membership.Role.STUDENT, active=True, set_aside=False) | Q(pk=member.pk)
    members = Membership.objects.filter(working, campaign=member.campaign_id).order_by("pk")
    ring = list(members.values_list("user", flat=True))
    place = ring.index(member.user_id)
    return [ring[(place + step) % len(ring)] for step in _NEIGHBOURS]


def _try_to_claim(member: Membership, seat: OpenSeat, unbegun: bool) -> bool:
    # Someone who began the poem meanwhile need not be a partner, so its other seats are left alone.
    if unbegun and not Task.with_hidden.filter(pk=seat.task_id, begun_at=None).update(begun_at=timezone.now()):
        return False
    return bool(Seat.objects.filter(_is_free(), pk=seat.seat_id, done=False).update(**_claim_by(member)))


def _is_free() -> Q:
    return Q(holder=None) | Q(expires_at__lte=timezone.now())


def _claim_by(member: Membership) -> dict[str, Any]:
    return {"holder_id": member.user_id, "expires_at": _claim_end(member)}


def _claim_end(member: Membership) -> datetime:
    return timezone.now() + timedelta(hours=member.campaign.claim_hours)
