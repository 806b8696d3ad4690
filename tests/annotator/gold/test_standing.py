import pytest
from django.urls import reverse

from annotator.campaigns import grading
from annotator.editing import changes, edits
from annotator.gold import standing
from annotator.library import corpus_statistics, poem_search
from annotator.models import Basis
from annotator.releases import archive, progress
from annotator.review import decisions, noise
from corpora.verse import notation
from tests.annotator.api.test_api import Script
from tests.annotator.campaigns.helpers import class_of, member, work
from tests.annotator.releases.helpers import export, pairs, records, release_of, set_gold, whole_unit
from tests.annotator.review.helpers import ending_in, gold_of, settle
from tests.factories import corpus_of, poem, stanzas


@pytest.fixture
def covered(db):
    """A poem whose imported gold covers it whole, and misses the rhyme of day and way."""
    verses = ending_in("tide stone side"), ending_in("day alone way")
    return corpus_of(poem(*verses, poem_groups=[0, 1, 0, 2, 1, 3]), as_gold=True)


def exported(corpus, *flags):
    (record,) = records(corpus, *flags)
    return record.get("poem_groups"), [(stanza.get("scheme"), stanza.get("basis")) for stanza in record["stanzas"]]


IMPORTED = [0, 1, 0, 2, 1, 3], [("aba", "imported"), ("abc", "imported")]
CORRECTED = [0, 1, 0, 2, 1, 2], [("aba", "imported"), ("aba", "curator")]


def test_a_correction_shows_in_every_export_and_an_earlier_release_stays(covered, carla):
    earlier = release_of(covered)
    settle(stanzas(covered)[1], "aba", carla)
    assert exported(covered) == CORRECTED
    (record,) = records(covered)
    assert (record["basis"], record["corrected_stanzas"]) == ("imported", [2])
    assert {("day", "way", "rhyme"), ("stone", "alone", "rhyme")} <= set(pairs(covered))
    assert 'rhyme="abacbc"' in export(covered, "tei")
    assert progress.count(covered).gold == [(Basis.CURATOR, 1), (Basis.IMPORTED, 1)]
    later = release_of(covered)
    assert exported(covered, "--release", later.number) == CORRECTED
    assert exported(covered, "--release", earlier.number) == IMPORTED
    assert archive.checked_path(earlier)


def test_a_correction_shows_on_the_poems_page_and_in_the_api(covered, carla, curator):
    settle(stanzas(covered)[1], "aba", carla)
    page = curator.get(covered.poems.get().get_absolute_url()).text
    assert '<span class="scheme">abacbc</span>' in page
    assert "correction of stanza 2" in page
    script = Script(carla)
    (listed,) = script.get(f"/corpora/{covered.pk}/poems").json()["items"]
    whole = listed["units"][-1]
    assert (whole["gold"]["scheme"]["groups"], whole["gold"]["corrected_stanzas"]) == (CORRECTED[0], [2])
    unit = script.get(f"/corpora/{covered.pk}/units/{whole['id']}").json()
    assert unit["gold"]["groups"] == CORRECTED[0]


def test_a_correction_is_never_exported_as_imported(covered, carla):
    settle(stanzas(covered)[1], "aba", carla)
    release_of(covered)
    for flags in ((), ("--release", 1)):
        assert exported(covered, "--basis", "imported", *flags) == (None, [("aba", "imported"), (None, None)])
        assert exported(covered, "--basis", "curator", *flags) == (None, [(None, None), ("aba", "curator")])


@pytest.mark.parametrize("basis", ["imported", "agreed", "curator"])
def test_a_curators_stanza_outranks_any_earlier_gold_of_the_poem(covered, basis):
    set_gold(whole_unit(covered.poems.get()), "abacbd", basis)
    set_gold(stanzas(covered)[1], "aba")
    assert exported(covered) == (CORRECTED[0], [("aba", basis), ("aba", "curator")])


