"""Let tasks and seats follow the stanzas that a split or a join has moved to another poem.

Every answer keeps a seat, and a student who has the stanzas open keeps a claim on them. If the other poem's seats are
too few for that, it gets more. Campaigns then plan both poems again, which adds and opens what is still missing.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Max
from django.utils import timezone

from annotator.models import Annotation, Seat, Task
from corpora.copying import unsaved_copy
from corpora.models import Poem, Unit


@dataclass
class _Pass:
    """A seat with the answers in it."""

    seat: Seat
    answers: list[Annotation] = field(default_factory=list)

    @property
    def units(self) -> set[int]:
        return {answer.unit_id for answer in self.answers}

    @property
    def people(self) -> set[int]:
        return {answer.annotator_id for answer in self.answers} | ({self.seat.holder_id or 0} - {0})

    @property
    def claimant(self) -> int | None:
        """Return the id of the student who is at work in the seat."""
        seat = self.seat
        is_claimed = not seat.done and seat.expires_at is not None and seat.expires_at > timezone.now()
        return seat.holder_id if is_claimed else None


def hand_over(source: Poem, target: Poem) -> None:
    """In each campaign, seat in the target poem's task the work that has moved there from the source poem."""
    for task in Task.with_hidden.filter(poem=source).select_related("campaign").order_by("pk"):
        other = Task.with_hidden.filter(campaign=task.campaign, poem=target).first()
        if other is None:
            other = unsaved_copy(task, poem=target)
            other.save()
        other.begun_at = other.begun_at or task.begun_at
        _move_work(task, other)
        _settle(other)
        if source.visible:
            _settle(task)


def _move_work(source: Task, target: Task) -> None:
    seats, needed = _passes(target), _needed(target)
    arriving = [
        _Pass(each.seat, [a for a in each.answers if a.unit.poem_id == target.poem_id]) for each in _passes(source)
    ]
    # Those who have a seat in both poems choose first, so that they end with one.
    people = {person for each in seats for person in each.people}
    for moving in sorted(arriving, key=lambda each: (not each.people & people, not each.claimant)):
        claimant = moving.claimant if needed - moving.units else None
        if target.calibration:
            _to_own_seats(moving, claimant, target)
        elif moving.answers or claimant:
            seat = _choose(seats, moving, claimant) or _Pass(_add_seat(target))
            _put(moving, claimant, seat.seat)
            # No seat takes two passes: the answers of one would fill the places that the other has open.
            seats = [each for each in seats if each is not seat]


def _choose(seats: list[_Pass], moving: _Pass, claimant: int | None) -> _Pass | None:
    """Return the seat that has room for the answers and the claim: the same student's if there is one."""
    roomy = [seat for seat in seats if not seat.units & moving.units]
    if claimant:
        roomy = [seat for seat in roomy if seat.claimant in (None, claimant)]
    return min(roomy, key=lambda seat: (not seat.people & moving.people, bool(seat.claimant)), default=None)


def _add_seat(task: Task) -> Seat:
    return Seat.objects.create(task=task, number=task.seats.aggregate(last=Max("number", default=-1))["last"] + 1)


def _to_own_seats(moving: _Pass, claimant: int | None, task: Task) -> None:
    """Move the work into a calibration poem, where each student has a seat whose number is their id."""
    for person in {answer.annotator_id for answer in moving.answers} | ({claimant} if claimant else set()):
        seat = Seat.objects.get_or_create(task=task, number=person, defaults={"holder_id": person})[0]
        own = [answer for answer in moving.answers if answer.annotator_id == person]
        _put(_Pass(moving.seat, own), claimant if claimant == person else None, seat)


def _put(moving: _Pass, claimant: int | None, seat: Seat) -> None:
    # A seat is no part of what an answer says, so this adds no revision.
    Annotation.objects.filter(pk__in=[answer.pk for answer in moving.answers]).update(seat=seat)
    if claimant:
        seat.holder_id, seat.expires_at, seat.done = claimant, moving.seat.expires_at, False
        seat.save()


def _settle(task: Task) -> None:
    """Mark the seats that lack nothing as done, and the task as not begun if no work is left in it."""
    seats, needed = _passes(task), _needed(task)
    for each in seats:
        if each.answers and needed <= each.units and not each.seat.done:
            each.seat.done, each.seat.holder_id = True, each.answers[-1].annotator_id
            each.seat.save()
    if not any(each.people for each in seats):
        task.begun_at = None
    task.save(update_fields=["begun_at"])


def _passes(task: Task) -> list[_Pass]:
    answers = defaultdict(list)
    for answer in Annotation.objects.filter(campaign=task.campaign_id, seat__task=task).select_related("unit"):
        answers[answer.seat_id].append(answer)
    return [_Pass(seat, answers[seat.pk]) for seat in task.seats.select_for_update(no_key=True).order_by("pk")]


def _needed(task: Task) -> set[int]:
    units = Unit.objects.filter(poem=task.poem_id, scope=task.campaign.scope, lines__1__isnull=False)
    return set(units.values_list("pk", flat=True))
