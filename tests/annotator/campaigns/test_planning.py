import pytest

from annotator import campaigns, gold
from annotator.campaigns import planning, rules
from annotator.editing import changes, edits
from annotator.models import Annotation, Basis, Gold, Seat, Unchecked
from corpora.models import Job, Poem, Scope
from corpora.verse import InputError, notation
from tests import factories
from tests.annotator.campaigns.helpers import class_of, numbered_poems, work


def poems_of(campaign, **kind):
    return set(campaign.tasks.filter(**kind).values_list("poem", flat=True))


def test_every_poem_gets_one_task_with_a_seat_for_each_annotator_however_often_it_is_planned(anthology):
    campaign = campaigns.create(anthology, overlap=3)
    campaigns.plan(campaign)
    assert sorted(campaign.tasks.values_list("order", flat=True)) == list(range(21))
    assert Seat.objects.count() == 63


def test_duplicates_and_poems_of_single_lines_are_not_handed_out(db):
    corpus = factories.corpus_of(*numbered_poems(2), factories.poem(["One line alone"], ["and then one more"]))
    first, second, single = corpus.poems.order_by("pk")
    Poem.objects.filter(pk=second.pk).update(duplicate_of=first)
    assert poems_of(campaigns.create(corpus)) == {first.pk}
    assert poems_of(campaigns.create(corpus, scope=Scope.POEM)) == {first.pk, single.pk}


@pytest.mark.parametrize(("percent", "blind"), [(0, 0), (1, 1), (20, 5), (50, 11), (100, 21)])
def test_the_blind_share_is_exact_and_rounded_up(anthology, percent, blind):
    assert len(poems_of(campaigns.create(anthology, blind_percent=percent), blind=True)) == blind


def test_the_draw_depends_on_the_sites_key(anthology, settings):
    first = campaigns.create(anthology)
    drawn = poems_of(first, blind=True)
    first.delete()
    settings.SECRET_KEY = "another site"
    assert poems_of(campaigns.create(anthology), blind=True) != drawn


def test_campaigns_of_a_corpus_have_the_same_blind_poems_also_after_an_import(anthology):
    first = campaigns.create(anthology)
    before = poems_of(first, blind=True)
    factories.corpus_of(*numbered_poems(30, start=21))
    second = campaigns.create(anthology)
    assert len(poems_of(first)) == 51
    assert before < poems_of(first, blind=True) == poems_of(second, blind=True)
    assert len(poems_of(first, blind=True)) == 11
    assert poems_of(first, blind=True) < poems_of(campaigns.create(anthology, blind_percent=50), blind=True)


def test_calibration_poems_are_blind_beyond_the_share_and_go_to_everyone(anthology, alice, bob, dora):
    campaign = class_of(anthology, alice, bob, dora, calibration_poems=2)
    calibration = poems_of(campaign, calibration=True, blind=True)
    assert (len(calibration), len(poems_of(campaign, blind=True))) == (2, 2 + 4)
    assert not Seat.objects.filter(task__calibration=True).exists()
    for student in (alice, bob, dora):
        assert {unit.poem_id for unit in work(campaign, student, poems=2)} == calibration


@pytest.mark.parametrize(("before", "after"), [(0, 100), (100, 0)])
def test_a_new_blind_share_leaves_begun_poems_alone(anthology, alice, before, after):
    campaign = class_of(anthology, alice, blind_percent=before)
    begun = {unit.poem_id for unit in work(campaign, alice, poems=3)}
    rules.change(campaign, blind_percent=after)
    assert poems_of(campaign, blind=bool(before)) == begun


def test_source_labels_take_a_seat_only_where_they_cover_the_poem(db):
    corpus = factories.corpus_of(
        *numbered_poems(1, schemes=["abab", "aabb"]), *numbered_poems(1, start=1, schemes=["abab"])
    )
    campaign = campaigns.create(corpus, count_source_labels=True)
    assert [task.seats.count() for task in campaign.tasks.order_by("poem")] == [1, 2]
    rules.change(campaign, count_source_labels=False)
    assert [task.seats.count() for task in campaign.tasks.order_by("poem")] == [2, 2]


