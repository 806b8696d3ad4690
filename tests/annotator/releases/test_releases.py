import hashlib
import html
import io
import json
import re
import threading
import zipfile
from itertools import product
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from annotator import gold, importing
from annotator.accounts import removal
from annotator.campaigns import comparing
from annotator.models import Gold
from annotator.releases import answers, making
from annotator.review import noise
from corpora import jobs, store
from corpora.models import Corpus, Job, Unit
from corpora.verse import InputError, notation
from tests import factories
from tests.abbacus.test_released import FOLDER as RELEASED
from tests.annotator.campaigns.helpers import numbered_poems
from tests.annotator.releases.helpers import body, export, files, release_of, rows, set_gold, unzipped


def url(release):
    return reverse("download_release", args=[release.corpus_id, release.pk])


@pytest.fixture
def campaign(gilded, alice, bob):
    """Two blind stanzas, on one of which the students differ, and one with a suggestion."""
    campaign, units = factories.campaign_for(gilded, alice, bob), factories.stanzas(gilded)
    shown = {"shown_scheme": notation.parse("abba"), "shown_model": "0123abcd"}
    for user, schemes in ((alice, ["abab", "aabb", "abba"]), (bob, ["abab", "aabc", "abca"])):
        for unit, letters, fields in zip(units, schemes, [{"blind": True}, {"blind": True}, shown], strict=True):
            factories.annotate(unit, user, letters, campaign, comment="I was ill that day", **fields)
    set_gold(units[1], "aabb")
    set_gold(units[2], "abba", "assisted")
    return campaign


def test_releases_are_numbered_and_every_file_has_its_checksum(gilded):
    first, second = release_of(gilded), release_of(gilded)
    assert (first.number, second.number, first.format) == (1, 2, 1)
    found = files(first)
    assert {"pairs.csv", "gold.xml", "gold.jsonl", "gold.pgold", "answers.csv", "datacard.html"} <= found.keys()
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in found.items()}
    assert {file["name"]: file["sha256"] for file in first.files} == sums
    assert found["SHA256SUMS"].decode().splitlines() == [f"{sums[n]}  {n}" for n in found if n != "SHA256SUMS"]
    assert json.loads(found["datacard.json"]) == first.card
    assert sums["gold.jsonl"] in first.card["citation"]
    assert found["pairs.csv"].decode("utf-8-sig") == export(gilded, "pairs")


def test_nothing_that_happens_later_changes_a_release(curator, campaign, gilded, alice):
    release = release_of(gilded)
    queries = ["", "?file=gold.xml", "?to=tei", "?to=pairs&negatives=shuffled&ratio=1:1"]

    def seen():
        page = curator.get(release.get_absolute_url())
        return [body(curator.get(url(release) + query)) for query in queries], page.context["card"]

    before = seen()
    assert before[0][1] == before[0][2]
    set_gold(factories.stanzas(gilded)[0], "aaaa")
    removal.remove_account(alice)
    gilded.poems.update(title="Another")
    Corpus.objects.update(name="Renamed")
    Unit.objects.filter(poem__key="mill").delete()
    assert seen() == before
    with pytest.raises(TypeError):
        release.save()


def test_a_release_tells_how_it_differs_from_the_last(gilded):
    tide, night, wheel = factories.stanzas(gilded)
    gold.withdraw([wheel])
    assert release_of(gilded).card["difference"] is None
    set_gold(tide, "abcb")
    gold.withdraw([night])
    set_gold(wheel, "abba", "single")
    second = release_of(gilded)
    assert second.card["difference"]["counts"] == {"added": 1, "removed": 1, "scheme": 1, "text": 0, "basis": 0}
    listed = rows(files(second)["changes.csv"].decode("utf-8-sig"))
    assert [(row["change"], row["old_scheme"], row["new_scheme"]) for row in listed] == [
        ("scheme", "abab", "abcb"),
        ("removed", "aabb", ""),
        ("added", "", "abba"),
    ]
    set_gold(wheel, "abba", "curator")
    gilded.poems.filter(key="ebb").update(year=1999)
    assert release_of(gilded).card["difference"]["counts"] == {
        "added": 0,
        "removed": 0,
        "scheme": 0,
        "text": 1,
        "basis": 1,
    }


