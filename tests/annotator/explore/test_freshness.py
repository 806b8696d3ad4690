import pytest
from django.db import transaction
from django.urls import reverse

from annotator import gold
from annotator.counts import counting, freshness, updating
from annotator.counts import jobs as counting_jobs
from annotator.editing import changes, edits
from annotator.explore import pair_scores
from annotator.learning import choosing
from annotator.metadata import changes as details_changes
from annotator.metadata import plans
from annotator.models import Basis
from annotator.models.counts import PairScores
from corpora import jobs
from corpora.models import Corpus, Job
from corpora.verse import notation
from scoring import versions
from scoring.srn import modelfile
from tests import factories
from tests.annotator.explore.helpers import Reader, end_words, gold_corpus, run_counting


def change_gold(unit):
    gold.assign([(unit, notation.parse("abcd"), Basis.CURATOR)])


def withdraw_gold(unit):
    gold.withdraw([unit])


def change_language(unit):
    details_changes.save(plans.change_poem(unit.poem, {"language": "de"}).store(by=None))


def change_text(unit):
    edits.edit(unit.poem, changes.Change("correct", unit.line_ids[0], "The harbour empties with the flood,"), version=0)


def add_poem(unit):
    assert gold_corpus(factories.poem(factories.WHEEL, schemes=["abba"], id="mill")).poems.count() == 2


@pytest.mark.parametrize("change", [change_gold, withdraw_gold, change_language, change_text, add_poem])
def test_a_change_marks_pages_and_files_as_out_of_date_until_they_are_counted_again(curator, change):
    reader = Reader(curator, gold_corpus(factories.poem(factories.TIDE, factories.NIGHT, schemes=["abab", "aabb"])))
    assert "Out of date" not in reader.counted().get().text
    with transaction.atomic():
        change(factories.stanzas(reader.corpus)[0])
    assert "Out of date" in reader.get().text
    assert "Out of date" in reader.get(to="svg").getvalue().decode()
    assert reader.table()[0]["up_to_date"] == "no"
    assert ("edited since it was counted" in reader.get("explore_pairs").text) == (change is change_text)
    assert Job.objects.filter(kind=freshness.JOB, state=Job.State.QUEUED).count() == 1
    run_counting()
    assert reader.table()[0]["up_to_date"] == "yes"


def test_another_model_means_new_figures_and_a_new_heat_map(curator, corpus, tmp_path):
    reader, heat_map = Reader(curator, corpus), reverse("heat_map", args=[corpus.poems.first().pk])
    curator.get(heat_map)
    reader.counted()
    info, description, arrays = modelfile._read(modelfile.SHIPPED_MODEL)
    modelfile._write(tmp_path / "other", description | {"note": "another"}, arrays, info._seen)
    choosing.use(model := versions.add(tmp_path / "other", "Seminar model"))
    jobs.execute(Job.objects.get(kind=choosing.RESCORE_JOB).pk)
    assert Job.objects.filter(kind=freshness.JOB, state=Job.State.QUEUED).count() == 1
    page = reader.get().text
    assert "Out of date" in page
    assert info.version in page
    assert "is scoring" in curator.get(heat_map).text
    run_counting()
    for page in (reader.get(), curator.get(heat_map)):
        assert f"Seminar model ({model.version})" in page.text


def test_a_first_count_or_one_by_new_rules_takes_turns_and_shows_no_figures_until_it_ends(curator, corpus, monkeypatch):
    monkeypatch.setattr(counting_jobs, "TURN_SECONDS", 0)
    monkeypatch.setattr(updating, "_BATCH_POEMS", 1)
    reader = Reader(curator, corpus)
    for rules in (counting.RULES, counting.RULES + 1):
        monkeypatch.setattr(counting, "RULES", rules)
        reader.get()
        job, percents = Job.objects.get(kind=freshness.JOB, state=Job.State.QUEUED), []
        while job.is_open:
            assert "being counted" in reader.get().text
            assert reader.get(to="csv").status_code == 400
            assert reader.get("explore_counting", source="suggestions").status_code == 204
            percents += [bar.percent for bar in jobs.summarise(corpus).running if bar.title == job.title]
            jobs.execute(job.pk)
            job.refresh_from_db()
        assert (percents[0], percents[-1]) == (0, 50)
        assert reader.get("explore_counting", source="suggestions")["HX-Refresh"] == "true"
        assert len(end_words(reader.get("explore_stanzas"))) == 3


def test_a_stopped_job_waits_until_someone_asks_again(curator, corpus):
    reader = Reader(curator, corpus)
    reader.get()
    jobs.cancel(Job.objects.get(kind=freshness.JOB))
    assert "The counting was stopped." in reader.get().text
    again = reverse("explore_counting", args=[corpus.pk]) + "?source=suggestions"
    assert curator.post(again, {"next": "https://example.org/"}).url == reverse("explore", args=[corpus.pk])
    assert Job.objects.get(kind=freshness.JOB).is_open


def test_heat_maps_do_not_pile_up_and_the_files_of_earlier_releases_go(curator, corpus, settings, monkeypatch):
    monkeypatch.setattr(pair_scores, "KEPT_POEMS", 1)
    for poem in corpus.poems.all():
        curator.get(reverse("heat_map", args=[poem.pk]))
    run_counting()
    assert PairScores.objects.get().poem == poem
    folder = settings.ABBACUS_HOME / "explore"
    (folder / "poems").mkdir(parents=True)
    (folder / "1-gold.sqlite3").touch()
    jobs.sweep()
    assert not folder.exists()


def test_empty_pages_say_what_to_do_and_start_no_job(curator, corpus):
    assert "Explore the model’s suggestions" in Reader(curator, corpus).get(source="gold").text
    assert "Add poems" in Reader(curator, Corpus.objects.create(name="Empty")).get().text
    assert not Job.objects.filter(kind=freshness.JOB).exists()
