"""What a teacher reads about the class: the table, its downloads, and the trace of answers that were sent back."""

from datetime import UTC, datetime

import pytest
from django.urls import reverse

from annotator.campaigns import answer_history, grading, members, rules
from annotator.models import Membership, User
from annotator.work import assignments, payloads
from tests import factories
from tests.annotator.campaigns.helpers import (
    answer_sheet,
    class_of,
    csv_rows,
    member,
    numbered_poems,
    right,
    sheet_rows,
    words,
    work,
)

RELEASED_COLUMNS = """
    name username pseudonym role status quota submitted skipped returned set_aside surplus doubts median_seconds
    total_minutes practice_passed practice_right practice_answered adjudicated equal_to_gold accuracy accuracy_low
    accuracy_high joined last_answer
"""


@pytest.fixture
def campaign(alice, bob, dora):
    return class_of(factories.corpus_of(*numbered_poems(2)), alice, bob, dora, overlap=3, blind_percent=50)


def get(client, name, *args, **query):
    return client.get(reverse(name, args=[each.pk for each in args]), query)


def outcomes(user, unit):
    answer = user.annotations.get(unit=unit)
    return [each.outcome for each in answer_history.send_backs(answer_history.histories([answer])[answer.pk])]


def test_agreement_with_the_others_counts_each_stanza_once_and_only_answers_that_count(
    curator, campaign, carla, alice, bob, dora
):
    def shares():
        rows = csv_rows(get(curator, "campaign_progress", campaign))
        return [(row["same_as_others"], row["compared"], row["compared_blind"]) for row in rows]

    work(campaign, alice)
    assert shares() == [("", "0", "0")] * 3
    work(campaign, bob), work(campaign, dora, lambda unit: "abab")
    assert shares() == [("0.75", "4", "2"), ("0.75", "4", "2"), ("0.5", "4", "2")]
    members.set_aside(member(campaign, dora), by=carla)
    assert shares() == [("1.0", "4", "2"), ("1.0", "4", "2"), ("0.5", "4", "2")]
    assert "50% of 4 (15 to 85)" in words(get(curator, "member", campaign, dora))


def test_the_csv_keeps_its_columns_and_the_workbook_speaks_to_a_teacher(curator, campaign, alice, bob):
    work(campaign, alice, seconds=4), work(campaign, bob, lambda unit: "abab")
    rules.change(campaign, practice="by day\naway\n= aa")
    joined = datetime(2026, 7, 1, 16, tzinfo=UTC)
    Membership.objects.filter(user=alice).update(practice_tries=3, practice_passed=True, joined_at=joined)
    curator.cookies["abbacus_time_zone"] = "Europe/Berlin"
    row = csv_rows(get(curator, "campaign_progress", campaign))[0]
    assert list(row)[:24] == RELEASED_COLUMNS.split()
    assert (row["practice_tries"], row["joined"]) == ("3", "2026-07-01T18:00+02:00")
    cells = sheet_rows(get(curator, "campaign_progress", campaign, xlsx="on"))[0]
    expected = {
        "Name": "Alice",
        "Status": "Takes part",
        "Answers that count": 4,
        "Same as the others (%)": 50,
        "Same as the curator (%)": None,
        "Practice tries": 3,
        "Usual seconds per answer": 4,
        "Joined on (Europe/Berlin)": joined.replace(hour=18, tzinfo=None),
    }
    assert {heading: cells[heading] for heading in expected} == expected
    assert len(cells) == len(row)
    assert "Passed 3 tries" in words(get(curator, "campaign", campaign))


def test_the_workbook_of_agreement_has_words_and_numbers(curator, campaign, alice, bob):
    work(campaign, alice), work(campaign, bob, lambda unit: "abab")
    rows = sheet_rows(get(curator, "agreement_csv", campaign, xlsx="on", answers="all", minimum=1))
    same = [(row["Annotator"], row["Value"], row["Stanzas"]) for row in rows if row["Measure"] == "Same scheme"]
    assert same == [("Everyone", 0.5, 4), (alice.pseudonym, 0.5, 4)]


