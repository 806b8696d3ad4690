import pytest

from annotator import campaigns
from annotator.accepting import taking
from annotator.campaigns import grading, progress
from annotator.counts import loading
from annotator.counts.categories import Source
from annotator.editing import removals
from annotator.gold import reading, standing
from annotator.learning import comparison, planning
from annotator.library import corpus_statistics
from annotator.models import Basis
from annotator.models.review import Item
from annotator.review import checking, decisions, noise
from annotator.review.desk import open_unit
from corpora import texts
from corpora.models import Scope
from corpora.verse import InputError, notation
from scoring import suggestions
from tests import factories
from tests.annotator.accepting.helpers import accepted, read, suggestion_for, unread_units
from tests.annotator.releases.helpers import set_gold, whole_unit
from tests.annotator.review.helpers import codes, correct, gold_of


def bases(poems):
    return sorted(stanza.extra["basis"] for poem in poems for stanza in poem.stanzas if stanza.scheme)


def test_readers_of_gold_leave_it_out_unless_asked(acceptance, verses):
    everything = list(reading.gold_poems(verses, unread=True))
    assert bases(everything) == ["curator"] * 2 + ["unread"] * 6
    assert bases(reading.gold_poems(verses)) == bases(reading.only(everything, ())) == ["curator"] * 2
    assert bases(reading.only(everything, ["unread"])) == ["unread"] * 6
    assert len(reading.standing_gold(verses.poems.all())) == corpus_statistics.compute(verses).from_gold.stanzas == 2
    for source, count in {Source.GOLD: 2, Source.WITH_UNREAD: 8}.items():
        loaded = loading.load([poem.pk for poem in verses.poems.all()], source, None)
        assert len(bases(each.poem for each in loaded)) == count
    work = removals.work_on(verses.poems.values_list("pk", flat=True))
    assert (work.gold, work.own_gold, work.unread_gold) == (8, 2, 6)


def test_it_tests_no_model_grades_no_student_and_keeps_no_poem_from_a_campaign(acceptance, verses, carla):
    trusted = planning.HoldOutOptions(trust_imported=True).trusted
    assert comparison.count_tested(reading.gold_poems(verses, unread=True), trusted) == 2
    campaign = campaigns.create(verses, only_without_gold=True)
    assert {unit.poem_id for unit in unread_units()} == set(campaign.tasks.values_list("poem", flat=True))
    assert len(grading.curators_gold(campaign, verses.poems.all())) == 2
    assert progress.measure(campaign, []).gold <= 2
    with pytest.raises(InputError, match="Nothing has been annotated"):
        noise.draw(verses, carla)


def test_another_answer_ends_it_and_agreeing_answers_replace_it(acceptance, verses, alice, bob):
    unit, campaign = unread_units()[0], factories.campaign_for(verses, alice, bob)
    letters = notation.write(suggestion_for(unit))
    factories.annotate(unit, alice, "abcd", campaign)
    checking.check(verses)
    assert gold_of(unit) is None
    assert "conflict" not in codes(unit)
    factories.annotate(unit, alice, letters, campaign)
    checking.check(verses)
    assert gold_of(unit) == (letters, "unread")
    factories.annotate(unit, bob, letters, campaign)
    checking.recheck(verses)
    checking.check(verses)
    assert gold_of(unit) == (letters, "agreed")
    assert len(unread_units()) == 5
    assert not Item.objects.filter(unit__in=unread_units()).exists()


def test_a_files_equal_scheme_can_still_be_accepted_in_its_place(acceptance, verses, carla, alice):
    unit = unread_units()[0]
    letters = notation.write(suggestion_for(unit))
    factories.annotate(unit, alice, letters)
    checking.check(verses)
    decisions.accept_source_labels(verses, carla)
    assert gold_of(unit) == (letters, "imported")


def test_it_comes_back_when_a_reading_is_undone_but_not_when_that_is_withdrawn(acceptance, verses, carla):
    undone, withdrawn = unread_units()[:2]
    decisions.undo(read(undone, carla, "abcd"), carla)
    read(withdrawn, carla, "abcd")
    decisions.withdraw(withdrawn, carla, seen=open_unit(withdrawn).stamp)
    checking.check(verses)
    assert gold_of(undone) == (notation.write(suggestion_for(undone)), "unread")
    assert gold_of(withdrawn) is None


def test_it_outlasts_an_edit_only_with_the_same_end_words_and_language(acceptance, verses):
    unit = unread_units()[0]
    before, line = gold_of(unit), unit.lines[0]["text"]
    for text, expected in [(f"O {line}", before), (f"{line} again", None), (line, before)]:
        correct(unit, 0, text)
        checking.check(verses)
        assert gold_of(unit) == expected
    verses.poems.update(language="fi")
    checking.recheck(verses)
    checking.check(verses)
    assert unread_units() == []


def test_a_removed_poem_comes_back_as_its_acceptance_stands_by_then(acceptance, verses, carla):
    removal = removals.remove(verses, poem_ids=[unread_units()[0].poem_id], by=carla)
    taking.undo(acceptance, carla)
    removals.restore(removal, by=carla)
    checking.check(verses)
    assert unread_units() == []


def test_a_whole_poem_that_a_person_reads_outranks_its_unread_stanzas(acceptance, verses):
    unit = unread_units()[0]
    whole = whole_unit(unit.poem)
    set_gold(whole, f"{notation.write(suggestion_for(unit))}wxyz" if unit.position == 0 else "abcdefgh", "imported")
    found = standing.of_unit(unit, unread=True)
    assert (found.basis, found.from_poem) == ("imported", True)
    checking.recheck(verses)
    checking.check(verses)
    assert gold_of(unit) is None


def test_any_gold_of_a_stanza_outranks_its_unread_poem_and_an_answer_holds_that_back(verses, carla, alice):
    texts.add_whole_units(verses.poems.all())
    suggestions.make(verses.poems.all())
    accepted(verses, carla, scope=Scope.POEM)
    corrected, answered = unread_units()
    set_gold(corrected.poem.units.get(scope=Scope.STANZA, position=0), "abcd", Basis.ASSISTED)
    ((_text, poem),) = reading.gold_texts(verses.poems.filter(pk=corrected.poem_id), unread=True)
    assert (poem.scheme.groups[:4], bases([poem])) == ((0, 1, 2, 3), ["assisted", "unread"])
    (only_unread,) = reading.only([poem], ["unread", "curator"])
    assert (only_unread.scheme, bases([only_unread])) == (None, ["unread"])

    stanza = answered.poem.units.get(scope=Scope.STANZA, position=0)
    factories.annotate(stanza, alice, "abcd", factories.campaign_for(verses, alice))
    checking.check(verses)
    assert unread_units() == [corrected]
