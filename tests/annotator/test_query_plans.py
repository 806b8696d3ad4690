"""No query's work grows faster than the site. It is counted in SQLite's steps, which no other process disturbs."""

import sqlite3

import pytest
from django.db import connection

from annotator.campaigns import planning
from annotator.gold import reading
from annotator.models import Annotation, Campaign
from annotator.models.counts import PoemTally
from annotator.review import checking, records
from annotator.solo import worklists
from corpora.models import Corpus, Poem, Unit
from tests import factories, growing
from tests.annotator.test_query_counts import CURATOR_PAGES, STUDENT_PAGES, add_corpus, count_queries

pytestmark = [pytest.mark.django_db, pytest.mark.skipif(connection.vendor != "sqlite", reason="SQLite's own faults")]


def use_a_batch(corpus, campaign):
    """Do what jobs do for each batch of poems. Long lists tempt the planner, so these have ids to spare."""
    spare = list(range(10**9, 10**9 + 500))
    poem, units = corpus.poems.first(), [unit.pk for unit in factories.stanzas(corpus)[:2]] + spare
    poems = [poem.pk, *spare]
    with growing.recording() as queries:
        list(Annotation.objects.filter(unit__in=units, campaign=None))
        list(Annotation.objects.filter(unit__poem__in=poems, campaign=campaign))
        list(PoemTally.objects.filter(counting=corpus.countings.first(), poem__in=poems))
        records.of_units(units)
        reading.standing_gold(Poem.objects.filter(pk__in=poems))
        worklists.Listed(corpus, "Sample", "/", unit_ids=units).progress()
        list(worklists.LeastSureFirst(corpus, "All", "/", corpus.poems.all()).waiting_in(poem))
        planning.plan_poem(campaign, poem)
    return queries


def test_work_grows_with_the_site_at_most_and_for_a_batch_not_at_all(carla):
    with growing.recording() as queries:
        student, ids = add_corpus(2, carla)
        count_queries(carla, CURATOR_PAGES, ids)
        count_queries(student, STUDENT_PAGES, ids)
    corpus = Corpus.objects.get(pk=ids["corpus"])
    of_a_batch = use_a_batch(corpus, Campaign.objects.get(pk=ids["campaign"]))
    checking.mark(Unit.objects.values_list("pk", flat=True))

    growing.double(times=3)
    before = {sql: growing.steps(sql, params) for sql, params in (queries | of_a_batch).items()}
    growing.double(times=2)
    growth = {sql: growing.steps(sql, params) / before[sql] for sql, params in (queries | of_a_batch).items()}

    assert len(queries) > 300 and max(growth.values()) > 3.5
    assert [sql for sql in queries if growth[sql] > 6] == []
    assert [sql for sql in of_a_batch if growth[sql] > 2] == []


def test_a_list_may_be_longer_than_sqlites_limit_on_parameters(corpus):
    first, second = corpus.poems.order_by("pk")
    spare = range(10**9, 10**9 + 40_000)
    limit = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    try:
        assert list(Poem.objects.filter(pk__in=[first.pk, *spare])) == [first]
        assert list(corpus.poems.exclude(pk__in=[first.pk, None, *spare])) == [second]
        assert set(Unit.objects.filter(poem__in=[second.pk, *spare])) == set(second.units.all())
        assert Poem.objects.filter(pk__in=[first.pk, *spare]).update(author="Søren “7”") == 1
        assert list(corpus.poems.filter(author__in=["Søren “7”", *map(str, spare)])) == [first]
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, limit)
