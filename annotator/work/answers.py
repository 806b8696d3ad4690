"""Stores a student's answer. Whatever a student has typed is stored, even where it can no longer count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from annotator import annotations, gold
from annotator.models import Annotation, Membership, Revision
from annotator.work import member_status, seats, sent_units, sql
from annotator.work.sent_units import SentUnit
from corpora.models import Unit
from corpora.verse import InputError, Scheme, notation

_State = Annotation.State


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission:
    """An answer as the workbench sends it. Without a scheme, the unit is skipped.

    A skip leaves a saved answer as it is, unless `withdraw` is set.
    `token` is unique to the submission. It builds on revision `base` (0 for none), or on the student's
    submission `follows`, whose receipt had not come yet.
    """

    sent: SentUnit
    token: str
    scheme: Scheme | None
    withdraw: bool = False
    base: int = 0
    follows: str = ""
    doubt: bool = False
    comment: str = ""
    broken_lines: Sequence[int] = ()
    seconds: float = 0


@dataclass(frozen=True, slots=True)
class Receipt:
    """The reply to a submission. `state` is what became of it; `message` says why, where it does not count."""

    state: str
    annotation: Annotation
    message: str = ""


class Conflict(Exception):
    """The annotation has changed since the student's page saw it. Nothing was stored."""

    def __init__(self, annotation: Annotation) -> None:
        self.annotation = annotation


@transaction.atomic
def submit(member: Membership, given: Submission) -> Receipt:
    """Store an answer or a skip. Sending the same submission again changes nothing."""
    unit = sql.lock_member_and_unit(member, given.sent.unit_id)
    if unit is None or given.sent.member_id != member.pk:
        raise InputError(_("This stanza is not part of your work."))
    given = _with_present_line_ids(given, unit)
    if given.scheme and not _text_changed(unit, given):
        gold.check_fit(unit, given.scheme)
    own = None
    if sql.has_answered(member, unit.pk):
        own = Annotation.objects.get(campaign=member.campaign_id, annotator=member.user_id, unit=unit.pk)
        own.unit = unit
        if own.number != given.base and (receipt := _seen_before(own, given)):
            return receipt
    if stop := member_status.why_barred(member):
        return _too_late(member, unit, own, given, stop.message)
    if unit.retired and not unit.removed:
        return _too_late(member, unit, own, given, _("A curator has removed this stanza, or joined it to another."))
    if unit.scope != member.campaign.scope:
        return _too_late(member, unit, own, given, _("The campaign's rules have changed."))
    if own and _leaves_answer(own, given):
        return _keep(member, own, given)
    annotation = own or _new(member, unit, given)
    if given.scheme is None:
        return _skip(member, annotation, given)
    return _answer(member, annotation, given)


def _with_present_line_ids(given: Submission, unit: Unit) -> Submission:
    """Return the submission with its broken lines' present ids, which a join of two poems may have changed."""
    shift, ids = unit.id_shift - given.sent.id_shift, unit.line_ids
    return replace(given, broken_lines=[line + shift if line + shift in ids else line for line in given.broken_lines])


def _seen_before(own: Annotation, given: Submission) -> Receipt | None:
    """Return the receipt if the submission is stored already. Raise Conflict if it would overwrite a newer answer."""
    later = own.revisions.filter(number__gt=given.base).exclude(reason=Revision.Reason.KEPT)
    since = list(later.order_by("number").values_list("token", "state"))
    if state := dict(since).get(given.token):
        if state != _State.SURPLUS and _leaves_answer(own, given):
            return _receipt_for_kept(own)
        return Receipt(state, own, _("Your answer is kept, but does not count.") if state == _State.SURPLUS else "")
    if given.follows and since and since[-1][0] == given.follows:
        return None
    if own.state == _State.SUBMITTED and _leaves_answer(own, given):
        return None
    said = (given.scheme, given.doubt, given.comment, sorted(given.broken_lines))
    same = said == (own.scheme, own.doubt, own.comment, own.broken_lines)
    if same and own.state == _State.SUBMITTED and not (given.sent.shown and own.shown_scheme is None):
        return Receipt(own.state, own)
    raise Conflict(own)


