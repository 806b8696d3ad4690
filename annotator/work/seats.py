"""Claiming, renewing and giving back seats.

Every claim is a conditional UPDATE, so of two students only one gets a seat, on any database.
Transactions lock in one order: membership, unit, task, seat.
"""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Annotation, Membership, Seat, Task
from annotator.work.standing import own_annotations
from corpora.models import Unit

# Partners sit this many places to either side in the ring of active students.
_REACH = 2
# After this long, a begun poem goes to anyone before a fresh one does.
_LONG_WAIT = timedelta(days=3)
_CANDIDATES = 16


def lock(member: Membership) -> None:
    """Make the student's own requests take turns until the transaction ends, and refresh their standing."""
    row = Membership.objects.select_for_update(no_key=True).filter(pk=member.pk)
    member.active, member.set_aside = row.values_list("active", "set_aside").get()


def open_units(member: Membership, seat: Seat) -> list[int]:
    """The units that the seat lacks and the student can answer."""
    return [unit for unit, had in _lacking(member, seat.pk, seat.task.poem_id) if not had]


def calibration(member: Membership) -> Seat | None:
    """The student's own seat at the first calibration poem that they have not been through."""
    tasks = Task.objects.filter(campaign=member.campaign_id, calibration=True)
    # Most campaigns have none, and this question is much cheaper than the next.
    if not tasks.exists():
        return None
    units = _askable(member).filter(~Exists(_had(member)), poem=OuterRef("poem"))
    if not (task := tasks.filter(Exists(units)).order_by("order").first()):
        return None
    claimed = _claim_of(member) | {"done": False}
    return Seat.objects.update_or_create(task=task, number=member.user_id, defaults=claimed)[0]


def held(member: Membership) -> Seat | None:
    """A seat that the student holds and has work in, renewed. Those without any are given back."""
    for seat in _holding(member).select_related("task").order_by("task__order"):
        with transaction.atomic():
            if renew(member, seat.pk) and settle(member, seat.pk, seat.task.poem_id):
                return seat
    return None


def claim(member: Membership) -> Seat | None:
    """A new seat. Each try is a transaction of its own, so that claims never wait for each other in a circle."""
    while candidates := _candidates(member):
        for seat in candidates:
            with transaction.atomic():
                lock(member)
                if won := _holding(member).first() or _try(member, seat):
                    return won
    return None


def renew(member: Membership, seat_id: int) -> bool:
    """Also locks the seat. False if it has passed to someone else."""
    return bool(Seat.objects.filter(pk=seat_id, holder=member.user_id).update(**_claim_of(member)))


def take(member: Membership, unit: Unit, preferred: int | None) -> int | None:
    """The id of a seat with room for the student's answer to the unit, now theirs and locked."""
    answered = Annotation.objects.filter(seat=OuterRef("pk"), unit=unit.pk)
    roomy = Seat.objects.filter(~Exists(answered))
    if preferred and roomy.filter(pk=preferred, holder=member.user_id).update(**_claim_of(member)):
        return preferred
    shared = Q(task__calibration=False) | Q(number=member.user_id)
    usable = roomy.filter(_free() | Q(holder=member.user_id))
    seats = usable.filter(shared, task__campaign=member.campaign_id, task__poem=unit.poem_id).order_by("pk")
    ids = seats.values_list("pk", flat=True)
    return next((pk for pk in ids if usable.filter(pk=pk).update(**_claim_of(member))), None)


def settle(member: Membership, seat_id: int, poem_id: int) -> bool:
    """Whether the student has work left in their locked seat. If not, it is done, or goes back for others."""
    lacking = _lacking(member, seat_id, poem_id)
    if any(not had for _unit, had in lacking):
        return True
    seat = Seat.objects.filter(pk=seat_id)
    if lacking:
        seat.filter(task__calibration=False).update(holder=None, expires_at=None)
    else:
        seat.update(done=True)
    return False


def vacate(seat_id: int) -> None:
    """An answer is leaving the seat, so it is no longer done."""
    seat = Seat.objects.filter(pk=seat_id)
    if any(seat.select_for_update(no_key=True).values_list("done", flat=True)):
        seat.update(done=False, holder=None, expires_at=None)


