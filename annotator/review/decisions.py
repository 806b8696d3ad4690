"""What curators decide. Every decision is recorded with the gold that it replaced, so that it can be undone."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.models import Annotation, Basis, Gold, GoldChange, Unchecked, User
from annotator.models.review import Decision, Item, Step, Verdict
from annotator.review import checking, checks, consensus, queue, records
from annotator.review.records import Case
from corpora.models import Corpus, Poem, Unit
from corpora.verse import InputError, Scheme, fold
from corpora.verse.comparing import Pair

_CHUNK = 500


class Stale(InputError):
    """The unit has changed since the curator saw it."""


@dataclass(frozen=True)
class Ruling:
    """New gold for a unit, or None to withdraw it. The scheme's labels for `pairs` become verdicts."""

    case: Case
    scheme: Scheme | None
    pairs: Iterable[Pair] = field(default_factory=tuple)


def stamp(case: Case) -> str:
    """Changes with the text, the answers and fixed gold, but not with the model's opinion."""
    answers = [(annotation.pk, annotation.number) for annotation in case.annotations]
    parts = (case.unit.revision, answers, (case.fixed, case.settled))
    return "-".join(hashlib.sha256(repr(part).encode()).hexdigest()[:8] for part in parts)


def confirm(unit: Unit, scheme: Scheme, by: User, *, seen: str, pairs: Iterable[Pair] = ()) -> Decision:
    """Make the scheme the unit's gold and close its item. `seen` is the `stamp` of what the curator saw."""
    with transaction.atomic():
        poem, case = _locked(unit, seen)
        gold.check_fit(case.unit, scheme)
        item = Item.objects.filter(pk=unit.pk, open=True, text_revision=case.unit.revision).first()
        flagged = [(flag["lines"][0], flag["lines"][1]) for flag in (item.flags if item else ()) if flag["lines"][1:]]
        rulings = [Ruling(case, scheme, [*flagged, *pairs])]
        if case is poem.whole:
            contradicted = consensus.contradictions(poem, scheme)
            rulings += [Ruling(stanza, scheme.select(span)) for stanza, span, _pairs in contradicted]
        return record(Decision(corpus_id=case.poem.corpus_id, kind=Decision.Kind.CONFIRM, by=by), rulings)


def withdraw(unit: Unit, by: User, *, seen: str) -> Decision:
    """Take back a curator's or imported gold, and leave the unit to its answers."""
    with transaction.atomic():
        _poem, case = _locked(unit, seen)
        if not case.fixed:
            raise InputError(_("Only a curator's or imported gold can be withdrawn."))
        return record(Decision(corpus_id=case.poem.corpus_id, kind=Decision.Kind.WITHDRAW, by=by), [Ruling(case, None)])


def record(decision: Decision, rulings: Sequence[Ruling]) -> Decision:
    """Call in a transaction, with the cases read after their units were locked."""
    decision.save()
    ids = [ruling.case.unit.pk for ruling in rulings]
    were_open = set(Item.objects.filter(pk__in=ids, open=True).values_list("pk", flat=True))
    steps = Step.objects.bulk_create([_step(decision, r, r.case.unit.pk in were_open) for r in rulings])
    verdicts = [verdict for step, r in zip(steps, rulings, strict=True) for verdict in _verdicts(step, r)]
    Verdict.objects.bulk_create(verdicts)
    gold.assign([(r.case.unit, r.scheme, Basis.CURATOR) for r in rulings if r.scheme], by=decision.by)
    gold.withdraw([r.case.unit for r in rulings if not r.scheme], by=decision.by)
    closed = [ruling.case.unit.pk for ruling in rulings if ruling.scheme]
    Item.objects.filter(pk__in=closed).update(open=False, holder=None, held_until=None)
    checking.mark(ids)
    return decision


def acceptable(corpus: Corpus) -> QuerySet[Item]:
    """The checked, unflagged source labels without gold. In a corpus with a campaign, its rules decide instead."""
    if corpus.campaigns.exists():
        return Item.objects.none()
    changed = Unchecked.objects.filter(unit__poem=OuterRef("unit__poem"))
    labels = Annotation.objects.filter(unit=OuterRef("pk"), state=Annotation.State.SUBMITTED)
    items = queue.current(corpus).filter(open=False, contested=False, scheme__isnull=False, unit__gold__isnull=True)
    return items.filter(~Exists(changed), Exists(labels))


def accept_source_labels(corpus: Corpus, by: User) -> Decision:
    ids = list(acceptable(corpus).order_by("pk").values_list("pk", flat=True))
    if not ids:
        raise InputError(_("There are no checked, unflagged source labels to accept."))
    decision = Decision.objects.create(corpus=corpus, kind=Decision.Kind.ACCEPT, by=by)
    for start in range(0, len(ids), _CHUNK):
        with transaction.atomic():
            units = annotations.lock(ids[start : start + _CHUNK])
            found = acceptable(corpus).filter(pk__in=list(units)).values_list("pk", "scheme")
            entries = [(units[pk], scheme, Basis.IMPORTED.value) for pk, scheme in found]
            Step.objects.bulk_create(
                Step(decision=decision, unit=unit, line_ids=unit.line_ids, scheme=scheme, basis=basis)
                for unit, scheme, basis in entries
            )
            gold.assign(entries, by=by, note=gettext_noop("Accepted with all unflagged source labels."))
    return decision


