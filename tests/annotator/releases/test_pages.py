import io
import re
from datetime import timedelta

import openpyxl
import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from annotator import campaigns, importing
from annotator.releases import making, progress
from annotator.review import noise
from corpora import formats, jobs
from corpora.models import Corpus, Job
from corpora.verse import notation
from tests import factories
from tests.annotator.api.test_api import Script
from tests.annotator.releases.helpers import body, export, release_of, rows, set_gold, unzipped, whole_unit
from tests.corpora.formats.support import EBB, FLOOD, lg, tei
from tests.factories import NIGHT, TIDE, WHEEL, poem


def missing(corpus):
    return {wait.value: count for wait, count in progress.count(corpus).missing}


def test_the_page_says_what_each_stanza_waits_for(curator, alice, bob):
    corpus = factories.corpus_of(poem(TIDE, NIGHT, ["Amen."], schemes=["abab"]), poem(WHEEL))
    assert missing(corpus) == {"one_line": 1, "unchecked": 1, "unassigned": 2}
    factories.run_jobs()
    assert missing(corpus) == {"one_line": 1, "source": 1, "unassigned": 2}
    campaign, (tide, night, _, wheel) = campaigns.create(corpus, name="Seminar"), factories.stanzas(corpus)
    assert missing(corpus) == {"one_line": 1, "assigned": 3}
    factories.annotate(night, alice, "aabb", campaign)
    for user, letters in ((alice, "abba"), (bob, "abab")):
        factories.annotate(tide, user, "abab", campaign)
        factories.annotate(wheel, user, letters, campaign)
    factories.run_jobs()
    assert missing(corpus) == {"one_line": 1, "flagged": 1, "answered": 1}
    assert progress.count(corpus).gold == [("agreed", 1)]
    assert "Has an open flag" in curator.get(reverse("gold", args=[corpus.pk])).text


def test_stanzas_under_whole_poem_gold_count_as_the_export_has_them(gilded):
    set_gold(factories.stanzas(gilded)[0], "abab", "imported")
    set_gold(whole_unit(gilded.poems.get(key="ebb")), "abcbaadd", "single")
    found = progress.count(gilded)
    assert (dict(found.gold), found.whole_poems) == ({"agreed": 1, "single": 1, "assisted": 1}, 1)


def test_empty_pages_say_what_to_do(curator, corpus):
    assert "There is no gold yet" in curator.get(reverse("gold", args=[corpus.pk])).text
    assert "no poems yet" in curator.get(reverse("gold", args=[Corpus.objects.create(name="New").pk])).text
    assert "no gold to release" in curator.post(reverse("new_release", args=[corpus.pk]), {"bases": "agreed"}).text


def test_downloads_are_streamed_under_safe_names(curator, gilded):
    gilded.name = 'Süd/"See"\r\n 詩'
    gilded.save()
    link = reverse("download_gold", args=[gilded.pk])
    response = curator.get(link)
    assert response["Content-Disposition"] == 'attachment; filename="sud-see-shi-gold-pairs.csv"'
    assert body(response) == b"\xef\xbb\xbf" + export(gilded, "pairs").encode()
    for to in ("tei", "jsonl", "pgold", "graphml", "poepy"):
        assert body(curator.get(link, {"to": to, "basis": "agreed"})).decode() == export(
            gilded, to, "--basis", "agreed"
        )
    query = {"repeats": "types", "negatives": "shuffled", "ratio": "2:3", "split": "all", "seed": 7}
    flags = "--types", "--negatives", "shuffled", "--ratio", "2:3", "--split", "all", "--seed", 7
    assert body(curator.get(link, query)).decode("utf-8-sig") == export(gilded, "pairs", *flags)


def test_raw_answers_can_be_downloaded_before_there_is_gold(curator, corpus, alice):
    factories.annotate(factories.stanzas(corpus)[0], alice, "abAb")
    link = reverse("download_answers", args=[corpus.pk])
    (row,) = rows(body(curator.get(link)).decode("utf-8-sig"))
    assert (row["annotator"], row["end_words"], row["scheme"]) == (alice.pseudonym, "tide alone side stone", "AbAb")
    assert list(unzipped(body(curator.get(link, {"to": "zip"}))))[1] == f"answers/imported/{alice.pseudonym}.jsonl"