def unfinished(member: Membership, *, for_them: bool) -> QuerySet[Seat]:
    """The shared seats that lack an answer; with `for_them`, one that the student could give."""
    answered = Annotation.objects.filter(seat=OuterRef(OuterRef("pk")), unit=OuterRef("pk"))
    wanted = [~Exists(answered), ~Exists(_had(member))] if for_them else [~Exists(answered)]
    units = _askable(member).filter(*wanted, poem=OuterRef("task__poem"))
    return Seat.objects.filter(task__campaign=member.campaign_id, task__calibration=False, done=False).filter(
        Exists(units)
    )


def _candidates(member: Membership) -> list[Seat]:
    """Poems that a partner has begun, then those left waiting long, then fresh ones, then any."""
    seats = unfinished(member, for_them=True).filter(_free()).select_related("task")
    partner = Seat.objects.filter(task=OuterRef("task"), holder__in=_partners(member))
    begun = seats.filter(task__begun_at__isnull=False).annotate(of_partner=Exists(partner))
    waiting = list(begun.order_by("-of_partner", "task__begun_at", "number")[:_CANDIDATES])
    long_ago = timezone.now() - _LONG_WAIT
    if urgent := [s for s in waiting if s.of_partner or (s.task.begun_at and s.task.begun_at < long_ago)]:
        return list(urgent)
    return list(seats.filter(task__begun_at=None).order_by("task__order", "number")[:_CANDIDATES]) or list(waiting)


def _partners(member: Membership) -> list[int]:
    students = Q(role=Membership.Role.STUDENT, active=True, set_aside=False) | Q(pk=member.pk)
    members = Membership.objects.filter(students, campaign=member.campaign_id).order_by("pk")
    ring = list(members.values_list("user", flat=True))
    place = ring.index(member.user_id)
    return [ring[(place + step) % len(ring)] for step in range(-_REACH, _REACH + 1) if step]


def _try(member: Membership, seat: Seat) -> Seat | None:
    fresh = Task.objects.filter(pk=seat.task_id, begun_at=None)
    # Someone who was quicker need not be a partner, so their poem's other seats are left alone.
    if seat.task.begun_at is None and not fresh.update(begun_at=timezone.now()):
        return None
    return seat if Seat.objects.filter(_free(), pk=seat.pk, done=False).update(**_claim_of(member)) else None


def _lacking(member: Membership, seat_id: int, poem_id: int) -> list[tuple[int, bool]]:
    """The units without an answer in the seat, each with whether the student has had it."""
    units = _askable(member).filter(poem=poem_id).values_list("pk", flat=True)
    answers = Annotation.objects.filter(unit__poem=poem_id).values_list(
        "unit", "seat", "campaign", "annotator", "state"
    )
    filled, had = set(), set()
    for unit, seat, campaign, annotator, state in answers:
        if seat == seat_id:
            filled.add(unit)
        if (campaign, annotator) == (member.campaign_id, member.user_id) and state != Annotation.State.SURPLUS:
            had.add(unit)
    return [(unit, unit in had) for unit in units if unit not in filled]


def _askable(member: Membership) -> QuerySet[Unit]:
    return Unit.with_hidden.filter(retired=False, scope=member.campaign.scope, lines__1__isnull=False)


def _had(member: Membership) -> QuerySet[Annotation]:
    """A surplus answer does not bar its unit: it may be needed after all, and then its student confirms it."""
    return own_annotations(member).filter(unit=OuterRef("pk")).exclude(state=Annotation.State.SURPLUS)


def _holding(member: Membership) -> QuerySet[Seat]:
    return Seat.objects.filter(
        holder=member.user_id, done=False, task__campaign=member.campaign_id, task__calibration=False
    )


def _free() -> Q:
    return Q(holder=None) | Q(expires_at__lte=timezone.now())


def _claim_of(member: Membership) -> dict[str, Any]:
    return {"holder_id": member.user_id, "expires_at": timezone.now() + timedelta(hours=member.campaign.claim_hours)}