def test_a_lower_overlap_drops_only_seats_that_nobody_has_begun(anthology, alice, bob):
    campaign = class_of(anthology, alice, bob)
    work(campaign, alice, poems=2)
    work(campaign, bob, poems=1)
    rules.change(campaign, overlap=1)
    assert Seat.objects.count() == 22
    assert Annotation.objects.filter(seat__isnull=False).count() == 6


def test_a_new_overlap_withdraws_automatic_gold_and_has_it_checked_again(anthology, alice):
    campaign = class_of(anthology, alice, overlap=1)
    first, second = work(campaign, alice, poems=1)
    gold.assign([(first, notation.parse("abab"), Basis.SINGLE), (second, notation.parse("aabb"), Basis.CURATOR)])
    Unchecked.objects.all().delete()
    rules.change(campaign, overlap=2)
    assert [each.unit for each in Gold.objects.all()] == [second]
    assert {each.unit for each in Unchecked.objects.all()} == {first, second}
    assert Seat.objects.count() == 42


@pytest.mark.parametrize("change", [{"scope": Scope.POEM}, {"assonance": True}])
def test_what_is_marked_is_fixed_by_the_first_answer(anthology, alice, change):
    campaign = class_of(anthology, alice)
    work(campaign, alice, poems=1)
    with pytest.raises(InputError, match="cannot be compared"):
        rules.change(campaign, **change)


def test_whole_poem_scope_gives_every_poem_its_unit_and_asks_for_suggestions(anthology):
    campaign = campaigns.create(anthology)
    Job.objects.all().delete()
    rules.change(campaign, scope=Scope.POEM, assonance=True)
    factories.corpus_of(factories.MILL)
    assert planning.units(campaign).filter(scope=Scope.POEM).count() == 22
    assert {job.arguments["assonance"] for job in Job.objects.filter(kind="suggest")} == {False, True}


def test_an_edit_that_makes_a_stanza_has_it_handed_out(alice, bob):
    singles = [["The lamp is out,"], ["the moths about."]]
    corpus = factories.corpus_of(factories.poem(factories.TIDE, *singles), factories.poem(*singles))
    campaign = class_of(corpus, alice, bob, overlap=1)
    assert len(work(campaign, alice)) == 1
    for poem, line in zip(corpus.poems.order_by("pk"), (4, 0), strict=True):
        edits.edit(poem, changes.Change("join_stanzas", line), version=poem.version)
    assert [len(unit.lines) for unit in work(campaign, bob, lambda unit: "aa")] == [2, 2]


def test_poems_with_gold_can_be_left_out_and_taken_in_again(anthology):
    units = factories.stanzas(anthology)
    gold.assign([(unit, notation.parse("abab"), Basis.IMPORTED) for unit in units[:3]])
    campaign = campaigns.create(anthology, only_without_gold=True)
    Gold.objects.all().delete()
    rules.change(campaign, only_without_gold=True, overlap=3)
    assert poems_of(campaign) == {unit.poem_id for unit in units[2:]}
    rules.change(campaign, only_without_gold=False)
    assert (len(poems_of(campaign)), len(poems_of(campaign, blind=True))) == (21, 5)


def test_saving_the_rules_finishes_an_interrupted_plan(anthology):
    campaign = campaigns.create(anthology)
    blind = poems_of(campaign, blind=True)
    campaign.tasks.filter(order__gte=8).delete()
    assert planning.unplanned_poems(campaign).count() == 13
    rules.change(campaign)
    assert (len(poems_of(campaign)), poems_of(campaign, blind=True)) == (21, blind)


def test_the_worker_plans_a_large_corpus_in_batches(anthology, monkeypatch):
    monkeypatch.setattr(planning, "_INLINE_POEMS", 10)
    monkeypatch.setattr(planning, "_BATCH", 4)
    campaign = campaigns.create(anthology, wait=False)
    assert planning.is_being_planned(campaign)
    assert not campaign.tasks.exists()
    Job.objects.filter(kind="suggest").delete()
    factories.run_jobs()
    assert not planning.is_being_planned(campaign)
    assert sorted(campaign.tasks.values_list("order", flat=True)) == list(range(21))
    assert (len(poems_of(campaign, blind=True)), Seat.objects.count()) == (5, 42)
