import pytest
from django.urls import reverse

from annotator.accounts import credentials
from annotator.models import Gold
from annotator.models.review import Decision
from annotator.review import checking, decisions, noise, redoing
from annotator.review.desk import open_unit
from corpora.verse import InputError, Label
from corpora.verse.notation import parse
from tests.annotator.review.helpers import codes, correct, gold_of, labelled, settle, whole_poem
from tests.factories import annotate, campaign_for, stanzas

pytestmark = pytest.mark.django_db


@pytest.fixture
def flagged(db):
    """A missed rhyme, and three right schemes."""
    return labelled(("light deep night sleep", "abcb"), ("still hill", "aa"), ("way day", "aa"), ("tide side", "aa"))


@pytest.fixture
def accepted(flagged, carla):
    return decisions.accept_source_labels(flagged, carla)


def url(name, decision):
    return reverse(f"{name}_decision", args=[decision.corpus_id, decision.pk])


def queue_page(client, corpus):
    return client.get(reverse("review", args=[corpus.pk])).text


def test_redo_brings_back_the_gold_and_its_verdicts_as_often_as_it_is_undone(flagged, carla):
    unit = stanzas(flagged)[0]
    decision = settle(unit, "abab", carla)
    for _ in range(2):
        decisions.undo(decision, carla)
        checking.check(flagged)
        assert redoing.redo(decision, carla) == 0
        assert (gold_of(unit), codes(unit)) == (("abab", "curator"), set())
        assert open_unit(unit).record.verdicts == {(0, 2): Label.RHYME}
    with pytest.raises(InputError, match="nothing to redo"):
        redoing.redo(decision, carla)


def test_decisions_on_one_unit_are_redone_from_the_first(flagged, carla):
    unit = stanzas(flagged)[0]
    made = [settle(unit, "abab", carla), settle(unit, "abcb", carla)]
    made.append(decisions.withdraw(unit, carla, seen=open_unit(unit).stamp))
    for decision in reversed(made):
        decisions.undo(decision, carla)
    with pytest.raises(decisions.Stale):
        redoing.redo(made[1], carla)
    for decision, expected in zip(made, [("abab", "curator"), ("abcb", "curator"), None], strict=True):
        redoing.redo(decision, carla)
        assert gold_of(unit) == expected


@pytest.mark.parametrize("work", ["decision", "withdrawal", "answer", "text", "whole poem"])
def test_redo_never_overwrites_later_work(flagged, carla, alice, work):
    unit = stanzas(flagged)[0]
    decision = settle(unit, "abab", carla)
    decisions.undo(decision, carla)
    if work in ("decision", "withdrawal"):
        settle(unit, "aabb", carla)
    if work == "withdrawal":
        decisions.withdraw(unit, carla, seen=open_unit(unit).stamp)
    if work == "answer":
        annotate(unit, alice, "aabb", campaign_for(flagged))
    if work == "text":
        correct(unit, 0, "another ending")
    if work == "whole poem":
        settle(whole_poem(flagged), "abcb", carla)
    before = gold_of(unit)
    with pytest.raises(decisions.Stale):
        redoing.redo(decision, carla)
    assert gold_of(unit) == before


def test_work_from_before_the_undo_does_not_hinder_the_redo(flagged, carla, alice):
    unit = stanzas(flagged)[0]
    decision = settle(unit, "abab", carla)
    annotate(unit, alice, "aabb", campaign_for(flagged))
    correct(unit, 0, "A brighter light")
    decisions.undo(decision, carla)
    redoing.redo(decision, carla)
    assert gold_of(unit) == ("abab", "curator")


def test_a_partial_undo_as_the_first_release_stored_it_is_redone_around_later_gold(
    curator, flagged, accepted, carla, alice
):
    _, decided, answered, plain = stanzas(flagged)
    settle(decided, "ab", carla)
    annotate(answered, alice, "aa", campaign_for(flagged, overlap=1))
    decisions.undo(accepted, carla)
    Decision.objects.update(undone_at=None)
    checking.check(flagged)
    assert url("redo", accepted) in queue_page(curator, flagged)
    assert url("redo", accepted) in curator.get(reverse("decisions", args=[flagged.pk])).text
    assert "changed since: 1." in curator.post(url("redo", accepted), {"count": 2}, follow=True).text
    assert [gold_of(unit)[1] for unit in (decided, answered, plain)] == ["curator", "single", "imported"]
    assert "Accept them as gold" not in queue_page(curator, flagged)


