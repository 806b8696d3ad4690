"""Count a corpus, and hold what is stored against a count from scratch."""

import pytest
from django.db import transaction

from annotator.counts import freshness, updating
from annotator.counts.categories import FORMS, Source
from annotator.models.counts import CountedPoem, PoemPairs, PoemRecord, PoemTally, RhymeWord
from scoring.models import PoemScheme

SOURCES = [*Source.values, FORMS]


def count(corpus, *sources):
    for source in sources or SOURCES:
        list(updating.steps(corpus, source))
    return corpus


def is_current(corpus, source):
    counting = freshness.complete_counting(corpus, source)
    return bool(counting and freshness.is_current(counting))


def stored(corpus, source):
    """All rows of a counting without their own ids, and apart from them the scores, whose last digits may vary."""
    own = {"counting__corpus": corpus, "counting__source": source}
    found = {}
    for model in (CountedPoem, PoemPairs, PoemTally, RhymeWord):
        columns = [field.name for field in model._meta.fields if field.name not in ("id", "counting")]
        found[model] = sorted(model.objects.filter(**own).values_list(*columns))
    found[PoemRecord] = dict(PoemRecord.objects.filter(**own).order_by("poem").values_list("poem", "record"))
    scores = [pair.pop() or 0 for record in found[PoemRecord].values() for pair in record[2]]
    scores += [row[-1] for row in found[PoemTally] if row[1] == "score_sum"]
    found[PoemTally] = [row for row in found[PoemTally] if row[1] != "score_sum"]
    return found, scores


def assert_as_from_scratch(corpus, *sources):
    sources = sources or SOURCES
    assert all(is_current(corpus, source) for source in sources)
    kept = [stored(corpus, source) for source in sources]
    with transaction.atomic():
        corpus.countings.all().delete()
        PoemScheme.objects.all().delete()
        count(corpus, *sources)
        fresh = [stored(corpus, source) for source in sources]
        transaction.set_rollback(True)
    for (rows, scores), (fresh_rows, fresh_scores) in zip(kept, fresh, strict=True):
        assert rows == fresh_rows
        assert scores == pytest.approx(fresh_scores, abs=100)
