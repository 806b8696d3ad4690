"""Estimates the noise in a corpus's labels, by comparing them with a curator's blind readings of a random sample."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import annotations, gold
from annotator.models import Annotation, Revision, User
from annotator.models.review import Decision, Item, NoiseSample, Reading, Step
from annotator.review import consensus, decisions, records
from annotator.review.intervals import Rate, clustered_rate
from annotator.review.records import UnitRecord
from corpora.models import Corpus, Poem, Scope, Unit
from corpora.verse import InputError, Label, Scheme
from corpora.verse.comparing import count_pairs, joined, links

MOST_UNITS = 2000

# For one unit: the rhyme pairs that are marked, that the curator found, and that are both.
_Counts = tuple[int, int, int]


class ReadSample(NamedTuple):
    """A sample with the number of its readings that count. `scope` says whether they are stanzas or whole poems."""

    sample: NoiseSample
    read: int
    scope: str


def read_samples(corpus: Corpus) -> list[ReadSample]:
    """Return the samples that have figures: the one with most readings first, and of equal ones the newest."""
    readings = Reading.objects.filter(sample__corpus=corpus, scheme__isnull=False, unit__retired=False)
    rows = readings.exclude(_is_reworded()).values_list("sample", "unit__scope", "line_ids", "unit__lines")
    counts, scopes = Counter[int](), {}
    for sample_id, scope, line_ids, lines in rows:
        counts[sample_id] += line_ids == [line["id"] for line in lines]
        scopes[sample_id] = scope
    found = []
    for sample in corpus.noise_samples.select_related("adoption", "by"):
        if is_adopted(sample) and sample.figures:
            found.append(ReadSample(sample, sample.figures["read"], sample.figures["scope"]))
        elif counts[sample.pk]:
            found.append(ReadSample(sample, counts[sample.pk], scopes[sample.pk]))
    return sorted(found, key=lambda each: (each.read, each.sample.pk), reverse=True)


def published_figures(corpus: Corpus, sample_id: int | None = None) -> dict[str, Any] | None:
    """Return the `figures` for a data card: those of the chosen sample, or else of the largest."""
    found = [each.sample for each in read_samples(corpus) if sample_id in (None, each.sample.pk)]
    return figures(found[0]) if found else None


def usual_scope(corpus: Corpus) -> str:
    """Return what to offer for reading: stanzas, unless only whole poems have been annotated."""
    scopes = set(
        annotations.counting().filter(unit__poem__corpus=corpus).values_list("unit__scope", flat=True).distinct()
    )
    return Scope.POEM if scopes == {Scope.POEM} else Scope.STANZA


def draw(corpus: Corpus, by: User, *, size: int = 200, seed: int = 0, scope: str = Scope.STANZA) -> NoiseSample:
    """Draw a simple random sample of the answered units of two lines or more, in random order."""
    answers = annotations.counting().filter(unit__poem__corpus=corpus, unit__scope=scope, scheme__contains=" ")
    population = sorted(set(answers.values_list("unit", flat=True)))
    if not population and annotations.counting().filter(unit__poem__corpus=corpus).exclude(unit__scope=scope).exists():
        if scope == Scope.POEM:
            raise InputError(_("Only single stanzas have been annotated. Under “More settings”, choose to read those."))
        raise InputError(_("Only whole poems have been annotated. Under “More settings”, choose to read those."))
    if not population:
        raise InputError(_("Nothing has been annotated yet, so there is nothing to draw a sample from."))
    chosen = Random(seed).sample(population, min(size, MOST_UNITS, len(population)))
    found = records.of_units(chosen)
    with transaction.atomic():
        sample = NoiseSample.objects.create(corpus=corpus, seed=seed, population=len(population), by=by)
        Reading.objects.bulk_create(
            Reading(
                sample=sample, number=number, unit=record.unit, line_ids=record.unit.line_ids, answers=_answers(record)
            )
            for number, record in enumerate((found[pk] for pk in chosen if pk in found), 1)
        )
    return sample


def is_current(reading: Reading) -> bool:
    """Return whether the unit is still in the sample: it has the same lines, and no edit has voided its answers."""
    same_lines = not reading.unit.retired and reading.unit.line_ids == reading.line_ids
    return same_lines and not Reading.objects.filter(_is_reworded(), pk=reading.pk).exists()


def next_reading(sample: NoiseSample) -> Reading | None:
    unread = sample.readings.filter(scheme__isnull=True).select_related("unit").order_by("number")
    return next(filter(is_current, unread), None)


def is_adopted(sample: NoiseSample) -> bool:
    """Return whether any of the sample's readings is still gold. An undo leaves those that were decided on again."""
    return sample.adoption is not None and sample.adoption.steps.filter(undone=False).exists()


