from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotator import gold
from annotator.importing import Again
from annotator.models import GoldChange, Unchecked
from annotator.models.review import Item
from annotator.review import checking, decisions, predictions, queue
from annotator.review.desk import open_unit
from corpora import jobs, store
from corpora.models import Corpus, Job, Poem
from corpora.verse.notation import parse
from scoring.models import ModelVersion
from tests import factories
from tests.annotator.review.helpers import codes, ending_in, gold_of, labelled, settle, whole_poem
from tests.factories import NIGHT, TIDE, annotate, campaign_for, corpus_of, poem, run_jobs, stanzas

pytestmark = pytest.mark.django_db


@pytest.fixture
def unit(corpus):
    """Rhymes abab."""
    return stanzas(corpus)[0]


def test_gold_waits_for_the_required_answers_and_for_the_check(corpus, unit, alice, bob):
    campaign = campaign_for(corpus)
    annotate(unit, alice, "abab", campaign)
    run_jobs()
    annotate(unit, bob, "abab", campaign)
    assert gold_of(unit) is None
    run_jobs()
    assert gold_of(unit) == ("abab", "agreed")
    assert not Unchecked.objects.exists()


@pytest.mark.parametrize(
    ("overlap", "shown", "basis"),
    [(1, [0], "single"), (1, [1], "assisted"), (2, [0, 1], "assisted"), (2, [0, 1, 0], "agreed")],
)
def test_gold_is_assisted_unless_enough_people_saw_no_suggestion(corpus, unit, alice, bob, dora, overlap, shown, basis):
    campaign = campaign_for(corpus, overlap=overlap)
    for student, saw in zip([alice, bob, dora], shown, strict=False):
        annotate(unit, student, "abab", campaign, shown_scheme=parse("abab") if saw else None)
        annotate(unit, student, "abab", campaign, shown_scheme=None)
    checking.check(corpus)
    assert gold_of(unit) == ("abab", basis)


def test_a_slip_is_one_item_with_a_fix_and_holds_back_gold(corpus, unit, alice, bob):
    campaign = campaign_for(corpus)
    for student in (alice, bob):
        annotate(unit, student, "abba", campaign)
    checking.check(corpus)
    (item,) = queue.open_items(corpus)
    assert codes(unit) == {"slip", "false_rhyme", "missed_rhyme"}
    assert (item.proposal, item.judge, gold_of(unit)) == (parse("abab"), "unseen", None)


def test_a_corrected_answer_closes_its_flag(corpus, unit, alice):
    campaign = campaign_for(corpus, overlap=1)
    for letters in ("abba", "abab"):
        annotate(unit, alice, letters, campaign)
        checking.check(corpus)
    assert (queue.open_count(corpus), gold_of(unit)) == (0, ("abab", "single"))


@pytest.mark.parametrize("state", ["skipped", "returned", "set_aside", "surplus"])
def test_answers_that_do_not_count_neither_vote_nor_disagree(corpus, unit, alice, bob, state):
    campaign = campaign_for(corpus, overlap=1)
    annotate(unit, alice, "abab", campaign)
    annotate(unit, bob, "aabb", campaign, state=state)
    checking.check(corpus)
    assert gold_of(unit) == ("abab", "single")


@pytest.mark.parametrize(
    ("source", "counted", "expected"),
    [("abab", True, ("abab", "agreed")), ("abab", False, None), ("aabb", True, None)],
)
def test_source_labels_count_only_where_the_campaign_says_so(alice, source, counted, expected):
    corpus = labelled(("tide alone side stone", source))
    annotate(unit := stanzas(corpus)[0], alice, "abab", campaign_for(corpus, count_source_labels=counted))
    checking.check(corpus)
    assert gold_of(unit) == expected


def test_a_wrong_source_label_that_does_not_count_holds_nothing_back(alice):
    corpus = labelled(("tide alone side stone", "aabb"))
    annotate(unit := stanzas(corpus)[0], alice, "abab", campaign_for(corpus, overlap=1))
    checking.check(corpus)
    assert gold_of(unit) == ("abab", "single")


@pytest.mark.parametrize(
    ("plain", "found", "expected"), [("abcb", set(), ("AbAb", "agreed")), ("abab", {"conflict"}, None)]
)
def test_campaigns_conflict_unless_one_only_adds_assonance(alice, bob, plain, found, expected):
    corpus = labelled(("kala meri sana veri", None), language="fi")
    (unit,) = stanzas(corpus)
    without, with_assonance = campaign_for(corpus), campaign_for(corpus, assonance=True)
    for student in (alice, bob):
        annotate(unit, student, plain, without)
        annotate(unit, student, "AbAb", with_assonance)
    checking.check(corpus)
    assert (codes(unit), gold_of(unit)) == (found, expected)