def test_two_students_of_one_name_are_told_apart_everywhere(curator, campaign, alice, bob):
    User.objects.filter(pk=bob.pk).update(name="Alice")
    work(campaign, alice, doubt=True), work(campaign, bob, lambda unit: "aaaa", doubt=True)
    for name in ("campaign", "campaign_answers", "agreement", "disagreements"):
        text = words(get(curator, name, campaign, first=alice.pk, second=bob.pk))
        assert text.count("Alice") == text.count("Alice (alice)") + text.count("Alice (bob)") > 1
    assert "Alice (bob)" in words(get(curator, "member", campaign, bob))
    rows = sheet_rows(get(curator, "campaign_progress", campaign, xlsx="on"))
    assert [row["Name"] for row in rows] == ["Alice (alice)", "Alice (bob)", "Dora"]


def test_sending_back_leaves_who_why_and_what_came_of_it(curator, campaign, carla, alice):
    units = work(campaign, alice, lambda unit: "abab")
    for unit in units:
        members.send_back(member(campaign, alice), unit.pk, f"Listen to {unit.pk}.", by=carla)
    members.undo_send_back(member(campaign, alice), units[3].pk, by=carla)
    work(campaign, alice, right, poems=1)
    assert [outcomes(alice, unit) for unit in units] == [["unchanged"], ["changed"], ["waiting"], ["withdrawn"]]
    counts = "sent back: 4 · Not back yet: 1 · Came back changed: 1 · Came back unchanged: 1 · A curator let it count"
    assert counts in words(get(curator, "campaign", campaign))
    assert counts in words(get(curator, "member", campaign, alice))
    for response in (get(curator, "member", campaign, alice), get(curator, "campaign_answers", campaign)):
        text = words(response)
        assert text.count("Sent back by Carla, ") == 4
        assert f"Listen to {units[1].pk}. Came back changed" in text
        assert text.count(f"Listen to {units[2].pk}.") == 1


def test_restoring_work_or_a_late_answer_is_not_a_send_back_or_its_return(campaign, carla, alice):
    unit, who = work(campaign, alice)[0], member(campaign, alice)
    members.send_back(who, unit.pk, "Again", by=carla)
    members.set_aside(who, by=carla)
    assert outcomes(alice, unit) == ["handed_on"]
    members.restore(who, by=carla)
    sheet = payloads.assignment_json(who, assignments.next_assignment(who))
    rules.change(campaign, closed=True)
    answer_sheet(who := member(campaign, alice), sheet)
    assert alice.annotations.get(unit=unit).revisions.filter(state="surplus").exists()
    assert outcomes(alice, unit) == ["waiting"]
    rules.change(campaign, closed=False)
    work(campaign, alice)
    members.send_back(member(campaign, alice), unit.pk, "Once more", by=carla)
    assert outcomes(alice, unit) == ["unchanged", "waiting"]
    assert grading.records(campaign, [who])[0].sent_back.parts == [("waiting", 1)]


def test_a_comment_that_cannot_be_sent_is_shown_again(curator, campaign, alice):
    url = reverse("return_answer", args=[campaign.pk, alice.pk, work(campaign, alice)[0].pk])
    assert "My long comment" in curator.post(url, {"note": "My long comment", "number": 7}).text


def test_pages_say_why_their_counts_of_answers_differ(curator, alice, bob, dora):
    corpus = factories.corpus_of(*numbered_poems(3, schemes=["abab", "aabb"]))
    campaign = class_of(corpus, alice, bob, dora, calibration_poems=1, blind_percent=0, count_source_labels=True)
    for student in (alice, bob, dora):
        work(campaign, student)
    assert "Answers that count: 10" in words(get(curator, "campaigns", corpus))
    dashboard = words(get(curator, "campaign", campaign))
    for said in ("12 / 12", "all answers that count: 10.", "soon do: 2.", "stand in for a student: 4."):
        assert said in dashboard
    agreement = words(get(curator, "agreement", campaign))
    for said in ("all answers that count: 10.", "figures use 8", "own schemes 2", "than the chosen ones 4"):
        assert said in agreement


def test_a_page_gives_a_warning_once(curator, campaign, alice, bob, dora):
    rules.change(campaign, quota=2)
    for student, letters in ((alice, right), (bob, right), (dora, lambda unit: "abab")):
        work(campaign, student, letters)
    assert words(get(curator, "campaign", campaign)).count("invite more students") == 1
    assert words(get(curator, "agreement", campaign, answers="all", minimum=1)).count("needs five poems") == 1