@transaction.atomic
def save_readings(sample: NoiseSample, schemes: Mapping[int, Scheme], by: User, *, revise: bool = False) -> None:
    """Store the schemes that the curator finds, by unit id. Another curator's are replaced only with `revise`.

    This changes no gold and no flag, so that the sample's units are cleaned like any others.
    """
    if is_adopted(sample):
        raise InputError(_("This sample is closed, because its readings have been made gold."))
    found = records.of_units(schemes)
    for reading in sample.readings.select_for_update().filter(unit__in=list(schemes)).order_by("pk"):
        record = found.get(reading.unit_id)
        if record is None or record.unit.line_ids != reading.line_ids:
            raise decisions.Stale(_("These lines have changed since the sample was drawn, so they are left out of it."))
        if reading.by_id not in (None, by.pk) and not revise:
            raise decisions.Stale(_("Nothing was saved, because another curator has read this meanwhile."))
        gold.check_fit(record.unit, schemes[record.unit.pk])
        if reading.read_at is None:
            reading.standing, reading.read_at = _scheme_now(record), timezone.now()
        reading.scheme, reading.by = schemes[record.unit.pk], by
        reading.save(update_fields=["scheme", "by", "standing", "read_at"])


def figures(sample: NoiseSample) -> dict[str, Any] | None:
    """Return the sample's error rates as plain data, or None until something is read.

    `before`, `after` and each of `annotators` have the rates `wrong`, the share of marked rhyme pairs that do not
    rhyme, and `missed`, the share of rhymes that are not marked. Each is a `Rate`, or None without pairs. `unsettled`
    counts the read units that have an open flag.
    """
    if is_adopted(sample) and sample.figures:
        return dict(sample.figures)
    read_so_far = _finished_readings(sample)
    if not read_so_far:
        return None
    share = len(read_so_far) / sample.population
    by_person, before, after = defaultdict(list), [], []
    # Where a curator changed unflagged gold after the reading, only the sample can have prompted it.
    unasked = Step.objects.filter(undone=False, was_open=False).exclude(decision__kind=Decision.Kind.ACCEPT)
    prompted = _decided_after_reading(sample, unasked)
    for reading, record in read_so_far:
        counts = [(person, _count(groups, reading, record)) for person, groups in reading.answers]
        for person in {person for person, _counts in counts}:
            by_person[person].append(_total(each for who, each in counts if who == person))
        before.append(_total(each for _who, each in counts))
        if cleaned := reading.standing if record.unit.pk in prompted else _scheme_now(record):
            after.append(_count(cleaned.groups, reading, record))
    return {
        "as_of": timezone.now().date().isoformat(),
        "scope": read_so_far[0][1].unit.scope,
        "seed": sample.seed,
        "population": sample.population,
        "drawn": sample.readings.count(),
        "read": len(read_so_far),
        "unsettled": Item.objects.filter(pk__in=[record.unit.pk for _r, record in read_so_far], open=True).count(),
        "before": _rates(before, share),
        "after": _rates(after, share),
        "annotators": [
            {"id": person, "pseudonym": User(pk=person).pseudonym, **_rates(by_person[person], share)}
            for person in sorted(by_person)
        ],
    }


def _scheme_now(record: UnitRecord) -> Scheme | None:
    """Return the gold that exports give the unit, or else its best supported answer."""
    return record.outranked_by or record.current_scheme


def corrections(sample: NoiseSample) -> list[tuple[Reading, UnitRecord]]:
    """Return the readings whose rhymes differ from their unit's scheme, unless a curator has set that since."""
    decided = _decided_after_reading(sample, Step.objects.filter(undone=False))
    return [
        (reading, record)
        for reading, record in _finished_readings(sample)
        if not (record.is_decided and record.unit.pk in decided)
        and (not (now := _scheme_now(record)) or now.groups != reading.scheme.groups)
    ]


