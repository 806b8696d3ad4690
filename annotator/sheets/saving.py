"""Stores a sheet's answers, and undoes and redoes that. None of it changes gold: the check raises the flags.

An undo and a redo are one step. Each brings back the states in `AnswerSheet.steps`, and leaves there the ones it found.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator import annotations, signals
from annotator.models import Annotation, Revision, User
from annotator.models.sheets import AnswerSheet
from annotator.sheets import row_ids
from annotator.sheets.planning import Entry, Plan
from corpora import jobs, texts
from corpora.models import Corpus, Poem, Scope, Unit
from corpora.verse import InputError, Scheme

_State = AnswerSheet.State
_CHUNK = 2000
# What a revision keeps of an answer. Comments stay there, and are not copied into the steps.
_FROM_REVISION = ("state", "scheme", "shown_scheme", "comment", "note")

# One annotation's state: its revision's number, and what no revision has. None stands for "no answer".
_Step = dict[str, Any] | None


def save(sheet: AnswerSheet, plan: Plan, person: User, by: User | None) -> None:
    """Store the plan's answers as the person's, all or none."""
    entries = plan.to_store
    with transaction.atomic():
        _move(sheet, _State.DRAFT, _State.SAVED)
        if not person.pk:
            person.save()
        units = _locked_units(entries)
        present = _answers_of(person, [unit.pk for unit in units])
        steps = {unit.pk: _step(present.get(unit.pk), unit) for unit in units}
        answers = []
        for entry, unit in zip(entries, units, strict=True):
            answer = present.get(unit.pk) or Annotation(annotator=person, state=Annotation.State.SET_ASIDE)
            answer.unit, answer.sheet = unit, sheet
            answers.append(_filled_in(answer, entry))
        _store(sheet.corpus, answers, Revision.Reason.IMPORT, by)
        sheet.steps = {str(answer.pk): steps[answer.unit_id] for answer in answers}
        repeated = [entry.given.unit.pk for entry in plan.entries if entry.earlier]
        sheet.answered, sheet.seen = sorted({*steps, *repeated}), sorted(plan.findings.seen)
        sheet.annotator, sheet.saved_at = person, sheet.changed_at
        sheet.save()


def _locked_units(entries: Sequence[Entry]) -> list[Unit]:
    """Return each entry's unit, locked, and made if it is a new whole poem. Raise InputError if one has changed."""
    new = [entry.given.unit.poem_id for entry in entries if not entry.given.unit.pk]
    wholes: dict[int, int] = {}
    for ids in chunked(new, _CHUNK):
        texts.add_whole_units(Poem.objects.filter(pk__in=ids))
        wholes |= dict(Unit.objects.filter(poem__in=ids, scope=Scope.POEM).values_list("poem", "pk"))
    unit_ids = [entry.given.unit.pk or wholes.get(entry.given.unit.poem_id, 0) for entry in entries]
    locked = _lock(unit_ids)
    for entry, pk in zip(entries, unit_ids, strict=True):
        if pk not in locked or locked[pk].retired or locked[pk].lines != entry.given.unit.lines:
            raise InputError(_("Nothing was saved, because the text has changed meanwhile. Please look again."))
    return [locked[pk] for pk in unit_ids]


def _lock(unit_ids: Iterable[int]) -> dict[int, Unit]:
    return {pk: unit for ids in chunked(sorted(unit_ids), _CHUNK) for pk, unit in annotations.lock(ids).items()}


def _answers_of(person: User, unit_ids: Sequence[int]) -> dict[int, Annotation]:
    own = Annotation.objects.filter(annotator=person, campaign=None)
    return {answer.unit_id: answer for ids in chunked(unit_ids, _CHUNK) for answer in own.filter(unit__in=ids)}


def _filled_in(answer: Annotation, entry: Entry) -> Annotation:
    given = entry.given
    if given.scheme or answer.state != Annotation.State.SUBMITTED:
        answer.state = Annotation.State.SUBMITTED if given.scheme else Annotation.State.SKIPPED
        answer.scheme, answer.shown_scheme, answer.note = given.scheme, given.sent, ""
        # `annotations.save` takes no prompted scheme for the person's own, so it enters no kappa.
        answer.blind, answer.prompted = given.blind, not given.blind
    answer.comment = given.comment
    return answer


