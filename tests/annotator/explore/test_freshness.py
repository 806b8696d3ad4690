import os

import pytest
from django.db import transaction
from django.urls import reverse

from annotator import gold
from annotator.editing import changes, edits
from annotator.explore import files, freshness
from annotator.library import deletion
from annotator.metadata import changes as details_changes
from annotator.metadata import plans
from annotator.models import Basis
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


def change_year(unit):
    details_changes.save(plans.change_poem(unit.poem, {"year": [1900, ""]}).store(by=None))


def change_text(unit):
    edits.edit(unit.poem, changes.Change("correct", unit.line_ids[0], "The harbour empties with the flood,"), version=0)


def add_poem(unit):
    gold_corpus(factories.poem(factories.TIDE[:3], schemes=["aba"]))


@pytest.mark.parametrize("change", [change_gold, withdraw_gold, change_year, change_text, add_poem])
def test_a_change_marks_pages_and_files_as_out_of_date_until_they_are_counted_again(curator, change):
    reader = Reader(curator, gold_corpus(factories.poem(factories.TIDE, factories.NIGHT, schemes=["abab", "aabb"])))
    assert "Out of date" not in reader.counted().get().text
    with transaction.atomic():
        change(factories.stanzas(reader.corpus)[0])
    assert "Out of date" in reader.get().text
    assert "Out of date" in reader.get(to="svg").getvalue().decode()
    assert reader.table()[0]["up_to_date"] == "no"
    assert ("edited since it was counted" in reader.get("explore_pairs").text) == (change is change_text)
    assert Job.objects.filter(kind=freshness.INDEX_JOB, state=Job.State.QUEUED).count() == 1
    run_counting()
    assert reader.table()[0]["up_to_date"] == "yes"


def test_another_model_means_new_figures_and_a_new_heat_map(curator, corpus, tmp_path):
    reader, heat_map = Reader(curator, corpus), reverse("heat_map", args=[corpus.poems.first().pk])
    curator.get(heat_map)
    reader.counted()
    info, description, arrays = modelfile._read(modelfile.SHIPPED_MODEL)
    modelfile._write(tmp_path / "other", description | {"note": "another"}, arrays, info._seen)
    versions.activate(model := versions.add(tmp_path / "other", "Seminar model"))
    page = reader.get().text
    assert "Out of date" in page
    assert info.version in page
    assert "is scoring" in curator.get(heat_map).text
    run_counting()
    for page in (reader.get(), curator.get(heat_map)):
        assert f"Seminar model ({model.version})" in page.text


def test_a_missing_damaged_or_foreign_index_is_made_again(curator, corpus):
    reader, path = Reader(curator, corpus), files.index_path(corpus.pk, "suggestions")
    for spoil in (
        lambda: None,
        lambda: path.write_bytes(b"no database"),
        lambda: Corpus.objects.update(created_at=corpus.created_at.replace(year=2000)),
    ):
        spoil()
        assert "being counted" in reader.get().text
        assert reader.get(to="csv").status_code == 400
        assert reader.get("explore_counting", source="suggestions").status_code == 204
        run_counting()
        assert reader.get("explore_counting", source="suggestions")["HX-Refresh"] == "true"
        assert len(end_words(reader.get("explore_stanzas"))) == 3


def test_a_stopped_job_waits_until_someone_asks_again(curator, corpus):
    reader = Reader(curator, corpus)
    reader.get()
    jobs.cancel(Job.objects.get(kind=freshness.INDEX_JOB))
    assert "The counting was stopped." in reader.get().text
    again = reverse("explore_counting", args=[corpus.pk]) + "?source=suggestions"
    assert curator.post(again, {"next": "https://example.org/"}).url == reverse("explore", args=[corpus.pk])
    assert Job.objects.get(kind=freshness.INDEX_JOB).is_open


def test_files_do_not_pile_up(curator, corpus, settings, monkeypatch):
    monkeypatch.setattr(files, "KEPT_HEAT_MAPS", 1)
    for poem in corpus.poems.all():
        curator.get(reverse("heat_map", args=[poem.pk]))
    Reader(curator, corpus).counted()
    folder = settings.ABBACUS_HOME / "explore"
    for name in ("draft-old", "draft-new"):
        (folder / name).touch()
    os.utime(folder / "draft-old", (0, 0))
    jobs.sweep()
    assert {path.name for path in folder.iterdir()} == {f"{corpus.pk}-suggestions.sqlite3", "draft-new", "poems"}
    assert len(list((folder / "poems").iterdir())) == 1
    deletion.delete_corpus(corpus)
    jobs.sweep()
    assert list(folder.glob("*.sqlite3")) == []


def test_empty_pages_say_what_to_do_and_start_no_job(curator, corpus):
    assert "Explore the model’s suggestions" in Reader(curator, corpus).get(source="gold").text
    assert "Add poems" in Reader(curator, Corpus.objects.create(name="Empty")).get().text
    assert not Job.objects.filter(kind=freshness.INDEX_JOB).exists()