def _answer(member: Membership, annotation: Annotation, given: Submission) -> Receipt:
    unit, message = annotation.unit, ""
    annotation.seat_id = annotation.seat_id or seats.seat_for_answer(member, unit, given.sent.seat_id)
    _fill(member, annotation, given)
    if not annotation.seat_id:
        annotation.state = _State.SURPLUS
        message = _kept(_("This stanza has passed to someone else."))
    elif _text_changed(unit, given):
        annotation.state = _State.RETURNED
        message = annotation.note
    else:
        annotation.state = _State.SUBMITTED
        if unit.removed:
            message = _("A curator has removed this poem. Your answer is kept, and counts if the poem is brought back.")
    annotations.save([annotation], Revision.Reason.ANSWER, by=member.user, token=given.token)
    return Receipt(annotation.state, annotation, message)


def _leaves_answer(own: Annotation, given: Submission) -> bool:
    """Tell whether the submission is a skip that must leave the saved answer as it is."""
    if given.scheme is not None or given.withdraw or own.scheme is None:
        return False
    # A late answer never counted. When its stanza is handed out again, only a real skip passes it on to someone else.
    return not (own.state == _State.SURPLUS and given.sent.seat_id)


def _keep(member: Membership, own: Annotation, given: Submission) -> Receipt:
    """Leave the answer as it is. The skip goes into its history if it adds a remark, or puts off a sent-back answer."""
    adds_comment = given.comment not in ("", own.comment)
    adds_mark = (given.doubt and not own.doubt) or not set(given.broken_lines) <= set(own.broken_lines)
    if adds_comment or adds_mark or own.state == _State.RETURNED:
        skip = _new(member, own.unit, given)
        _fill(member, skip, given)
        # In the curator's trace, a skipped revision would end the wait for an answer that was sent back.
        skip.state = _State.RETURNED if own.state == _State.RETURNED else _State.SKIPPED
        annotations.keep_aside(own, skip, token=given.token)
    return _receipt_for_kept(own)


def _receipt_for_kept(own: Annotation) -> Receipt:
    if own.state == _State.RETURNED:
        return Receipt(own.state, own, _("This answer still needs another look. It waits under “Your answers”."))
    return Receipt(own.state, own, _("You have answered this already. Skipping leaves your answer as it is."))


def _skip(member: Membership, annotation: Annotation, given: Submission) -> Receipt:
    if annotation.seat_id:
        seats.reopen(annotation.seat_id)
    _fill(member, annotation, given)
    annotation.state, annotation.seat_id = _State.SKIPPED, None
    annotations.save([annotation], Revision.Reason.ANSWER, by=member.user, token=given.token)
    if given.sent.seat_id:
        seats.keep_or_give_back(member, given.sent.seat_id)
    return Receipt(annotation.state, annotation)


def _too_late(member: Membership, unit: Unit, own: Annotation | None, given: Submission, cause: str) -> Receipt:
    late = _new(member, unit, given)
    _fill(member, late, given)
    late.state = _State.SURPLUS
    if own:
        annotations.keep_aside(own, late, token=given.token)
    else:
        annotations.save([late], Revision.Reason.ANSWER, by=member.user, token=given.token)
    return Receipt(late.state, own or late, _kept(cause))


def _new(member: Membership, unit: Unit, given: Submission) -> Annotation:
    return Annotation(unit=unit, annotator=member.user, campaign=member.campaign, blind=given.sent.blind)


def _fill(member: Membership, annotation: Annotation, given: Submission) -> None:
    """Copy the submission into the annotation."""
    unit, scheme = annotation.unit, given.scheme
    annotation.scheme = scheme.without_assonance() if scheme and not member.campaign.assonance else scheme
    # A suggestion from another campaign spoils a new scheme, but not one that was given before it.
    if annotation.blind and scheme and not annotation.prompted and annotation.scheme != annotation.own_scheme:
        annotation.blind = not sql.saw_suggestion_elsewhere(member, unit.poem_id)
    annotation.doubt, annotation.comment, annotation.note = given.doubt, given.comment, ""
    annotation.broken_lines = sorted(set(given.broken_lines) & set(unit.line_ids))
    annotation.seconds = (annotation.seconds or 0) + given.seconds
    # Once a suggestion has been shown, every later revision is assisted too.
    if given.sent.shown:
        annotation.shown_scheme, annotation.shown_model = given.sent.shown, given.sent.model
        annotation.blind = False
    if scheme and _text_changed(unit, given):
        note = _("The text changed while you were working on it. You had typed %(letters)s. Please look again.")
        annotation.note = note % {"letters": notation.write(scheme, dashes=True)}
        if len(scheme) != len(unit.lines):
            annotation.scheme = None


def _text_changed(unit: Unit, given: Submission) -> bool:
    return given.sent.words != sent_units.end_words_digest(unit)


def _kept(cause: str) -> str:
    return f"{cause} {_('Your answer is kept, but does not count.')}"
