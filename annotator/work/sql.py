"""The queries that would dominate the cost of an answer, as plain SQL that runs on SQLite and on PostgreSQL.

The ORM takes several times longer to build them than the database takes to run them.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, cast

from django.db import connection
from django.db.models import DateTimeField
from django.utils import timezone

from annotator.models import Membership
from corpora.models import Unit

# A few more than one, since another student may claim the first meanwhile.
_CANDIDATES = 6

# Conditions on a row called `unit`, `seat` or `task`.
_IS_ASKED_FOR = "unit.scope = %(scope)s AND ARRAY_LENGTH(unit.lines) > 1"
_NEEDS_SCHEME = f"NOT unit.retired AND {_IS_ASKED_FOR}"
# Nobody is handed a removed poem, but an answer that is on its way still takes its seat.
_FITS_IN_SEAT = f"(NOT unit.retired OR unit.removed) AND {_IS_ASKED_FOR}"
_IS_PRESENT = "EXISTS (SELECT 1 FROM corpora_poem poem WHERE poem.id = task.poem_id AND poem.visible)"
_ANSWERED_IN_SEAT = "EXISTS (SELECT 1 FROM annotator_annotation a WHERE a.seat_id = seat.id AND a.unit_id = unit.id)"
# An answer that came too late does not bar its unit: it may be needed after all, and then its student confirms it.
_DONE_BY_STUDENT = """EXISTS (
    SELECT 1 FROM annotator_annotation a
    WHERE a.campaign_id = %(campaign)s AND a.annotator_id = %(user)s AND a.unit_id = unit.id AND a.state <> 'surplus'
)"""
_UNITS_OF_TASK = f"SELECT 1 FROM corpora_unit unit WHERE unit.poem_id = task.poem_id AND {_NEEDS_SCHEME}"
_LACKS_ANSWER = f"EXISTS ({_UNITS_OF_TASK} AND NOT {_ANSWERED_IN_SEAT})"
_STUDENT_CAN_ANSWER = f"EXISTS ({_UNITS_OF_TASK} AND NOT {_ANSWERED_IN_SEAT} AND NOT {_DONE_BY_STUDENT})"
_CLAIMABLE = f"(seat.holder_id IS NULL OR seat.expires_at <= %(now)s) AND {_STUDENT_CAN_ANSWER}"


class OpenSeat(NamedTuple):
    """A seat that is not done, with what it takes to hand it out."""

    seat_id: int
    task_id: int
    poem_id: int
    blind: bool
    calibration: bool = False


def lock_member(member: Membership) -> None:
    """Make the student's own requests take turns until the transaction ends."""
    if connection.vendor == "postgresql":  # SQLite has one writer anyway
        _rows("SELECT 1 FROM annotator_membership WHERE id = %(pk)s FOR NO KEY UPDATE", member, pk=member.pk)


def lock_member_and_unit(member: Membership, unit_id: int) -> Unit | None:
    """Lock both until the transaction ends, read again whether the student may work, and return the unit."""
    lock = "FOR NO KEY UPDATE OF m, unit" if connection.vendor == "postgresql" else ""
    sql = f"""
        SELECT unit.*, m.active, m.set_aside FROM annotator_membership m, corpora_unit unit
        WHERE m.id = %s AND unit.id = %s {lock}"""
    unit: Any = next(iter(Unit.with_hidden.raw(sql, [member.pk, unit_id])), None)
    if unit:
        member.active, member.set_aside = bool(unit.active), bool(unit.set_aside)
    return cast(Unit | None, unit)


def has_answered(member: Membership, unit_id: int) -> bool:
    sql = """
        SELECT 1 FROM annotator_annotation
        WHERE campaign_id = %(campaign)s AND annotator_id = %(user)s AND unit_id = %(unit)s"""
    return bool(_rows(sql, member, unit=unit_id))


def renew_claim(member: Membership, seat_id: int, until: datetime) -> bool:
    """Extend the student's claim, which also locks the seat. False if it has passed to someone else."""
    with connection.cursor() as cursor:
        sql = "UPDATE annotator_seat SET expires_at = %s WHERE id = %s AND holder_id = %s"
        cursor.execute(sql, [_stored(until), seat_id, member.user_id])
        return bool(cursor.rowcount)


def unanswered_in_seat(member: Membership, seat_id: int) -> dict[int, bool]:
    """Return the ids of the units that the seat lacks, each with whether the student has done it already."""
    sql = f"""
        SELECT unit.id, {_DONE_BY_STUDENT} FROM annotator_seat seat
        JOIN annotator_task task ON task.id = seat.task_id JOIN corpora_unit unit ON unit.poem_id = task.poem_id
        WHERE seat.id = %(seat)s AND {_FITS_IN_SEAT} AND NOT {_ANSWERED_IN_SEAT}"""
    return dict(_rows(sql, member, seat=seat_id))


def count_answers(member: Membership) -> dict[str, int]:
    """Count the student's answers by their state."""
    sql = """
        SELECT a.state, COUNT(*) FROM annotator_annotation a JOIN corpora_unit unit ON unit.id = a.unit_id
        WHERE a.campaign_id = %(campaign)s AND a.annotator_id = %(user)s AND NOT unit.retired GROUP BY a.state"""
    return dict(_rows(sql, member))


