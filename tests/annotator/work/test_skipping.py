"""A skip never costs a saved answer, whether it comes from the page, an older page's outbox or the API."""

import pytest
from django.urls import reverse

from annotator.campaigns import answer_history, members
from annotator.models import Annotation, Membership, Revision
from corpora.verse import notation
from tests.annotator.api.test_api import Script
from tests.annotator.work.test_assignments import expire_claims

ABAB = notation.parse("abab")


def stored(unit):
    answer = Annotation.objects.get(unit=unit["id"])
    return answer.state, answer.scheme


@pytest.mark.parametrize("known", [{"base": 1}, {"base": 0}, {"base": 0, "follows": "first"}])
def test_a_skip_leaves_a_saved_answer_as_it_is(seminar, known):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    alice.submit(unit, token="first", comment="Mine")
    reply = alice.submit(unit, "", skip=True, **known)
    assert reply["state"] == "submitted" and "leaves your answer" in reply["message"]
    answer = Annotation.objects.get()
    assert (answer.scheme, answer.comment, answer.number) == (ABAB, "Mine", 1) and answer.seat


def test_a_remark_that_comes_with_such_a_skip_goes_into_the_history_once(seminar):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    alice.submit(unit)
    for _ in range(2):
        assert alice.submit(unit, "", skip=True, base=1, token="skip", comment="Odd")["state"] == "submitted"
    assert stored(unit) == ("submitted", ABAB) and Revision.objects.filter(comment="Odd").count() == 1
    assert alice.submit(unit, "aabb", base=1, follows="skip")["state"] == "submitted"


def test_a_skipped_answer_that_was_sent_back_waits_without_holding_up_the_work(seminar, carla):
    alice, *_ = seminar()
    first, _second = alice.do_poem()
    member = Membership.objects.get(user=alice.user)
    members.send_back(member, first, "Line 3?", by=carla)
    (unit,) = alice.todo()
    reply = alice.submit(unit, "", skip=True)
    assert "Your answers" in reply["message"] and reply["answer"]["note"] == "Line 3?"
    assert stored(unit) == ("returned", ABAB)
    (trace,) = answer_history.send_backs(list(Revision.objects.filter(annotation__unit=first).order_by("number")))
    assert trace.outcome == answer_history.Outcome.WAITING
    assert first not in alice.do_all()
    assert "still waits" in alice.next()["stop"]["message"]
    waiting = alice.client.get(reverse("work_answers", args=[alice.campaign.pk]), {"show": "returned"})
    assert f"?unit={first}" in waiting.text

    members.send_back(member, first, "Please do look", by=carla)
    (unit,) = alice.todo()
    assert alice.submit(unit, "", skip=True, withdraw=True)["state"] == "skipped"
    assert alice.todo() == []


def test_a_late_answer_that_is_handed_out_again_can_be_passed_on(seminar):
    alice, bob, _ = seminar(overlap=1)
    unit = alice.todo()[0]
    expire_claims()
    bob.todo()
    alice.submit(unit)
    alice.submit(alice.todo(unit=unit["id"])[0], "", skip=True)
    assert stored(unit) == ("surplus", ABAB)
    expire_claims()
    assert alice.submit(alice.todo()[0], "", skip=True)["state"] == "skipped"
    assert unit["id"] not in alice.do_all()


def test_the_api_withdraws_only_when_told_to(seminar):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    alice.submit(unit)
    script, path = Script(alice.user), f"/campaigns/{alice.campaign.pk}/annotations"
    skip = {"ticket": unit["ticket"], "base": 1, "skip": True}
    assert script.post(path, token="skip", **skip).json()["state"] == "submitted"
    assert stored(unit) == ("submitted", ABAB)
    assert script.post(path, token="withdraw", withdraw=True, **skip).json()["state"] == "skipped"
    assert stored(unit) == ("skipped", None)
