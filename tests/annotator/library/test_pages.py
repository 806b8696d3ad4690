from dataclasses import asdict

import pytest
from django.urls import reverse

from annotator import gold
from annotator.library import corpus_statistics
from annotator.models import Basis
from corpora import formats, statistics
from corpora.models import Corpus, Job, Poem
from corpora.verse import notation
from tests.factories import NIGHT, TIDE, WHEEL, annotate, campaign_for, corpus_of, jsonl_file, poem, run_jobs, stanzas

OLD = ["U\u0364ber dem Meer iſt es ſcho\u0364n,", "wo Abend-Winde vorüberwe-", "da bleibt die Mühle ſtehn."]
POEMS = [
    poem(TIDE, NIGHT, schemes=["abab", "aabb"], id="ebb", title="Low Water", author="Ann Weller", year=1701),
    poem(WHEEL, id="mill", author="Ann Weller", year=1755),
    poem(OLD, schemes=["aaa"], id="meer", author="Özlem Übel", year=1650, language="de"),
    {"id": "odd", "language": "en", "stanzas": [{"lines": ["100% of the tide", "<b>goes</b> out"], "scheme": "aba"}]},
    poem(WHEEL, id="reprint", author="N.N.", year=1755),
]


@pytest.fixture
def mixed(db):
    return corpus_of(*POEMS)


def found(client, corpus, **query):
    response = client.get(reverse("poems", args=[corpus.pk]), query)
    return [hit.poem.key for hit in response.context.get("hits", [])]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ({"word": "ÜBER"}, ["meer"]),
        ({"word": "schön"}, ["meer"]),
        ({"word": "ſtehn mühle"}, ["meer"]),
        ({"word": "winde"}, ["meer"]),
        ({"word": "water"}, ["ebb"]),
        ({"word": "tide"}, ["ebb", "odd"]),
        ({"word": "tide", "at_end": "on"}, ["ebb", "odd"]),
        ({"word": "gull", "at_end": "on"}, []),
        ({"word": "tid"}, []),
        ({"word": "harb*"}, ["ebb"]),
        ({"word": "*ill", "at_end": "on"}, ["mill", "reprint"]),
        ({"word": "%"}, []),
        ({"author": "übel, öz"}, ["meer"]),
        ({"first_year": 1700, "last_year": 1754}, ["ebb"]),
        ({"scheme": "BBAA"}, ["ebb"]),
        ({"scheme": "abba"}, []),
        ({"state": "unusable"}, ["odd"]),
        ({"state": "broken"}, ["meer"]),
        ({"state": "duplicate"}, ["reprint"]),
        ({"state": "annotated"}, ["ebb", "meer"]),
        ({"state": "unannotated", "author": "weller"}, ["mill"]),
        ({"state": "no_author"}, ["odd", "reprint"]),
        ({"order": "year"}, ["meer", "ebb", "mill", "reprint", "odd"]),
    ],
)
def test_poems_are_found(curator, mixed, query, keys):
    corpus_of(*POEMS, name="Another")
    assert found(curator, mixed, **query) == keys


@pytest.mark.parametrize("name", ["word", "first_year", "scheme", "state", "source", "order", "page"])
@pytest.mark.parametrize("value", ["\0", "9" * 30, "?"])
def test_garbage_in_a_search_gives_a_page(curator, mixed, name, value):
    assert curator.get(reverse("poems", args=[mixed.pk]), {name: value}).status_code == 200


def test_the_figures_are_those_of_the_stats_command(mixed):
    summaries = [statistics.summarise(plain) for plain in formats.read(jsonl_file(*POEMS)).poems]
    stored = corpus_statistics.compute(mixed)
    assert asdict(stored.table) == asdict(statistics.table(summaries))
    assert stored.table.rhyme_pairs == 5
    expected = [(slot, table.poems, table.stanzas, table.authors) for slot, table in statistics.timeline(summaries)]
    assert [bar[:4] for bar in stored.timeline] == expected


def test_pairs_come_from_gold_and_else_from_one_source_label(curator, mixed, alice):
    first, _, mill, *_ = stanzas(mixed)
    corpus_of(POEMS[0], annotator="second")
    gold.assign([(first, notation.parse("aaaA"), Basis.CURATOR)])
    annotate(mill, alice, "abba", campaign_for(mixed, alice))
    stored = corpus_statistics.compute(mixed)
    assert (stored.from_gold, stored.from_sources) == ((1, 3, 3), (2, 3, 0))
    assert found(curator, mixed, state="gold") == ["ebb"]
    page = curator.get(mixed.get_absolute_url()).text
    assert "from the gold (stanzas: 1)" in page
    assert "?state=unusable" in page


def test_the_poem_page_shows_all_that_is_known(curator, mixed, alice):
    first = stanzas(mixed)[0]
    annotate(first, alice, "abcb", campaign_for(mixed, alice), comment="<i>an eye rhyme?</i>")
    run_jobs()
    gold.assign([(first, notation.parse("abab"), Basis.CURATOR)])
    page = curator.get(first.poem.get_absolute_url()).text
    for part in ("Set by a curator", "Alice", "abcb", "&lt;i&gt;an eye", "% sure", f'id="unit-{first.pk}"'):
        assert part in page
    assert reverse("unit_history", args=[first.pk]) in page
    assert found(curator, mixed, scheme="abba") == ["mill", "reprint"]
    assert "has 3 letters for 2 lines" in curator.get(Poem.objects.get(key="odd").get_absolute_url()).text


def test_a_new_corpus_leads_to_its_upload_page_and_needs_a_free_name(curator, corpus):
    assert "of this name already" in curator.post(reverse("new_corpus"), {"name": " Harbour "}).text
    response = curator.post(reverse("new_corpus"), {"name": "Mill"})
    new = Corpus.objects.get(name="Mill")
    assert response.url == reverse("upload", args=[new.pk])
    assert "no poems yet" in curator.get(new.get_absolute_url()).text
    curator.post(reverse("rename_corpus", args=[new.pk]), {"name": "Mills"})
    assert Corpus.objects.get(pk=new.pk).name == "Mills"


def test_deleting_asks_first_cancels_jobs_and_can_be_undone(curator, corpus):
    address, first = reverse("delete_corpus", args=[corpus.pk]), corpus.poems.first()
    assert "Delete “Harbour”?" in curator.get(address).text
    assert "Bring it back" in curator.post(address, follow=True).text
    assert not Job.objects.filter(state__in=Job.OPEN).exists()
    assert [curator.get(page.get_absolute_url()).status_code for page in (corpus, first)] == [404, 404]
    Corpus.objects.create(name="Harbour")
    curator.post(reverse("restore_corpus", args=[corpus.pk]))
    assert Corpus.objects.get(pk=corpus.pk).name == "Harbour (2)"
    assert Job.objects.filter(kind="suggest", state="queued").exists()
