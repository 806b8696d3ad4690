import pytest
from django.urls import reverse
from django.utils import timezone

from annotator import campaigns
from annotator.releases import progress
from corpora.models import Corpus
from tests import factories
from tests.annotator.releases.helpers import body, export, release_of, rows, set_gold, unzipped, whole_unit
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
    for to in ("tei", "jsonl", "pgold"):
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
    assert "Tick at least one basis" in curator.post(link, {"creators": "Kept"}).text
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
    assert "There is no gold of the chosen bases." in response.text


def test_the_card_counts_only_the_repeats_that_are_in_the_release(db):
    corpus = factories.corpus_of(*(factories.poem(factories.TIDE, id=name) for name in "abc"))
    for unit in factories.stanzas(corpus)[1:]:
        set_gold(unit, "abab")
    assert release_of(corpus).card["repeated_poems"] == 1