@pytest.mark.parametrize(
    "query", ["to=pdf", "seed=x", f"seed={10**30}", "ratio=9:9", "basis=%00", "chosen=True", "file=../x"]
)
def test_a_garbled_query_gets_a_message(curator, gilded, query):
    link = reverse("download_release", args=[gilded.pk, release_of(gilded).pk])
    assert curator.get(f"{link}?{query}" + "&to=pairs" * (query[:2] not in ("to", "fi"))).status_code in (400, 404)


def test_the_form_makes_a_release(curator, gilded):
    link = reverse("new_release", args=[gilded.pk])
    assert "Tick at least one kind of gold" in curator.post(link, {"creators": "Kept"}).text
    curator.post(link, {"bases": ["agreed", "curator"], "creators": "C. Example"})
    factories.run_jobs()
    assert gilded.releases.get().card["bases"] == ["curator", "agreed"]
    page = curator.get(reverse("gold", args=[gilded.pk])).text
    assert "Release 1" in page
    assert 'value="C. Example"' in page


def test_a_release_is_for_curators_and_only_under_its_own_live_corpus(client, gilded, carla, alice):
    release, other = release_of(gilded), Corpus.objects.create(name="Other")
    links = [reverse(name, args=[gilded.pk, release.pk]) for name in ("release", "download_release")]
    client.force_login(alice)
    assert [client.get(link).status_code for link in links] == [403, 403]
    client.force_login(carla)
    assert client.get(reverse("download_release", args=[other.pk, release.pk])).status_code == 404
    Corpus.objects.update(deleted_at=timezone.now())
    assert [client.get(link).status_code for link in links] == [404, 404]
    assert client.post(reverse("fine_tune"), {"release": release.pk, "held_percent": 20}).context["form"].errors


def test_a_download_of_bases_without_gold_gets_a_message_and_no_empty_file(curator, gilded):
    response = curator.get(reverse("download_gold", args=[gilded.pk]), {"to": "tei", "basis": "imported"})
    assert "No gold was settled in the ways that you ticked." in response.text


def test_the_card_counts_only_the_repeats_that_are_in_the_release(db):
    corpus = factories.corpus_of(*(factories.poem(factories.TIDE, id=name) for name in "abc"))
    for unit in factories.stanzas(corpus)[1:]:
        set_gold(unit, "abab")
    assert release_of(corpus).card["repeated_poems"] == 1


def test_a_release_without_gold_is_refused_before_a_job_starts(curator, gilded, carla):
    page = curator.post(reverse("new_release", args=[gilded.pk]), {"bases": "imported", "creators": "Kept"}).text
    assert "No gold was settled in the ways that you ticked." in page
    assert 'value="Kept"' in page
    refusal = Script(carla).post(f"/corpora/{gilded.pk}/releases", bases=["imported"])
    assert (refusal.status_code, "No gold was settled" in refusal.text) == (400, True)
    assert not gilded.jobs.filter(kind=making.JOB).exists()


def test_the_message_of_a_failed_release_goes_away(gilded):
    job = making.start(gilded, making.Details(bases=["imported"]))
    jobs.execute(job.pk, may_retry=False)
    assert jobs.summarise(gilded).failed == [job]
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=2))
    assert jobs.summarise(gilded).failed == []


def test_the_curator_chooses_the_noise_sample_and_the_default_is_the_largest(curator, gilded, carla, alice):
    for unit in factories.stanzas(gilded):
        factories.annotate(unit, alice, "abab")
    large, tiny = noise.draw(gilded, carla), noise.draw(gilded, carla, size=1)
    for sample in (large, tiny):
        noise.save_readings(sample, {each.unit_id: notation.parse("abab") for each in sample.readings.all()}, carla)
    assert re.findall(r"Stanzas read: (\d+)", curator.get(reverse("gold", args=[gilded.pk])).text) == ["3", "1"]
    for choice in ({}, {"noise_sample": tiny.pk}):
        curator.post(reverse("new_release", args=[gilded.pk]), {"bases": "curator", **choice})
        factories.run_jobs()
    first, second = gilded.releases.order_by("number")
    assert (first.card["noise"]["read"], second.card["noise"]["read"]) == (3, 1)
    assert "one of 2 samples" in curator.get(second.get_absolute_url()).text