def test_the_later_decision_wins_and_each_undo_goes_one_back(covered, carla):
    stanza, whole = stanzas(covered)[1], whole_unit(covered.poems.get())
    states, made = [], []
    for unit, letters in ((stanza, "aba"), (whole, "abacbd a~c"), (stanza, "aab"), (whole, "abacbc")):
        states.append(exported(covered))
        made.append(settle(unit, letters, carla))
        assert standing.of_unit(unit).scheme == notation.parse(letters)
        assert standing.of_unit(whole).scheme.select(range(3, 6)) == standing.of_unit(stanza).scheme
    for decision in reversed(made):
        decisions.undo(decision, carla)
        assert exported(covered) == states.pop()
    assert exported(covered) == IMPORTED


def test_an_edit_of_the_text_does_not_make_the_poems_gold_the_later_one(covered, carla):
    stored = covered.poems.get()
    settle(whole_unit(stored), "abacbd", carla)
    settle(stanzas(covered)[1], "aba", carla)
    edits.edit(stored, changes.Change("split_stanza", line=0), version=stored.version)
    assert exported(covered)[0] == CORRECTED[0]


def test_a_whole_poems_reading_outranks_an_earlier_correction_until_it_is_undone(covered, carla):
    stanza, whole = stanzas(covered)[1], whole_unit(covered.poems.get())
    settle(stanza, "aba", carla)
    sample = noise.draw(covered, carla, scope="poem")
    noise.save_readings(sample, {whole.pk: notation.parse("abacbb")}, carla)
    decision = noise.adopt(sample, carla)
    assert exported(covered) == ([0, 1, 0, 2, 1, 1], [("aba", "curator"), ("abb", "curator")])
    assert gold_of(stanza) == ("abb", "curator")
    decisions.undo(decision, carla)
    assert exported(covered) == CORRECTED


def test_a_search_by_scheme_finds_the_gold_that_stands(db):
    corpus = corpus_of(poem(ending_in("tide stone side"), ending_in("day alone way")))

    def found():
        queries = {each: poem_search.Query(scheme=notation.parse(each)) for each in ("aab", "abc", "abacbd", "abacbc")}
        return [letters for letters, query in queries.items() if poem_search.poem_ids(corpus, query)]

    set_gold(stanzas(corpus)[0], "aab", "agreed")
    assert found() == ["aab"]
    set_gold(whole_unit(corpus.poems.get()), "abacbd", "imported")
    assert found() == ["abc", "abacbd"]
    assert poem_search.hits([corpus.poems.get().pk], poem_search.Query())[0].gold_stanzas == 2
    set_gold(stanzas(corpus)[1], "aba")
    assert found() == ["abacbc"]


@pytest.mark.parametrize(("scope", "letters", "answers"), [("poem", "abacbc", 1), ("stanza", "aba", 2)])
def test_answers_are_graded_by_the_gold_that_stands(carla, alice, curator, scope, letters, answers):
    corpus = corpus_of(poem(ending_in("tide stone side"), ending_in("day alone way")))
    campaign = class_of(corpus, alice, scope=scope, blind_percent=100)
    work(campaign, alice, lambda unit: letters)
    set_gold(whole_unit(corpus.poems.get()), "abacbd")
    set_gold(stanzas(corpus)[1], "aba")
    (record,) = grading.records(campaign, [member(campaign, alice)])
    assert (record.judged, record.right) == (answers, answers)
    page = curator.get(reverse("member", args=[campaign.pk, alice.pk]), {"show": "all"})
    assert [gold for _answer, _lines, gold, _trace in page.context["rows"]] == [notation.parse(letters)] * answers


def test_the_overview_counts_the_gold_that_stands(db):
    corpus = corpus_of(poem(ending_in("tide stone side"), ending_in("day alone way"), schemes=["aaa", "aaa"]))
    set_gold(whole_unit(corpus.poems.get()), "abacbd", "imported")
    found = corpus_statistics.compute(corpus)
    assert (found.from_gold, found.from_sources) == ((2, 1, 0), (0, 0, 0))
    set_gold(stanzas(corpus)[1], "aba")
    assert corpus_statistics.compute(corpus).from_gold == (2, 2, 0)
