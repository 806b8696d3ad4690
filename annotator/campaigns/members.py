"""Carry out a curator's decisions about a member, with what follows for their answers and seats."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.campaigns import answer_history, planning
from annotator.models import Annotation, Membership, Revision, Seat, Task, User
from annotator.web.names import Names
from annotator.work import member_status
from corpora.models import Poem
from corpora.verse import InputError

_State = Annotation.State
_SEATED = (_State.SUBMITTED, _State.RETURNED)


def set_role(member: Membership, role: str, *, by: User) -> None:
    _refuse_lockout(member, by)
    _store(member, role=role)


def drop_out(member: Membership, *, by: User) -> None:
    """End their part. Their answers still count; what they had claimed or been sent back goes to others."""
    _refuse_lockout(member, by)
    _store(member, active=False)
    hand_to_others(member, by=by)


def readmit(member: Membership, *, by: User) -> None:
    """Undo `drop_out`. What had been sent back to them waits for them again, unless someone else has taken it."""
    if not member.user.is_active and member.user.kind == User.Kind.PERSON:
        raise InputError(_("This account was removed, so it cannot take part again."))
    _store(member, active=True)
    if not member.set_aside:
        restore(member, by=by)


def set_aside(member: Membership, *, by: User) -> int:
    """Stop all their answers from counting, so that others do them again. Return how many there were."""
    _store(member, set_aside=True)
    return hand_to_others(member, by=by)


def restore(member: Membership, *, by: User) -> Counter[str]:
    """Undo `set_aside` wherever nobody else has taken the place. Counts the answers by their new state."""
    states = Counter[str]()
    for batch in planning.chunks(_unit_ids(restorable_answers(member))):
        states += _restore_batch(member, batch, by)
    _store(member, set_aside=False)
    return states


def restorable_answers(member: Membership) -> QuerySet[Annotation]:
    """Return their answers that `restore` would bring back."""
    return _answers(member).filter(state=_State.SET_ASIDE, unit__retired=False)


def follow_text(poem: Poem, *, by: User | None) -> None:
    """Let the answers count again that a curator's decision could not reach while the poem had another text."""
    waiting = Annotation.objects.filter(unit__poem=poem, unit__retired=False, campaign__isnull=False)
    waiting = waiting.filter(state__in=(_State.SET_ASIDE, _State.RETURNED))
    members = Membership.objects.filter(campaign__corpus=poem.corpus_id, user__in=waiting.values("annotator"))
    for member in members.filter(set_aside=False).order_by("pk"):
        theirs = waiting.filter(campaign=member.campaign_id, annotator=member.user_id)
        _resubmit_fitting(_lock_answers(theirs.filter(state=_State.RETURNED), _unit_ids(theirs)), by)
        _restore_batch(member, _unit_ids(theirs), by)


def _resubmit_fitting(returned: Sequence[Annotation], by: User | None) -> None:
    """Let those answers count that wait only because of an edit which has been undone."""
    histories = answer_history.histories(returned)
    fitting = [answer for answer in returned if _can_count(answer, histories[answer.pk])]
    for answer in fitting:
        answer.state, answer.note = _State.SUBMITTED, ""
    annotations.save(fitting, Revision.Reason.TEXT, by=by)


def _can_count(answer: Annotation, history: Sequence[Revision]) -> bool:
    return answer_history.fits_text(answer, history) and not answer_history.awaits_student(history)


def blocking_answers(member: Membership) -> QuerySet[Annotation]:
    """Return their answers that keep a seat although they will never count."""
    if member.set_aside:
        return _answers(member).filter(state__in=_SEATED)
    return Annotation.objects.none() if member.active else _answers(member).filter(state=_State.RETURNED)


def hand_to_others(member: Membership, *, by: User | None = None) -> int:
    """Hand to others what a member who has left, or whose work is set aside, still holds."""
    if member.active and not member.set_aside:
        return 0
    planning.reopen(Seat.objects.filter(task__campaign=member.campaign_id, holder=member.user_id, done=False))
    count = 0
    for batch in planning.chunks(_unit_ids(blocking_answers(member))):
        with transaction.atomic():
            answers = _lock_answers(blocking_answers(member), batch)
            seats = Seat.objects.filter(pk__in={answer.seat_id for answer in answers if answer.seat_id})
            for answer in answers:
                answer.state, answer.seat = _State.SET_ASIDE, None
            annotations.save(answers, Revision.Reason.CURATOR, by=by)
            planning.reopen(seats)
        count += sum(not answer.unit.retired for answer in answers)
    return count


@transaction.atomic
def send_back(member: Membership, unit_id: int, note: str, *, by: User, number: int | None = None) -> None:
    """Put an answer first in its student's queue. `number` is the revision that the curator was looking at."""
    if not member.active or member.set_aside:
        raise InputError(_("%s is not working on this campaign, so nothing can be sent back.") % Names()(member.user))
    if member_status.why_barred(member):
        raise InputError(_("The campaign is closed or past its deadline, so the student could not answer again."))
    answers = _lock_answers(_answers(member).filter(state__in=_SEATED, unit__retired=False), [unit_id])
    if not answers:
        raise InputError(_("Only an answer that counts can be sent back."))
    if number not in (None, answers[0].number):
        raise InputError(_("This answer has changed since you opened the page. Look at it again."))
    answers[0].state, answers[0].note = _State.RETURNED, note
    annotations.save(answers, Revision.Reason.CURATOR, by=by)


