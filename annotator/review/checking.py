"""The check: from a corpus's changed units to their flags and automatic gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.models import Annotation, Basis, Gold, Unchecked
from annotator.models.review import Item
from annotator.review import checks, consensus, predictions, records, word_pairs
from annotator.review.records import Case, PoemCases
from annotator.review.scheme_fitting import consistent, nearest
from corpora import jobs
from corpora.jobs import busy_class
from corpora.models import Corpus, Job, Poem, Unit
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Pair, joined, links
from scoring.srn.hearing import Hearing

_BATCH_LINES = 800
_BATCH_POEMS = 50
# A second pass takes the units that the first one changed the word pairs of. What is left goes to the next job.
_PASSES = 3
_SOUNDS = 0.9
_PAUSE_AFTER_FAILURE = timedelta(minutes=15)
_FINDINGS = [
    *("text_revision", "open", "doubt", "flags", "codes", "people", "scheme", "proposal"),
    *("contested", "judge", "model_version", "deaf"),
]


@dataclass(frozen=True)
class _Outcome:
    case: Case
    item: Item
    gold: tuple[Scheme, Basis] | None


def recheck(corpus: Corpus) -> None:
    """Have every labelled unit checked again, as after a change of model or of a campaign's rules.

    Gold stays until the check finds a reason against it.
    """
    labelled = Exists(Annotation.objects.filter(unit=OuterRef("pk"))) | Exists(Gold.objects.filter(unit=OuterRef("pk")))
    mark(Unit.objects.filter(labelled, poem__corpus=corpus).values_list("pk", flat=True))
    jobs.enqueue("check", corpus=corpus)


def mark(unit_ids: Iterable[int]) -> None:
    """Put units up for checking, and leave their gold alone."""
    Unchecked.objects.bulk_create([Unchecked(unit_id=pk) for pk in unit_ids], batch_size=2000)


def waiting(corpus: Corpus) -> QuerySet[Unit]:
    return _unchecked().filter(poem__corpus=corpus)


def enqueue_waiting() -> None:
    """For the sweep. A check that failed or was cancelled rests, and then the same job is tried again."""
    if not Unchecked.objects.exists():
        return
    for corpus in Corpus.objects.filter(pk__in=list(_unchecked().values_list("poem__corpus", flat=True).distinct())):
        earlier = Job.objects.filter(kind="check", corpus=corpus)
        if earlier.filter(state__in=Job.OPEN).exists():
            continue
        last = earlier.order_by("finished_at").last()
        if last is None or last.state == Job.State.DONE:
            jobs.enqueue("check", corpus=corpus)
        elif last.finished_at is None or last.finished_at < timezone.now() - _PAUSE_AFTER_FAILURE:
            jobs.retry(last)


def check(corpus: Corpus, *, progress: Callable[[int, int], None] | None = None) -> int:
    """Check the poems that have changed, and return how many they were. For workers and commands only."""
    done = 0
    checked: set[int] = set()
    for _ in range(_PASSES):
        poems = Poem.objects.filter(pk__in=waiting(corpus).values("poem")).order_by("pk")
        sizes = list(poems.values_list("pk", "line_count"))
        total = done + len(sizes)
        for batch in _batches(sizes):
            if progress:
                progress(done, total)
            if not Corpus.objects.filter(pk=corpus.pk).exists():
                return len(checked)
            checked |= _check_poems(corpus, batch)
            done += len(batch)
        if busy_class.is_busy():
            break  # there will always be more, and other jobs are waiting
    return len(checked)


def _unchecked() -> QuerySet[Unit]:
    return Unit.with_hidden.filter(pk__in=Unchecked.objects.values("unit"), poem__visible=True)


def _batches(sizes: Sequence[tuple[int, int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    lines = 0
    for poem_id, size in sizes:
        batch.append(poem_id)
        if (lines := lines + size) >= busy_class.batch_size(_BATCH_LINES) or len(batch) >= _BATCH_POEMS:
            yield batch
            batch, lines = [], 0
    if batch:
        yield batch


def _state(poem_ids: Sequence[int]) -> dict[int, set[tuple[int, int, int | None]]]:
    """By poem, (unit, text revision, Unchecked row): any change to text, answers or gold shows here."""
    state: dict[int, set[tuple[int, int, int | None]]] = defaultdict(set)
    rows = Unit.with_hidden.filter(poem__in=poem_ids).values_list("poem", "pk", "revision", "unchecked")
    for poem_id, unit_id, revision, row in rows:
        state[poem_id].add((unit_id, revision, row))
    return state


def _check_poems(corpus: Corpus, poem_ids: list[int]) -> set[int]:
    before = _state(poem_ids)
    poems = records.load(Poem.objects.filter(pk__in=poem_ids))
    index = word_pairs.Update(corpus.pk, poem_ids, (case for poem in poems for case in poem.cases))
    labelled = [poem for poem in poems if any(case.annotations or case.gold for case in poem.cases)]
    outcomes = [outcome for found in predictions.judge(labelled) for outcome in _outcomes(found, index.usage)]
    with transaction.atomic():
        annotations.lock({unit_id for state in before.values() for unit_id, _, _ in state})
        now = _state(poem_ids)
        same = {poem_id for poem_id in poem_ids if now[poem_id] == before[poem_id]}
        _store(same, [outcome for outcome in outcomes if outcome.case.poem.pk in same])
        Unchecked.objects.filter(pk__in=[row for pk in same for _, _, row in before[pk] if row]).delete()
        mark(index.store(same))
    return same


def _outcomes(judgement: predictions.Judgement, usage: word_pairs.Usage) -> Iterator[_Outcome]:
    poem = judgement.poem
    contested, contradicted = _contradictions(poem)
    for case, hearing in judgement.hearings():
        if not case.annotations and not case.gold:
            continue
        rulings = contradicted if case is poem.whole else {}
        evidence = checks.Evidence(case, hearing, usage, list(rulings))
        item = _item(evidence, rulings)
        item.contested, item.deaf = case.unit.pk in contested, hearing is None
        item.judge, item.model_version = judgement.judge, judgement.version
        yield _Outcome(case, item, None if item.open or item.contested else consensus.automatic_gold(case))


def _contradictions(poem: PoemCases) -> tuple[set[int], dict[Pair, Label]]:
    """The stanzas that the whole poem's scheme contradicts, and their own labels for the pairs in question."""
    contested: set[int] = set()
    labels: dict[Pair, Label] = {}
    if poem.whole and poem.whole.counts:
        for case, span, pairs in consensus.contradictions(poem, poem.whole.favourites[0]):
            contested.add(case.unit.pk)
            labels |= {(span[i], span[j]): case.favourites[0].label(i, j) for i, j in pairs}
    return contested, labels