def test_an_unknown_language_is_checked_for_all_but_sound(alice, bob):
    corpus = labelled(("kala meri sana veri", None), ("talo puu valo kuu", None), language="fi")
    campaign, (agreed, disputed) = campaign_for(corpus), stanzas(corpus)
    for student, letters in ((alice, "abab"), (bob, "aabb")):
        annotate(agreed, student, "aabb", campaign)
        annotate(disputed, student, letters, campaign)
    checking.check(corpus)
    assert (gold_of(agreed), codes(disputed)) == (("aabb", "agreed"), {"disagreement"})


def test_in_a_guessed_language_one_answer_or_two_assisted_ones_wait_for_the_curator(alice, bob):
    corpus = labelled(("kala meri sana veri", None), ("talo puu valo kuu", None), language="fi")
    campaign, (single, assisted) = campaign_for(corpus, overlap=1), stanzas(corpus)
    annotate(single, alice, "abab", campaign)
    for student in (alice, bob):
        answer = annotate(assisted, student, "abab", campaign)
        answer.revisions.update(shown_scheme=answer.scheme)
    checking.check(corpus)
    assert [(gold_of(unit), codes(unit)) for unit in (single, assisted)] == [(None, {"unchecked_sound"})] * 2
    annotate(single, bob, "abab", campaign)
    checking.check(corpus)
    assert (gold_of(single), codes(single)) == (("abab", "agreed"), set())


def test_gold_that_was_checked_stays_when_the_language_is_only_guessed_again(alice):
    corpus = labelled(("tide alone side stone", None))
    annotate(unit := stanzas(corpus)[0], alice, "abab", campaign_for(corpus, overlap=1))
    checking.check(corpus)
    corpus.poems.update(language="fi")
    checking.recheck(corpus)
    checking.check(corpus)
    assert (gold_of(unit), codes(unit)) == (("abab", "single"), set())


def test_accepting_labels_in_a_guessed_language_says_that_nothing_was_checked(curator):
    corpus = labelled(("kala meri sana veri", "abba"), language="fi")
    checking.check(corpus)
    warning = "Nothing was checked by sound in 1 of them"
    assert warning in curator.get(reverse("review", args=[corpus.pk])).text
    assert warning in curator.post(reverse("accept_labels", args=[corpus.pk]), follow=True).text
    assert "Nothing was checked by sound." in curator.get(reverse("unit_history", args=[stanzas(corpus)[0].pk])).text


def test_the_check_flags_imported_gold_but_never_changes_it(alice):
    corpus = labelled(("tide alone side stone", "abba"), as_gold=True)
    annotate(unit := stanzas(corpus)[0], alice, "abab", campaign_for(corpus, overlap=1))
    checking.check(corpus)
    assert {"slip", "conflict"} <= codes(unit)
    assert gold_of(unit) == ("abba", "imported")


def test_a_curators_gold_outlasts_new_answers_and_a_recheck(corpus, unit, carla, alice):
    settle(unit, "abcb", carla)
    annotate(unit, alice, "abab", campaign_for(corpus, overlap=1))
    checking.recheck(corpus)
    run_jobs()
    assert (gold_of(unit), codes(unit)) == (("abcb", "curator"), set())


def test_a_new_report_of_a_line_reopens_a_settled_unit_once(corpus, unit, carla, alice):
    settle(unit, "abab", carla)
    annotate(unit, alice, "abab", campaign_for(corpus), broken_lines=[unit.line_ids[1]])
    checking.check(corpus)
    assert codes(unit) == {"reported_line"}
    settle(unit, "abab", carla)
    checking.check(corpus)
    assert codes(unit) == set()


def test_a_recheck_adds_nothing_to_the_history_of_unchanged_gold(corpus, unit, alice):
    annotate(unit, alice, "abab", campaign_for(corpus, overlap=1))
    run_jobs()
    checking.recheck(corpus)
    assert gold_of(unit)
    run_jobs()
    assert GoldChange.objects.count() == 1


