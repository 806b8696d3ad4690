import re
from statistics import fmean

import pytest

from annotator.counts import rhymes
from annotator.explore.chart import per_cent
from corpora import verse
from scoring import versions
from tests import factories
from tests.annotator.explore.helpers import ANTHOLOGY, Reader, columns, end_words, gold_corpus, select

LEFT_OUT = ("left_out_duplicate", "left_out_without_gold", "left_out_one_line", "left_out_broken_line")


def test_schemes_by_period_account_for_every_stanza(reader):
    table = reader.table()
    assert columns(table, "years", "stanzas_counted", "ab", "abc", "abab", *LEFT_OUT) == [
        ("All", "10", "3", "2", "1", "2", "1", "1", "1"),
        ("1690–1709", "4", "1", "0", "1", "2", "0", "1", "0"),
        ("1710–1729", "0", "0", "0", "0", "0", "0", "0", "0"),
        ("1730–1749", "0", "0", "0", "0", "0", "0", "0", "0"),
        ("1750–1769", "5", "1", "2", "0", "0", "0", "0", "1"),
        ("Without a year", "1", "1", "0", "0", "0", "1", "0", "0"),
    ]
    assert len(factories.stanzas(reader.corpus)) == 10 + 2 + 1 + 1 + 1
    assert [row["share_ab"] for row in table] == ["0.300000", "0.250000", "", "", "0.200000", "1.000000"]
    assert set(columns(table, "source", "model", "up_to_date")) == {("gold", "", "yes")}
    page = reader.get().text
    assert "From gold" in page
    assert "Poems without a year (not excluded): 1. Poems without an author (not excluded): 1." in page


def test_rows_and_filters(reader):
    assert columns(reader.table(by="author"), "author", "stanzas_counted", "poems") == [
        ("All", "10", "6"),
        ("Ben", "5", "3"),
        ("Ann", "4", "2"),
        ("Without an author", "1", "1"),
    ]
    assert columns(reader.table(years=100, author="Ben", language="en"), "years", "stanzas_counted", "filter") == [
        ("All", "4", "Ben; Language: en"),
        ("1700–1799", "4", "Ben; Language: en"),
    ]
    assert columns(reader.table("explore_ranking"), "scheme", "stanzas")[:3] == [("ab", "3"), ("abc", "2"), ("aa", "1")]
    assert list(reader.table(scheme="b-b")[0].items())[2] == ("aba", "0")
    assert list(reader.table(scheme="ABA")[0].items())[2] == ("aba", "0")
    assert "has no meaning in a scheme" in reader.get(scheme="a?b").text
    assert "nothing to count in these poems" in reader.get(author="Nobody").text


def test_only_a_stanza_that_is_known_to_rhyme_with_nothing_is_unrhymed(reader):
    kinds = ("rhymed", "unrhymed", "across_unknown", "only_assonance", "only_across")
    assert columns(reader.table("explore_unrhymed"), *kinds)[0] == ("5", "1", "1", "1", "2")
    assert "10.0–20.0%" in reader.get("explore_unrhymed").text
    assert {kind: end_words(reader.get("explore_stanzas", kind=kind)) for kind in (*kinds[1:], "without_gold")} == {
        "unrhymed": ["river table"],
        "across_unknown": ["garden window"],
        "only_assonance": ["lake fate"],
        "only_across": ["tide moon hand", "wide soon land"],
        "without_gold": ["bell well"],
    }


def test_the_confidence_is_the_mean_score_of_rhymes_between_two_whole_and_different_words(reader):
    pairs = "tide:wide moon:soon hand:land side:tide side:tide side:orange tide:orange tide:orange"
    scores = versions.active_tagger().score_pairs((*pair.split(":"), "en") for pair in pairs.split())
    everything, *_, later, _undated = reader.table("explore_purity")
    assert later["mean_purity"] == later["mean_confidence"]
    # The released columns keep their places.
    headings = " ".join(later)
    assert "share_from_99 mean_purity stanzas_searched" in headings and "left_out_far_apart corpus" in headings
    assert float(later["mean_confidence"]) == pytest.approx(fmean(score.p_rhyme for score in scores), abs=1e-5)
    left_out = ("left_out_same_word", "left_out_broken_line", "left_out_unknown_language")
    assert columns([everything, later], "pairs_counted", "below_50", "stanzas_searched", *left_out) == [
        ("14", "3", "12", "1", "1", "1"),
        ("8", "3", "6", "1", "1", "1"),
    ]
    assert everything["model"] == versions.active_info().version
    assert "estimate from spelling" in reader.get("explore_purity").text


@pytest.mark.parametrize("route", ["explore", "explore_ranking", "explore_unrhymed", "explore_purity"])
def test_each_mark_leads_to_as_many_as_it_says(reader, route):
    page = reader.get(route, by="author", scheme="aba")
    marks = {
        link.get("href"): found[1]
        for link in select(page, "//*[@class='drawing wide']/a")
        if (found := re.search(r": (\d+) of", link.findtext("title")))
    }
    marks |= {row[0][0].get("href"): row[1].text for row in select(page, "//*[@class='account']//tr[td/a]")}
    assert len(marks) >= 4
    for url, number in marks.items():
        assert len(end_words(reader.client.get(url))) == int(number), url


def test_the_remainder_leads_to_the_schemes_that_have_no_column(reader):
    shown = ["ab", "abc", "aa", "aaaa", "aabb"]
    assert end_words(reader.get("explore_stanzas", but=shown)) == ["tide alone side stone", "still way day hill"]


def test_suggestions_name_their_model_and_leave_out_what_it_cannot_read(curator):
    reader = Reader(curator, gold_corpus(ANTHOLOGY[0], ANTHOLOGY[6])).counted(source="suggestions")
    version = versions.active_info().version
    names = ("stanzas_counted", "abab", "aabb", "left_out_unknown_language", "source", "model")
    assert columns(reader.table(source="suggestions"), *names)[0] == ("2", "1", "1", "1", "suggestions", version)
    for route in ("explore", "explore_purity", "explore_dictionary", "explore_stanzas", "explore_pairs"):
        assert f"suggestions by the shipped model ({version})" in reader.get(route, source="suggestions").text


def test_pairs_beyond_the_reach_are_counted_but_not_listed():
    stanza = verse.Stanza(["tide"] * 43, scheme=verse.Scheme([0] * 43))
    near, far = rhymes.rhyme_pairs(verse.Poem([stanza]))
    assert (len(near), far) == (43 * 42 // 2 - 3, 3)


def test_a_refrain_pairs_only_with_its_neighbours_across_stanzas():
    stanzas = [verse.Stanza(["tide", "side", "wide"]) for _ in range(3)]
    near, far = rhymes.rhyme_pairs(verse.Poem(stanzas, scheme=verse.Scheme([0] * 9)))
    assert ([(i, j) for i, j in near if i // 3 != j // 3], len(near), far) == ([(2, 3), (5, 6)], 11, 0)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [per_cent(share) for share in (0, 0.0004, 0.125, 0.9996, 1)] == ["0.0", "<0.1", "12.5", ">99.9", "100.0"]