def test_a_release_can_be_filtered_by_basis(gilded):
    release = release_of(gilded, bases=["curator"])
    assert {row["basis"] for row in rows(export(gilded, "pairs", "--release", release.number))} == {"curator"}
    table = release.card["table"]
    assert (table["poems"], table["stanzas"], table["labelled_stanzas"], table["rhyme_pairs"]) == (1, 2, 1, 2)
    whole = release_of(gilded)
    assert len(rows(export(gilded, "pairs", "--release", whole.number, "--basis", "agreed"))) == 6


def test_a_filter_that_leaves_nothing_fails_with_a_sentence(gilded):
    job = making.start(gilded, making.Details(bases=["imported"]))
    jobs.execute(job.pk)
    job.refresh_from_db()
    assert (job.error, gilded.releases.count()) == (
        "No gold was settled in the ways that were chosen for this release.",
        0,
    )


def test_the_card_has_the_campaigns_kappa_the_noise_and_the_assistance(curator, campaign, gilded, carla):
    sample = noise.draw(gilded, carla)
    noise.save_readings(sample, {each.unit_id: each.scheme for each in Gold.objects.all()}, carla)
    release = release_of(gilded, creators="C. Example", licence="CC BY 4.0")
    card, pooled = release.card, comparing.compare(campaign, comparing.Selection.BLIND).report.pooled
    assert (card["campaigns"][0]["units"], card["campaigns"][0]["exact"]["value"]) == (2, 0.5)
    assert card["campaigns"][0]["scheme_kappa"]["value"] == pooled["scheme_kappa"].value == pytest.approx(1 / 3)
    assert card["noise"] == noise.published_figures(gilded)
    assert [card["assistance"][key] for key in ("answers", "shown", "accepted", "models")] == [6, 2, 1, ["0123abcd"]]
    for page in (curator.get(release.get_absolute_url()).text, files(release)["datacard.html"].decode()):
        for words in ("0.333", "16.7%", "(2/12)", "CC BY 4.0", "C. Example (", "Harbour, release 1 [Data set]"):
            assert words in page
    assert b"CC BY 4.0" in files(release)["gold.xml"]


def test_the_card_credits_sources_and_says_when_a_model_wrote_them(db):
    labelled = factories.poem(factories.TIDE, schemes=["abab"])
    corpus = factories.corpus_of(labelled, as_gold=True, licence="CC0 <b>", label_origin="A seminar of 2020")
    page = files(release_of(corpus))["datacard.html"].decode()
    assert all(words in page for words in ("poems.jsonl", "CC0 &lt;b&gt;", "A seminar of 2020"))
    assert "model-written" not in page
    Corpus.objects.update(is_demo=True)
    found = files(release_of(corpus))
    assert all(
        b"model-written" in found[name] and b"model-labelled" in found[name] for name in ("datacard.html", "gold.xml")
    )


def test_no_name_and_no_comment_is_in_a_release(campaign, gilded, alice, dora):
    own = factories.jsonl_file(factories.poem(factories.WHEEL, schemes=["abba"], id="mill"), name="dora.jsonl")
    importing.import_files(gilded, [importing.Item(own, annotator="dora")], suggest=False)
    found = files(release_of(gilded))
    everything = b"".join([*found.values(), *(name.encode() for name in found)]).lower()
    assert not [word for word in (b"alice", b"bob", b"dora", b"carla", b"ill that day") if word in everything]
    assert f"answers/imported/{dora.pseudonym}.jsonl" in found
    table = rows(found["answers.csv"].decode("utf-8-sig"))
    assert [row["scheme"] for row in table if row["annotator"] == alice.pseudonym] == ["abab", "aabb", "abba"]
    assert not any(name.startswith("answers") for name in files(release_of(gilded, without_answers=True)))


def test_the_agreement_command_gets_the_cards_kappa_from_the_raw_answers(campaign, gilded, tmp_path):
    release = release_of(gilded)
    for name, data in files(release).items():
        if name.startswith(f"answers/campaign-{campaign.pk}-blind/"):
            (tmp_path / name.rpartition("/")[2]).write_bytes(data)
    call_command("agreement", *tmp_path.iterdir(), "--json", stdout=(out := io.StringIO()))
    (pair,) = json.loads(out.getvalue())["pairs"]
    assert (pair["stanzas"], pair["scheme_kappa"]) == (2, release.card["campaigns"][0]["scheme_kappa"]["value"])


