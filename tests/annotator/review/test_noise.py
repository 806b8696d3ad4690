import json
from random import Random

import pytest
from django.urls import reverse

from annotator.editing import changes, edits
from annotator.models import Gold
from annotator.review import decisions, noise
from annotator.review.intervals import clustered_rate
from corpora.verse import InputError
from corpora.verse.notation import parse
from tests.annotator.review.helpers import codes, gold_of, labelled, settle
from tests.factories import annotate, campaign_for, stanzas


@pytest.fixture
def sample(carla):
    """Read in full. The first stanza's slip is flagged; the second's mistake, as the curator hears it, is not."""
    corpus = labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abab"), ("amen", "a"))
    sample, (slip, unflagged, _) = noise.draw(corpus, carla), stanzas(corpus)
    noise.save_readings(sample, {slip.pk: parse("abab"), unflagged.pk: parse("abcb")}, carla)
    return sample


def wrong(corpus, stage):
    rate = noise.published_figures(corpus)[stage]["wrong"]
    return rate["count"], rate["pairs"]


def test_there_are_no_figures_until_something_is_read(corpus, carla, alice):
    with pytest.raises(InputError):
        noise.draw(corpus, carla)
    annotate(stanzas(corpus)[0], alice, "abab")
    noise.draw(corpus, carla)
    assert noise.published_figures(corpus) is None


def test_the_seed_decides_the_sample(carla):
    corpus = labelled(*[("way day", "aa")] * 12)
    drawn = [noise.draw(corpus, carla, size=5, seed=seed).readings.order_by("number") for seed in (1, 1, 2)]
    first, again, other = ([reading.unit_id for reading in readings] for readings in drawn)
    assert first == again != other


def test_reading_changes_no_gold_and_no_flag(sample):
    figures = json.loads(json.dumps(noise.published_figures(sample.corpus)))
    assert (figures["population"], figures["unsettled"], figures["before"]["missed"]["count"]) == (2, 1, 2)
    assert wrong(sample.corpus, "before") == wrong(sample.corpus, "after") == (3, 4)
    assert codes(stanzas(sample.corpus)[0])
    assert not Gold.objects.exists()


def test_the_after_figure_follows_the_queue_but_not_fixes_that_only_the_sample_led_to(sample, carla):
    slip, unflagged, _ = stanzas(sample.corpus)
    settle(slip, "abab", carla)
    settle(unflagged, "abcb", carla)
    assert (wrong(sample.corpus, "before"), wrong(sample.corpus, "after")) == ((3, 4), (1, 4))


def test_making_the_readings_gold_freezes_the_figures_and_can_be_undone(sample, carla):
    slip, unflagged, _ = stanzas(sample.corpus)
    decision = noise.adopt(sample, carla)
    assert (gold_of(slip), gold_of(unflagged)) == (("abab", "curator"), ("abcb", "curator"))
    assert wrong(sample.corpus, "after") == (3, 4)
    decisions.undo(decision, carla)
    settle(slip, "abab", carla)
    assert wrong(sample.corpus, "after") == (1, 4)


def test_a_sample_that_is_barely_begun_does_not_replace_a_finished_one(sample, carla):
    newer, (slip, unflagged, _) = noise.draw(sample.corpus, carla, seed=7), stanzas(sample.corpus)
    for unit, seed in ((slip, sample.seed), (unflagged, 7)):
        noise.save_readings(newer, {unit.pk: parse("abab")}, carla)
        assert noise.published_figures(sample.corpus)["seed"] == seed


def test_each_annotator_has_a_rate_of_their_own(corpus, carla, alice, bob):
    campaign, unit = campaign_for(corpus), stanzas(corpus)[0]
    annotate(unit, alice, "abab", campaign)
    annotate(unit, bob, "aaab", campaign)
    noise.save_readings(noise.draw(corpus, carla), {unit.pk: parse("abab")}, carla)
    rates = {row["pseudonym"]: row["wrong"]["rate"] for row in noise.published_figures(corpus)["annotators"]}
    assert rates == {alice.pseudonym: 0, bob.pseudonym: 2 / 3}


def test_another_curators_reading_is_not_overwritten_unnoticed(sample, alice):
    with pytest.raises(decisions.Stale):
        noise.save_readings(sample, {stanzas(sample.corpus)[0].pk: parse("aaaa")}, alice)


def test_the_interval_covers_the_truth_although_pairs_go_wrong_together():
    random = Random(0)
    units = [(size * (random.random() < 0.16), size) for size in random.choices(range(1, 9), k=3000)]
    truth = sum(count for count, _ in units) / sum(size for _, size in units)
    rates = [clustered_rate(random.sample(units, 200), sampled=200 / 3000) for _ in range(500)]
    assert 0.92 <= sum(rate["low"] <= truth <= rate["high"] for rate in rates) / 500 <= 0.98


def test_a_sample_without_mistakes_does_not_claim_that_there_are_none():
    rate = clustered_rate([(0, 2)] * 100)
    assert rate["low"] == rate["rate"] == 0 < 0.03 < rate["high"] < 0.05
    assert clustered_rate([(0, 0)]) is None


@pytest.mark.parametrize(("text", "read"), [("it now ends in stone", 2), ("it now ends in bread", 1)])
def test_a_unit_drops_out_of_the_sample_when_an_end_word_is_changed(sample, carla, text, read):
    unit = stanzas(sample.corpus)[0]
    edits.edit(unit.poem, changes.Change("correct", unit.line_ids[3], text), version=unit.poem.version, by=carla)
    assert noise.figures(sample)["read"] == len(noise.corrections(sample)) == read
    assert noise.is_current(sample.readings.get(unit=unit)) == (read == 2)


def test_making_the_readings_gold_leaves_a_later_decision_standing(sample, carla):
    slip, unflagged, _ = stanzas(sample.corpus)
    settle(slip, "abcb", carla)
    noise.adopt(sample, carla)
    assert gold_of(slip) == gold_of(unflagged) == ("abcb", "curator")


def test_making_a_reading_gold_keeps_the_assonances(carla):
    corpus = labelled(("tide alone time stone", "AbAc"))
    sample, (unit,) = noise.draw(corpus, carla), stanzas(corpus)
    noise.save_readings(sample, {unit.pk: parse("-a-a")}, carla)
    noise.adopt(sample, carla)
    assert gold_of(unit) == ("AbAb", "curator")


def test_a_sample_of_the_wrong_kind_of_unit_is_explained(sample, carla):
    with pytest.raises(InputError, match="Only single stanzas"):
        noise.draw(sample.corpus, carla, scope="poem")


def test_a_small_finished_sample_does_not_replace_a_large_one(sample, carla):
    corpus, tiny = sample.corpus, noise.draw(sample.corpus, carla, size=1, seed=7)
    noise.save_readings(tiny, {tiny.readings.get().unit_id: parse("abab")}, carla)
    noise.draw(corpus, carla, seed=8)
    assert [(each.sample, each.read) for each in noise.read_samples(corpus)] == [(sample, 2), (tiny, 1)]
    assert (noise.published_figures(corpus)["read"], noise.published_figures(corpus, tiny.pk)["read"]) == (2, 1)


def test_a_sample_of_the_wrong_kind_is_refused_in_the_form(curator, sample):
    page = curator.post(reverse("noise", args=[sample.corpus_id]), {"size": 33, "scope": "poem", "seed": 1}).text
    assert "Only single stanzas have been annotated" in page
    assert 'value="33"' in page
