import json

import pytest

from annotator.accepting import facts, tenth
from annotator.campaigns import invitations, planning
from annotator.models import Gold
from annotator.review import checking
from corpora import texts
from corpora.models import Scope, Unit
from corpora.verse import InputError, notation
from scoring import suggestions
from tests import factories
from tests.annotator.accepting.helpers import read, suggested_corpus, suggestion_for
from tests.annotator.releases.helpers import set_gold
from tests.annotator.review.helpers import correct


@pytest.fixture
def five_read(carla):
    corpus = suggested_corpus(5)
    for unit in factories.stanzas(corpus):
        read(unit, carla, shown=unit.position == 0)
    return corpus


@pytest.mark.parametrize(("poems", "size"), [(5, 5), (50, 5), (51, 6), (300, 30)])
def test_a_tenth_has_enough_poems_for_an_interval(poems, size):
    assert tenth.Plan(list(range(poems)), Scope.STANZA).size == size


def test_only_poems_that_the_curator_alone_read_throughout_are_drawn(verses, carla, dora, alice):
    units = factories.stanzas(verses)
    for unit in [units[0], *units[2:]]:
        read(unit, dora if unit == units[2] else carla)
    set_gold(units[1], "abab", "unread")
    factories.annotate(units[4], alice, "abab", factories.campaign_for(verses, alice))
    assert tenth.plan(verses, carla) == ([units[6].poem_id], Scope.STANZA)
    with pytest.raises(InputError, match="So far there are 1"):
        tenth.start(verses, carla)


def test_poems_that_were_read_as_wholes_are_compared_as_wholes(verses, carla):
    texts.add_whole_units(verses.poems.all())
    suggestions.make(verses.poems.all())
    for unit in Unit.objects.filter(scope=Scope.POEM):
        read(unit, carla)
    found = tenth.plan(verses, carla)
    assert (found.size, found.scope) == (4, Scope.POEM)


def test_the_kappa_is_against_the_reading_at_the_draw_and_no_gold_changes(five_read, carla, alice):
    made = tenth.start(five_read, carla)
    campaign = made.campaign
    assert tenth.start(five_read, carla) == made
    assert list(campaign.tasks.values_list("blind", flat=True)) == [True] * 5
    with pytest.raises(InputError, match="someone else"):
        invitations.join(campaign, carla)
    assert facts.blind_tenths(five_read) == []

    gold = list(Gold.objects.order_by("pk").values_list())
    disputed, edited, *others = units = list(planning.units(campaign).order_by("pk"))
    for unit in units:
        letters = "abcd" if unit == disputed else notation.write(suggestion_for(unit))
        factories.annotate(unit, alice, letters, campaign, blind=True)
    checking.check(five_read)
    assert list(Gold.objects.order_by("pk").values_list()) == gold
    read(disputed, carla, "abcd")
    correct(edited, 0, "a new line ends in sea")

    result = tenth.result(made)
    assert ([each.unit for each in result.disagreements], result.changed, result.waiting) == ([disputed.pk], 1, 0)
    (found,) = json.loads(json.dumps(facts.blind_tenths(five_read)))
    assert (found["poems"], found["units"], found["saw_suggestions"]) == (5, 1 + len(others), 5)
    assert found["exact"]["value"] == pytest.approx(8 / 9)
    # The two gave abab 3 and 2 times, aabb 3 times each, and abba 3 times each.
    chance = (3 * 2 + 3 * 3 + 3 * 3) / 81
    assert found["scheme_kappa"]["value"] == pytest.approx((8 / 9 - chance) / (1 - chance))
