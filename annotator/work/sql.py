"""What every answer and every claim asks the database. The arguments are blanks: see `Prepared`."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.sql import Query

from annotator._prepared import Prepared, update
from annotator.models import Annotation, Membership, Seat, Task
from corpora.models import Poem, Unit
from scoring.models import Suggestion

_State = Annotation.State
_Rows = QuerySet[Any, Any]
_CANDIDATES = 6


@Prepared
def locked_standing(member: Any) -> _Rows:
    return Membership.objects.select_for_update(no_key=True).filter(pk=member).values_list("active", "set_aside")


@Prepared
def locked_unit(unit: Any) -> _Rows:
    """The lock of `annotations.lock`."""
    return Unit.with_hidden.select_for_update(no_key=True).filter(pk=unit)


@Prepared
def own_answer(campaign: Any, user: Any, unit: Any) -> _Rows:
    return _own(campaign, user).filter(unit=unit)


@Prepared
def own_answers_to_poem(campaign: Any, user: Any, poem: Any) -> _Rows:
    return _own(campaign, user).filter(unit__in=Unit.with_hidden.filter(poem=poem))


@Prepared
def answered(campaign: Any, user: Any) -> _Rows:
    counted = _own(campaign, user).filter(state=_State.SUBMITTED, unit__retired=False)
    return counted.values("campaign").annotate(count=Count("pk")).values_list("count")


@Prepared
def returned(campaign: Any, user: Any) -> _Rows:
    found = _own(campaign, user).filter(state=_State.RETURNED, unit__retired=False)
    return found.order_by("pk").values_list("unit__poem", "unit")


@Prepared
def units(poem: Any, scope: Any) -> _Rows:
    return Unit.with_hidden.filter(poem=poem, scope=scope, retired=False).order_by("position")


@Prepared
def poem(pk: Any) -> _Rows:
    return Poem.with_hidden.filter(pk=pk)


@Prepared
def suggestions(poem: Any) -> _Rows:
    return Suggestion.objects.filter(unit__poem=poem)


@Prepared
def assisted(campaign: Any, poem: Any) -> _Rows:
    return Task.objects.filter(campaign=campaign, poem=poem, blind=False, calibration=False).values_list("pk")


@Prepared
def helped_elsewhere(campaign: Any, user: Any, poem: Any) -> _Rows:
    """In other campaigns: their answers to the poem that were given beside a suggestion, or their claim to it."""
    of_poem = Unit.with_hidden.filter(poem=poem)
    given = Annotation.objects.filter(unit__in=of_poem, revisions__shown_scheme__isnull=False)
    # Reaching the campaign through its tasks makes the database start from the poem, not from all the student's work.
    tasks = Task.objects.filter(poem=poem).exclude(campaign=campaign)
    answered = Exists(given.filter(campaign=OuterRef("campaign"), annotator=user))
    claimed = Q(Exists(Seat.objects.filter(task=OuterRef("pk"), holder=user, done=False)), blind=False)
    return tasks.filter(answered | claimed).values_list("pk")[:1]


@Prepared
def lacking(campaign: Any, user: Any, scope: Any, seat: Any, poem: Any) -> _Rows:
    """The units without an answer in the seat, each with whether the student has had it."""
    unanswered = _askable(scope).filter(~_answered_in(seat), poem=poem)
    return unanswered.annotate(had=_had(campaign, user)).values_list("pk", "had")


@Prepared
def calibration(campaign: Any, user: Any, scope: Any) -> _Rows:
    left = _askable(scope).filter(~_had(campaign, user), poem=OuterRef("poem"))
    tasks = Task.objects.filter(campaign=campaign, calibration=True).filter(Exists(left))
    return tasks.order_by("order").values_list("pk", "poem")[:1]


@Prepared
def holding(campaign: Any, user: Any) -> _Rows:
    return _places(_shared(campaign).filter(holder=user).order_by("task__order"))


@Prepared
def ring(campaign: Any, user: Any) -> _Rows:
    working = Q(role=Membership.Role.STUDENT, active=True, set_aside=False) | Q(user=user)
    return Membership.objects.filter(working, campaign=campaign).order_by("pk").values_list("user")


@Prepared
def begun_by(campaign: Any, user: Any, scope: Any, now: Any, one: Any, two: Any, three: Any, four: Any) -> _Rows:
    theirs = Seat.objects.filter(Q(holder=one) | Q(holder=two) | Q(holder=three) | Q(holder=four)).values("task")
    # Any of them will do, and without an order the database can stop at the first few.
    return _places(_claimable(campaign, user, scope, now).filter(task__in=theirs))


@Prepared
def begun_before(campaign: Any, user: Any, scope: Any, now: Any, time: Any) -> _Rows:
    begun = _claimable(campaign, user, scope, now).filter(task__begun_at__lte=time)
    return _places(begun.order_by("task__begun_at", "task__order", "number"))


@Prepared
def next_fresh(campaign: Any, user: Any, scope: Any, now: Any) -> _Rows:
    """The first of `fresh`, or nothing. PostgreSQL would check every seat of a new campaign before it sorts them."""
    unbegun = Task.objects.filter(campaign=campaign, calibration=False, begun_at=None).order_by("order")
    seats = _claimable(campaign, user, scope, now).filter(task__in=unbegun.values("pk")[:_CANDIDATES])
    return _places(seats.order_by("task__order", "number"))


@Prepared
def fresh(campaign: Any, user: Any, scope: Any, now: Any) -> _Rows:
    unbegun = _claimable(campaign, user, scope, now).filter(task__begun_at=None)
    return _places(unbegun.order_by("task__order", "number"))


@Prepared
def unfinished_for(campaign: Any, user: Any, scope: Any) -> _Rows:
    return _unfinished(campaign, scope, ~_had(campaign, user)).values_list("pk")[:1]


@Prepared
def unfinished(campaign: Any, scope: Any) -> _Rows:
    return _unfinished(campaign, scope).values_list("pk")[:1]


@Prepared
def begin(task: Any, now: Any) -> Query:
    return update(Task.objects.filter(pk=task, begun_at=None), begun_at=now)


@Prepared
def claim(seat: Any, user: Any, until: Any, now: Any) -> Query:
    free = Seat.objects.filter(Q(holder=None) | Q(expires_at__lte=now), pk=seat, done=False)
    return update(free, holder=user, expires_at=until)


@Prepared
def renew(seat: Any, user: Any, until: Any) -> Query:
    return update(Seat.objects.filter(pk=seat, holder=user), expires_at=until)


@Prepared
def finish(seat: Any) -> Query:
    return update(Seat.objects.filter(pk=seat), done=True)


def _places(seats: QuerySet[Seat]) -> _Rows:
    return seats.values_list("pk", "task", "task__poem", "task__blind")[:_CANDIDATES]


def _claimable(campaign: Any, user: Any, scope: Any, now: Any) -> QuerySet[Seat]:
    """Free or expired, with a unit that is unanswered in it and that the student has not had."""
    return _unfinished(campaign, scope, ~_had(campaign, user)).filter(Q(holder=None) | Q(expires_at__lte=now))


def _unfinished(campaign: Any, scope: Any, *wanted: Any) -> QuerySet[Seat]:
    left = _askable(scope).filter(~_answered_in(OuterRef(OuterRef("pk"))), *wanted, poem=OuterRef("task__poem"))
    return _shared(campaign).filter(Exists(left))


def _shared(campaign: Any) -> QuerySet[Seat]:
    return Seat.objects.filter(task__campaign=campaign, task__calibration=False, done=False)


def _askable(scope: Any) -> QuerySet[Unit]:
    return Unit.with_hidden.filter(retired=False, scope=scope, lines__1__isnull=False)


def _own(campaign: Any, user: Any) -> QuerySet[Annotation]:
    return Annotation.objects.filter(campaign=campaign, annotator=user)


def _answered_in(seat: Any) -> Exists:
    return Exists(Annotation.objects.filter(seat=seat, unit=OuterRef("pk")))


def _had(campaign: Any, user: Any) -> Exists:
    """A surplus answer does not bar its unit: it may be needed after all, and then its student confirms it."""
    return Exists(_own(campaign, user).filter(unit=OuterRef("pk")).exclude(state=_State.SURPLUS))
