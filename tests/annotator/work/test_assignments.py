import random
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import combinations
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.utils import timezone

from annotator import annotations
from annotator.models import Annotation, Campaign, Membership, Revision, Seat, Task
from annotator.work import answers, assignments, payloads, sent_units
from corpora.verse import notation
from tests import factories
from tests.annotator.work.helpers import Student, campaign_of, many_poems


def expire_claims():
    Seat.objects.exclude(holder=None).update(expires_at=timezone.now() - timedelta(seconds=1))


def ids(units):
    return [unit["id"] for unit in units]


def test_work_goes_out_by_whole_poems_and_asking_again_gives_the_same(seminar, units):
    alice, *_ = seminar()
    assert ids(alice.todo()) == ids(alice.todo()) == [units[0].pk, units[1].pk]
    assert Seat.objects.exclude(holder=None).count() == 1


def test_no_unit_gets_more_annotators_than_the_overlap(seminar, units):
    alice, bob, dora = seminar(overlap=2)
    assert alice.do_all() == bob.do_all() == [unit.pk for unit in units]
    assert dora.stop() == "done"
    assert not Seat.objects.filter(done=False).exists()


def test_stanzas_of_one_line_are_shown_but_not_asked_for(alice):
    corpus = factories.corpus_of(factories.poem(["A motto"], factories.TIDE))
    student = Student(alice, campaign_of(corpus, alice, overlap=1))
    assert [unit["todo"] for unit in student.next()["sheet"]["units"]] == [False, True]
    student.do_poem()
    assert Seat.objects.get().done


def test_a_whole_poem_is_one_unit(seminar):
    alice, *_ = seminar(scope="poem")
    (unit,) = alice.todo()
    assert [index for index, line in enumerate(unit["lines"]) if line.get("opens_stanza")] == [4]
    assert alice.submit(unit, "ababccdd")["state"] == "submitted"


def test_an_expired_seat_passes_on_with_only_what_it_lacks(seminar, units):
    alice, bob, _ = seminar(overlap=1)
    alice.submit(alice.todo()[0])
    expire_claims()
    assert ids(bob.todo()) == [units[1].pk]
    assert annotations.counting().get().annotator == alice.user


def test_answering_renews_the_claim(seminar, units):
    alice, bob, _ = seminar(overlap=1)
    first, _ = alice.todo()
    expire_claims()
    assert alice.submit(first)["state"] == "submitted"
    assert ids(bob.todo()) == [units[2].pk]


def test_a_skipped_stanza_goes_to_someone_else(seminar, units):
    alice, bob, _ = seminar(overlap=1)
    first, second = alice.todo()
    alice.submit(second)
    alice.submit(first, skip=True)
    assert alice.do_all() == [units[2].pk]
    assert alice.stop() == "yours_done"
    assert bob.do_all() == [units[0].pk]


def test_two_students_who_swap_seats_finish_everything(seminar, units):
    alice, bob, _ = seminar(overlap=2)
    alice.submit(alice.todo()[0])
    expire_claims()
    bob.do_all()
    alice.do_all()
    bob.do_all()
    assert Counter(annotations.counting().values_list("unit", flat=True)) == {unit.pk: 2 for unit in units}


def test_returned_answers_come_first_then_calibration_then_the_held_seat(seminar, units):
    alice, *_ = seminar()
    alice.submit(alice.todo()[0])
    Seat.objects.filter(task__poem=units[2].poem).delete()
    Task.objects.filter(poem=units[2].poem).update(calibration=True)
    returned = Annotation.objects.get()
    returned.state, returned.note = "returned", "Look at line 3."
    with transaction.atomic():
        annotations.save([returned], Revision.Reason.CURATOR)
    assert alice.todo()[0]["answer"]["note"] == "Look at line 3."
    order = [(alice.next()["sheet"]["kind"], alice.do_poem()) for _ in range(3)]
    assert order == [("returned", [units[0].pk]), ("calibration", [units[2].pk]), ("poem", [units[1].pk])]


def test_calibration_goes_to_everyone_blind_beyond_the_overlap(seminar):
    students = seminar(overlap=1, calibration_poems=1)
    first = [student.do_poem() for student in students]
    assert first[0] == first[1] == first[2]
    assert all(annotation.blind and annotation.seat.done for annotation in Annotation.objects.all())


def test_a_poem_is_finished_even_past_the_quota(seminar):
    alice, *_ = seminar(quota=1)
    alice.submit(alice.todo()[0])
    assert len(alice.do_all()) == 1
    assert alice.stop() == "quota"


@pytest.mark.parametrize(
    ("model", "change", "code"),
    [
        (Campaign, {"closed": True}, "closed"),
        (Campaign, {"deadline": timezone.now()}, "deadline"),
        (Membership, {"active": False}, "dropped_out"),
        (Membership, {"set_aside": True}, "set_aside"),
    ],
)
def test_an_empty_queue_says_why(seminar, model, change, code):
    alice, *_ = seminar()
    model.objects.update(**change)
    assert alice.stop() == code