def cells(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]


def test_every_table_comes_as_a_workbook_too(curator, alice, tmp_path):
    corpus = factories.corpus_of(poem(TIDE, schemes=["abab"], id="007", title="=1+1", year=1800), as_gold=True)
    factories.annotate(factories.stanzas(corpus)[0], alice, "abab")
    current = reverse("download_gold", args=[corpus.pk])
    released = reverse("download_release", args=[corpus.pk, release_of(corpus).pk])
    table = cells(body(curator.get(current, {"xlsx": "on"})))
    assert table[2] == ["tide", "side", "en", "rhyme", "007", "=1+1", None, 1800, 1, 1, 1, 3, "imported"]
    for query in ({}, {"to": "pairs"}, {"file": "pairs.csv"}):
        assert cells(body(curator.get(released, {"xlsx": "on", **query}))) == table
    export(corpus, "pairs", "--out", tmp_path / "pairs.xlsx")
    assert cells((tmp_path / "pairs.xlsx").read_bytes()) == table
    assert len(cells(body(curator.get(released, {"xlsx": "on", "ratio": "1:1"})))) == 5
    answers = cells(body(curator.get(reverse("download_answers", args=[corpus.pk]), {"xlsx": "on"})))
    assert answers[2][0] == alice.pseudonym
    assert cells(body(curator.get(released, {"xlsx": "on", "file": "answers.csv"}))) == answers


def test_a_releases_training_pairs_are_a_table_and_not_its_zip(curator, gilded):
    response = curator.get(reverse("download_release", args=[gilded.pk, release_of(gilded).pk]), {"training": "true"})
    assert response["Content-Disposition"].endswith('-training-pairs.csv"')


def test_own_tei_files_keep_their_schemes_on_request(curator, db, tmp_path):
    corpus = Corpus.objects.create(name="Own")
    source = tei(f"""<div>{lg(EBB, 'rhyme="aabb"')}{lg(FLOOD, 'rhyme="abba"')}</div>""")
    importing.import_files(corpus, [importing.Item(formats.SourceFile("own.xml", source.encode()))])
    set_gold(factories.stanzas(corpus)[0], "abab")
    assert "gold are removed, unless you keep them" in curator.get(reverse("gold", args=[corpus.pk])).text
    link = reverse("download_sources", args=[corpus.pk])
    export(corpus, "sources", "--keep-source-schemes", "--out", tmp_path / "own.zip")
    released = reverse("download_release", args=[corpus.pk, release_of(corpus, keep_source_schemes=True).pk])
    kept = b'rhyme="abba" resp="#source-schemes"'
    for data in (
        body(curator.get(link, {"keep_source_schemes": "on"})),
        body(curator.get(released)),
        (tmp_path / "own.zip").read_bytes(),
    ):
        assert kept in unzipped(data)["sources/own.xml"]
    assert b'rhyme="abba"' not in unzipped(body(curator.get(link)))["sources/own.xml"]


def test_the_pages_and_the_stored_card_use_no_jargon(curator, gilded, carla, alice):
    Corpus.objects.update(sample_rules={"slot_years": 50, "seed": 0})
    factories.annotate(unit := factories.stanzas(gilded)[0], alice, "abab", campaigns.create(gilded, name="Seminar"))
    noise.save_readings(noise.draw(gilded, carla), {unit.pk: notation.parse("abab")}, carla)
    release_of(gilded)
    release = release_of(gilded, bases=["curator"])
    links = [reverse("gold", args=[gilded.pk]), reverse("noise", args=[gilded.pk]), release.get_absolute_url()]
    card = unzipped(body(curator.get(reverse("download_release", args=[gilded.pk, release.pk]))))["datacard.html"]
    for page in [*(curator.get(link).text for link in [*links, reverse("models")]), card.decode()]:
        assert not re.findall(r"(?i)\b(?:bas[ie]s|seed|slot|units?)\b(?!\.jsonl)", strip_tags(page))


@pytest.mark.parametrize("name", ["download_gold", "download_sources"])
def test_a_download_without_gold_is_refused(curator, gilded, name):
    refusal = curator.get(reverse(name, args=[gilded.pk]), {"chosen": "True", "basis": "imported"})
    assert (refusal.status_code, "No gold was settled" in refusal.text) == (400, True)
