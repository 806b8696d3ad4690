import pytest
from django.urls import reverse

from annotator.learning import choosing, new_languages
from annotator.models import Campaign, Gold
from annotator.models.releases import FineTuning
from corpora.models import Job
from corpora.verse import notation
from scoring import versions
from scoring.models import Suggestion
from scoring.srn._model import Model
from scoring.srn.modelfile import SHIPPED_MODEL
from scoring.srn.unlabelled import _trials
from tests import factories
from tests.annotator.accepting.helpers import read
from tests.scoring.srn.verse import invented_in_two_spellings as invented

POEMS = invented(100, seed=1)
OFFER = "Learn this language from these poems"


def corpus_of(poems):
    records = [factories.poem(*(stanza.lines for stanza in poem.stanzas), language="ka") for poem in poems]
    return factories.corpus_of(*records)


def press(curator, route, corpus):
    return curator.post(reverse(route, args=[corpus.pk]), {"language": "ka"}, follow=True)


def test_a_language_is_learnt_put_to_use_and_measured(curator, carla, monkeypatch):
    monkeypatch.setattr(_trials, "_STEPS", (100, 100))
    corpus = corpus_of(POEMS)
    overview = corpus.get_absolute_url()
    assert OFFER in curator.get(overview).text
    press(curator, "learn_language", corpus)
    assert "It is learning the language now" in press(curator, "learn_language", corpus).text
    assert Job.objects.filter(kind=new_languages.JOB).count() == 1
    factories.run_jobs()
    assert versions.active() is None
    assert "Use the new model" in curator.get(overview).text
    assert "True ending recognised" in curator.get(reverse("models")).text

    curator.post(reverse("use_model", args=[FineTuning.objects.get().model_id]), {"corpus": corpus.pk})
    factories.run_jobs()
    assert "Its accuracy is unmeasured" in curator.get(overview).text
    for _ in range(2):
        press(curator, "measure_language", corpus)
    campaign = Campaign.objects.get()
    assert list(campaign.tasks.values_list("blind", flat=True)) == [True] * 13

    units = [unit for unit in factories.stanzas(corpus) if unit.poem_id in campaign.chosen_poems]
    for number, unit in enumerate(units):
        suggested = notation.write(unit.suggestions.get().scheme)
        other = "aaaa" if suggested != "aaaa" else "abab"
        factories.annotate(unit, carla, suggested if number % 4 else other, campaign)
    read(units[0], carla)  # taking the suggestion on the workbench does not replace the blind answer
    factories.run_jobs()
    assert "Of 52 stanzas that were annotated blind, it has the whole scheme right in 75" in curator.get(overview).text


def test_with_too_few_poems_the_overview_says_how_many_are_needed(curator):
    corpus = corpus_of(POEMS[:3])
    page = curator.get(corpus.get_absolute_url()).text
    assert "at least 300 lines, and you have 48" in page
    assert OFFER not in page
    assert press(curator, "learn_language", corpus).status_code == 400
    assert not Job.objects.filter(kind=new_languages.JOB).exists()


@pytest.fixture
def first_release_model(db, tmp_path):
    Model.load(SHIPPED_MODEL)[0].only_first().save(tmp_path / "model")
    return versions.add(tmp_path / "model", "Three languages")


def test_a_promoted_model_stays_and_the_shipped_one_is_offered(curator, first_release_model):
    choosing.use(first_release_model)
    corpus = factories.corpus_of(factories.poem(["la mar", "al cantar"], language="es"))
    assert "The shipped model knows this language" in curator.get(corpus.get_absolute_url()).text
    assert "the one in use does not: cs, es, it, pt, ru" in curator.get(reverse("models")).text
    assert versions.active() == first_release_model


def test_an_earlier_shipped_models_suggestions_are_renewed_on_request(curator):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), as_gold=True)
    factories.run_jobs()
    Suggestion.objects.update(model_version="earlier")
    assert "an earlier model" in curator.get(corpus.get_absolute_url()).text
    press(curator, "renew_suggestions", corpus)
    factories.run_jobs()
    assert "an earlier model" not in curator.get(corpus.get_absolute_url()).text
    assert (Suggestion.objects.get().model_version, Gold.objects.count()) == (versions.active_info().version, 1)
