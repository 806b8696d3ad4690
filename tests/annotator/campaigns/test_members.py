from collections import Counter

import pytest
from django.urls import reverse

from annotator import annotations
from annotator.campaigns import grading, members, progress, rules
from annotator.campaigns.progress import Obstacle
from annotator.editing import changes, edits
from annotator.models import Annotation, Membership, Seat
from annotator.work import assignments
from corpora.verse import InputError
from tests import factories
from tests.annotator.campaigns.helpers import class_of, member, numbered_poems, right, work


@pytest.fixture
def campaign(alice, bob, dora):
    return class_of(factories.corpus_of(*numbered_poems(4)), alice, bob, dora)


def states(user):
    return Counter(user.annotations.values_list("state", flat=True))


def answers_per_unit():
    return set(Counter(annotations.counting().values_list("unit", flat=True)).values())


def stuck(campaign):
    return {why: len(ids) for why, ids in progress.measure(campaign, grading.members(campaign)).stuck.items()}


def test_work_that_is_set_aside_is_done_again_by_others(campaign, carla, alice, bob, dora):
    work(campaign, alice), work(campaign, bob)
    assert members.set_aside(member(campaign, alice), by=carla) == 8
    assert states(alice) == {"set_aside": 8}
    assert work(campaign, alice) == work(campaign, bob) == []
    assert len(work(campaign, dora)) == 8
    assert answers_per_unit() == {2}


def test_undoing_it_restores_answers_only_where_nobody_has_taken_their_place(campaign, carla, alice, bob, dora):
    work(campaign, alice), work(campaign, bob)
    members.set_aside(member(campaign, alice), by=carla)
    work(campaign, dora, poems=1)
    claimed = assignments.next_assignment(member(campaign, dora))
    assert members.restore(member(campaign, alice), by=carla) == {"submitted": 4, "surplus": 4}
    assert [unit.pk for unit in work(campaign, dora)] == claimed.unit_ids
    assert answers_per_unit() == {2}
    assert not Seat.objects.filter(done=False).exists()
    assert not alice.annotations.filter(prompted=True).exists()


def test_calibration_answers_come_back_whole(carla, alice, anthology):
    campaign = class_of(anthology, alice, calibration_poems=2)
    work(campaign, alice, poems=2)
    members.set_aside(member(campaign, alice), by=carla)
    assert members.restore(member(campaign, alice), by=carla) == {"submitted": 4}
    assert assignments.next_assignment(member(campaign, alice)).kind == "poem"


def test_an_answer_whose_end_word_changed_meanwhile_comes_back_for_another_look(campaign, carla, alice):
    unit = work(campaign, alice, poems=1)[0]
    members.set_aside(member(campaign, alice), by=carla)
    for line, text in [(1, "a gull walks out to sea,"), (4, "A keeper climbs to trim the light")]:
        edits.edit(unit.poem, changes.Change("correct", line, text), version=unit.poem.version)
    assert members.restore(member(campaign, alice), by=carla) == {"submitted": 1, "returned": 1}
    assert assignments.next_assignment(member(campaign, alice)).unit_ids == [unit.pk]


def test_a_returned_stanza_comes_first_with_its_comment_and_keeps_the_own_answer(campaign, curator, alice):
    unit = work(campaign, alice, lambda unit: "aaaa", poems=1)[0]
    url = reverse("return_answer", args=[campaign.pk, alice.pk, unit.pk])
    assert curator.post(url, {"note": "Read it aloud.", "number": 1}).status_code == 302
    assert alice.annotations.get(unit=unit).note == "Read it aloud."
    assert work(campaign, alice, poems=1) == [unit]
    answer = alice.annotations.get(unit=unit)
    assert (answer.state, answer.scheme.groups, answer.own_scheme.groups) == ("submitted", (0, 1, 0, 1), (0, 0, 0, 0))


def test_a_return_can_be_undone(campaign, curator, alice):
    url = reverse("return_answer", args=[campaign.pk, alice.pk, work(campaign, alice, poems=1)[0].pk])
    curator.post(url, {"note": "Oops"})
    assert states(alice) == {"submitted": 1, "returned": 1}
    curator.post(url, {"keep": ""})
    assert states(alice) == {"submitted": 2}


@pytest.mark.parametrize("data", [{"note": ""}, {"note": "a\0"}, {"note": "Stale", "number": 7}, {"keep": ""}])
def test_a_return_needs_a_comment_and_the_answer_that_the_curator_saw(campaign, curator, alice, data):
    url = reverse("return_answer", args=[campaign.pk, alice.pk, work(campaign, alice, poems=1)[0].pk])
    assert curator.post(url, data).status_code == 400
    assert states(alice) == {"submitted": 2}


def test_nothing_is_sent_back_that_could_not_be_answered_again(campaign, carla, alice):
    unit = work(campaign, alice, poems=1)[0]
    rules.change(campaign, closed=True)
    with pytest.raises(InputError, match="closed"):
        members.send_back(member(campaign, alice), unit.pk, "Again", by=carla)


def test_a_drop_out_keeps_their_answers_and_frees_their_claims_and_returns(campaign, carla, alice, bob, dora):
    unit = work(campaign, alice, poems=1)[0]
    assignments.next_assignment(member(campaign, alice))
    members.send_back(member(campaign, alice), unit.pk, "Again", by=carla)
    members.drop_out(member(campaign, alice), by=carla)
    assert states(alice) == {"submitted": 1, "set_aside": 1}
    assert len(work(campaign, bob) + work(campaign, dora)) == 15
    assert answers_per_unit() == {2}


def test_a_campaigns_curator_cannot_lock_themselves_out(campaign, alice):
    Membership.objects.filter(user=alice).update(role="curator")
    with pytest.raises(InputError, match="lock you out"):
        members.set_role(member(campaign, alice), "student", by=alice)
    with pytest.raises(InputError, match="lock you out"):
        members.drop_out(member(campaign, alice), by=alice)


def test_progress_counts_answers_up_to_the_overlap(campaign, alice, bob):
    work(campaign, alice), work(campaign, bob, poems=1)
    whole = progress.measure(campaign, grading.members(campaign))
    assert (whole.units, whole.complete, whole.answers, whole.needed, whole.stuck) == (8, 2, 10, 16, {})


def test_units_that_too_many_skipped_cannot_be_completed(campaign, alice, bob):
    for student in (alice, bob):
        work(campaign, student, lambda unit: right(unit) if unit.position else None)
    assert stuck(campaign) == {Obstacle.SKIPPED: 4}


def test_too_few_students_cannot_complete_anything(campaign):
    rules.change(campaign, overlap=4)
    assert stuck(campaign) == {Obstacle.FEW_MEMBERS: 8}


def test_a_low_quota_is_foreseen_and_then_named(campaign, alice, bob, dora):
    rules.change(campaign, quota=2)
    assert progress.measure(campaign, grading.members(campaign)).shortfall == 10
    for student in (alice, bob, dora):
        work(campaign, student)
    assert stuck(campaign) == {Obstacle.QUOTA: 6}


def test_a_stanza_that_waits_for_a_removed_account_can_be_handed_on(campaign, curator, carla, alice):
    members.send_back(member(campaign, alice), work(campaign, alice, poems=1)[0].pk, "Again", by=carla)
    curator.post(reverse("remove_person", args=[alice.pk]))
    assert stuck(campaign) == {Obstacle.LEFT: 1}
    curator.post(reverse("change_member", args=[campaign.pk, alice.pk]), {"action": "release"})
    assert stuck(campaign) == {}
    assert not Annotation.objects.filter(state="returned").exists()
