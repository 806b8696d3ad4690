import pytest
from django.apps import apps
from django.db import models

from annotator import campaigns
from annotator.counts import freshness
from annotator.editing import changes, edits, removals
from annotator.explore import pair_scores
from annotator.importing.uploads import steps
from annotator.importing.uploads.receiving import Part
from annotator.library import deletion, purging, samples
from annotator.metadata.sheets import staging
from annotator.models import Membership, User
from annotator.releases import making
from corpora import jobs, store
from corpora.formats import SourceFile
from corpora.models import Corpus, Job, Poem
from tests import factories
from tests.annotator.sheets import helpers as sheets
from tests.annotator.traces import data_files, is_in_database_file, row_counts, tables_with

pytestmark = pytest.mark.django_db

# A model that is not listed here must hang on a corpus by foreign keys that cascade, or a purge would leave its rows.
OF_THE_WHOLE_SITE = {"User", "AccessLink", "ApiToken", "SentForm", "Worker", "ModelVersion", "FineTuning"}
OF_THE_WHOLE_SITE |= {"EstimatedSounds"}  # which a purge empties
DOOMED = ["Lanternfish", "lanternfish", "Ottilie"]


def test_every_model_goes_with_its_corpus_or_belongs_to_the_whole_site():
    ours = {model for model in apps.get_models() if model._meta.app_label in ("annotator", "scoring", "corpora")}
    keys = [field for model in ours for field in model._meta.fields if field.is_relation]
    purged = {Corpus}
    for _ in ours:
        purged |= {k.model for k in keys if k.related_model in purged and k.remote_field.on_delete is models.CASCADE}
    assert {model.__name__ for model in ours - purged} == OF_THE_WHOLE_SITE
    assert [key for key in keys if key.related_model in purged and key.remote_field.on_delete is models.PROTECT] == []


def lived_in_corpus(carla, alice):
    """A corpus with rows and files of many kinds. Its second file is one that the corpus Harbour has too."""
    lines = [f"Lanternfish {line}" for line in factories.TIDE]
    poems = [factories.poem(lines, schemes=["abab"], genre="Lanternfish"), factories.poem(lines[:2], id="short")]
    corpus = factories.corpus_of(*poems, name="Lanternfish", annotator="Ottilie", as_gold=True)
    factories.corpus_of(factories.EBB, factories.MILL, name=corpus.name)
    campaign = campaigns.create(corpus, name="Lanternfish")
    Membership.objects.create(campaign=campaign, user=alice)
    unit = factories.stanzas(corpus)[0]
    factories.annotate(unit, alice, "aabb", campaign, comment="Lanternfish")
    edits.edit(unit.poem, changes.Change("mark_broken", 3), version=0, by=carla)
    removals.remove(corpus, source_ids=[corpus.sources.latest("pk").pk], by=carla)
    steps.receive(corpus, [Part.from_bytes("more.txt", "\n".join(lines).encode())])
    staging.stage(corpus, SourceFile("authors.csv", b"author,school\nLanternfish,deep\n"))
    sheets.send_back(corpus, sheets.download(corpus, "aabb"), "Ottilie's friend")
    freshness.request_job(pair_scores.JOB, corpus, poem=unit.poem_id)
    freshness.request(corpus, "gold")
    making.start(corpus, making.Details())
    factories.run_jobs()
    return corpus


@pytest.mark.django_db(transaction=True)
def test_a_purge_leaves_the_site_as_if_the_corpus_had_never_been(curator, carla, alice, corpus):
    factories.run_jobs()
    rows, files = row_counts(), data_files()
    doomed = lived_in_corpus(carla, alice)
    assert {path.parts[-3] for path in data_files() - files} >= {"files", "uploads"}
    url = f"/corpora/{doomed.pk}/purge/"
    assert curator.get(url).status_code == 404
    deletion.delete_corpus(doomed)
    for typed in ("", "Harbour"):
        assert curator.post(url, {"name": typed}).status_code == 200
    assert not purging.purge_jobs().exists()

    assert curator.post(url, {"name": "Lanternfish"}).url == "/corpora/deleted/"
    assert "Being purged" in curator.get("/corpora/deleted/").text
    factories.run_jobs()

    assert tables_with(*DOOMED) == set()
    assert not any(map(is_in_database_file, DOOMED))
    Job.objects.filter(corpus=None, kind__in=["purge", "compact"], state="done").delete()
    assert (row_counts(), data_files()) == (rows, files)
    assert store.get(corpus.sources.get().sha256)


def test_a_stopped_purge_cannot_be_undone_and_goes_on(curator, corpus, monkeypatch):
    def cancel_after_a_batch(job, done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(purging, "_BATCH_POEMS", 1)
    deletion.delete_corpus(corpus)
    job = purging.start(corpus)
    with pytest.raises(KeyboardInterrupt):
        jobs.execute(job.pk, watch=cancel_after_a_batch)
    assert Poem.with_hidden.count() == 1
    assert "stopped half way" in curator.get("/corpora/deleted/").text
    assert "cannot be brought back" in curator.post(f"/corpora/{corpus.pk}/restore/").text
    jobs.execute(purging.start(corpus).pk)
    assert not Corpus.with_deleted.exists()


def test_a_sample_keeps_its_poems_file_and_annotator(curator):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), annotator="Ottilie")
    sample = samples.save(corpus, [corpus.poems.get().pk], name="Sample", rules={})
    deletion.delete_corpus(corpus)
    assert "still being copied" in curator.post(f"/corpora/{corpus.pk}/purge/", {"name": "Harbour"}).text
    jobs.execute(sample.jobs.get().pk)
    sample.poems.update(source=corpus.sources.get())  # as the first release left its samples
    jobs.execute(purging.start(corpus).pk)
    poem = Poem.with_hidden.get()
    assert poem.corpus == poem.source.corpus == sample
    assert store.get(poem.source.sha256)
    assert User.objects.get(username="Ottilie").annotations.count() == 1
    assert [curator.get(each.get_absolute_url()).status_code for each in (sample, poem)] == [200, 200]
