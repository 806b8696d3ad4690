"""A student who is in two campaigns of a corpus."""

import pytest

from annotator.campaigns import anchoring, comparing
from annotator.campaigns.comparing import Selection
from annotator.models import Annotation
from corpora.models import Unit
from tests.annotator.work.helpers import Student, campaign_of, suggest


@pytest.fixture
def helped(corpus, alice, units):
    """Alice, in a campaign that shows suggestions."""
    for unit in units:
        suggest(unit, "abab")
    return Student(alice, campaign_of(corpus, alice))


def blind_poems(student):
    own = Annotation.objects.filter(campaign=student.campaign, annotator=student.user, blind=True)
    return set(own.values_list("unit__poem__title", flat=True))


@pytest.mark.parametrize("rules", [{"blind_percent": 100}, {"calibration_poems": 2}])
@pytest.mark.parametrize("seen", ["answered", "skipped", "only looked at"])
def test_a_suggestion_seen_in_another_campaign_is_no_blind_answer(helped, corpus, alice, bob, rules, seen):
    for unit in helped.todo():
        if seen != "only looked at":
            helped.submit(unit, skip=seen == "skipped")
    campaign = campaign_of(corpus, alice, bob, **rules)
    first, second = Student(alice, campaign), Student(bob, campaign)
    first.do_all(), second.do_all()
    assert (blind_poems(first), blind_poems(second)) == ({"The Mill"}, {"Ebb", "The Mill"})

    selection = Selection.BLIND if "blind_percent" in rules else Selection.CALIBRATION
    sample = comparing.choose_answers(campaign, selection)
    assert (len(sample.answers), sample.left_out) == (4, {"not_blind": 2})
    assert len(comparing.choose_answers(campaign, Selection.ALL).answers) == 6
    assert anchoring.estimate(campaign).rates.hidden_answers == (4 if "blind_percent" in rules else 0)


def test_suggestions_for_its_stanzas_spoil_a_whole_poem(helped, corpus, alice):
    helped.do_poem()
    student = Student(alice, campaign_of(corpus, alice, scope="poem", blind_percent=100))
    for _poem in Unit.objects.filter(scope="poem"):
        (unit,) = student.todo()
        assert student.submit(unit, "a" * len(unit["lines"]))["state"] == "submitted"
    assert blind_poems(student) == {"The Mill"}


def test_an_answer_given_before_the_suggestion_stays_blind_until_its_scheme_changes(helped, corpus, alice):
    student = Student(alice, campaign_of(corpus, alice, blind_percent=100))
    unit = student.do_poem()[0]
    helped.do_poem()
    answer = Annotation.objects.filter(campaign=student.campaign, unit=unit)
    student.submit(student.todo(unit=unit)[0], comment="A remark")
    assert answer.get().blind
    student.submit(student.todo(unit=unit)[0], "aabb")
    assert not answer.get().blind
