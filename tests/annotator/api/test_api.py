import hashlib

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis.strategies import one_of
from schemathesis.checks import not_a_server_error

from annotator import campaigns
from annotator.accounts import credentials
from annotator.models import Membership
from tests.factories import NIGHT, TIDE, annotate, corpus_of, jsonl_file, poem, run_jobs, stanzas

pytestmark = pytest.mark.django_db


class Script:
    def __init__(self, user):
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {credentials.issue_token(user, 'test')}"}
        )

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def post(self, path, **body):
        return self.client.post(f"/api/v1{path}", body, content_type="application/json")


@pytest.fixture
def campaign(corpus, alice, bob):
    campaign = campaigns.create(corpus, blind_percent=100)
    Membership.objects.bulk_create([Membership(campaign=campaign, user=user) for user in (alice, bob)])
    return campaign


def test_a_script_goes_from_a_file_to_a_release(carla):
    script = Script(carla)
    corpus = f"/corpora/{script.post('/corpora', name='Harbour').json()['id']}"
    file = SimpleUploadedFile("ebb.jsonl", jsonl_file(poem(TIDE, NIGHT, schemes=["abba", "aabb"])).data)
    upload = script.client.post(f"/api/v1{corpus}/uploads", {"files": [file]}).json()
    assert (upload["state"], upload["files"][0]["found"]["poems"]) == ("ready", 1)
    job = script.post(f"{corpus}/uploads/{upload['id']}/save").json()["job"]
    run_jobs()
    assert script.get(f"/jobs/{job['id']}").json()["state"] == "done"
    assert script.get(f"{corpus}/poems").json()["items"][0]["units"][0]["suggestion"]["scheme"]["letters"] == "abab"

    (item,) = script.get(f"{corpus}/flags").json()["items"]
    unit = f"{corpus}/units/{item['unit_id']}"
    ruling = {"scheme": item["proposal"]["letters"], "stamp": script.get(unit).json()["stamp"]}
    assert [script.post(f"{unit}/gold", **ruling).status_code for _ in range(2)] == [200, 409]
    assert b"tide,side,en,rhyme" in script.get(f"{corpus}/gold", to="pairs").getvalue()

    assert script.post(f"{corpus}/releases", licence="CC0").status_code == 202
    run_jobs()
    (release,) = script.get(f"{corpus}/releases").json()["items"]
    assert hashlib.sha256(script.get(f"{corpus}/releases/1/zip").getvalue()).hexdigest() == release["sha256"]


def test_poems_come_with_their_fields_and_dates(carla):
    corpus = corpus_of(poem(TIDE, year="17th century", genre="song"))
    script = Script(carla)
    (found,) = script.get(f"/corpora/{corpus.pk}/poems").json()["items"]
    assert (found["year"], found["date_words"], found["fields"]) == (1650, "17th century", {"genre": "song"})
    assert [field["name"] for field in script.get(f"/corpora/{corpus.pk}/fields").json()["items"]] == ["genre"]


def test_students_answer_and_get_only_their_own_answers(campaign, carla, alice, bob):
    path = f"/campaigns/{campaign.pk}"
    for student in (alice, bob):
        script = Script(student)
        while sheet := script.post(f"{path}/next").json().get("sheet"):
            for unit, letters in zip(sheet["units"], ["abab", "aabb"], strict=False):
                receipt = script.post(f"{path}/annotations", ticket=unit["ticket"], token="t", scheme=letters)
                assert receipt.json()["state"] == "submitted"
    assert {item["annotator"] for item in script.get(f"{path}/annotations").json()["items"]} == {bob.pseudonym}
    assert script.get(f"{path}/agreement").status_code == 403
    everything = Script(carla).get(f"{path}/annotations", limit=4, offset=4).json()
    assert (everything["count"], len(everything["items"])) == (6, 2)
    assert Script(carla).get(f"{path}/agreement", min_shared=1).json()["pairs"][0]["scheme_kappa"] == 1


def test_a_token_opens_the_api_and_can_be_revoked(curator, carla):
    bearer = {"Authorization": f"Bearer {curator.post('/tokens/', {'name': 'notebook'}, follow=True).context['token']}"}
    assert Client().get("/api/v1/corpora", headers=bearer).status_code == 200
    assert curator.get("/api/v1/corpora").status_code == 401
    curator.post(f"/tokens/{carla.api_tokens.get().pk}/revoke/")
    assert Client().get("/api/v1/corpora", headers=bearer).status_code == 401


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("real_ids", [True, False])
def test_schemathesis_finds_no_server_error(live_server, campaign, carla, alice, real_ids):
    Membership.objects.create(campaign=campaign, user=carla)
    unit = stanzas(campaign.corpus)[0]
    annotate(unit, alice, "abba", campaign)
    ids = {"corpus_id": campaign.corpus_id, "campaign_id": campaign.pk, "unit_id": unit.pk} if real_ids else {}
    headers = {"Authorization": f"Bearer {credentials.issue_token(carla, 'test')}"}
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/openapi.json")
    for operation in (found.ok() for found in schema.get_all_operations()):
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        @given(one_of(modes))
        def call(case):
            case.path_parameters = {name: ids.get(name, value) for name, value in (case.path_parameters or {}).items()}
            case.call_and_validate(headers=headers, checks=[not_a_server_error])

        call()


def test_half_a_surrogate_pair_costs_no_answer_and_is_not_stored(campaign, carla, alice):
    script, path = Script(alice), f"/campaigns/{campaign.pk}"
    unit = script.post(f"{path}/next").json()["sheet"]["units"][0]
    answer = {"ticket": unit["ticket"], "token": "t\ud83d", "scheme": "abab", "comment": "Odd\0 😀\ud83d"}
    assert script.post(f"{path}/annotations", **answer).json()["state"] == "submitted"
    assert script.get(f"{path}/annotations").json()["items"][0]["comment"] == "Odd 😀\ufffd"
    assert Script(carla).post("/corpora", name="Sea\udc00").json()["name"] == "Sea\ufffd"
