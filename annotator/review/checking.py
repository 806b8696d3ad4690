"""Runs the checks on a corpus's changed units, and stores their flags and automatic gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from itertools import chain, islice

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.gold import unread
from annotator.models import Annotation, Basis, Gold, Unchecked
from annotator.models.review import Item
from annotator.review import checks, consensus, predictions, records, word_pairs
from annotator.review.records import PoemRecord, UnitRecord
from annotator.review.scheme_fitting import closest_scheme, consistent_verdicts
from corpora import jobs
from corpora.jobs import busy_class
from corpora.models import Corpus, Job, Poem, Unit
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Pair, joined, links
from scoring.srn.faults import UnitScores

# The poems that are tagged together. Another size would shift the weights of a few flags, since the model's scores at
# the edge of a poem depend slightly on its neighbours.
_BATCH_LINES = 800
_BATCH_POEMS = 50
# How many of those batches are read and written together, unless a class is busy.
_BATCHES_AT_ONCE = 4
# A second pass takes the units that the first one changed the word pairs of. What is left goes to the next job.
_PASSES = 3
_CLEAR_RHYME = 0.9
_PAUSE_AFTER_FAILURE = timedelta(minutes=15)
_ITEM_FIELDS = [
    *("text_revision", "open", "doubt", "flags", "codes", "people", "scheme", "proposal"),
    *("contested", "judge", "model_version", "deaf"),
]


@dataclass(frozen=True)
class _Outcome:
    record: UnitRecord
    item: Item
    gold: tuple[Scheme, Basis] | None

    @property
    def changes_gold(self) -> bool:
        return not self.record.gold or self.gold != (self.record.gold.scheme, self.record.gold.basis)


def recheck(corpus: Corpus) -> None:
    """Have every labelled unit checked again, as after a change of model or of a campaign's rules.

    Gold stays until the check finds a reason against it.
    """
    mark(labelled_units().filter(poem__corpus=corpus).values_list("pk", flat=True))
    jobs.enqueue("check", corpus=corpus)


def labelled_units() -> QuerySet[Unit]:
    answered, has_gold, is_accepted = (
        Exists(rows.filter(unit=OuterRef("pk"))) for rows in (Annotation.objects, Gold.objects, unread.accepted())
    )
    return Unit.objects.filter(answered | has_gold | is_accepted)


def mark(unit_ids: Iterable[int]) -> None:
    """Put units up for checking, and leave their gold alone."""
    Unchecked.add(unit_ids)


def waiting(corpus: Corpus) -> QuerySet[Unit]:
    """Return the corpus's units that wait for the check."""
    # With `pk__in`, SQLite would go through all the marks again for each poem.
    is_marked = Exists(Unchecked.objects.filter(unit=OuterRef("pk")))
    return Unit.with_hidden.filter(is_marked, poem__corpus=corpus, poem__visible=True)


def enqueue_waiting() -> None:
    """Queue a check for each corpus with changed units. A failed or cancelled check is retried after a pause."""
    if not Unchecked.objects.exists():
        return
    changed = Unchecked.objects.filter(unit__poem__visible=True).values_list("unit__poem__corpus", flat=True)
    for corpus in Corpus.objects.filter(pk__in=list(changed.distinct())):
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
        queued = _batches(sizes)
        while batches := list(islice(queued, busy_class.batch_size(_BATCHES_AT_ONCE))):
            if progress:
                progress(done, total)
            if not Corpus.objects.filter(pk=corpus.pk).exists():
                return len(checked)
            checked |= _check_poems(corpus, batches)
            done += sum(map(len, batches))
        if busy_class.is_busy():
            break  # there will always be more, and other jobs are waiting
    return len(checked)


def _batches(sizes: Sequence[tuple[int, int]]) -> Iterator[list[int]]:
    batch: list[int] = []
    lines = 0
    for poem_id, size in sizes:
        batch.append(poem_id)
        lines += size
        if lines >= busy_class.batch_size(_BATCH_LINES) or len(batch) >= _BATCH_POEMS:
            yield batch
            batch, lines = [], 0
    if batch:
        yield batch


def _state(poem_ids: Sequence[int]) -> dict[int, set[tuple[int, int, int | None]]]:
    """Return (unit, text revision, Unchecked row) by poem. Any change to text, answers or gold shows in these."""
    state: dict[int, set[tuple[int, int, int | None]]] = defaultdict(set)
    rows = Unit.with_hidden.filter(poem__in=poem_ids).values_list("poem", "pk", "revision", "unchecked")
    for poem_id, unit_id, revision, row in rows:
        state[poem_id].add((unit_id, revision, row))
    return state


def _check_poems(corpus: Corpus, batches: Sequence[list[int]]) -> set[int]:
    """Check the poems, and return those whose results were stored because they did not change meanwhile."""
    poem_ids = list(chain.from_iterable(batches))
    before = _state(poem_ids)
    poems = records.load(Poem.objects.filter(pk__in=poem_ids))
    index = word_pairs.IndexUpdate(corpus.pk, poem_ids, (record for poem in poems for record in poem.records))
    labelled = [poem for poem in poems if any(record.annotations or record.gold for record in poem.records)]
    outcomes: list[_Outcome] = []
    for batch in batches:
        for found in predictions.predict([poem for poem in labelled if poem.text.poem.pk in batch]):
            outcomes += _outcomes(found, index)
    with transaction.atomic():
        annotations.hold({unit_id for state in before.values() for unit_id, _, _ in state})
        now = _state(poem_ids)
        same = {poem_id for poem_id in poem_ids if now[poem_id] == before[poem_id]}
        _store(same, [outcome for outcome in outcomes if outcome.record.poem.pk in same])
        unread.refresh(same)
        Unchecked.objects.filter(pk__in=[row for pk in same for _, _, row in before[pk] if row]).delete()
        mark(index.store(same))
    return same