def test_the_agreement_command_gets_the_cards_interval_too(db, alice, bob, tmp_path):
    corpus, random = factories.corpus_of(*numbered_poems(12), name="Twelve"), Random(0)
    campaign = factories.campaign_for(corpus, alice, bob)
    for unit, student in product(factories.stanzas(corpus), (alice, bob)):
        factories.annotate(unit, student, random.choice(["abab", "aabb", "abba"]), campaign, blind=True)
    set_gold(factories.stanzas(corpus)[0], "abab")
    release = release_of(corpus)
    for name, data in files(release).items():
        if name.startswith(f"answers/campaign-{campaign.pk}-blind/"):
            (tmp_path / name.rpartition("/")[2]).write_bytes(data)
    call_command("agreement", *tmp_path.iterdir(), stdout=(out := io.StringIO()))
    kappa = release.card["campaigns"][0]["scheme_kappa"]
    assert re.search(rf"{abs(kappa['low']):.3f}\D+{kappa['high']:.3f}", out.getvalue())


def test_exports_say_nothing_of_a_source_label_that_they_do_not_hold(db):
    problem = {"code": "unusable_scheme", "message": "“unknown” is not a scheme."}
    corpus = factories.corpus_of({"stanzas": [{"lines": factories.TIDE, "problems": [problem]}]}, name="Unknown")
    assert factories.stanzas(corpus)[0].problems
    set_gold(factories.stanzas(corpus)[0], "abab")
    assert b"is not a scheme" not in files(release_of(corpus))["gold.jsonl"]


def test_a_job_that_runs_again_or_a_second_click_makes_no_second_release(gilded):
    job = making.start(gilded, making.Details())
    assert making.start(gilded, making.Details()) == job
    with pytest.raises(InputError, match="Another release"):
        making.start(gilded, making.Details(licence="CC0"))
    for _ in range(2):
        Job.objects.filter(pk=job.pk).update(state=Job.State.QUEUED)
        jobs.execute(job.pk)
    assert gilded.releases.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_release_is_one_reading_and_does_not_hold_up_a_student(gilded, alice, monkeypatch):
    unit, read = factories.stanzas(gilded)[1], answers.read

    def answer():
        factories.annotate(unit, alice, "abcd")
        connection.close()

    def interrupted(corpus):
        (thread := threading.Thread(target=answer)).start()
        thread.join(20)
        assert not thread.is_alive()
        return read(corpus)

    monkeypatch.setattr(answers, "read", interrupted)
    release = release_of(gilded)
    assert not Gold.objects.filter(unit=unit).exists()
    assert release.card["table"]["labelled_stanzas"] == 3
    assert rows(files(release)["answers.csv"].decode("utf-8-sig")) == []


def test_a_damaged_release_is_never_served_and_does_not_stop_the_next(curator, gilded):
    release = release_of(gilded)
    store.path(release.sha256).write_bytes(b"PK")
    for query in ("", "?file=pairs.csv", "?to=tei"):
        response = curator.get(url(release) + query)
        assert (response.status_code, "missing or damaged" in response.text) == (400, True)
    assert "was missing or damaged" in curator.get(release_of(gilded).get_absolute_url()).text


def test_a_release_of_the_first_abbacus_keeps_its_bytes_opens_and_can_be_followed(curator, gilded):
    with zipfile.ZipFile(RELEASED / "backup.zip") as backup:
        stored = (backup.read(name) for name in backup.namelist() if name.startswith("files/"))
        data = next(each for each in stored if each.startswith(b"PK"))
    card = json.loads(unzipped(data)["datacard.json"])
    old = gilded.releases.create(number=1, format=1, sha256=store.put(data), size=len(data), files=[], card=card)
    call_command("release", "--corpus", gilded.name, stdout=io.StringIO(), stderr=io.StringIO())
    assert gilded.releases.get(number=2).card["difference"]["since"] == 1
    assert body(curator.get(url(old))) == data
    assert body(curator.get(url(old), {"to": "jsonl"})).count(b"\n") == card["table"]["poems"]
    assert card["citation"] in html.unescape(curator.get(old.get_absolute_url()).text)