def next_calibration_task(member: Membership) -> tuple[int, int] | None:
    """Return the ids of task and poem for the first calibration poem that the student has not been through."""
    sql = f"""
        SELECT task.id, task.poem_id FROM annotator_task task
        WHERE task.campaign_id = %(campaign)s AND task.calibration
        AND EXISTS ({_UNITS_OF_TASK} AND NOT {_DONE_BY_STUDENT}) ORDER BY task."order" LIMIT 1"""
    return next(iter(_rows(sql, member)), None)


def held_seats(member: Membership) -> list[OpenSeat]:
    return _open_seats(member, f'seat.holder_id = %(user)s AND {_IS_PRESENT} ORDER BY task."order"')


def claimable_begun_by(member: Membership, user_ids: Sequence[int]) -> list[OpenSeat]:
    """Return seats in the poems that these people have begun. Without an order, the search stops at the first few."""
    holders = ", ".join(str(int(pk)) for pk in user_ids)
    theirs = f"SELECT theirs.task_id FROM annotator_seat theirs WHERE theirs.holder_id IN ({holders})"
    return _open_seats(member, f"task.id IN ({theirs}) AND {_CLAIMABLE}")


def claimable_begun_before(member: Membership, time: datetime) -> list[OpenSeat]:
    order = 'ORDER BY task.begun_at, task."order", seat.number'
    return _open_seats(member, f"task.begun_at <= %(time)s AND {_CLAIMABLE} {order}", time=_stored(time))


def claimable_unbegun(member: Membership) -> list[OpenSeat]:
    """Return seats in the first poems that nobody has begun."""
    order = 'ORDER BY task."order", seat.number'
    # Try the first few alone: PostgreSQL would check every seat of a new campaign before it sorts them.
    first_few = f"""
        SELECT task.id FROM annotator_task task
        WHERE task.campaign_id = %(campaign)s AND NOT task.calibration AND task.begun_at IS NULL AND {_IS_PRESENT}
        ORDER BY task."order" LIMIT {_CANDIDATES}"""
    found = _open_seats(member, f"task.id IN ({first_few}) AND {_CLAIMABLE} {order}")
    return found or _open_seats(member, f"task.begun_at IS NULL AND {_CLAIMABLE} {order}")


def any_work_left(member: Membership, *, for_them: bool) -> bool:
    """Tell whether any seat lacks an answer; with `for_them`, one that this student could give."""
    return bool(_open_seats(member, _STUDENT_CAN_ANSWER if for_them else _LACKS_ANSWER))


def saw_suggestion_elsewhere(member: Membership, poem_id: int) -> bool:
    """Tell whether the student has had a suggestion for the poem outside this campaign.

    They answered it beside one or hold it with one in another campaign, or annotated it beside one as a curator.
    """
    # Starting from the poem's tasks spares the database a search through all the student's work.
    sql = """
        SELECT 1 FROM annotator_task task WHERE task.poem_id = %(poem)s AND task.campaign_id <> %(campaign)s AND (
            EXISTS (
                SELECT 1 FROM annotator_annotation a JOIN annotator_revision r ON r.annotation_id = a.id
                WHERE a.campaign_id = task.campaign_id AND a.annotator_id = %(user)s AND r.shown_scheme IS NOT NULL
                AND a.unit_id IN (SELECT unit.id FROM corpora_unit unit WHERE unit.poem_id = %(poem)s)
            ) OR NOT task.blind AND EXISTS (
                SELECT 1 FROM annotator_seat s WHERE s.task_id = task.id AND s.holder_id = %(user)s AND NOT s.done
            )
        ) UNION ALL
        SELECT 1 FROM annotator_step step JOIN annotator_decision decision ON decision.id = step.decision_id
        WHERE step.unit_id IN (SELECT unit.id FROM corpora_unit unit WHERE unit.poem_id = %(poem)s)
        AND step.shown_scheme IS NOT NULL AND decision.by_id = %(user)s
        LIMIT 1"""
    return bool(_rows(sql, member, poem=poem_id))


def _open_seats(member: Membership, condition: str, **values: object) -> list[OpenSeat]:
    """Return a few of the campaign's unfinished seats that meet the condition, calibration aside."""
    sql = f"""
        SELECT seat.id, task.id, task.poem_id, task.blind
        FROM annotator_seat seat JOIN annotator_task task ON task.id = seat.task_id
        WHERE task.campaign_id = %(campaign)s AND NOT task.calibration AND NOT seat.done AND {condition}
        LIMIT {_CANDIDATES}"""
    return [OpenSeat(*row) for row in _rows(sql, member, now=_stored(timezone.now()), **values)]


def _rows(sql: str, member: Membership, **values: Any) -> list[Any]:
    array_length = "json_array_length" if connection.vendor == "sqlite" else "jsonb_array_length"
    values |= {"campaign": member.campaign_id, "user": member.user_id, "scope": member.campaign.scope}
    with connection.cursor() as cursor:
        cursor.execute(sql.replace("ARRAY_LENGTH", array_length), values)
        return list(cursor.fetchall())


def _stored(time: datetime) -> Any:
    return DateTimeField().get_db_prep_value(time, connection)