def _outcomes(prediction: predictions.Prediction, index: word_pairs.IndexUpdate) -> Iterator[_Outcome]:
    poem = prediction.poem
    contested, contradicted = _contradictions(poem)
    judged_words, is_guessed = word_pairs.judged_in(poem), bool(prediction.suggestion.warning)
    for record, hearing in prediction.hearings():
        if not record.annotations and not record.gold:
            continue
        by_stanzas = contradicted if record is poem.whole else {}
        usage = index.usage(record.unit.pk)
        evidence = checks.Evidence(record, hearing, usage, list(by_stanzas), judged_words, is_guessed)
        flags = checks.run(evidence)
        item = _item(evidence, flags, by_stanzas)
        item.contested, item.deaf = record.unit.pk in contested, hearing is None
        item.judge, item.model_version = prediction.judge, prediction.version
        is_doubted = item.contested or checks.holds_back_gold(flags)
        yield _Outcome(record, item, None if is_doubted else consensus.automatic_gold(record))


def _contradictions(poem: PoemRecord) -> tuple[set[int], dict[Pair, Label]]:
    """Return the stanzas that the whole poem's scheme contradicts, and their own labels for those pairs."""
    contested: set[int] = set()
    labels: dict[Pair, Label] = {}
    if poem.whole and poem.whole.counts:
        for record, span, pairs in consensus.contradictions(poem, poem.whole.best_schemes[0]):
            contested.add(record.unit.pk)
            labels |= {(span[i], span[j]): record.best_schemes[0].label(i, j) for i, j in pairs}
    return contested, labels


def _item(evidence: checks.Evidence, flags: Sequence[checks.Flag], by_stanzas: dict[Pair, Label]) -> Item:
    record = evidence.record
    item = Item(unit_id=record.unit.pk, corpus_id=record.poem.corpus_id, text_revision=record.unit.revision)
    item.open = bool(flags)
    item.scheme = next(iter(record.best_schemes), None)
    if flags:
        item.flags, item.doubt = [asdict(flag) for flag in flags], checks.doubt(flags)
        item.codes = _searchable(flag.code for flag in flags)
        item.people = _searchable(person for flag in flags for person in flag.people)
        item.scheme, item.proposal = _scheme_and_fix(evidence, by_stanzas)
        item.proposal = checks.coauthors_scheme(record, flags) or item.proposal
    return item


def _searchable(values: Iterable[object]) -> str:
    """Join the values with a space on either side of each, so that a query can search for " value "."""
    return f" {' '.join(sorted(set(map(str, values))))} "


def _scheme_and_fix(evidence: checks.Evidence, by_stanzas: dict[Pair, Label]) -> tuple[Scheme | None, Scheme | None]:
    """Return the least doubtful of the unit's best schemes, and the correction to propose for it."""
    record, hearing = evidence.record, evidence.hearing
    if not record.best_schemes and record.joined_gold:
        return record.joined_gold, record.joined_gold
    if not record.best_schemes:
        return None, hearing.best if hearing else None
    faulty = {} if record.is_decided else {found.scheme: found for found in evidence.faulty_schemes}
    scheme = min(record.best_schemes, key=lambda each: faulty[each].weight if each in faulty else -1)
    fix = faulty[scheme].corrected if scheme in faulty else scheme
    # A verdict outranks a stanza's scheme, and both outrank the model.
    elsewhere = {} if record.is_decided else evidence.verdicts_elsewhere
    if required := consistent_verdicts(by_stanzas | elsewhere | record.verdicts, len(scheme)):
        fix = closest_scheme(fix, required, hint=_model_hint(hearing, fix) if hearing else None)
    return scheme, fix


def _model_hint(hearing: UnitScores, scheme: Scheme) -> Scheme:
    """Return the model's scheme plus the marked rhymes that clearly sound, as it misses many across stanzas."""
    sound = [pair for pair in links(scheme.groups) if hearing.pair(*pair).p_rhyme >= _CLEAR_RHYME]
    return Scheme(joined(hearing.best.groups, sound), joined(hearing.best.wide_groups, sound))


def _store(poem_ids: set[int], outcomes: Sequence[_Outcome]) -> None:
    old = Item.objects.filter(unit__poem__in=poem_ids).in_bulk()
    for outcome in outcomes:
        item, earlier = outcome.item, old.pop(outcome.item.pk, None)
        if outcome.record.is_decided and not item.open and earlier and earlier.text_revision == item.text_revision:
            # Kept so that undoing the decision can bring the item back at once.
            for name in ("flags", "doubt", "codes", "people", "scheme", "proposal"):
                setattr(item, name, getattr(earlier, name))
    Item.objects.filter(pk__in=list(old)).delete()
    items = [outcome.item for outcome in outcomes]
    Item.objects.bulk_create(items, update_conflicts=True, unique_fields=["unit"], update_fields=_ITEM_FIELDS)
    free = [outcome for outcome in outcomes if not outcome.record.fixed_gold]
    lapsed = [outcome.record.unit for outcome in free if outcome.record.gold and not outcome.gold]
    gold.withdraw(lapsed, only_automatic=True, note=gettext_noop("The check found a reason against it."))
    gold.assign([(outcome.record.unit, *outcome.gold) for outcome in free if outcome.gold and outcome.changes_gold])
