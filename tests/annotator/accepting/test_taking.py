import json

import pytest

from annotator.accepting import candidates, facts, sampling, taking
from annotator.models import Gold
from corpora import jobs
from corpora.models import Scope
from corpora.verse import InputError
from scoring import versions
from scoring.models import Suggestion
from tests import factories
from tests.annotator.accepting.helpers import (
    accepted,
    draw,
    read,
    read_sample,
    suggested_corpus,
    suggestion_for,
    unread_units,
)
from tests.annotator.review.helpers import correct, gold_of


def outside_sample(acceptance):
    sampled = [each.unit for each in sampling.checked(acceptance)]
    return [unit for unit in factories.stanzas(acceptance.corpus) if unit not in sampled]


def test_the_rest_is_accepted_only_after_its_sample_and_the_facts_stay(verses, carla):
    acceptance = draw(verses, carla, size=4)
    with pytest.raises(InputError, match="Still to read: 4"):
        taking.accept(acceptance, carla)
    read_sample(acceptance, carla, wrong=1)
    assert taking.count_rest(acceptance) == 4
    taking.accept(acceptance, carla)
    assert unread_units() == outside_sample(acceptance)
    assert all(unit.gold.scheme == suggestion_for(unit) for unit in unread_units())
    with pytest.raises(InputError, match="closed"):
        taking.accept(acceptance, carla)

    read_sample(acceptance, carla)  # taking the correction back afterwards must not improve the figure
    (found,) = json.loads(json.dumps(facts.acceptances(verses)))
    assert [found[key] for key in ("accepted", "standing", "sample_size", "wrong_units")] == [4, 4, 4, 1]
    assert found["unit_error"] == pytest.approx({"rate": 0.25, "low": 0.0456, "high": 0.6994}, abs=1e-4)
    # One rhyme throughout adds four false pairs to a quatrain's two.
    assert (found["pair_error"]["count"], found["pair_error"]["pairs"]) == (4, 24)
    assert found["model_version"] == versions.active_info().version


def test_only_sure_suggestions_in_a_known_language_for_untouched_lines_are_offered(verses, carla, alice):
    unsure, decided, answered, outdated, *free = factories.stanzas(verses)
    suggested_corpus(1, first=4, language="fi")
    factories.corpus_of(factories.poem(factories.TIDE, ["one line alone"], schemes=["abab"], id="labelled"))
    Suggestion.objects.update(confidence=0.9)
    Suggestion.objects.filter(unit=unsure).update(confidence=0.89)
    Suggestion.objects.filter(unit=outdated).update(model_version="earlier")
    read(decided, carla)
    factories.annotate(answered, alice, "abab", factories.campaign_for(verses, alice))

    found = candidates.overview(verses.poems.all(), Scope.STANZA, versions.active_info().version)
    assert found[:3] == (8, 2, 1)
    assert [offer.taken for offer in found.offers] == [0, 0, 4, 5, 5, 5]
    acceptance = accepted(verses, carla, threshold=0.9)
    assert unread_units() == [unit for unit in outside_sample(acceptance) if unit in free]


def test_nothing_is_taken_that_the_sample_does_not_stand_for(verses, carla):
    acceptance = draw(verses, carla, poems=verses.poems.exclude(pk=verses.poems.earliest("pk").pk))
    read_sample(acceptance, carla)
    _unsearched, _also, edited, since_read, *rest = outside_sample(acceptance)
    read(since_read, carla, "abcd")
    correct(edited, 0, "a new line ends in sea")
    suggested_corpus(1, first=4)
    taking.accept(acceptance, carla)
    assert unread_units() == rest
    assert gold_of(since_read) == ("abcd", "curator")


def test_a_sample_says_nothing_of_another_model_and_needs_a_rest(verses, carla):
    with pytest.raises(InputError, match="no more than the sample"):
        draw(verses, carla, size=8)
    acceptance = draw(verses, carla)
    read_sample(acceptance, carla)
    verses.acceptances.update(model_version="earlier")
    with pytest.raises(InputError, match="Another model"):
        taking.accept(acceptance, carla)


def test_a_sample_that_was_drawn_again_stays_on_record(verses, carla):
    first = draw(verses, carla)
    read_sample(first, carla, wrong=2)
    accepted(verses, carla)
    read_sample(first, carla)
    with pytest.raises(InputError, match="closed"):
        taking.accept(first, carla)
    (earlier,) = facts.acceptances(verses)[0]["earlier_samples"]
    assert (earlier["read"], earlier["wrong_units"]) == (2, 2)


def test_undo_and_redo_leave_what_was_read_meanwhile(acceptance, carla):
    before_undo, before_redo, *rest = unread_units()
    read(before_undo, carla, "abcd")
    taking.undo(acceptance, carla)
    assert (unread_units(), Gold.objects.count(), facts.acceptances(acceptance.corpus)) == ([], 3, [])
    read(before_redo, carla, "aaaa")
    Suggestion.objects.all().delete()
    taking.redo(acceptance, carla)
    assert unread_units() == rest
    assert [gold_of(before_undo), gold_of(before_redo)] == [("abcd", "curator"), ("aaaa", "curator")]
    (found,) = facts.acceptances(acceptance.corpus)
    assert (found["accepted"], found["standing"]) == (6, 4)


def test_a_unit_that_two_acceptances_took_is_counted_once(acceptance, verses, carla):
    taking.undo(acceptance, carla)
    later = accepted(verses, carla)
    taking.redo(acceptance, carla)
    assert [each["standing"] for each in facts.acceptances(verses)] == [4]
    taking.undo(later, carla)
    assert [(each["id"], each["standing"]) for each in facts.acceptances(verses)] == [(acceptance.pk, 4)]


def test_a_large_rest_is_a_job_that_can_be_stopped_resumed_and_overtaken(verses, carla, monkeypatch):
    monkeypatch.setattr(taking, "_INLINE_UNITS", 0)
    monkeypatch.setattr("annotator.campaigns.planning._BATCH", 2)
    acceptance = accepted(verses, carla)
    assert (acceptance.finished, unread_units()) == (False, [])

    def stop_after_one_batch(done, total):
        if done:
            raise jobs.Cancelled

    with pytest.raises(jobs.Cancelled):
        taking.carry_out(acceptance, stop_after_one_batch)
    jobs.cancel(acceptance.job)
    assert facts.acceptances(verses)[0]["standing"] == len(unread_units()) == 2
    taking.resume(acceptance, carla)
    taking.undo(acceptance, carla)
    jobs.execute(acceptance.job_id, may_retry=False)
    assert unread_units() == []
    taking.redo(acceptance, carla)
    jobs.execute(acceptance.job_id, may_retry=False)
    acceptance.refresh_from_db()
    assert (acceptance.finished, len(unread_units())) == (True, 6)