@transaction.atomic
def undo_send_back(member: Membership, unit_id: int, *, by: User) -> None:
    """Let an answer that was sent back count again as it was."""
    answers = _lock_answers(_answers(member).filter(state=_State.RETURNED, unit__retired=False), [unit_id])
    if not answers or not answer_history.fits_text(answers[0], answer_history.histories(answers)[answers[0].pk]):
        raise InputError(_("This answer is not waiting for its student, or its text has changed since."))
    answers[0].state, answers[0].note = _State.SUBMITTED, ""
    annotations.save(answers, Revision.Reason.CURATOR, by=by)


def _refuse_lockout(member: Membership, by: User) -> None:
    if member.user_id == by.pk and not by.is_curator:
        raise InputError(_("That would lock you out of this page. Another curator can do it."))


def _store(member: Membership, **fields: Any) -> None:
    Membership.objects.filter(pk=member.pk).update(**fields)
    member.refresh_from_db(fields=list(fields))


def _answers(member: Membership) -> QuerySet[Annotation]:
    return Annotation.objects.filter(campaign=member.campaign_id, annotator=member.user_id)


def _unit_ids(answers: QuerySet[Annotation]) -> list[int]:
    return list(answers.order_by("unit__poem", "unit").values_list("unit", flat=True))


def _lock_answers(answers: QuerySet[Annotation], unit_ids: Sequence[int]) -> list[Annotation]:
    units = annotations.lock(unit_ids)
    found = list(answers.filter(unit__in=unit_ids).order_by("unit"))
    for answer in found:
        answer.unit = units[answer.unit_id]
    return found


@transaction.atomic
def _restore_batch(member: Membership, unit_ids: Sequence[int], by: User | None) -> Counter[str]:
    answers = _lock_answers(restorable_answers(member), unit_ids)
    histories = answer_history.histories(answers)
    seating = _SeatFinder(member, {answer.unit.poem_id for answer in answers})
    changed = defaultdict(list)
    for answer in answers:
        stands = _can_count(answer, histories[answer.pk])
        if not stands and not member.active:
            continue
        answer.seat = seating.place(answer)
        answer.state = _State.SURPLUS if not answer.seat else _State.SUBMITTED if stands else _State.RETURNED
        if stands:
            answer.note = ""
        elif answer.state == _State.RETURNED and not answer.note:
            answer.note = _("The text has changed since you answered.")
        # As a curator's return, it would mark the student's next answer as prompted.
        asked = answer.prompted and answer_history.awaits_student(histories[answer.pk])
        for_text = answer.state == _State.RETURNED and not asked
        changed[Revision.Reason.TEXT if for_text else Revision.Reason.CURATOR].append(answer)
    for reason, group in changed.items():
        annotations.save(group, reason, by=by)
    seating.close_full_seats()
    return Counter(answer.state for group in changed.values() for answer in group)


class _SeatFinder:
    """Finds seats for one member's restored answers, without taking any from someone who is working on it."""

    def __init__(self, member: Membership, poems: set[int]) -> None:
        self._member, self._poems = member, poems
        self._tasks = {t.poem_id: t for t in Task.objects.filter(campaign=member.campaign_id, poem__in=poems)}
        self._seats: dict[int, list[Seat]] = defaultdict(list)
        for seat in Seat.objects.select_for_update(no_key=True).filter(task__in=self._tasks.values()).order_by("pk"):
            self._seats[seat.task_id].append(seat)
        seated = Annotation.objects.filter(campaign=member.campaign_id, unit__poem__in=poems, state__in=_SEATED)
        rows = list(seated.values_list("seat", "unit"))
        self._filled, self._answers = set(rows), Counter(unit for _seat, unit in rows)
        self._own = set(seated.filter(annotator=member.user_id).values_list("seat", flat=True))
        self._used: dict[Seat, int] = {}

    def place(self, answer: Annotation) -> Seat | None:
        if not (task := self._tasks.get(answer.unit.poem_id)):
            return None
        if seat := self._own_seat(task) if task.calibration else self._free_seat(task, answer.unit_id):
            self._filled.add((seat.pk, answer.unit_id))
            self._used[seat] = task.poem_id
        return seat

    def close_full_seats(self) -> None:
        needed = defaultdict(list)
        for poem, unit in planning.units(self._member.campaign).filter(poem__in=self._poems).values_list("poem", "pk"):
            needed[poem].append(unit)
        full = [seat.pk for seat, poem in self._used.items() if all((seat.pk, u) in self._filled for u in needed[poem])]
        Seat.objects.filter(pk__in=full).update(done=True, holder=self._member.user_id)

    def _own_seat(self, task: Task) -> Seat:
        """Return the member's calibration seat, whose number is their id."""
        user = self._member.user_id
        return Seat.objects.get_or_create(task=task, number=user, defaults={"holder_id": user})[0]

    def _free_seat(self, task: Task, unit: int) -> Seat | None:
        seats = self._seats[task.pk]
        if self._answers[unit] >= len(seats):
            return None
        free = [seat for seat in seats if (seat.pk, unit) not in self._filled and not self._in_use(seat)]
        return min(free, key=lambda seat: seat not in self._used and seat.pk not in self._own, default=None)

    def _in_use(self, seat: Seat) -> bool:
        claimed = seat.holder_id not in (None, self._member.user_id) and not seat.done
        return claimed and (seat.expires_at is None or seat.expires_at > timezone.now())