@pytest.mark.parametrize("revised", [False, True])
def test_a_samples_readings_are_redone_only_as_they_were(flagged, carla, revised):
    unit, sample = stanzas(flagged)[0], noise.draw(flagged, carla)
    noise.save_readings(sample, {unit.pk: parse("abab")}, carla)
    decision = noise.adopt(sample, carla)
    decisions.undo(decision, carla)
    sample.refresh_from_db()
    if revised:
        noise.save_readings(sample, {unit.pk: parse("aabb")}, carla)
        assert list(redoing.redoable(decision)) == []
    else:
        redoing.redo(decision, carla)
        sample.refresh_from_db()
        assert (gold_of(unit), noise.is_adopted(sample)) == (("abab", "curator"), True)


@pytest.mark.parametrize("fields", [{}, {"count": "1"}, {"count": "yes"}])
def test_a_bulk_undo_asks_first(curator, accepted, fields):
    page = curator.post(url("undo", accepted), fields, follow=True)
    assert "Accepted 3 schemes from the files as gold" in page.text
    assert Gold.objects.count() == 3
    curator.post(url("undo", accepted), {"count": 3})
    assert Gold.objects.count() == 0


def test_opening_the_address_of_an_undo_or_redo_changes_nothing(curator, flagged, carla):
    decision = settle(stanzas(flagged)[0], "abab", carla)
    assert "Undo this decision?" in curator.get(url("undo", decision)).text
    decisions.undo(decision, carla)
    assert "Redo this decision?" in curator.get(url("redo", decision)).text
    assert not Gold.objects.exists()


def test_the_page_names_what_undo_and_redo_would_do(curator, flagged, accepted, carla):
    decision = settle(stanzas(flagged)[0], "abab", carla)
    name = "Confirmed abab for “verse aaa ends in light”"
    assert name in queue_page(curator, flagged)
    page = curator.post(url("undo", decision), follow=True).text
    assert page.count(f"Undone: {name}") == 1
    assert all(text in page for text in (url("redo", decision), url("undo", accepted), "Accepted 3 schemes"))
    assert f"Redone: {name}" in curator.post(url("redo", decision), follow=True).text


def test_a_new_decision_takes_the_redo_key_away(curator, flagged, carla):
    first, second, *_ = stanzas(flagged)
    decisions.undo(decision := settle(first, "abab", carla), carla)
    settle(second, "aa", carla)
    assert url("redo", decision) not in queue_page(curator, flagged)


def test_accepting_is_offered_again_after_its_undo_and_says_what_it_skips(curator, flagged, accepted, carla):
    decisions.undo(accepted, carla)
    page = queue_page(curator, flagged)
    assert "Accept them as gold" in page
    assert "can be accepted afterwards: 3." in page
    checking.check(flagged)
    checking.mark([stanzas(flagged)[1].pk])
    page = curator.post(reverse("accept_labels", args=[flagged.pk]), follow=True).text
    assert "Accepted 2 schemes" in page
    assert "still being checked: 1." in page


def test_the_api_undoes_and_redoes(client, accepted, carla):
    headers = {"Authorization": f"Bearer {credentials.issue_token(carla, 'test')}"}
    for action, status, count in (("undo", 200, 0), ("redo", 200, 3), ("redo", 400, 3)):
        reply = client.post(f"/api/v1/corpora/{accepted.corpus_id}/decisions/{accepted.pk}/{action}", headers=headers)
        assert (reply.status_code, Gold.objects.count()) == (status, count)


def test_a_sample_stays_closed_until_all_its_readings_are_undone(flagged, carla):
    first, second = stanzas(flagged)[:2]
    sample = noise.draw(flagged, carla)
    noise.save_readings(sample, {first.pk: parse("abab"), second.pk: parse("ab")}, carla)
    adoption = noise.adopt(sample, carla)
    frozen = noise.figures(sample)
    later = settle(first, "abab", carla)
    assert decisions.undo(adoption, carla) == 1
    sample.refresh_from_db()
    assert noise.figures(sample) == frozen
    with pytest.raises(InputError, match="closed"):
        noise.save_readings(sample, {second.pk: parse("aa")}, carla)
    decisions.undo(later, carla)
    decisions.undo(adoption, carla)
    assert not noise.is_adopted(sample)
