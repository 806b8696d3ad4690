"""Make and store a corpus's suggestions, and keep them current."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from django.db.models import Exists, F, OuterRef, QuerySet

from corpora import jobs, texts
from corpora.models import Corpus, Poem, Unit
from scoring import versions
from scoring.models import Suggestion

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion

CHUNK_POEMS = 2000
_WRITE_ROWS = 140


def current(unit_ids: Iterable[int], *, assonance: bool = False) -> dict[int, Suggestion]:
    """By unit id, the suggestions that fit the units' present text."""
    found = Suggestion.objects.filter(unit__in=list(unit_ids), assonance=assonance, text_revision=F("unit__revision"))
    return {suggestion.unit_id: suggestion for suggestion in found}


def request(corpus: Corpus, *, assonance: bool = False) -> None:
    """Have the workers make the suggestions that are missing or out of date, in chunks that they can share."""
    ids = list(corpus.poems.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), CHUNK_POEMS):
        chunk = ids[start : start + CHUNK_POEMS]
        jobs.enqueue("suggest", corpus=corpus, first=chunk[0], last=chunk[-1], assonance=assonance)


def make(poems: QuerySet[Poem], *, assonance: bool = False, progress: Callable[[int, int], None] | None = None) -> int:
    """Store suggestions for those of the poems that lack them, and return how many poems that were."""
    version = versions.active_info().version
    fresh = Suggestion.objects.filter(
        unit=OuterRef("pk"), assonance=assonance, model_version=version, text_revision=OuterRef("revision")
    )
    lacking = Unit.with_hidden.filter(~Exists(fresh), poem=OuterRef("pk"), retired=False)
    poems = poems.filter(Exists(lacking))
    done, total = 0, poems.count()
    for batch in texts.batches(poems, size=200):
        if progress:
            progress(done, total)
        _store(batch, assonance=assonance)
        done += len(batch)
    return done


def _store(batch: Sequence[texts.Text], *, assonance: bool) -> None:
    tagger = versions.active_tagger()
    results = tagger.tag_many([text.plain() for text in batch], assonance=assonance)
    rows = [row for text, result in zip(batch, results, strict=True) for row in _rows(text, result)]
    for row in rows:
        row.assonance, row.model_version = assonance, tagger.info.version
    # One statement at a time: on SQLite, students' answers wait while a transaction is open.
    for start in range(0, len(rows), _WRITE_ROWS):
        Suggestion.objects.bulk_create(
            rows[start : start + _WRITE_ROWS],
            update_conflicts=True,
            unique_fields=["unit", "assonance"],
            update_fields=["text_revision", "model_version", "scheme", "confidence", "warning"],
        )


def _rows(text: texts.Text, result: "PoemSuggestion") -> Iterator[Suggestion]:
    found = [(stanza.scheme, stanza.confidence) for stanza in result.stanzas]
    if text.whole:
        found.append((result.scheme, result.confidence))
    for unit, (scheme, confidence) in zip(text.units, found, strict=True):
        yield Suggestion(
            unit=unit, text_revision=unit.revision, scheme=scheme, confidence=confidence, warning=result.warning or ""
        )
