"""Make and store a corpus's suggestions, and keep them current."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from django.db.models import Exists, F, OuterRef, QuerySet

from corpora import jobs, texts
from corpora.models import Corpus, Poem, Unit
from scoring import versions
from scoring.models import PoemScheme, Suggestion

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion, Tagger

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


def poem_schemes(batch: Sequence[texts.Text], tagger: "Tagger") -> dict[int, PoemScheme]:
    """Return the model's scheme for each whole poem, by the poem's id. Only those that lack one are tagged."""
    stored = PoemScheme.objects.filter(poem__in=[text.poem.pk for text in batch], model_version=tagger.info.version)
    found = {row.poem_id: row for row in stored}
    lacking = [text for text in batch if not _fits(found.get(text.poem.pk), text.poem)]
    results = list(tagger.tag_many([text.plain() for text in lacking]))
    return found | {row.poem_id: row for row in _store_poem_schemes(lacking, results, tagger.info.version)}


def stored_poem_schemes(batch: Sequence[texts.Text]) -> dict[int, PoemScheme]:
    """Return those of the whole poems' schemes that are stored and fit the present text, by the poem's id."""
    poems = {text.poem.pk: text.poem for text in batch}
    stored = PoemScheme.objects.filter(poem__in=list(poems))
    return {row.poem_id: row for row in stored if _fits(row, poems[row.poem_id])}


def _fits(row: PoemScheme | None, poem: Poem) -> bool:
    if row is None:
        return False
    return (row.poem_version, row.language, len(row.scheme)) == (poem.version, poem.language, poem.line_count)


def _store_poem_schemes(
    batch: Sequence[texts.Text], results: Sequence["PoemSuggestion"], version: str
) -> list[PoemScheme]:
    rows = [
        PoemScheme(
            poem_id=text.poem.pk,
            poem_version=text.poem.version,
            language=text.poem.language,
            model_version=version,
            scheme=result.scheme,
            is_guess=bool(result.warning),
        )
        for text, result in zip(batch, results, strict=True)
    ]
    changing = ["poem_version", "language", "model_version", "scheme", "is_guess"]
    return PoemScheme.objects.bulk_create(rows, update_conflicts=True, unique_fields=["poem"], update_fields=changing)


def _store(batch: Sequence[texts.Text], *, assonance: bool) -> None:
    tagger = versions.active_tagger()
    results = list(tagger.tag_many([text.plain() for text in batch], assonance=assonance))
    if not assonance:
        _store_poem_schemes(batch, results, tagger.info.version)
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
            unit_id=unit.pk,
            text_revision=unit.revision,
            scheme=scheme,
            confidence=confidence,
            warning=result.warning or "",
        )
