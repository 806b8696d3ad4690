"""Saves and undoes curators' decisions. Each is stored with the gold that it replaced."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked

from annotator import annotations, gold
from annotator.models import Annotation, Basis, Gold, GoldChange, Unchecked, User
from annotator.models.review import Decision, Item, Step, Verdict
from annotator.review import checking, checks, consensus, queue, records
from annotator.review.records import UnitRecord
from corpora.models import Corpus, Poem, Unit
from corpora.verse import InputError, Scheme, fold
from corpora.verse.comparing import Pair

_CHUNK = 500
# Stored in the gold's history, where a redo looks for it.
UNDO_NOTE = gettext_noop("A decision was undone.")
_ACCEPTED_NOTE = gettext_noop("Accepted with all unflagged source labels.")
_UNCHECKED_NOTE = gettext_noop("Accepted as the file has it. Nothing was checked by sound.")


class Stale(InputError):
    """The unit has changed since the curator saw it."""


@dataclass(frozen=True)
class NewGold:
    """New gold for a unit, or None to withdraw it. The scheme's labels for `pairs` become verdicts.

    `shown` is the scheme that the curator was offered, and `shown_model` the version of the model that suggested it.
    """

    record: UnitRecord
    scheme: Scheme | None
    pairs: Iterable[Pair] = ()
    shown: Scheme | None = None
    shown_model: str = ""


def version_stamp(record: UnitRecord) -> str:
    """Return a hash that changes with the text, the answers and fixed gold, but not with the model's opinion."""
    answers = [(annotation.pk, annotation.number) for annotation in record.annotations]
    parts = (record.unit.revision, answers, (record.fixed_gold, record.is_decided))
    return "-".join(hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in parts)


def confirm(unit: Unit, scheme: Scheme, by: User, *, seen: str, pairs: Iterable[Pair] = ()) -> Decision:
    """Make the scheme the unit's gold and close its item. `seen` is the `version_stamp` of what the curator saw."""
    with transaction.atomic():
        poem, record = _lock_and_load(unit, seen)
        gold.check_fit(record.unit, scheme)
        item = Item.objects.filter(pk=unit.pk, open=True, text_revision=record.unit.revision).first()
        flags = item.flags if item else []
        flagged = [tuple(flag["lines"]) for flag in flags if len(flag["lines"]) == 2]
        changes = [NewGold(record, scheme, [*flagged, *pairs])]
        if record is poem.whole:
            changes += overruled_stanzas(poem, scheme)
        return save(Decision(corpus_id=record.poem.corpus_id, kind=Decision.Kind.CONFIRM, by=by), changes)


def overruled_stanzas(poem: records.PoemRecord, whole: Scheme) -> list[NewGold]:
    """Return its part of the whole poem's new scheme for each stanza that says otherwise."""
    return [NewGold(stanza, whole.select(span)) for stanza, span, _pairs in consensus.contradictions(poem, whole)]


def withdraw(unit: Unit, by: User, *, seen: str) -> Decision:
    """Take back a curator's or imported gold, and leave the unit to its answers."""
    with transaction.atomic():
        _poem, record = _lock_and_load(unit, seen)
        if not record.fixed_gold:
            raise InputError(_("Only a curator's or imported gold can be withdrawn."))
        return save(
            Decision(corpus_id=record.poem.corpus_id, kind=Decision.Kind.WITHDRAW, by=by), [NewGold(record, None)]
        )


def save(decision: Decision, changes: Sequence[NewGold], *, note: str = "") -> Decision:
    """Store the decision and set its gold. Call it in a transaction, with records loaded after locking their units."""
    decision.save()
    ids = [change.record.unit.pk for change in changes]
    were_open = set(Item.objects.filter(pk__in=ids, open=True).values_list("pk", flat=True))
    steps = Step.objects.bulk_create([_step(decision, new, new.record.unit.pk in were_open) for new in changes])
    verdicts = [verdict for step, new in zip(steps, changes, strict=True) for verdict in _verdicts(step, new)]
    Verdict.objects.bulk_create(verdicts)
    entries = [(new.record.unit, new.scheme, Basis.CURATOR.value) for new in changes if new.scheme]
    gold.assign(entries, by=decision.by, note=note)
    gold.withdraw([new.record.unit for new in changes if not new.scheme], by=decision.by)
    closed = [change.record.unit.pk for change in changes if change.scheme]
    Item.objects.filter(pk__in=closed).update(open=False, holder=None, held_until=None)
    checking.mark(ids)
    return decision