@transaction.atomic
def adopt(sample: NoiseSample, by: User) -> Decision:
    """Make gold of the readings that differ. The sample is no longer typical then, so its figures are frozen first."""
    annotations.lock(sample.readings.values_list("unit", flat=True))
    sample.refresh_from_db()
    changes = [decisions.NewGold(record, _corrected(record, reading.scheme)) for reading, record in corrections(sample)]
    if is_adopted(sample) or not changes:
        raise InputError(_("This sample has no corrections to take over."))
    changes += _contradicted_stanzas(changes)
    sample.figures = figures(sample)
    sample.adoption = decisions.save(Decision(corpus_id=sample.corpus_id, kind=Decision.Kind.ADOPT, by=by), changes)
    sample.save()
    return sample.adoption


def _contradicted_stanzas(changes: Sequence[decisions.NewGold]) -> list[decisions.NewGold]:
    """Return new gold for the stanzas that a whole poem's reading goes against, as a confirmation at the desk gives."""
    wholes = {new.record.poem.pk: new.scheme for new in changes if new.scheme and new.record.unit.scope == Scope.POEM}
    annotations.lock(Unit.objects.filter(poem__in=list(wholes)).values_list("pk", flat=True))
    return [
        decisions.NewGold(stanza, wholes[poem.text.poem.pk].select(span))
        for poem in records.load(Poem.objects.filter(pk__in=list(wholes)))
        for stanza, span, _pairs in consensus.contradictions(poem, wholes[poem.text.poem.pk])
    ]


def _corrected(record: UnitRecord, found: Scheme) -> Scheme:
    """Return the reading with the unit's assonances if it marks none itself, since the sample is about rhyme."""
    if not (old := _scheme_now(record)) or found.assonance_groups:
        return found
    assonances = (pair for pair in links(old.wide_groups) if old.label(*pair) is Label.ASSONANCE)
    return Scheme(found.groups, joined(found.groups, assonances))


def _answers(record: UnitRecord) -> list[tuple[int, Sequence[int]]]:
    """Return each annotator's rhyme groups from before any correction that a curator asked for."""
    own = {(a.annotator_id, a.campaign_id): a.own_scheme for a in record.annotations if a.prompted}
    found = []
    for vote in record.answers:
        first = own.get((vote.annotator or 0, vote.campaign))
        scheme = first if first and len(first) == len(vote.scheme) else vote.scheme
        found.append((vote.annotator or 0, scheme.groups))
    return found


def _finished_readings(sample: NoiseSample) -> list[tuple[Reading, UnitRecord]]:
    readings = list(sample.readings.filter(scheme__isnull=False).exclude(_is_reworded()).order_by("number"))
    found = records.of_units(reading.unit_id for reading in readings)
    live = [(reading, found[reading.unit_id]) for reading in readings if reading.unit_id in found]
    return [(reading, record) for reading, record in live if record.unit.line_ids == reading.line_ids]


def _decided_after_reading(sample: NoiseSample, steps: QuerySet[Step]) -> set[int]:
    later = steps.filter(unit=OuterRef("unit"), decision__made_at__gte=OuterRef("read_at"))
    return set(sample.readings.filter(Exists(later)).values_list("unit", flat=True))


def _is_reworded() -> Exists:
    """Select the readings whose end words changed after the draw, so that the answers are about another text."""
    voided = Revision.objects.filter(reason=Revision.Reason.TEXT, state=Annotation.State.RETURNED)
    return Exists(voided.filter(annotation__unit=OuterRef("unit"), saved_at__gt=OuterRef("sample__drawn_at")))


def _count(groups: Sequence[int], reading: Reading, record: UnitRecord) -> _Counts:
    """Count the marked, the found and the shared rhyme pairs, leaving out broken lines."""
    lines = [line for line in range(len(groups)) if record.folded_word(line)]
    marked, found = [groups[line] for line in lines], [reading.scheme.groups[line] for line in lines]
    return count_pairs(marked), count_pairs(found), count_pairs(zip(marked, found, strict=True))


def _total(counts: Iterable[_Counts]) -> _Counts:
    marked, found, both = (sum(column) for column in zip((0, 0, 0), *counts, strict=True))
    return marked, found, both


def _rates(units: Sequence[_Counts], share: float) -> dict[str, Rate | None]:
    return {
        "wrong": clustered_rate([(marked - both, marked) for marked, _found, both in units], sampled=share),
        "missed": clustered_rate([(found - both, found) for _marked, found, both in units], sampled=share),
    }
