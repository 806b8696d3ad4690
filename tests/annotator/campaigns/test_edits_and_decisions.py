"""An edit and its undoing, in every order with a curator's decision about a student and its undoing."""

import pytest

from annotator.campaigns import members
from annotator.editing import changes, edits
from annotator.models import Seat
from annotator.models.uploads import TextEdit
from corpora.models import Poem
from corpora.verse import InputError, notation
from tests import factories
from tests.annotator.campaigns.helpers import class_of, member, numbered_poems, work

# Each touches the second stanza, which has the lines 4 to 7.
EDITS = {
    "remove the stanza": changes.Change("drop_stanza", 4),
    "join the stanzas": changes.Change("join_stanzas", 3),
    "split the stanza": changes.Change("split_stanza", 5),
    "change an end word": changes.Change("correct", 4, "A keeper climbs the stair"),
    "change another word": changes.Change("correct", 4, "A warden climbs to trim the light"),
}
AS_GIVEN = [("submitted", "abab", "abab", ""), ("submitted", "aabb", "aabb", "")]
# E edits and U undoes that. D decides and T takes that back.
ORDERS = ["DETU", "DEUT", "EDTU", "EDUT"]


@pytest.fixture
def campaign(alice, bob, dora):
    campaign = class_of(factories.corpus_of(*numbered_poems(1)), alice, bob, dora)
    work(campaign, bob), work(campaign, alice)
    return campaign


def edit(name):
    poem = Poem.objects.get()
    edits.edit(poem, EDITS[name], version=poem.version)


def undo():
    poem = Poem.objects.get()
    return edits.undo(poem, version=poem.version)


def play(order, name, decide, take_back=None):
    for step in order:
        {"E": lambda: edit(name), "U": undo, "D": decide, "T": take_back}[step]()


def answers(user):
    found = user.annotations.filter(unit__retired=False).order_by("unit__position")
    return [(a.state, notation.write(a.scheme), a.own_scheme and notation.write(a.own_scheme), a.note) for a in found]


def last_stanza(campaign):
    return factories.stanzas(campaign.corpus)[-1].pk


@pytest.mark.parametrize("name", EDITS)
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("pair", [(members.set_aside, members.restore), (members.drop_out, members.readmit)])
def test_undoing_both_lets_the_answers_count_as_given(campaign, carla, alice, bob, dora, name, order, pair):
    decide, take_back = pair
    who = member(campaign, alice)
    play(order, name, lambda: decide(who, by=carla), lambda: take_back(who, by=carla))
    assert answers(alice) == answers(bob) == AS_GIVEN
    assert not alice.annotations.filter(prompted=True).exists()
    seats = alice.annotations.filter(unit__retired=False).values_list("seat", flat=True)
    assert len(set(seats)) == 1 and None not in seats
    assert work(campaign, dora) == work(campaign, alice) == []
    assert not Seat.objects.filter(done=False).exists()


@pytest.mark.parametrize("name", EDITS)
@pytest.mark.parametrize("order", ["DEU", "EDU"])
def test_undoing_an_edit_leaves_work_set_aside(campaign, carla, alice, dora, name, order):
    play(order, name, lambda: members.set_aside(member(campaign, alice), by=carla))
    assert [answer[:3] for answer in answers(alice)] == [("set_aside", "abab", "abab"), ("set_aside", "aabb", "aabb")]
    assert len(work(campaign, dora)) == 2


@pytest.mark.parametrize("name", EDITS)
@pytest.mark.parametrize("order", ["DEU", "EDU"])
def test_a_drop_outs_answers_count_once_the_edit_is_undone(campaign, carla, alice, name, order):
    play(order, name, lambda: members.drop_out(member(campaign, alice), by=carla))
    assert answers(alice) == AS_GIVEN


@pytest.mark.parametrize(
    ("order", "name"), [*(("DEU", name) for name in EDITS), ("EDU", "split the stanza"), ("EDU", "change another word")]
)
def test_an_answer_stays_sent_back_and_can_count_as_it_was(campaign, carla, alice, name, order):
    who = member(campaign, alice)
    play(order, name, lambda: members.send_back(who, last_stanza(campaign), "Again", by=carla))
    members.set_aside(who, by=carla), members.restore(who, by=carla)
    assert answers(alice) == [AS_GIVEN[0], ("returned", "aabb", "aabb", "Again")]
    assert alice.annotations.filter(unit__retired=False, prompted=True).count() == 1
    members.undo_send_back(who, last_stanza(campaign), by=carla)
    assert answers(alice) == AS_GIVEN


def test_an_answer_to_another_end_word_cannot_count_as_it_was(campaign, carla, alice):
    members.send_back(member(campaign, alice), last_stanza(campaign), "Again", by=carla)
    edit("change an end word")
    with pytest.raises(InputError, match="text has changed"):
        members.undo_send_back(member(campaign, alice), last_stanza(campaign), by=carla)


def test_joining_stanzas_keeps_a_curators_comment_on_the_second(campaign, carla, alice):
    members.send_back(member(campaign, alice), last_stanza(campaign), "Read it aloud.", by=carla)
    edit("join the stanzas")
    assert answers(alice)[0][3].startswith("Read it aloud. The text has changed")


def test_undoing_the_later_of_two_edits_leaves_the_answer_waiting(campaign, carla, alice):
    who = member(campaign, alice)
    edit("change an end word")
    play("DETU", "remove the stanza", lambda: members.set_aside(who, by=carla), lambda: members.restore(who, by=carla))
    assert [answer[0] for answer in answers(alice)] == ["submitted", "returned"]
    undo()
    assert answers(alice) == AS_GIVEN


def test_the_undo_counts_the_answer_that_came_back_also_for_an_edit_of_the_first_release(campaign, carla, alice):
    members.set_aside(member(campaign, alice), by=carla)
    edit("remove the stanza")
    record = TextEdit.objects.get()
    for by_unit in (*record.before["work"].values(), *record.after["work"].values()):
        for values in by_unit.values():
            del values["prompted"]
    record.save()
    members.restore(member(campaign, alice), by=carla)
    assert (undo(), answers(alice)) == ({"restored": 2}, AS_GIVEN)


def test_what_was_sent_back_waits_again_for_a_student_who_takes_part_again(campaign, carla, alice):
    who = member(campaign, alice)
    members.send_back(who, last_stanza(campaign), "Again", by=carla)
    members.drop_out(who, by=carla), members.readmit(who, by=carla)
    assert answers(alice) == [AS_GIVEN[0], ("returned", "aabb", "aabb", "Again")]
