"""The box and its route in the API. `tests/abbacus/test_serve.py` has the model's own process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import lxml.html
import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator import campaigns
from annotator.accounts import credentials
from annotator.models import Membership
from annotator.trying import asking, forms, model_process, reading
from corpora import store
from corpora.models import Corpus
from scoring import versions
from scoring.srn.modelfile import SHIPPED_MODEL
from tests import factories
from tests.site import wait_for

FORM = "application/x-www-form-urlencoded"
EBB = "\n\n".join(["Ebb", "\n".join(factories.TIDE), "\n".join(factories.NIGHT)])


@pytest.fixture(autouse=True)
def _model_in_a_thread(monkeypatch):
    """This process has torch already, and another would take seconds to start."""
    monkeypatch.setattr(model_process.processes, "pool", ThreadPoolExecutor)
    cache.clear()
    yield
    model_process.stop()


@pytest.fixture
def api(client, alice):
    headers = {"Authorization": f"Bearer {credentials.issue_token(alice, 'test')}"}
    return lambda text, **more: client.post("/api/v1/try", {"text": text, **more}, "application/json", headers=headers)


def tried(client, text, **more):
    return lxml.html.fromstring(client.post("/try/", {"text": text, **more}).text).get_element_by_id("try-answer")


def test_a_poem_gets_letters_arcs_and_confidence_and_nothing_is_written(curator, settings):
    with CaptureQueriesContext(connection) as queries:
        answer = tried(curator, EBB.replace("gull", "<b id=x>gull"))
    assert "".join(letter.text for letter in answer.find_class("letter")) == "ababaabb"
    assert len(answer.find_class("arc")) == 4
    assert answer.text_content().count("% sure") == 2
    assert "The language is a guess: English" in answer.text_content()
    assert answer.find(".//b") is None
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert list(settings.ABBACUS_HOME.iterdir()) == []


def test_one_click_starts_one_corpus_with_the_poem(curator):
    Corpus.objects.create(name="Ebb")
    (form,) = tried(curator, EBB).forms
    replies = [curator.post(form.action, urlencode(form.form_values()), FORM) for _ in range(2)]
    poem = Corpus.objects.get(name="Ebb (2)").poems.get()
    assert (poem.title, poem.language, poem.line_count) == ("Ebb", "en", 8)
    assert [reply.url for reply in replies] == [poem.get_absolute_url()] * 2
    assert poem.corpus.jobs.filter(kind="suggest").exists()


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("tide, side", None, ("en", "rhyme")),
        ("lake\nfade", "English", ("en", "assonance")),
        ("Herz – Schmerz!", None, ("de", "rhyme")),
        ("tide/stone", None, ("en", "none")),
    ],
)
def test_two_words_get_a_label(api, text, language, expected):
    found = api(text, language=language).json()
    assert (found["pair"]["language"], found["pair"]["label"], found["poems"]) == (*expected, [])


def test_the_api_gives_each_stanzas_scheme_and_the_poems(api):
    (poem,) = api(EBB).json()["poems"]
    assert [stanza["scheme"]["letters"] for stanza in poem["stanzas"]] == ["abab", "aabb"]
    assert (poem["title"], poem["scheme"]["letters"], poem["warning"]) == ("Ebb", "ababccdd", None)
    assert "not trained" in api(EBB, language="fi").json()["poems"][0]["warning"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tide", "two words"),
        (" \n ", "two words"),
        ("all on one line", "two lines"),
        ("tide\n" * (forms.MOST_LINES + 1), "up to 400 lines"),
        ("tide\n" + "o" * forms.MOST_CHARACTERS, "40000 characters"),
        ("***\n\n***", "No verse was found in this text"),
        ("the tide " * 1000 + "\nside", "No verse was found in this text"),
    ],
    ids=range(7),
)
def test_a_text_that_cannot_be_judged_is_refused_with_the_cause(api, text, cause):
    reply = api(text)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]


def test_page_and_api_share_each_persons_rate(api, client, alice, bob, monkeypatch):
    monkeypatch.setattr(asking, "TRIES_A_MINUTE", 2)
    assert [api("tide side").status_code for _ in range(3)] == [200, 200, 429]
    client.force_login(alice)
    assert "2 times a minute" in tried(client, "tide side").text_content()
    client.force_login(bob)
    assert "These words rhyme." in tried(client, "tide side").text_content()


def test_a_student_gets_no_suggestion_for_a_blind_poem(api, alice):
    campaign = campaigns.create(factories.corpus_of(factories.EBB), name="Seminar", blind_percent=100)
    factories.run_jobs()
    assert api(EBB).status_code == 200
    Membership.objects.create(campaign=campaign, user=alice)
    assert "without suggestions" in api("\n".join(factories.NIGHT).upper()).json()["detail"]
    assert api("\n".join(factories.WHEEL)).status_code == 200


def test_a_missing_model_file_is_named(api, curator):
    model = versions.add(SHIPPED_MODEL, "Ours")
    versions.activate(model)
    store.path(model.sha256).unlink()
    assert curator.get("/").status_code == 200
    assert api("tide side").status_code == 503
    assert "“Ours” is missing" in tried(curator, "tide side").text_content()


def test_a_model_that_is_slow_to_load_ties_up_two_threads_at_most(monkeypatch):
    loaded, question = threading.Event(), reading.Question("tide side")
    monkeypatch.setattr(versions, "active", lambda: None)
    monkeypatch.setattr(reading, "judge", lambda *arguments: loaded.wait())
    with ThreadPoolExecutor(3) as threads:
        asked = [threads.submit(model_process.ask, question) for _ in range(3)]
        (refused,) = wait_for(lambda: [each for each in asked if each.done()], pause=0.01)
        loaded.set()
    assert "still loading" in str(refused.exception())
    assert [each.result() for each in asked if each is not refused] == [True, True]
