import json

import pytest
from django.urls import reverse
from django.utils import timezone

from annotator.editing import edits
from annotator.editing.changes import Change
from annotator.models import Annotation, Campaign, Membership, Revision, Seat, Unchecked
from corpora.models import Poem
from corpora.verse import notation
from tests import factories
from tests.annotator.work.helpers import Student, campaign_of, change_lines, suggest
from tests.annotator.work.test_assignments import expire_claims

ABAB, AABB = notation.parse("abab"), notation.parse("aabb")


def test_an_answer_is_stored_with_all_that_the_student_said(seminar, units):
    alice, *_ = seminar(assonance=True)
    alice.submit(alice.todo()[0], "baba a~b", doubt=True, comment="Odd <b>", broken="1,999", seconds=4.5)
    stored = Annotation.objects.get()
    assert stored.scheme == stored.own_scheme == notation.parse("abab a~b")
    assert (stored.doubt, stored.comment, stored.broken_lines, stored.seconds) == (True, "Odd <b>", [1], 4.5)
    assert Unchecked.objects.filter(unit=units[0]).exists()


def test_assonance_is_left_out_where_the_campaign_has_none(seminar):
    alice, *_ = seminar()
    alice.submit(alice.todo()[0], "aaA-")
    assert Annotation.objects.get().scheme == notation.parse("aa--")


def test_a_double_submit_stores_one_answer_even_after_a_revision(seminar):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    assert alice.submit(unit, token="first") == alice.submit(unit, token="first")
    alice.submit(unit, "aabb", base=1)
    assert alice.submit(unit, token="first")["state"] == "submitted"
    assert [revision.scheme for revision in Revision.objects.order_by("number")] == [ABAB, AABB]


def test_a_second_tab_cannot_overwrite_unnoticed(seminar):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    alice.submit(unit)
    assert alice.submit(unit)["answer"]["number"] == 1
    reply = alice.submit(unit, "aabb", token="refused")
    assert (reply["code"], reply["answer"]["scheme"]["letters"]) == ("conflict", list("abab"))
    assert alice.submit(unit, "abba", follows="refused")["code"] == "conflict"
    assert Annotation.objects.get().scheme == ABAB


def test_a_revision_may_follow_an_answer_whose_receipt_has_not_come(seminar):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    alice.submit(unit, token="first", seconds=3)
    assert alice.submit(unit, "aabb", follows="first", seconds=2)["answer"]["number"] == 2
    assert Annotation.objects.get().seconds == 5


def test_an_answer_after_its_seat_has_passed_on_is_kept_and_can_be_confirmed_later(seminar):
    alice, bob, _ = seminar(overlap=1)
    unit = alice.todo()[0]
    expire_claims()
    bob.todo()
    reply = alice.submit(unit)
    assert reply["state"] == "surplus" and "someone else" in reply["message"]
    assert Annotation.objects.filter(seat=None, scheme=ABAB).exists()
    expire_claims()
    again = alice.todo()[0]
    assert again["answer"]["scheme"]["letters"] == list("abab")
    assert alice.submit(again)["state"] == "submitted"


def test_a_late_answer_takes_another_free_seat(seminar):
    alice, bob, _ = seminar(overlap=2)
    unit = alice.todo()[0]
    Seat.objects.filter(holder=alice.user).update(holder=bob.user)
    assert alice.submit(unit)["state"] == "submitted"
    assert Annotation.objects.get().seat.number == 1


def test_after_the_deadline_answers_are_kept_but_change_nothing(seminar):
    alice, *_ = seminar()
    first, second = alice.todo()
    alice.submit(first)
    Campaign.objects.update(deadline=timezone.now())
    replies = [alice.submit(second, "aabb"), alice.submit(first, "aabb", base=1, token="late")]
    assert all(reply["state"] == "surplus" and "deadline" in reply["message"] for reply in replies)
    assert alice.submit(first, "aabb", base=1, token="late")["state"] == "surplus"
    kept = Annotation.objects.get(unit=first["id"])
    assert (kept.state, kept.scheme, kept.own_scheme, kept.number) == ("submitted", ABAB, ABAB, 3)
    history = list(kept.revisions.order_by("number").values_list("state", "scheme"))
    assert history == [("submitted", ABAB), ("surplus", AABB), ("submitted", ABAB)]


def test_an_answer_to_changed_lines_comes_back_with_what_was_typed(seminar, units):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    change_lines(units[0], units[0].lines[:3])
    reply = alice.submit(unit, comment="Mine")
    assert reply["state"] == "returned" and "abab" in reply["message"]
    (again,) = alice.todo()
    assert (again["answer"]["scheme"], again["answer"]["comment"]) == (None, "Mine")
    assert alice.submit(again, "a-a")["state"] == "submitted"


def test_a_correction_that_leaves_the_end_words_alone_does_not_disturb(seminar, units):
    alice, *_ = seminar()
    unit = alice.todo()[0]
    change_lines(units[0], [line | {"text": f"Oh, {line['text']}"} for line in units[0].lines])
    assert alice.submit(unit)["state"] == "submitted"


