"""Saves what a curator has read in a poem as one decision, and undoes and redoes it. Each is safe to repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.gold import unread
from annotator.models import User
from annotator.models.review import Decision, Step
from annotator.review import decisions, records, redoing
from annotator.review.decisions import NewGold, Stale
from annotator.review.records import UnitRecord
from annotator.solo.tickets import Ticket
from corpora.models import Corpus, Unit
from corpora.verse import InputError, Scheme

_NOTE = gettext_noop("Annotated without a campaign.")


@dataclass(frozen=True)
class Entry:
    """A scheme for one unit. `follows` is the token of an earlier save of it that was still on its way."""

    ticket: Ticket
    stamp: str
    scheme: Scheme
    follows: str = ""


@transaction.atomic
def save(corpus: Corpus, by: User, token: str, poem_id: int, entries: Sequence[Entry]) -> None:
    """Make the schemes gold: all of them, or none if any unit has changed since the curator saw it."""
    poems = corpus.poems.filter(pk=poem_id)
    annotations.lock(Unit.with_hidden.filter(poem__in=poems).values_list("pk", flat=True))
    if _own(corpus, by, token):
        return
    found = {record.unit.pk: (poem, record) for poem in records.load(poems) for record in poem.records}
    changes: dict[int, NewGold] = {}
    for entry in entries:
        if entry.ticket.unit_id not in found:
            raise Stale(_("Nothing was saved, because these lines have been removed or joined to others meanwhile."))
        poem, record = found[entry.ticket.unit_id]
        _require_unchanged(record, entry)
        gold.check_fit(record.unit, entry.scheme)
        changes[record.unit.pk] = NewGold(record, entry.scheme, (), entry.ticket.shown, entry.ticket.model)
        if record is poem.whole:
            changes |= {new.record.unit.pk: new for new in decisions.overruled_stanzas(poem, entry.scheme)}
    decision = Decision(corpus=corpus, kind=Decision.Kind.READ, by=by, token=token)
    decisions.save(decision, list(changes.values()), note=_NOTE)


def undo(corpus: Corpus, by: User, token: str) -> int:
    """Undo the save with this token. Return the number of units left alone, because they have changed since."""
    decision = _require_own(corpus, by, token)
    if decision.undone_at:
        return 0
    with transaction.atomic():
        poem_ids = set(decision.steps.values_list("unit__poem", flat=True))
        annotations.lock(Unit.with_hidden.filter(poem__in=poem_ids).values_list("pk", flat=True))
        left = decisions.undo(decision, by)
        # The check would bring unread gold back too, but the page shows the poem again before that.
        unread.refresh(list(poem_ids))
    return left


def redo(corpus: Corpus, by: User, token: str) -> int:
    """Redo the save with this token. Return the number of units left alone, because they have changed since."""
    decision = _require_own(corpus, by, token)
    return redoing.redo(decision, by) if decision.undone_at else 0


def _own(corpus: Corpus, by: User, token: str) -> Decision | None:
    return corpus.decisions.filter(by=by, token=token).first()


def _require_own(corpus: Corpus, by: User, token: str) -> Decision:
    if (decision := _own(corpus, by, token)) is None:
        raise InputError(_("This was never saved, so there is nothing to undo or redo."))
    return decision


def _require_unchanged(record: UnitRecord, entry: Entry) -> None:
    """Raise `Stale` unless the unit is as the curator saw it, or as their own earlier save has left it."""
    last = Step.objects.filter(unit=record.unit, undone=False).order_by("-pk")
    is_own = bool(entry.follows) and last.values_list("decision__token", flat=True).first() == entry.follows
    decisions.require_unchanged(record, entry.stamp, ignore_gold=is_own)
