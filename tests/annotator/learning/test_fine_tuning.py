from functools import partial
from random import Random

import pytest
from django.urls import reverse

from annotator.learning import planning, training
from annotator.models.releases import FineTuning
from annotator.models.review import Item
from annotator.review import queue
from corpora import jobs, store
from corpora.models import Job
from corpora.verse import InputError
from scoring import versions
from scoring.models import ModelVersion, Suggestion
from scoring.srn import training as srn_training
from tests import factories
from tests.annotator.releases.helpers import body, release_of, set_gold


def nonsense(random):
    """A stanza in a made-up language."""
    ends = random.sample(["ata", "ilo", "unu", "eko", "osi", "ame"], 2)
    words = [["".join(random.choices("ptkmnls", k=2)) + "a" for _ in range(4)] for _ in range(4)]
    return [" ".join(line) + "r" + ends[n % 2] for n, line in enumerate(words)]


@pytest.fixture
def release(db):
    random = Random(0)
    poems = [[nonsense(random) for _ in range(4)] for _ in range(12)]
    corpus = factories.corpus_of(
        *(factories.poem(*p, schemes=["abab"] * 4, language="eo") for p in poems), as_gold=True
    )
    return release_of(corpus)


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(srn_training, "fine_tune", partial(srn_training.fine_tune, epochs=1))


def fine_tuned(curator, release, **fields):
    response = curator.post(reverse("fine_tune"), {"release": release.pk, "held_percent": 20, **fields})
    assert response.url == reverse("models")
    assert Job.objects.filter(kind=training.JOB).latest("pk").queue == jobs.TRAINING_QUEUE
    factories.run_jobs()
    return FineTuning.objects.latest("pk")


def in_use():
    """The versions that made the suggestions and the flags."""
    factories.run_jobs()
    return {row.model_version for table in (Suggestion, Item) for row in table.objects.all()}


def test_a_new_language_is_learnt_compared_promoted_and_rolled_back(curator, release, settings, tmp_path):
    shipped = versions.active_info().version
    made = fine_tuned(curator, release, trust_imported="on", name="Esperanto, first try")
    assert made.model.name == "Esperanto, first try"
    (figures,) = made.report["comparison"]
    assert (made.report["poems"], figures["poems"], figures["stanzas"], made.base_version) == (7, 5, 20, shipped)
    assert "Wrong schemes:" in curator.get(reverse("models")).text
    assert in_use() == {shipped}
    assert list((settings.ABBACUS_HOME / "training").iterdir()) == []

    curator.post(reverse("use_model", args=[made.model_id]))
    assert in_use() == {made.model.version}
    assert "eo" in versions.active_info().languages
    assert body(curator.get(reverse("download_model", args=[made.model_id]))) == store.get(made.model.sha256)

    assert "Roll back to this model" in curator.get(reverse("models")).text
    curator.post(reverse("use_shipped_model"))
    assert in_use() == {shipped}


def test_too_few_is_said_and_poems_that_the_old_model_learnt_from_test_nothing(curator, release):
    first = fine_tuned(curator, release)
    assert (first.report["poems"], first.report["comparison"][0]["verdict"]) == (12, "too_few")
    assert first.report["obstacle"] == "imported"
    assert "were not compared" in curator.get(reverse("models")).text
    versions.activate(first.model)
    second = fine_tuned(curator, release, trust_imported="on")
    assert (second.base_version, second.report["comparison"][0]["poems"]) == (first.model.version, 0)
    assert (second.report["obstacle"], second.model.name) == ("seen", "Harbour, release 1 (2)")
    del first.report["obstacle"]
    assert planning.past_obstacle(first, None) == "imported"


