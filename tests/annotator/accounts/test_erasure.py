import csv
import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test import Client

from annotator import campaigns, importing
from annotator.accounts import credentials, erasure, removal
from annotator.campaigns import members
from annotator.editing import changes, edits
from annotator.models import Annotation, Campaign, Membership, Revision, User
from annotator.releases import making
from annotator.review import checking
from annotator.sheets import saving
from corpora import store
from tests import factories
from tests.annotator.sheets import helpers as sheets
from tests.annotator.traces import data_files, is_in_database_file, tables_with

pytestmark = pytest.mark.django_db

NAME, USERNAME = "Zenobia Quill", "ZQuill"
HERS = ["first-thought", "second-thought", "note-to-her", "note-by-her"]
MORNING = datetime(2026, 3, 1, 9, 41, tzinfo=UTC)


@pytest.fixture
def zenobia(corpus, carla, bob):
    """A student who has left every kind of trace, and who also sent back one of Bob's answers."""
    user = User.objects.create_user(USERNAME, "quill@example.org", factories.PASSWORD, name=NAME)
    campaign = campaigns.create(corpus)
    hers, bobs = (Membership.objects.create(campaign=campaign, user=each) for each in (user, bob))
    tide, night, wheel = factories.stanzas(corpus)
    factories.annotate(tide, user, "aabb", campaign, comment="first-thought", seconds=4321.5)
    factories.annotate(tide, user, "abab", campaign, comment="second-thought")
    factories.annotate(wheel, user, "abab", campaign, doubt=True)
    factories.annotate(night, user, "abab", campaign)
    for unit, letters in ((tide, "abab"), (night, "abba"), (wheel, "abba")):
        factories.annotate(unit, bob, letters, campaign, comment="what-bob-wrote", seconds=7)
    members.send_back(hers, night.pk, "note-to-her", by=carla)
    members.send_back(bobs, night.pk, "note-by-her", by=user)
    edits.edit(night.poem, changes.Change("split_stanza", night.line_ids[1]), version=0, by=carla)
    labelled = factories.poem(factories.WHEEL, schemes=["abba"])
    factories.corpus_of(labelled, name="Her copy", annotator=USERNAME)
    credentials.issue_token(user, "quill's script")
    credentials.issue_link(user=user, by=carla)
    Client().force_login(user)
    Client().post("/login/", {"username": USERNAME, "password": "wrong"})
    Revision.objects.filter(annotation__annotator=user, reason="answer").update(saved_at=MORNING)
    return user


def judgements():
    return list(Annotation.objects.order_by("pk").values_list("annotator", "state", "scheme", "own_scheme", "doubt"))


@pytest.mark.django_db(transaction=True)
def test_erasing_leaves_the_schemes_and_releases_and_no_other_trace(curator, corpus, zenobia, bob):
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete=OFF")  # as most builds have it
    factories.run_jobs()
    making.start(corpus, making.Details())
    factories.run_jobs()
    release, before = corpus.releases.get(), judgements()
    zipped = store.get(release.sha256)
    assert tables_with("quill", *HERS) >= {"User", "Revision", "TextEdit", "Source", "ApiToken", "AccessAttempt"}
    store.backup_folder().mkdir()
    (store.backup_folder() / "daily-1.zip").touch()
    page = curator.get(url := f"/people/{zenobia.pk}/erase/").text
    assert "Harbour, Release 1" in page
    assert "has made 1 backup" in page

    assert curator.post(url, {"name": " zenobia  quill"}).url == "/people/"
    factories.run_jobs()

    assert tables_with("zenobia", "quill", "4321.5", "2026, 3, 1, 9, 41", *HERS) == set()
    assert not any(map(is_in_database_file, [NAME, *HERS]))
    assert removal.sessions_of(zenobia) == []
    assert judgements() == before
    assert store.get(release.sha256) == zipped
    assert zenobia.annotations.first().revisions.first().saved_at.date() == MORNING.date()
    assert bob.annotations.filter(comment="what-bob-wrote", seconds=7).count() == 3
    edits.undo(corpus.poems.get(key="ebb"), version=1)
    assert tables_with(*HERS) == set()


@pytest.mark.parametrize("typed", ["", "Bob"])
def test_erasing_needs_the_name_typed(curator, alice, typed):
    assert curator.post(f"/people/{alice.pk}/erase/", {"name": typed}).status_code == 200
    assert User.objects.get(pk=alice.pk).name == "Alice"


def test_a_curator_cannot_erase_themselves(curator, carla):
    assert curator.post(f"/people/{carla.pk}/erase/", {"name": "Carla"}).status_code == 400


def test_those_without_a_login_are_listed_until_they_are_erased(curator, zenobia):
    named = importing.annotator_named("Ottilie Fern")
    removal.remove_account(zenobia)
    assert tables_with("quill") == set()
    for person in (zenobia, named):
        url = f"/people/{person.pk}/erase/"
        assert url in curator.get("/people/").text
        curator.post(url, {"name": str(person)})
        assert url not in curator.get("/people/").text
    assert tables_with("ottilie", *HERS) == set()


def test_a_coauthors_spreadsheets_lose_their_comments_and_can_still_be_undone(curator, corpus):
    sheets.set_gold(corpus)
    rows = sheets.download(corpus, "abab", "abba")
    rows[0]["comment"] = "first-thought"
    saved = sheets.send_back(corpus, sheets.as_csv(sheets.cells(rows), "ottilie.csv"), "Ottilie")
    sheets.preview(corpus, rows, "Ottilie")
    ottilie = User.objects.get(username="Ottilie")
    assert "ottilie.csv" in downloaded(curator, f"/people/{ottilie.pk}/data/")[1]
    erasure.erase_person(ottilie)
    checking.check(corpus)
    assert tables_with("ottilie", "sheet_comment", *HERS) == set()
    assert not any(b"first-thought" in file.read_bytes() for file in data_files())
    assert curator.get(saved.get_absolute_url()).status_code == 200
    saved.refresh_from_db()
    assert (saving.undo(saved, None), saving.redo(saved, None)) == (0, 0)
    assert sheets.answers(saved.annotator.username) == ["abba"]


def downloaded(client, url):
    archive = zipfile.ZipFile(io.BytesIO(client.get(url).getvalue()))
    return archive.read("answers.csv").decode("utf-8-sig"), archive.read("data.json").decode()


def test_a_student_downloads_what_is_theirs_and_nothing_of_others(client, zenobia):
    factories.run_jobs()
    client.force_login(zenobia)
    table, text = downloaded(client, "/my-data/download/")
    first = next(csv.DictReader(io.StringIO(table)))
    assert (first["poem"], first["scheme"], first["comment"], first["seconds"]) == ("Ebb", "aabb", HERS[0], "4321.5")
    assert all(word in text for word in [NAME, USERNAME, "quill@example.org", "quill's script", "127.0.0.1", *HERS])
    secrets = ["what-bob-wrote", zenobia.password, zenobia.api_tokens.get().token_hash, client.session.session_key]
    assert not any(secret in table + text for secret in secrets)
    assert "access link: user" in json.loads(text)["other_records"]
    assert json.loads(text)["flags"] == []
    Campaign.objects.update(closed=True)
    assert json.loads(downloaded(client, "/my-data/download/")[1])["flags"]


def test_the_page_counts_what_would_go(zenobia):
    # The split stanza's second half and the imported label are answers too.
    assert erasure.counts(zenobia) == {"answers": 5, "comments": 3, "timings": 1}
