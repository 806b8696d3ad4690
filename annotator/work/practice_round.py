"""Takes a student through the practice round. A stanza's scheme is sent only after they have answered it."""

import hashlib
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotator.models import Membership
from annotator.work import payloads, practice_stanzas
from annotator.work.practice_stanzas import Exercise
from corpora.models import StoredLine
from corpora.verse import InputError, Scheme, end_word, notation


def remaining_json(member: Membership) -> dict[str, Any] | None:
    """Return the stanzas that are left in this try, or None when it is over."""
    exercises, marks = _exercises(member), _marks(member)
    units = [
        {"id": key, "words": key, "lines": _lines(exercise), "todo": True, "number": number}
        for number, (key, exercise) in enumerate(exercises.items(), 1)
        if key not in marks
    ]
    return {"kind": "practice", "units": units, "total": len(exercises)} if units else None


@transaction.atomic
def check(member: Membership, key: str, scheme: Scheme) -> dict[str, Any]:
    """Mark an answer and explain the stanza. Within a try, the first answer to a stanza stands."""
    fields = ["practice_answers", "practice_tries"]
    member.refresh_from_db(fields=fields, from_queryset=Membership.objects.select_for_update(no_key=True))
    if not (exercise := _exercises(member).get(key)):
        raise InputError(_("The practice round has changed. Please load the page again."))
    if len(scheme) != len(exercise.lines):
        raise InputError(_("Give each line a letter."))
    if not member.practice_answers and member.practice_tries is not None:
        member.practice_tries += 1
    expected = exercise.scheme
    if key not in _marks(member):
        member.practice_answers.append({"stanza": key, "scheme": notation.write(scheme), "right": scheme == expected})
        member.save(update_fields=fields)
    return {"right": scheme == expected, "scheme": payloads.scheme_json(expected), "explanation": exercise.explanation}


def conclude(member: Membership) -> str:
    """Say how a finished try went, and let the student in if it reaches the pass mark."""
    _mark_again(member)
    marks = _marks(member)
    right = [marks.get(key, False) for key in _exercises(member)]
    figures = {"right": sum(right), "total": len(right), "mark": member.campaign.pass_percent}
    if 100 * sum(right) < member.campaign.pass_percent * len(right):
        return _("You had %(right)s of %(total)s right, and need %(mark)s%% to pass. Have another try.") % figures
    member.practice_passed = True
    member.save(update_fields=["practice_passed"])
    return _("You had %(right)s of %(total)s right, and have passed the practice round.") % figures


def restart(member: Membership) -> None:
    """Begin another try, unless one is under way or the student has passed."""
    if not member.practice_passed and remaining_json(member) is None:
        member.practice_answers = []
        member.save(update_fields=["practice_answers"])


def _exercises(member: Membership) -> dict[str, Exercise]:
    """Return the stanzas by a digest of their lines, so that answers stay with them when the round is edited."""
    exercises = practice_stanzas.for_campaign(member.campaign.practice, assonance=member.campaign.assonance)
    return {hashlib.blake2s(ascii(item.lines).encode(), digest_size=8).hexdigest(): item for item in exercises}


def _mark_again(member: Membership) -> None:
    """Count as right the answers that were marked wrong by a scheme which has been corrected since."""
    exercises = _exercises(member)
    for answer in member.practice_answers:
        exercise = exercises.get(answer["stanza"])
        if exercise and not answer["right"] and answer["scheme"] == notation.write(exercise.scheme):
            answer["right"] = True
            member.save(update_fields=["practice_answers"])


def _marks(member: Membership) -> dict[str, bool]:
    return {answer["stanza"]: answer["right"] for answer in member.practice_answers}


def _lines(exercise: Exercise) -> list[dict[str, Any]]:
    stored = [StoredLine(id=n, text=text, end_word=end_word(text)) for n, text in enumerate(exercise.lines)]
    return payloads.lines_json(stored, "")