def test_an_empty_queue_says_when_others_hold_the_rest_or_there_are_no_poems(seminar):
    alice, bob, dora = seminar(overlap=1)
    assert alice.todo() and bob.todo()
    assert dora.stop() == "held"
    Task.objects.all().delete()
    assert dora.stop() == "no_poems"


def test_a_strangers_poem_comes_before_a_fresh_one_only_after_a_long_wait(db):
    people = [factories.person(f"student{n}") for n in range(8)]
    campaign = campaign_of(many_poems(4), *people)
    first, far, farther = (Student(people[n], campaign) for n in (0, 3, 5))
    begun = first.do_poem()
    assert ids(far.todo()) != begun
    Task.objects.filter(poem__units=begun[0]).update(begun_at=timezone.now() - timedelta(days=4))
    Membership.objects.filter(user=far.user).update(active=False)
    Membership.objects.bulk_create([Membership(campaign=campaign, user=factories.person("late"))])
    assert ids(farther.todo()) == begun


def work(member, most=None):
    """One poem, or some of it, without HTTP. False if there was none."""
    assignment = assignments.next_assignment(member)
    if not isinstance(assignment, assignments.Assignment):
        return False
    for unit in [unit for unit in payloads.assignment_json(member, assignment)["units"] if unit["todo"]][:most]:
        given = answers.Submission(
            sent=sent_units.read(unit["ticket"]), token=uuid4().hex, scheme=notation.parse("abab")
        )
        assert answers.submit(member, given).state == "submitted"
    return True


def annotators_by_unit():
    found = defaultdict(list)
    for unit, annotator in annotations.counting().order_by("annotator").values_list("unit", "annotator"):
        found[unit].append(annotator)
    return found


def test_each_student_shares_most_work_with_a_few_partners(db):
    people = [factories.person(f"student{n}") for n in range(12)]
    campaign = campaign_of(many_poems(120, stanzas=1), *people, quota=20)
    busy, chance = list(campaign.memberships.order_by("pk")), random.Random(1)
    pace = {member: chance.uniform(1, 3) for member in busy}
    while busy:
        (member,) = chance.choices(busy, [pace[member] for member in busy])
        if not work(member):
            busy.remove(member)
    shared = Counter(pair for both in annotators_by_unit().values() for pair in combinations(both, 2))
    for person in people:
        counts = sorted((count for pair, count in shared.items() if person.pk in pair), reverse=True)
        # Spread evenly over the class, each of the 11 others would get two of the 20.
        assert counts[0] >= 5 and sum(counts[:4]) >= 15, counts


def test_everything_gets_finished_despite_late_joiners_and_drop_outs(db):
    people = [factories.person(f"student{n}") for n in range(7)]
    corpus = many_poems(15, stanzas=3)
    campaign = campaign_of(corpus, *people[:5], overlap=3)
    members, chance = list(campaign.memberships.order_by("pk")), random.Random(2)
    for turn in range(30):
        work(chance.choice(members), most=chance.randint(0, 3))
        if turn % 10 == 9:
            work(members.pop(0), most=1)
            expire_claims()
    members += [Membership.objects.create(campaign=campaign, user=person) for person in people[5:]]
    while [member for member in members if work(member)]:
        pass
    assert [len(set(users)) for users in annotators_by_unit().values()] == [3] * len(factories.stanzas(corpus))
    assert not Seat.objects.filter(done=False).exists()


def test_a_class_at_once_loses_nothing_doubles_nothing_and_keeps_to_the_overlap(transactional_db):
    people = [factories.person(f"student{n}") for n in range(12)]
    campaign = campaign_of(many_poems(16), *people, calibration_poems=1)
    # Each student has two tabs, which send the same submissions.
    tabs = [Student(person, campaign) for person in people * 2]
    start, acknowledged = threading.Barrier(len(tabs)), set()

    def run(tab):
        try:
            start.wait()
            while units := tab.todo():
                for unit in units:
                    assert tab.submit(unit, token=f"token-{unit['id']}")["state"] == "submitted"
                    acknowledged.add((unit["id"], tab.user.pk))
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tabs)) as pool:
        list(pool.map(run, tabs))
    assert set(Annotation.objects.values_list("unit", "annotator")) == acknowledged
    assert Revision.objects.count() == len(acknowledged)
    assert Counter(map(len, annotators_by_unit().values())) == {2: 30, 12: 2}


def test_a_stanza_that_another_tab_has_just_answered_is_not_asked_again(seminar):
    alice, *_ = seminar()
    member = Membership.objects.get(user=alice.user)
    assignment = assignments.next_assignment(member)
    alice.submit(alice.todo()[0])
    assert [unit["todo"] for unit in payloads.assignment_json(member, assignment)["units"]] == [False, True]
