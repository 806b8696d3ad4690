"""Claiming, renewing and giving back seats.

Every claim is a conditional UPDATE, so of two students only one gets a seat, on any database.
Transactions lock in one order: membership, unit, task, seat.
"""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.models import Membership, Seat
from annotator.work import sql
from corpora.models import Unit

# Where a student's partners sit in the ring of active students.
_NEIGHBOURS = (-2, -1, 1, 2)
# After this long, a begun poem goes to anyone before a fresh one does.
_LONG_WAIT = timedelta(days=3)


class Place(NamedTuple):
    """A seat, with what it takes to hand it out."""

    seat_id: int
    task_id: int
    poem_id: int
    blind: bool
    calibration: bool = False


def lock(member: Membership) -> None:
    """Make the student's own requests take turns until the transaction ends, and refresh their standing."""
    member.active, member.set_aside = map(bool, sql.locked_standing.rows(member.pk)[0])


def lacking(member: Membership, seat_id: int, poem_id: int) -> dict[int, bool]:
    """The units without an answer in the seat, each with whether the student has had it."""
    return dict(sql.lacking.rows(*_who(member), seat_id, poem_id))


def calibration(member: Membership) -> Place | None:
    """The student's own seat at the first calibration poem that they have not been through."""
    for task, poem in sql.calibration.rows(*_who(member)):
        claimed = _claim_of(member) | {"done": False}
        seat, _new = Seat.objects.update_or_create(task_id=task, number=member.user_id, defaults=claimed)
        return Place(seat.pk, task, poem, blind=True, calibration=True)
    return None


def held(member: Membership) -> Place | None:
    """A seat that the student holds and has work in, renewed. Those without any are given back."""
    for place in _holding(member):
        with transaction.atomic():
            if renew(member, place.seat_id) and settle(place.seat_id, lacking(member, place.seat_id, place.poem_id)):
                return place
    return None


def claim(member: Membership) -> Place | None:
    """A new seat. Each try is a transaction of its own, so that claims never wait for each other in a circle."""
    while True:
        rows, fresh = _candidates(member)
        if not rows:
            return None
        for row in rows:
            with transaction.atomic():
                lock(member)
                # The student's other tab may have been quicker.
                if won := next(iter(_holding(member)), None) or _try(member, Place(*row), fresh):
                    return won


def renew(member: Membership, seat_id: int) -> bool:
    """Also locks the seat. False if it has passed to someone else."""
    return bool(sql.renew.run(seat_id, member.user_id, _expiry(member)))


def take(member: Membership, unit: Unit, preferred: int | None) -> int | None:
    """Find a seat for the student's answer to the locked unit, and leave it as it will be with that answer."""
    if preferred and renew(member, preferred) and _fill(member, preferred, unit):
        return preferred
    usable = Seat.objects.filter(_free() | Q(holder=member.user_id))
    for pk in _with_room(member, usable, unit).values_list("pk", flat=True):
        if usable.filter(pk=pk).update(**_claim_of(member)) and _fill(member, pk, unit):
            return int(pk)
    return None


def settle(seat_id: int, left: dict[int, bool]) -> bool:
    """Whether the holder has work in a locked seat that lacks `left`. If not, it is done, or goes back for others."""
    if not all(left.values()):
        return True
    if left:
        Seat.objects.filter(pk=seat_id, task__calibration=False).update(holder=None, expires_at=None)
    else:
        sql.finish.run(seat_id)
    return False


def vacate(seat_id: int) -> None:
    """An answer is leaving the seat, so it is no longer done."""
    seat = Seat.objects.filter(pk=seat_id)
    if any(seat.select_for_update(no_key=True).values_list("done", flat=True)):
        seat.update(done=False, holder=None, expires_at=None)


def any_unfinished(member: Membership, *, for_them: bool) -> bool:
    """Whether a shared seat lacks an answer; with `for_them`, one that the student could give."""
    if for_them:
        return bool(sql.unfinished_for.rows(*_who(member)))
    return bool(sql.unfinished.rows(member.campaign_id, member.campaign.scope))


def _fill(member: Membership, seat_id: int, unit: Unit) -> bool:
    left = lacking(member, seat_id, unit.poem_id)
    if left.pop(unit.pk, None) is None:
        return False
    settle(seat_id, left)
    return True


def _with_room(member: Membership, seats: QuerySet[Seat], unit: Unit) -> QuerySet[Seat]:
    open_to_them = Q(task__calibration=False) | Q(number=member.user_id)
    of_poem = seats.filter(open_to_them, task__campaign=member.campaign_id, task__poem=unit.poem_id)
    return of_poem.exclude(annotations__unit=unit.pk).order_by("pk")


def _candidates(member: Membership) -> tuple[list[Any], bool]:
    """Poems that a partner has begun, then those left waiting long, then fresh ones (with True), then any."""
    now = timezone.now()
    asker = (*_who(member), now)
    if rows := sql.begun_by.rows(*asker, *_partners(member)):
        return rows, False
    if rows := sql.begun_before.rows(*asker, now - _LONG_WAIT):
        return rows, False
    if rows := sql.next_fresh.rows(*asker) or sql.fresh.rows(*asker):
        return rows, True
    # Others may have begun the last fresh poems since `now`, by a clock of their own.
    return sql.begun_before.rows(*asker, now + _LONG_WAIT), False


def _partners(member: Membership) -> list[int]:
    ring = [user for (user,) in sql.ring.rows(member.campaign_id, member.user_id)]
    place = ring.index(member.user_id)
    return [ring[(place + step) % len(ring)] for step in _NEIGHBOURS]


def _try(member: Membership, place: Place, fresh: bool) -> Place | None:
    # Someone who was quicker need not be a partner, so their poem's other seats are left alone.
    if fresh and not sql.begin.run(place.task_id, timezone.now()):
        return None
    return place if sql.claim.run(place.seat_id, member.user_id, _expiry(member), timezone.now()) else None


def _holding(member: Membership) -> list[Place]:
    return [Place(*row) for row in sql.holding.rows(member.campaign_id, member.user_id)]


def _who(member: Membership) -> tuple[int, int, str]:
    return member.campaign_id, member.user_id, member.campaign.scope


def _free() -> Q:
    return Q(holder=None) | Q(expires_at__lte=timezone.now())


def _claim_of(member: Membership) -> dict[str, Any]:
    return {"holder_id": member.user_id, "expires_at": _expiry(member)}


def _expiry(member: Membership) -> datetime:
    return timezone.now() + timedelta(hours=member.campaign.claim_hours)