def undo(decision: Decision, by: User) -> int:
    """Put back the gold from before. Returns the number of units left alone, because their gold has changed since."""
    ids = list(decision.steps.filter(undone=False).order_by("unit").values_list("pk", flat=True))
    if not ids:
        raise InputError(_("This has been undone already."))
    undone = sum(_undo_steps(ids[start : start + _CHUNK], by) for start in range(0, len(ids), _CHUNK))
    if not undone:
        raise Stale(
            _("This cannot be undone, because the gold or the lines have changed since. Undo the later change first.")
        )
    if undone == len(ids):
        Decision.objects.filter(pk=decision.pk).update(undone_at=timezone.now())
    return len(ids) - undone


def most_recent(corpus: Corpus, by: User) -> Decision | None:
    """What one key may undo: the curator's last decision, if it is less than an hour old."""
    recent = corpus.decisions.filter(by=by, undone_at=None, made_at__gt=timezone.now() - timedelta(hours=1))
    return recent.order_by("pk").last()


def _locked(unit: Unit, seen: str) -> tuple[records.PoemCases, Case]:
    annotations.lock(Unit.with_hidden.filter(poem=unit.poem_id).values_list("pk", flat=True))
    for poem in records.load(Poem.objects.filter(pk=unit.poem_id)):
        for case in poem.cases:
            if case.unit.pk == unit.pk:
                require_unchanged(case, seen)
                return poem, case
    raise Stale(_("Nothing was saved, because this stanza has been joined to another meanwhile."))


def require_unchanged(case: Case, seen: str) -> None:
    text, _answers, fixed = stamp(case).split("-")
    if seen == stamp(case):
        return
    if not seen.startswith(text):
        raise Stale(_("Nothing was saved, because the text has changed meanwhile. Please look again."))
    if seen.endswith(fixed):
        raise Stale(_("Nothing was saved, because an answer has come in or changed meanwhile. Please look again."))
    change = GoldChange.objects.filter(unit=case.unit).select_related("by").order_by("pk").last()
    message = _("Nothing was saved, because %(name)s has changed this gold meanwhile. Please look again.")
    raise Stale(message % {"name": change.by if change and change.by else _("an import")})


def _step(decision: Decision, ruling: Ruling, was_open: bool) -> Step:
    case = ruling.case
    step = Step(decision=decision, unit=case.unit, line_ids=case.unit.line_ids, was_open=was_open)
    if case.gold:
        step.old_scheme, step.old_basis = case.gold.scheme, case.gold.basis
    if ruling.scheme:
        step.scheme, step.basis = ruling.scheme, Basis.CURATOR
    if decision.kind == Decision.Kind.CONFIRM:
        step.dismissed = [key for key, _line, _person in checks.reports(case)]
    return step


def _verdicts(step: Step, ruling: Ruling) -> Iterable[Verdict]:
    """Earlier verdicts that the new scheme goes against are replaced too."""
    scheme, lines = ruling.scheme, ruling.case.unit.lines
    if scheme is None:
        return
    overruled = [pair for pair, label in ruling.case.verdicts.items() if scheme.label(*pair) != label]
    for i, j in dict.fromkeys([*overruled, *ruling.pairs]):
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
    present = Gold.objects.in_bulk(list(units))
    steps = [step for step in live.filter(pk__in=latest.intersection(step_ids)) if _stands(step, units, present)]
    # Automatic gold comes back by the check, if it still follows from the answers.
    back = {step.unit_id: step for step in steps if step.old_scheme and step.old_basis not in gold.AUTOMATIC}
    note = gettext_noop("A decision was undone.")
    gold.assign([(units[pk], step.old_scheme, step.old_basis) for pk, step in back.items()], by=by, note=note)
    gold.withdraw([units[step.unit_id] for step in steps if step.unit_id not in back], by=by, note=note)
    Step.objects.filter(pk__in=[step.pk for step in steps]).update(undone=True)
    Item.objects.filter(pk__in=[step.unit_id for step in steps if step.was_open]).exclude(codes="").update(open=True)
    checking.mark(step.unit_id for step in steps)
    return len(steps)


def _stands(step: Step, units: Mapping[int, Unit], present: Mapping[int, Gold]) -> bool:
    unit, found = units[step.unit_id], present.get(step.unit_id)
    fixed = (found.scheme, found.basis) if found and found.basis not in gold.AUTOMATIC else (None, "")
    return not unit.retired and unit.line_ids == step.line_ids and fixed == (step.scheme, step.basis)
