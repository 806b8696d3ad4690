from datetime import timedelta

import pytest
from django.utils import timezone

from annotator import gold
from annotator.models import Gold
from annotator.models.review import Item
from annotator.review import checking, decisions, occurrences, queue
from annotator.review.desk import open_unit
from corpora.verse import InputError, Label
from corpora.verse.notation import parse
from tests import factories
from tests.annotator.review.helpers import codes, correct, gold_of, labelled, settle
from tests.factories import annotate, campaign_for, stanzas

pytestmark = pytest.mark.django_db


@pytest.fixture
def flagged(db):
    """A slip, a missed rhyme and a right scheme."""
    return labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abcb"), ("still hill", "aa"))


@pytest.fixture
def erik(db):
    return factories.person("erik", is_curator=True)


def test_one_verdict_mends_a_slip_and_confirming_closes_the_item(flagged, carla):
    unit = stanzas(flagged)[0]
    desk = open_unit(unit)
    draft = desk.first_draft()
    draft = desk.add_verdict(draft, parse("abab").label(*draft.pair))
    decisions.confirm(unit, draft.scheme, carla, seen=desk.stamp, pairs=draft.verdicts)
    assert (gold_of(unit), codes(unit)) == (("abab", "curator"), set())


def test_changing_a_verdict_back_gives_the_first_scheme_again(flagged):
    desk = open_unit(stanzas(flagged)[1])
    draft = desk.add_verdict(desk.first_draft(), Label.RHYME)
    assert (draft.scheme, desk.add_verdict(draft, Label.NONE).scheme) == (parse("abab"), parse("abcb"))


def test_two_curators_are_offered_different_items_until_a_hold_runs_out(flagged, carla, erik, alice):
    slip, missed, _ = stanzas(flagged)
    assert [queue.take_next(flagged, user) for user in (carla, erik, carla, alice)] == [
        slip.pk,
        missed.pk,
        slip.pk,
        None,
    ]
    Item.objects.filter(holder=carla).update(held_until=timezone.now() - timedelta(seconds=1))
    assert queue.take_next(flagged, alice) == slip.pk


def test_a_skipped_item_comes_last_for_that_curator_only(flagged, carla, erik):
    slip, missed, _ = stanzas(flagged)
    queue.skip(slip.pk, carla)
    assert [queue.take_next(flagged, user) for user in (carla, erik)] == [missed.pk, slip.pk]


@pytest.mark.parametrize("cause", ["Erik has changed", "an answer", "the text"])
def test_a_stale_confirmation_is_refused_with_its_cause(flagged, carla, erik, alice, cause):
    unit = stanzas(flagged)[0]
    seen = open_unit(unit).stamp
    {
        "Erik has changed": lambda: settle(unit, "abab", erik),
        "an answer": lambda: annotate(unit, alice, "abab"),
        "the text": lambda: correct(unit, 0, "out goes the tide"),
    }[cause]()
    with pytest.raises(decisions.Stale, match=cause):
        decisions.confirm(unit, parse("aaaa"), carla, seen=seen)
    assert not Gold.objects.filter(scheme=parse("aaaa")).exists()


def test_undo_reopens_the_item_at_once_and_takes_back_its_verdicts(flagged, carla):
    unit = stanzas(flagged)[0]
    before, decision = codes(unit), settle(unit, "abba", carla)
    checking.check(flagged)
    decisions.undo(decision, carla)
    assert (gold_of(unit), codes(unit), open_unit(unit).record.verdicts) == (None, before, {})
    with pytest.raises(InputError, match="already"):
        decisions.undo(decision, carla)


def test_decisions_on_one_unit_are_undone_from_the_last(flagged, carla, erik):
    unit = stanzas(flagged)[0]
    first, second = settle(unit, "abab", carla), settle(unit, "abcb", erik)
    third = decisions.withdraw(unit, erik, seen=open_unit(unit).stamp)
    with pytest.raises(decisions.Stale):
        decisions.undo(first, carla)
    for decision, expected in ((third, ("abcb", "curator")), (second, ("abab", "curator")), (first, None)):
        decisions.undo(decision, carla)
        assert gold_of(unit) == expected


def test_verdicts_outlast_the_gold_and_harmless_edits_but_not_a_new_end_word(flagged, carla):
    unit = stanzas(flagged)[1]
    settle(unit, "abcb", carla)
    gold.withdraw([unit])
    correct(unit, 0, "A brighter LIGHT!")
    checking.check(flagged)
    assert (open_unit(unit).record.verdicts, codes(unit)) == ({(0, 2): Label.NONE}, set())
    correct(unit, 0, "a brighter sight")
    assert open_unit(unit).record.verdicts == {}


def test_answers_against_a_verdict_do_not_become_gold(flagged, carla, alice):
    unit = stanzas(flagged)[1]
    settle(unit, "abcb", carla)
    decisions.withdraw(unit, carla, seen=open_unit(unit).stamp)
    annotate(unit, alice, "abab", campaign_for(flagged, overlap=1))
    checking.check(flagged)
    assert (codes(unit), gold_of(unit)) == ({"against_verdict"}, None)


def test_accepting_takes_only_checked_unflagged_labels_and_can_be_undone(flagged, carla):
    factories.corpus_of(factories.poem(factories.WHEEL, schemes=["abba"]))
    decision = decisions.accept_source_labels(flagged, carla)
    assert [gold_of(unit) for unit in stanzas(flagged)] == [None, None, ("aa", "imported"), None]
    assert decisions.undo(decision, carla) == 0
    assert not Gold.objects.exists()


def test_undoing_many_leaves_later_decisions_standing(carla):
    corpus = labelled(("still hill", "aa"), ("way day", "aa"))
    decision = decisions.accept_source_labels(corpus, carla)
    settle(stanzas(corpus)[0], "ab", carla)
    assert decisions.undo(decision, carla) == 1
    assert [gold_of(unit) for unit in stanzas(corpus)] == [("ab", "curator"), None]


def test_source_labels_are_not_accepted_past_a_campaign(flagged, carla):
    campaign_for(flagged)
    with pytest.raises(InputError):
        decisions.accept_source_labels(flagged, carla)


def test_a_fix_is_previewed_applied_and_undone_for_other_occurrences(carla):
    corpus = labelled(
        ("light deep night sleep", "abcb"),
        ("way day Night light", "aabc"),
        ("light night stone hill", "abcc"),
        ("light night", "aa"),
        ("bright light way day night sight", "aabbcc"),
    )
    first, plain, doubtful, *_ = stanzas(corpus)
    decision = settle(first, "abab", carla)
    found = occurrences.find(decision)
    expected = [(plain, parse("aabb"), True), (doubtful, parse("aabb"), False)]
    assert [(each.record.unit, each.new, each.safe) for each in found] == expected
    applied = occurrences.apply(decision, {plain.pk: found[0].stamp}, carla)
    checking.check(corpus)
    assert (gold_of(plain), gold_of(doubtful), queue.open_count(corpus)) == (("aabb", "curator"), None, 1)
    with pytest.raises(decisions.Stale):
        occurrences.apply(decision, {plain.pk: found[0].stamp}, carla)
    decisions.undo(applied, carla)
    assert (gold_of(plain), queue.open_count(corpus)) == (None, 2)
