"""Write what was counted. Each write is one short transaction, and leaves every poem's rows whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from more_itertools import chunked

from annotator.counts import naming, records, words
from annotator.counts.counting import Count, gap, whole_letters
from annotator.counts.loading import LoadedPoem
from annotator.models.counts import (
    ROWS_OF_POEMS,
    CountedPoem,
    Counting,
    PoemPairs,
    PoemRecord,
    RhymeWord,
    Uncounted,
)

_ADD_TALLY = (
    "INSERT INTO annotator_poemtally (measure, counting_id, poem_id, value, number) VALUES (%s, %s, %s, %s, %s)"
)


class Overtaken(Exception):
    """Another worker has written to the counting since this one read it, so what this one counted may be older."""


@contextmanager
def _writing(counting: Counting, **changes: Any) -> Iterator[None]:
    changes["revision"] = counting.revision + 1
    with transaction.atomic():
        if not Counting.objects.filter(pk=counting.pk, revision=counting.revision).update(**changes):
            raise Overtaken
        yield
    for name, value in changes.items():
        setattr(counting, name, value)


def update(counting: Counting, **changes: Any) -> None:
    with _writing(counting, **changes):
        pass


def poem_row(counting: Counting, loaded: LoadedPoem, catalogue: naming.Catalogue) -> CountedPoem:
    stored = loaded.text.poem
    return CountedPoem(
        counting_id=counting.pk,
        poem_id=stored.pk,
        version=stored.version,
        language=stored.language,
        is_duplicate=stored.duplicate_of_id is not None,
        gap=gap(loaded) or "",
        is_suggested=loaded.is_suggested,
        scheme=whole_letters(loaded.poem),
        stanza_lengths=" ".join(str(len(stanza.lines)) for stanza in loaded.poem.stanzas),
        **naming.columns(loaded, catalogue),
    )


def replace(
    counting: Counting, poem_ids: list[int], rows: Sequence[CountedPoem], counts: Sequence[Count], marks: Iterable[int]
) -> None:
    """Put the rows and counts in place of all that these poems had, and delete the marks that asked for it."""
    by_poem = {each.loaded.text.poem.pk: each for each in counts}
    # By measure, so that a page which reads one finds its rows together.
    tallies = sorted(
        (name, counting.pk, pk, value, number)
        for pk, each in by_poem.items()
        for (name, value), number in each.tallies().items()
    )
    texts = {pk: words.pairs_text(each.record) for pk, each in by_poem.items()}
    pairs = [PoemPairs(counting_id=counting.pk, poem_id=pk, text=text) for pk, text in texts.items() if text]
    new = [
        PoemRecord(counting_id=counting.pk, poem_id=pk, record=each.record.to_json()) for pk, each in by_poem.items()
    ]
    old = records.load(counting, poem_ids)
    with _writing(counting), connection.cursor() as cursor:
        _delete(counting, poem_ids)
        CountedPoem.objects.bulk_create(rows)
        PoemRecord.objects.bulk_create(new)
        PoemPairs.objects.bulk_create(pairs)
        # Plain SQL, since a model instance for each would take longer than the counting.
        cursor.executemany(_ADD_TALLY, tallies)
        words.replace(counting, old.values(), (each.record for each in counts))
        for ids in chunked(marks, 900):
            Uncounted.objects.filter(pk__in=ids).delete()


def rename(counting: Counting, batch: Sequence[LoadedPoem], catalogue: naming.Catalogue) -> None:
    """Store the poems' forms, and leave the rest of their counts alone."""
    alike = defaultdict(list)
    for loaded in batch:
        alike[tuple(naming.columns(loaded, catalogue).items())].append(loaded.text.poem.pk)
    with _writing(counting):
        for columns, poem_ids in alike.items():
            CountedPoem.objects.filter(counting=counting, poem__in=poem_ids).update(**dict(columns))


def forget(counting: Counting, poem_ids: list[int]) -> None:
    """Delete some poems' rows, as a step towards `begin`. The counting is of no use from now on."""
    with _writing(counting, rules="", counted_at=None):
        _delete(counting, poem_ids)


def begin(counting: Counting, rules: str, model_version: str) -> None:
    """Start afresh, once all poems are forgotten."""
    with _writing(counting, rules=rules, model_version=model_version, counted_at=None):
        RhymeWord.objects.filter(counting=counting).delete()


def _delete(counting: Counting, poem_ids: list[int]) -> None:
    for model in ROWS_OF_POEMS:
        model.objects.filter(counting=counting, poem__in=poem_ids).delete()