def test_a_whole_poem_that_contradicts_a_stanza_is_flagged_and_settles_both(corpus, unit, carla, alice):
    annotate(unit, alice, "abab", campaign_for(corpus, overlap=1))
    checking.check(corpus)
    annotate(whole := whole_poem(corpus), alice, "abcbddee", campaign_for(corpus, overlap=1, scope="poem"))
    checking.check(corpus)
    assert "poem_against_stanza" in codes(whole)
    assert (gold_of(unit), gold_of(whole), whole.review_item.proposal) == (None, None, parse("ababccdd"))
    settle(whole, "abcbddee", carla)
    checking.check(corpus)
    assert (gold_of(unit), queue.open_count(corpus)) == (("abcb", "curator"), 0)
    settle(unit, "abab", carla)
    checking.check(corpus)
    assert (codes(whole), open_unit(whole).start) == (set(), parse("ababccdd"))


def test_a_corrected_stanza_raises_no_flag_on_its_poems_imported_gold(carla, alice):
    corpus = corpus_of(poem(TIDE, NIGHT))
    annotate(whole := whole_poem(corpus), alice, "abbaccdd")
    gold.assign([(whole, parse("abbaccdd"), "imported")])
    checking.check(corpus)
    assert "slip" in codes(whole)
    decision = settle(stanzas(corpus)[0], "abab", carla, pairs=[(0, 2)])
    checking.check(corpus)
    assert codes(whole) == set()
    decisions.undo(decision, carla)
    checking.check(corpus)
    assert "slip" in codes(whole)


def test_the_fix_for_a_stanza_keeps_the_poems_rhymes_across_stanzas(carla, alice):
    corpus = corpus_of(poem(ending_in("tide stone side"), ending_in("alone day bone")))
    settle(whole := whole_poem(corpus), "ababcd", carla)
    annotate(stanzas(corpus)[1], alice, "aba", campaign_for(corpus, overlap=1))
    checking.check(corpus)
    assert whole.review_item.proposal == parse("ababcb")


def test_uncounted_stanza_labels_do_not_hold_back_a_whole_poem_campaign(alice):
    corpus = labelled(("tide alone side stone", "aabb"))
    annotate(whole := whole_poem(corpus), alice, "abab", campaign_for(corpus, overlap=1, scope="poem"))
    checking.check(corpus)
    assert gold_of(whole) == ("abab", "single")


def test_the_rarer_label_of_a_word_pair_is_flagged_even_if_it_was_checked_first(carla):
    corpus = labelled(("kala sana", "ab"), language="fi")
    labelled(("kala sana", "aa"), name="Another", language="fi")
    assert queue.open_count(corpus) == 0
    labelled(("meri kala sana", "abb"), ("puu sana kala", "abb"), language="fi", again=Again.SEPARATE)
    rare, *usual = stanzas(corpus)
    assert [codes(unit) for unit in (rare, *usual)] == [{"both_ways"}, set(), set()]


def test_a_poem_that_changes_during_the_check_gets_no_stale_gold(corpus, unit, alice, monkeypatch):
    campaign, judge = campaign_for(corpus, overlap=1), predictions.predict
    annotate(unit, alice, "abab", campaign)

    def interrupted(poems):
        annotate(unit, alice, "abba", campaign)
        return judge(poems)

    with monkeypatch.context() as patch:
        patch.setattr(predictions, "predict", interrupted)
        assert checking.check(corpus) == 0
    assert not GoldChange.objects.exists()
    run_jobs()
    assert "slip" in codes(unit)


def test_hidden_poems_and_deleted_corpora_are_left_alone(corpus, unit, alice):
    annotate(unit, alice, "abba")
    annotate(stanzas(other := factories.corpus_of(factories.MILL, name="Other"))[0], alice, "abab")
    Corpus.objects.filter(pk=other.pk).update(deleted_at=timezone.now())
    Poem.objects.filter(pk=unit.poem_id).update(visible=False)
    jobs.sweep()
    assert not Job.objects.filter(kind="check").exists()
    assert checking.check(corpus) == checking.check(other) == Item.objects.count() == 0


def test_a_failing_check_rests_and_is_then_tried_again_as_the_same_job(corpus, unit, alice):
    run_jobs()
    damaged = ModelVersion.objects.create(version="x", sha256=store.put(b"not a model"), name="x", active=True)
    annotate(unit, alice, "abba")
    for _ in range(3):
        jobs.sweep()
        jobs.execute(Job.objects.get(kind="check").pk)
    job = Job.objects.get(kind="check")
    assert (job.state, job.attempts) == ("failed", 1)
    damaged.delete()
    Job.objects.filter(pk=job.pk).update(finished_at=timezone.now() - timedelta(hours=1))
    run_jobs()
    assert (Job.objects.get(kind="check").state, queue.open_count(corpus)) == ("done", 1)


def test_an_idle_sweep_is_one_query(corpus, django_assert_num_queries):
    with django_assert_num_queries(1):
        checking.enqueue_waiting()