def acceptable(corpus: Corpus) -> QuerySet[Item]:
    """Return the checked, unflagged source labels without gold: none if there is a campaign, whose rules decide."""
    if corpus.campaigns.without_tenths().exists():
        return Item.objects.none()
    changed = Unchecked.objects.filter(unit__poem=OuterRef("unit__poem"))
    labels = Annotation.objects.filter(unit=OuterRef("pk"), campaign=None, state=Annotation.State.SUBMITTED)
    items = queue.current(corpus).filter(open=False, contested=False, scheme__isnull=False)
    return items.filter(~Exists(changed), Exists(labels), ~Exists(Gold.objects.read().filter(unit=OuterRef("pk"))))


def awaiting_check(corpus: Corpus) -> QuerySet[Unit]:
    """Return the units whose source labels cannot be accepted yet, because their poem waits for the check."""
    if corpus.campaigns.without_tenths().exists():
        return Unit.objects.none()
    changed = Unchecked.objects.filter(unit__poem=OuterRef("poem"))
    labels = Annotation.objects.filter(unit=OuterRef("pk"), campaign=None, state=Annotation.State.SUBMITTED)
    units = Unit.objects.filter(poem__corpus=corpus).exclude(review_item__open=True)
    return units.filter(Exists(changed), Exists(labels), ~Exists(Gold.objects.read().filter(unit=OuterRef("pk"))))


def accept_source_labels(corpus: Corpus, by: User) -> Decision:
    ids = list(acceptable(corpus).order_by("pk").values_list("pk", flat=True))
    if not ids:
        if awaiting_check(corpus).exists():
            raise InputError(_("The files' schemes are still being checked. Please try again in a moment."))
        raise InputError(_("The files have no checked, unflagged schemes to accept."))
    decision = Decision.objects.create(corpus=corpus, kind=Decision.Kind.ACCEPT, by=by)
    for chunk in chunked(ids, _CHUNK):
        with transaction.atomic():
            units = annotations.lock(chunk)
            items = list(acceptable(corpus).filter(pk__in=list(units)).only("scheme", "deaf"))
            entries = [(units[item.pk], item.scheme, Basis.IMPORTED.value) for item in items if item.scheme]
            Step.objects.bulk_create(
                Step(decision=decision, unit=unit, line_ids=unit.line_ids, scheme=scheme, basis=basis)
                for unit, scheme, basis in entries
            )
            unheard = {item.pk for item in items if item.deaf}
            gold.assign([entry for entry in entries if entry[0].pk not in unheard], by=by, note=_ACCEPTED_NOTE)
            gold.assign([entry for entry in entries if entry[0].pk in unheard], by=by, note=_UNCHECKED_NOTE)
    return decision


def undo(decision: Decision, by: User) -> int:
    """Put back the gold from before. Returns the number of units left alone, because their gold has changed since."""
    ids = list(decision.steps.filter(undone=False).order_by("unit").values_list("pk", flat=True))
    if not ids:
        raise InputError(_("This has been undone already."))
    undone = sum(_undo_steps(chunk, by) for chunk in chunked(ids, _CHUNK))
    if not undone:
        raise Stale(
            _("This cannot be undone, because the gold or the lines have changed since. Undo the later change first.")
        )
    Decision.objects.filter(pk=decision.pk).update(undone_at=timezone.now())
    return len(ids) - undone


def has_same_lines(step: Step, unit: Unit) -> bool:
    return not unit.retired and unit.line_ids == step.line_ids


def fixed_part(found: Gold | None) -> tuple[Scheme, str] | None:
    """Return the scheme and basis of a curator's or imported gold, and None for any other."""
    return (found.scheme, found.basis) if found and found.basis not in gold.AUTOMATIC else None


def fixed_before(step: Step) -> tuple[Scheme, str] | None:
    """Return the scheme and basis of the curator's or imported gold that the step replaced."""
    return (step.old_scheme, step.old_basis) if step.old_scheme and step.old_basis not in gold.AUTOMATIC else None


