"""Erase a person's name, login, comments and timings. Their schemes stay, under the pseudonym.

This is the one place that rewrites revisions. It changes no scheme and no state, so agreement and gold stay the same.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import DateTimeField, Exists, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Least, TruncDay
from django.utils import timezone

from annotator import signals
from annotator.accounts import removal
from annotator.models import Annotation, Revision, Unchecked, User
from annotator.models.releases import Release
from annotator.models.uploads import TextEdit
from corpora import compacting

_HAS_TRACES = ~Q(comment="") | ~Q(note="") | Q(seconds__isnull=False)


@transaction.atomic
def erase_person(user: User) -> None:
    """Erase all or nothing. The person may have been removed before."""
    removal.remove_account(user)
    _erase_comments(user)
    _erase_timings(user)
    signals.person_erased.send(User, user=user)
    compacting.request()


def _revisions(user: User) -> QuerySet[Revision]:
    return Revision.objects.filter(annotation__annotator=user)


def _erase_comments(user: User) -> None:
    """Erase what they wrote, and what curators wrote to them."""
    # A flag that rests on a comment goes at the next check.
    commented = user.annotations.exclude(comment="").values_list("unit", flat=True)
    Unchecked.add(commented)
    for answers in (user.annotations.all(), _revisions(user)):
        answers.exclude(comment="").update(comment="")
    _rewrite_notes(user.pk, lambda note: "")
    for student_id, notes in _notes_written(user).items():
        _rewrite_notes(student_id, partial(_without, notes))


def notes_by(user: User) -> QuerySet[Revision]:
    """Return the revisions in which the user, as a curator, sent an answer back with a note."""
    sent_back = Revision.objects.filter(by=user, reason=Revision.Reason.CURATOR, state=Revision.State.RETURNED)
    # Setting work aside and restoring it repeats somebody else's note.
    repeated = Revision.objects.filter(
        annotation=OuterRef("annotation"), number=OuterRef("number") - 1, note=OuterRef("note")
    )
    return sent_back.exclude(note="").exclude(Exists(repeated))


def _notes_written(user: User) -> dict[int, set[str]]:
    """Return the user's notes by the id of the student who got them."""
    found: dict[int, set[str]] = {}
    for student_id, note in notes_by(user).values_list("annotation__annotator", "note"):
        found.setdefault(student_id, set()).add(note)
    return found


def _without(notes: set[str], text: str) -> str:
    """Take the notes out of a text. Joining two stanzas joins their notes with a space."""
    for note in sorted(notes, key=len, reverse=True):
        text = f" {text} ".replace(f" {note} ", " ").strip()
    return text


def _rewrite_notes(student_id: int, rewrite: Callable[[str], str]) -> None:
    """Change the notes to one student in their answers, their history, and what edits keep for an undo."""
    annotations = Annotation.objects.filter(annotator=student_id)
    revisions = Revision.objects.filter(annotation__annotator=student_id)
    for answers in (annotations, revisions):
        for note in set(answers.exclude(note="").values_list("note", flat=True)):
            answers.filter(note=note).update(note=rewrite(note))
    campaigns = annotations.values_list("campaign", flat=True).distinct()
    owners = [f"{campaign}:{student_id}" for campaign in campaigns]
    if not owners:
        return
    for edit in TextEdit.objects.filter(poem__corpus__in=annotations.values("unit__poem__corpus")).iterator():
        kept = [values for owner in owners for values in _kept_answers(edit, owner) if values.get("note")]
        for values in kept:
            values["note"] = rewrite(values["note"])
        if kept:
            edit.save(update_fields=["before", "after"])


def _kept_answers(edit: TextEdit, owner: str) -> list[dict[str, Any]]:
    snapshots = (edit.before.get("work", {}), edit.after.get("work", {}))
    return [values for snapshot in snapshots for values in snapshot.get(owner, {}).values()]


def _erase_timings(user: User) -> None:
    """Erase how long each answer took, and the times of day from which that could be worked out again."""
    user.annotations.update(seconds=None, saved_at=_end_of_day("saved_at"))
    _revisions(user).update(seconds=None)
    own = _revisions(user).filter(reason__in=[Revision.Reason.ANSWER, Revision.Reason.KEPT])
    own.update(saved_at=_end_of_day("saved_at"))
    user.seats.exclude(expires_at=None).update(expires_at=timezone.now())
    user.memberships.update(joined_at=_end_of_day("joined_at"))
    User.objects.filter(pk=user.pk).update(last_login=None, date_joined=_end_of_day("date_joined"))


def _end_of_day(field: str) -> Least:
    """Round up, so that an answer which came after a curator's decision still does."""
    last_second = TruncDay(field) + timedelta(days=1, seconds=-1)
    return Least(last_second, Value(timezone.now()), output_field=DateTimeField())


def removed_but_not_erased() -> QuerySet[User]:
    """Return the people whose account is removed, and whose comments or timings are still stored."""
    traces = Revision.objects.filter(_HAS_TRACES, annotation__annotator=OuterRef("pk"))
    removed = User.objects.filter(kind=User.Kind.PERSON, is_active=False)
    return removed.filter(Q(last_login__isnull=False) | Exists(traces)).order_by("pk")


def named_in_files() -> QuerySet[User]:
    """Return the annotators without a login that an import or a spreadsheet was credited to by name."""
    found = User.objects.filter(kind=User.Kind.SOURCE).exclude(username=User.SOURCE_NAME)
    return found.exclude(name__regex=r"^annotator-[0-9]+$").order_by("name")


def counts(user: User) -> dict[str, int]:
    """Count the person's answers, and the comments and timings that erasing would remove."""
    comments = _revisions(user).exclude(comment="").values("annotation", "comment").distinct()
    return {
        "answers": user.annotations.count(),
        "comments": comments.count() + notes_by(user).count(),
        "timings": user.annotations.exclude(seconds=None).count(),
    }


def releases_with(user: User) -> QuerySet[Release]:
    """Return the releases that were made after the person had answered in their corpus."""
    answered = _revisions(user).filter(
        annotation__unit__poem__corpus=OuterRef("corpus"), saved_at__lte=OuterRef("created_at")
    )
    return Release.objects.filter(Exists(answered)).select_related("corpus").defer("card", "files").order_by("pk")
