import pytest

from annotator.models import Annotation, Basis, GoldChange
from annotator.models.review import Decision, Step
from annotator.review import summaries
from annotator.solo import bench as serving
from annotator.work import sql
from corpora.verse import notation
from tests import factories
from tests.annotator.solo.helpers import golds


@pytest.fixture
def ebb(bench, corpus):
    return bench.next(poem=corpus.poems.get(key="ebb").pk)["sheet"]


def test_a_poem_is_one_decision_which_records_what_was_offered_and_makes_no_answer(bench, ebb, carla):
    for _repeat in range(2):
        reply = bench.save(ebb, "abcb", "aabb", token="t")
    assert [unit["caption"] for unit in reply["units"]] == ["Gold: Set by a curator"] * 2
    assert golds() == [("abcb", Basis.CURATOR), ("aabb", Basis.CURATOR)]
    assert str(summaries.of(Decision.objects.get())).startswith("Saved 2 schemes, beginning at “The harbour")
    offered = [(notation.write(step.shown_scheme), step.shown_model) for step in Step.objects.order_by("pk")]
    assert offered == [("abab", "m1"), ("aabb", "m1")]
    assert [change.by for change in GoldChange.objects.all()] == [carla, carla]
    assert not Annotation.objects.exists()


def test_undo_and_redo_are_safe_to_repeat_and_a_late_repeat_of_the_save_does_nothing(bench, ebb):
    bench.save(ebb, token="t")
    assert [bench.post("undo", token="t") for _repeat in range(2)] == [{"message": ""}] * 2
    bench.save(ebb, token="t")
    assert golds() == []
    assert [bench.post("redo", token="t") for _repeat in range(2)] == [{"message": ""}] * 2
    assert len(golds()) == 2
    assert "never saved" in bench.post("undo", token="other")["message"]


def test_a_correction_may_follow_its_own_save_but_not_overwrite_another_tabs(bench, ebb):
    bench.save(ebb, "abab", token="first")
    assert "Carla has changed this gold" in bench.save(ebb, "aaaa", "aabb")["message"]
    assert golds() == [("abab", Basis.CURATOR)]
    bench.save(ebb, "abcb", follows="first")
    assert "changed this gold" in bench.save(ebb, "aaaa", follows="first")["message"]
    assert golds() == [("abcb", Basis.CURATOR)]


def test_an_answer_that_came_meanwhile_is_not_overruled_unseen(bench, ebb, corpus, alice):
    factories.annotate(factories.stanzas(corpus)[1], alice, "aaaa", factories.campaign_for(corpus, alice))
    assert "an answer has come in" in bench.save(ebb)["message"]
    assert golds() == []


def test_bad_requests_name_their_cause_and_save_nothing(bench, ebb, corpus):
    assert "3 letters for 4 lines" in bench.save(ebb, "abab", "aab")["message"]
    assert "out of date" in bench.save(ebb | {"units": [ebb["units"][0] | {"ticket": "x"}]})["message"]
    assert "removed or joined" in bench.save(ebb | {"poem": corpus.poems.get(key="mill").pk})["message"]
    for units in ("[]", "[1]", "{", '[{"scheme": ["a"]}]'):
        assert bench.post("save", poem=ebb["poem"], token="t", units=units)["code"] == "invalid"
    assert bench.post("save", user=0) == {"code": "login"}
    assert not Decision.objects.exists()


def test_a_curator_who_had_the_suggestion_is_not_blind_in_a_campaign(bench, ebb, corpus, carla, alice):
    members = factories.campaign_for(corpus, carla, alice).memberships.order_by("pk")
    bench.save(ebb, "abab")
    assert [sql.saw_suggestion_elsewhere(member, ebb["poem"]) for member in members] == [True, False]


def test_the_page_tells_how_many_of_the_latest_suggestions_were_changed(bench, ebb, monkeypatch):
    monkeypatch.setattr(serving, "_RECENT", 2)
    bench.save(ebb, "abcb", "aabb")
    assert bench.next()["progress"]["outlook"].endswith("You changed 1 of the last 2 suggestions.")