def _lock_and_load(unit: Unit, seen: str) -> tuple[records.PoemRecord, UnitRecord]:
    annotations.lock(Unit.with_hidden.filter(poem=unit.poem_id).values_list("pk", flat=True))
    for poem in records.load(Poem.objects.filter(pk=unit.poem_id)):
        for record in poem.records:
            if record.unit.pk == unit.pk:
                require_unchanged(record, seen)
                return poem, record
    raise Stale(_("Nothing was saved, because this stanza has been joined to another meanwhile."))


def require_unchanged(record: UnitRecord, seen: str, *, ignore_gold: bool = False) -> None:
    """Raise `Stale`, saying what has changed, unless `seen` is still the unit's `version_stamp`."""
    text, answers, fixed = version_stamp(record).split("-")
    if seen == version_stamp(record) or (ignore_gold and seen.startswith(f"{text}-{answers}-")):
        return
    if not seen.startswith(text):
        raise Stale(_("Nothing was saved, because the text has changed meanwhile. Please look again."))
    if ignore_gold or seen.endswith(fixed):
        raise Stale(_("Nothing was saved, because an answer has come in or changed meanwhile. Please look again."))
    # A whole poem's gold also changes with its stanzas'.
    units = record.poem.units.all() if record.unit.pk == record.whole_unit_id else [record.unit]
    change = GoldChange.objects.filter(unit__in=units).select_related("by").order_by("pk").last()
    message = _("Nothing was saved, because %(name)s has changed this gold meanwhile. Please look again.")
    raise Stale(message % {"name": change.by if change and change.by else _("an import")})


def _step(decision: Decision, change: NewGold, was_open: bool) -> Step:
    record = change.record
    step = Step(decision=decision, unit=record.unit, line_ids=record.unit.line_ids, was_open=was_open)
    step.shown_scheme, step.shown_model = change.shown, change.shown_model
    if record.gold:
        step.old_scheme, step.old_basis = record.gold.scheme, record.gold.basis
    if change.scheme:
        step.scheme, step.basis = change.scheme, Basis.CURATOR
    if decision.kind == Decision.Kind.CONFIRM:
        step.dismissed = [key for key, _line, _person in checks.line_reports(record)]
    return step


def _verdicts(step: Step, change: NewGold) -> Iterable[Verdict]:
    """Yield verdicts for the given pairs, and for those whose earlier verdict the new scheme goes against."""
    scheme, lines = change.scheme, change.record.unit.lines
    if scheme is None:
        return
    overruled = [pair for pair, label in change.record.verdicts.items() if scheme.label(*pair) != label]
    for i, j in dict.fromkeys([*overruled, *change.pairs]):
        yield Verdict(
            step=step,
            first_line=lines[i]["id"],
            second_line=lines[j]["id"],
            first_word=fold(lines[i]["end_word"]),
            second_word=fold(lines[j]["end_word"]),
            label=scheme.label(i, j),
        )


@transaction.atomic
def _undo_steps(step_ids: Sequence[int], by: User) -> int:
    units = annotations.lock(Step.objects.filter(pk__in=step_ids).values_list("unit", flat=True))
    live = Step.objects.filter(unit__in=list(units), undone=False)
    latest = set(live.values("unit").annotate(last=Max("pk")).values_list("last", flat=True))
    present = Gold.objects.read().in_bulk(list(units))
    steps = [step for step in live.filter(pk__in=latest.intersection(step_ids)) if _is_undoable(step, units, present)]
    # Automatic gold comes back by the check, if it still follows from the answers.
    back = {step.unit_id: step for step in steps if fixed_before(step)}
    gold.assign([(units[pk], step.old_scheme, step.old_basis) for pk, step in back.items()], by=by, note=UNDO_NOTE)
    gold.withdraw([units[step.unit_id] for step in steps if step.unit_id not in back], by=by, note=UNDO_NOTE)
    Step.objects.filter(pk__in=[step.pk for step in steps]).update(undone=True)
    Item.objects.filter(pk__in=[step.unit_id for step in steps if step.was_open]).exclude(codes="").update(open=True)
    checking.mark(step.unit_id for step in steps)
    return len(steps)


def _is_undoable(step: Step, units: Mapping[int, Unit], present: Mapping[int, Gold]) -> bool:
    made = (step.scheme, step.basis) if step.scheme else None
    return has_same_lines(step, units[step.unit_id]) and fixed_part(present.get(step.unit_id)) == made
