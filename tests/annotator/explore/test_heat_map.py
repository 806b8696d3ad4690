import pytest
from django.urls import reverse

from annotator.editing import changes, edits
from scoring import versions
from tests import factories
from tests.annotator.explore.helpers import columns, ending, records, run_counting, select


def scored(client, *stanzas, **metadata):
    poem = factories.corpus_of(factories.poem(*stanzas, **metadata)).poems.get()
    url = reverse("heat_map", args=[poem.pk])
    assert url in client.get(poem.get_absolute_url()).text
    assert "is scoring" in client.get(url).text
    run_counting()
    return poem, url


def test_cells_have_the_model_s_scores_and_lead_to_their_stanzas(curator):
    poem, url = scored(curator, ending("tide", "orange"), ["* * *", *ending("side")])
    table = records(curator.get(url, {"to": "csv"}))
    pairs = [("tide", "orange"), ("tide", "side"), ("orange", "side")]
    assert columns(table, "word1", "word2") == pairs
    assert columns(table, "line1", "line2", "stanza2") == [("1", "2", "1"), ("1", "4", "2"), ("2", "4", "2")]
    expected = [score.p_rhyme for score in versions.active_tagger().score_pairs((*pair, "en") for pair in pairs)]
    assert [float(row["score"]) for row in table] == pytest.approx(expected, abs=1e-5)
    first, second = (f"unit-{unit.pk}" for unit in factories.stanzas(poem.corpus))
    links = select(curator.get(url), "//a[@tabindex='-1']/@href")
    assert [link.partition("#")[2] for link in links] == [first, second, second]

    edits.edit(poem, changes.Change("correct", 0, "another ending"), version=0)
    assert "is scoring" in curator.get(url).text


def test_a_long_poem_comes_in_parts_that_lose_no_near_pair(curator):
    poem, url = scored(curator, ending(*["tide", "stone"] * 25), ending(*["light"] * 5))
    assert "Lines 45 to 55 of 55." in curator.get(url, {"unit": factories.stanzas(poem.corpus)[1].pk}).text
    parts = [records(curator.get(url, {"to": "csv", "part": part})) for part in (1, 2, 3)]
    assert [(part[0]["line1"], part[-1]["line2"]) for part in parts] == [("1", "32"), ("23", "54"), ("45", "55")]
    shown = {(int(row["line1"]), int(row["line2"])) for part in parts for row in part}
    assert shown >= {(i, j) for j in range(1, 56) for i in range(max(1, j - 10), j)}


def test_scores_for_an_unknown_language_are_called_guesses(curator):
    _, url = scored(curator, ending("noc", "moc"), language="sk")
    assert "only guesses" in curator.get(url).text
    assert "does not know" in curator.get(url, {"to": "svg"}).getvalue().decode()
    assert records(curator.get(url, {"to": "csv"}))[0]["language_known"] == "no"