def test_withdrawing_an_answer_frees_its_seat_and_answering_takes_it_again(seminar, units):
    alice, *_ = seminar(overlap=1)
    alice.do_poem()
    alice.submit(alice.todo(unit=units[0].pk)[0], skip=True, withdraw=True)
    assert not Seat.objects.filter(done=True).exists()
    assert alice.submit(alice.todo(unit=units[0].pk)[0])["state"] == "submitted"
    assert Seat.objects.filter(done=True).count() == 1


def test_what_was_really_sent_is_recorded(seminar, units):
    alice, *_ = seminar()
    suggest(units[0], "abab")
    first, second = alice.todo()
    assert first["suggestion"]["scheme"]["letters"] == list("abab") and "suggestion" not in second
    for unit in units:
        suggest(unit, "aaaa", model="model-2")
    alice.submit(first)
    alice.submit(second)
    shown = Annotation.objects.order_by("unit").values_list("shown_scheme", "shown_model", "blind")
    assert list(shown) == [(ABAB, "model-1", False), (None, "", False)]


def test_a_revision_stays_as_assisted_or_unassisted_as_its_answer(seminar, units):
    alice, *_ = seminar()
    suggest(units[0], "abab")
    alice.do_poem()
    suggest(units[1], "abab")
    for unit in units[:2]:
        alice.submit(alice.todo(unit=unit.pk)[0], "aabb")
    assert list(Annotation.objects.order_by("unit").values_list("shown_scheme", "number")) == [(ABAB, 2), (None, 2)]


def test_a_blind_poem_carries_no_suggestion_source_label_or_other_answer(alice, bob):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]))
    campaign = campaign_of(corpus, alice, bob, blind_percent=100)
    suggest(factories.stanzas(corpus)[0], "abab")
    Student(bob, campaign).do_poem()
    student = Student(alice, campaign)
    (unit,) = student.todo()
    assert set(unit) == {"id", "lines", "todo", "words", "ticket", "answer"} and unit["answer"] is None
    assert "letters" not in json.dumps(student.next())
    student.submit(unit, skip=True)
    assert "suggestion" not in student.todo(unit=unit["id"])[0]
    assert Annotation.objects.filter(annotator=alice, blind=True, shown_scheme=None, shown_model="").exists()


def test_a_ticket_is_good_only_for_its_student(seminar, units):
    alice, bob, _ = seminar()
    unit = alice.todo()[0]
    assert bob.submit(unit)["code"] == "invalid"
    assert bob.submit(unit, user=alice.user.pk)["code"] == "login"
    alice.submit(unit)
    assert bob.next(unit=unit["id"])["stop"]["code"] == "no_answer"
    assert Annotation.objects.count() == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"scheme": "aba"},
        {"scheme": ""},
        {"scheme": "ab?b"},
        {"ticket": "made:up"},
        {"base": "9" * 30},
        {"seconds": "nan"},
        {"comment": "a\0"},
        {"broken": "1,x"},
        {"token": ""},
        {"withdraw": True},
    ],
)
def test_a_bad_submission_is_refused_with_a_message(seminar, fields):
    alice, *_ = seminar()
    assert alice.submit(alice.todo()[0], **fields)["message"]
    assert not Annotation.objects.exists()


def test_the_list_shows_only_ones_own_answers_as_text(seminar, units):
    alice, bob, _ = seminar()
    first, second = alice.todo()
    alice.submit(first, doubt=True, comment="<b>mine</b>")
    alice.submit(second, skip=True)
    bob.submit(bob.todo()[0], comment="Bob wrote this")
    url = reverse("work_answers", args=[alice.campaign.pk])
    page = alice.client.get(url, {"page": "x", "show": "\0"}).text
    assert "&lt;b&gt;mine" in page and "Bob wrote" not in page and page.count("?unit=") == 2
    assert [row.unit for row in alice.client.get(url, {"show": "doubt"}).context["page"]] == [units[0]]
    Membership.objects.update(active=False)
    assert "?unit=" not in alice.client.get(url).text


@pytest.mark.parametrize(("action", "line"), [("join_stanzas", 3), ("split_stanza", 1)])
def test_a_suggestion_for_other_lines_does_not_break_the_next_edit(seminar, units, action, line):
    def edit(**change):
        poem = Poem.objects.get(pk=units[0].poem_id)
        edits.edit(poem, Change(**change), version=poem.version)

    suggest(units[0], "abab")
    alice, *_ = seminar()
    sent = alice.todo()[0]
    edit(action=action, line=line)
    assert alice.submit(sent)["state"] == "returned"
    edit(action="correct", line=0, text="The harbour drains with the tide,", end_word="tide")
    stored = Annotation.objects.get()
    assert not stored.blind and stored.revisions.get(number=1).shown_scheme == ABAB


def test_a_poems_last_answer_can_fetch_the_next_poem(seminar):
    alice, *_ = seminar()
    first, last = alice.todo()
    assert "next" not in alice.submit(first, next="false")
    reply = alice.submit(last, next="true")
    assert (reply["state"], reply["next"]["answered"], reply["next"]["sheet"]["title"]) == ("submitted", 2, "The Mill")
    assert reply["next"] == alice.next()