def _item(evidence: checks.Evidence, by_stanzas: dict[Pair, Label]) -> Item:
    case, flags = evidence.case, checks.run(evidence)
    item = Item(unit=case.unit, corpus_id=case.poem.corpus_id, text_revision=case.unit.revision, open=bool(flags))
    item.scheme = next(iter(case.favourites), None)
    if flags:
        item.flags, item.doubt = [asdict(flag) for flag in flags], checks.doubt(flags)
        item.codes = _between_spaces(flag.code for flag in flags)
        item.people = _between_spaces(person for flag in flags for person in flag.people)
        item.scheme, item.proposal = _scheme_and_fix(evidence, by_stanzas)
    return item


def _between_spaces(values: Iterable[object]) -> str:
    return f" {' '.join(sorted(set(map(str, values))))} "


def _scheme_and_fix(evidence: checks.Evidence, by_stanzas: dict[Pair, Label]) -> tuple[Scheme | None, Scheme | None]:
    case, hearing = evidence.case, evidence.hearing
    if not case.favourites:
        return None, hearing.best if hearing else None
    objections = {} if case.settled else {found.scheme: found for found in evidence.objections}
    scheme = min(case.favourites, key=lambda each: objections[each].weight if each in objections else -1)
    fix = objections[scheme].mended if scheme in objections else scheme
    # A verdict outranks a stanza's scheme, and both outrank the model.
    rulings = consistent(by_stanzas | case.verdicts, len(scheme))
    return scheme, nearest(fix, rulings, hint=_heard(hearing, fix) if hearing else None) if rulings else fix


def _heard(hearing: Hearing, scheme: Scheme) -> Scheme:
    """The model's scheme, with the marked rhymes that clearly sound: it leaves out many that cross stanzas."""
    sound = [pair for pair in links(scheme.groups) if hearing.pair(*pair).p_rhyme >= _SOUNDS]
    return Scheme(joined(hearing.best.groups, sound), joined(hearing.best.wide_groups, sound))


def _store(poem_ids: set[int], outcomes: Sequence[_Outcome]) -> None:
    old = Item.objects.filter(unit__poem__in=poem_ids).in_bulk()
    for outcome in outcomes:
        item, earlier = outcome.item, old.pop(outcome.item.pk, None)
        if outcome.case.settled and not item.open and earlier and earlier.text_revision == item.text_revision:
            # Kept so that undoing the decision can bring the item back at once.
            for name in ("flags", "doubt", "codes", "people", "scheme", "proposal"):
                setattr(item, name, getattr(earlier, name))
    Item.objects.filter(pk__in=list(old)).delete()
    items = [outcome.item for outcome in outcomes]
    Item.objects.bulk_create(items, update_conflicts=True, unique_fields=["unit"], update_fields=_FINDINGS)
    free = [outcome for outcome in outcomes if not outcome.case.fixed]
    lapsed = [outcome.case.unit for outcome in free if outcome.case.gold and not outcome.gold]
    gold.withdraw(lapsed, only_automatic=True, note=gettext_noop("The check found a reason against it."))
    gold.assign([(o.case.unit, *o.gold) for o in free if o.gold and o.gold != _present(o.case)])


def _present(case: Case) -> tuple[Scheme, str] | None:
    return (case.gold.scheme, case.gold.basis) if case.gold else None