def undo(sheet: AnswerSheet, by: User | None) -> int:
    """Bring back the person's answers from before. Returns how many could not be, since their text has changed."""
    with transaction.atomic():
        saved_at = AnswerSheet.objects.get(pk=sheet.pk).changed_at
        _move(sheet, _State.SAVED, _State.UNDONE)
        others = AnswerSheet.objects.filter(corpus=sheet.corpus, annotator=sheet.annotator, state=_State.SAVED)
        for later in others.filter(changed_at__gt=saved_at).defer("report", "steps").order_by("-changed_at"):
            if not set(later.answered).isdisjoint(sheet.answered):
                cause = _("“%s” came later, and has answers by the same person on the same lines. Undo that first.")
                raise InputError(cause % later.name)
        # These include the copies that splitting a stanza has made since, which have no step.
        return _swap(sheet, list(sheet.annotations.values_list("pk", "unit")), by)


def redo(sheet: AnswerSheet, by: User | None) -> int:
    """Bring back the sheet's answers. Returns how many could not be, since their text has changed."""
    with transaction.atomic():
        _move(sheet, _State.UNDONE, _State.SAVED)
        chunks = (Annotation.objects.filter(pk__in=ids) for ids in chunked(map(int, sheet.steps), _CHUNK))
        return _swap(sheet, [row for chunk in chunks for row in chunk.values_list("pk", "unit")], by)


def _move(sheet: AnswerSheet, old: str, new: str) -> None:
    """Change the sheet's state, which also locks it against a second click or a second curator."""
    if not AnswerSheet.objects.filter(pk=sheet.pk, state=old).update(state=new, changed_at=timezone.now()):
        raise InputError(_("This has been done already. Open the sheet's page again."))
    sheet.refresh_from_db(fields=["state", "changed_at", "steps"])


def _swap(sheet: AnswerSheet, ids: Sequence[tuple[int, int]], by: User | None) -> int:
    units = _lock(unit for _pk, unit in ids)
    left_behind: dict[str, _Step] = {}
    lost = 0
    for chunk in chunked([pk for pk, _unit in ids], _CHUNK):
        revisions = {(each.annotation_id, each.number): each for each in Revision.objects.filter(annotation__in=chunk)}
        changed = []
        for answer in Annotation.objects.filter(pk__in=chunk):
            answer.unit, step = units[answer.unit_id], sheet.steps.get(str(answer.pk))
            if step and step["words"] != row_ids.words_hash(answer.unit):
                step, lost = None, lost + 1
            if step or sheet.state == _State.UNDONE:
                left_behind[str(answer.pk)] = _step(answer, answer.unit)
                changed.append(_restored(answer, step, revisions[answer.pk, step["number"]] if step else None))
        _store(sheet.corpus, changed, Revision.Reason.CURATOR, by)
    sheet.steps = left_behind
    sheet.save(update_fields=["steps"])
    return lost


def _step(answer: Annotation | None, unit: Unit) -> _Step:
    if answer is None or answer.state == Annotation.State.SET_ASIDE:
        return None
    own = answer.own_scheme.to_json() if answer.own_scheme else None
    kept = {"number": answer.number, "sheet_id": answer.sheet_id, "blind": answer.blind, "prompted": answer.prompted}
    return kept | {"own_scheme": own, "words": row_ids.words_hash(unit)}


def _restored(answer: Annotation, step: _Step, revision: Revision | None) -> Annotation:
    if step is None or revision is None or len(revision.scheme or answer.unit.lines) != len(answer.unit.lines):
        answer.state, answer.comment, answer.blind, answer.prompted = Annotation.State.SET_ASIDE, "", False, False
        answer.scheme = answer.own_scheme = answer.shown_scheme = None
        return answer
    for name in _FROM_REVISION:
        setattr(answer, name, getattr(revision, name))
    answer.sheet_id, answer.blind, answer.prompted = step["sheet_id"], step["blind"], step["prompted"]
    answer.own_scheme = step["own_scheme"] and Scheme.from_json(step["own_scheme"])
    return answer


def _store(corpus: Corpus, answers: Sequence[Annotation], reason: str, by: User | None) -> None:
    for chunk in chunked(answers, _CHUNK):
        annotations.save(chunk, reason, by=by)
    if corpus.campaigns.filter(count_source_labels=True).exists():
        # Blind answers take a student's place there.
        signals.poems_added.send(Corpus, corpus=corpus)
    jobs.enqueue("check", corpus=corpus)