def test_cancelling_stops_the_training_and_leaves_nothing(curator, release, settings, monkeypatch):
    monkeypatch.setattr("corpora.jobs.running._REPORT_EVERY", 0)
    job, steps = training.start(release), []

    def watch(job, done, total):
        steps.append(done)
        if done == 2:
            assert training.start(release) == job
            bar = curator.get(reverse("fine_tuning_progress"), {"jobs": 1}).text
            assert f'value="{round(100 / total)}"' in bar
            curator.post(reverse("cancel_fine_tuning", args=[job.pk]))

    jobs.execute(job.pk, watch=watch)
    job.refresh_from_db()
    assert (job.state, steps, ModelVersion.objects.count()) == ("cancelled", [0, 1, 2], 0)
    assert list((settings.ABBACUS_HOME / "training").iterdir()) == []
    assert curator.get(reverse("fine_tuning_progress"), {"jobs": 1})["HX-Refresh"] == "true"


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_a_lost_model_gives_a_message_and_a_way_back(curator, corpus, harm):
    model = versions.add(versions.path_of(None), "Harbour, release 1")
    versions.activate(model)
    versions.active_info()
    harm(store.path(model.sha256))
    job = Job.objects.get(kind="suggest")
    jobs.execute(job.pk)
    job.refresh_from_db()
    assert "“Harbour, release 1” is missing, damaged" in job.error
    page = curator.get(reverse("models")).text
    assert "is missing, damaged" in page
    assert reverse("use_shipped_model") in page
    assert curator.get(reverse("download_model", args=[model.pk])).status_code == 400

    curator.post(reverse("use_shipped_model"))
    factories.run_jobs()
    assert (Suggestion.objects.count(), jobs.summarise(corpus).failed, queue.open_count(corpus)) == (3, [], 0)
    with pytest.raises(InputError):
        versions.activate(model)
    assert versions.active() is None


def test_poems_without_a_language_are_refused_at_once(db):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"], language=None), as_gold=True)
    with pytest.raises(InputError, match="has a language"):
        training.start(release_of(corpus))


def forecast(curator, release, **fields):
    query = {"release": release.pk, "held_percent": 20, **fields}
    return " ".join(curator.get(reverse("fine_tuning_forecast"), query).text.split())


def test_the_form_says_beforehand_whether_there_will_be_a_comparison(curator, release):
    for link in (reverse("models"), release.get_absolute_url()):
        assert "There will be no comparison" in curator.get(link).text
    assert "gold is imported" in forecast(curator, release)
    assert "learn from 7 poems, and will be compared with the one in use on 20 stanzas of 5 others" in forecast(
        curator, release, trust_imported="on"
    )
    assert forecast(curator, release, held_percent="x") == ""
    for unit in factories.stanzas(release.corpus):
        set_gold(unit, "abab", "assisted")
    assert "who saw a suggestion" in forecast(curator, release_of(release.corpus), trust_imported="on")
    small = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), name="Small", as_gold=True)
    assert "too few poems" in forecast(curator, release_of(small), trust_imported="on")


def test_a_refrain_that_all_poems_share_is_known_beforehand_to_prevent_a_comparison(curator, db):
    random = Random(0)
    poems = [[factories.TIDE, *(nonsense(random) for _ in range(3))] for _ in range(12)]
    corpus = factories.corpus_of(*(factories.poem(*p, schemes=["abab"] * 4) for p in poems), as_gold=True)
    assert "share stanzas" in forecast(curator, release_of(corpus), trust_imported="on")


def test_a_model_is_renamed_wherever_it_is_named(curator, release):
    model = versions.add(versions.path_of(None), "First")
    ModelVersion.objects.create(version="other", sha256="0" * 64, name="Taken")
    link = reverse("rename_model", args=[model.pk])
    assert "Another model has this name" in curator.post(link, {"name": "Taken"}).text
    assert "required" in curator.post(link, {"name": " "}).context["choices"][1][1].errors["name"][0]
    again = {"release": release.pk, "held_percent": 20, "name": "Taken"}
    assert "Another model has this name" in curator.post(reverse("fine_tune"), again).text
    assert "Baroque" in curator.post(link, {"name": "Baroque"}, follow=True).text
    assert versions.label(model.version) == f"Baroque ({model.version})"
    factories.run_jobs()
    desk = curator.get(reverse("review_unit", args=[release.corpus_id, factories.stanzas(release.corpus)[0].pk]))
    assert f"Baroque ({model.version})" in desk.text
    assert "abbacus-baroque-" in curator.get(reverse("download_model", args=[model.pk]))["Content-Disposition"]
