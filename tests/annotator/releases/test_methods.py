"""methods.md for each way of making gold: what it must say, and what it must not claim."""

from importlib.metadata import version

import pytest
from django.urls import reverse

from annotator import campaigns
from annotator.accepting import sampling, taking, tenth
from annotator.library import samples
from annotator.models import Basis, Membership
from annotator.models.review import Step
from annotator.releases import prose
from annotator.review import decisions, noise
from annotator.work import guidelines
from corpora.verse import notation
from scoring import versions
from scoring.models import Suggestion
from tests import factories
from tests.annotator.accepting.helpers import accepted, draw, read, read_sample, suggested_corpus, suggestion_for
from tests.annotator.releases.helpers import decide, files, release_of, set_gold, sheet_of, whole_unit


def check(release, *, says, never=()):
    text = release.card["methods"]
    assert [words for words in says if words not in text] == []
    assert [words for words in never if words in text] == []
    assert f"# Methods\n\n{text}\n\n" in files(release)["methods.md"].decode()


def test_a_class(curator, alice, bob, carla):
    corpus = suggested_corpus(6, author="A. Poet", year=1850)
    campaign = factories.campaign_for(corpus, alice, bob, guidelines=guidelines.default_text("en"))
    units, model = factories.stanzas(corpus), versions.active_info().version
    for number, unit in enumerate(units):
        suggested = suggestion_for(unit)
        seen = {"blind": True} if number < 10 else {"shown_scheme": suggested, "shown_model": model}
        factories.annotate(unit, alice, notation.write(suggested), campaign, **seen)
        factories.annotate(unit, bob, "abcd" if number in (0, 3) else notation.write(suggested), campaign, **seen)
    sample = noise.draw(corpus, carla, size=6)
    noise.save_readings(sample, {each.unit_id: suggestion_for(each.unit) for each in sample.readings.all()}, carla)
    factories.run_jobs()
    decide(units[0], carla, "abab")
    release = release_of(corpus)
    kappa = release.card["campaigns"][0]["scheme_kappa"]
    says = [
        "six poems (12 stanzas, 48 lines) in English by one named author, dated 1850",
        "two annotators gave 24 answers on 12 stanzas, of which all were annotated by two or more",
        "on screen for four of the 24 answers (16.7%), and all of those matched it",
        "Abbacus's standard guidelines",
        "On 10 stanzas annotated at least twice without suggestions, exact agreement was 80.0%",
        f"Cohen's κ was {kappa['value']:.2f} on whole schemes (95% CI {kappa['low']:.2f} to {kappa['high']:.2f})",
        "raised on two stanzas; a curator settled one and one remained open",
        "a random six of the 12 stanzas",
        f"Abbacus {version('abbacus')}",
        f"its shipped rhyme model (version {model})",
    ]
    check(release, says=says, never=["unread", "not measured", "not estimated", "spreadsheet"])
    assert "exact agreement was 80.0%" in curator.get(release.get_absolute_url()).text


def test_a_lone_scholar(carla):
    corpus = suggested_corpus(5)
    first, second, *_others = factories.stanzas(corpus)
    read(first, carla, "aaaa")
    read(second, carla, shown=False)
    draw(corpus, carla)
    accepted(corpus, carla, size=3)
    Step.objects.exclude(shown_scheme=None).update(shown_model=versions.active_info().version)
    factories.run_jobs()
    says = [
        "One curator annotated five stanzas directly, with a model's suggestion on screen for four of them",
        "kept three of the suggestions unchanged (75.0%)",
        "No annotation guidelines are recorded",
        "Inter-annotator agreement was not measured",
        "ran on five stanzas",
        "no test of these, whose gold a curator set directly",
        "No separate review",
        "One further sample of suggestions was drawn and not used",
        "was not estimated",
    ]
    left_out = "Suggestions for five stanzas were accepted unread, and are not part of this release"
    check(release_of(corpus), says=[*says, left_out], never=["κ", "campaign", "random sample", "favoured"])
    unread = [
        "five (50.0%) were suggested by a model and accepted unread",
        "sample of three such suggestions, seeing each, and corrected none (error rate 0%, 95% CI 0% to 56.1%;",
    ]
    ticked = release_of(corpus, bases=Basis.values)
    check(ticked, says=[*says, *unread], never=["not part of"])
    page = " ".join(files(ticked)["datacard.html"].decode().split())
    assert all(words in page for words in ("that nobody has read: 5.", "0/3", "56.1%", "Not used"))


def test_a_scholar_with_a_blind_tenth_and_a_co_author(carla, alice, dora):
    corpus = suggested_corpus(6)
    units = factories.stanzas(corpus)
    for unit in units:
        read(unit, carla)
    campaign = tenth.start(corpus, carla).campaign
    Membership.objects.create(campaign=campaign, user=alice)
    for unit in (unit for unit in units if unit.poem_id in campaign.chosen_poems):
        factories.annotate(unit, alice, notation.write(suggestion_for(unit)), campaign, blind=True)
    sheet = sheet_of(corpus, dora)
    others = [unit for unit in units if unit.poem_id not in campaign.chosen_poems]
    drawn = [unit for unit in units if unit not in others]
    for unit in (others[0], drawn[0]):
        factories.annotate(unit, dora, notation.write(suggestion_for(unit)), sheet=sheet, blind=True)
    factories.annotate(others[1], dora, "aabc", sheet=sheet, blind=True)
    factories.annotate(drawn[1], dora, "aaaa", sheet=sheet, prompted=True)
    decide(others[1], carla, "aabc")
    says = [
        "Of the six poems that a curator had read throughout, five were drawn at random",
        "On these 10 stanzas, exact agreement was 100%",
        "the curator had seen a suggestion for all of them",
        "three schemes without seeing the gold and one scheme with the gold in view",
        # Neither the tenth's stanza nor the curator's later change of mind may raise this.
        "on two stanzas not recorded as a random sample, exact agreement was 50.0%",
    ]
    release = release_of(corpus)
    check(release, says=says, never=["annotation campaign", "was not measured", "Dora", "Alice"])
    assert b"in a blank spreadsheet" in files(release)["datacard.html"]


@pytest.mark.parametrize("undone", [False, True])
def test_a_correction_that_was_changed_back_is_told_as_such(carla, undone):
    corpus = suggested_corpus(3)
    acceptance = draw(corpus, carla, size=3)
    corrected, slipped, _other = (each.unit for each in sampling.checked(acceptance))
    decisions.undo(read(slipped, carla, "aaaa"), carla)
    read_sample(acceptance, carla, wrong=1)
    taking.accept(acceptance, carla)
    if undone:
        decisions.undo(corpus.decisions.get(steps__unit=corrected), carla)
        read(corrected, carla)
    else:
        decide(corrected, carla, notation.write(suggestion_for(corrected)))
    read(next(unit for unit in factories.stanzas(corpus) if not unit.review_steps.exists()), carla)
    decide(next(unit for unit in factories.stanzas(corpus) if not unit.review_steps.exists()), carla, "abcd")
    Step.objects.exclude(shown_scheme=None).update(shown_model=versions.active_info().version)
    says = [
        "kept three of the suggestions unchanged (75.0%); of the one changed, one was later changed back",
        "seeing each, and corrected one",
        "the gold of one further stanza in review",
    ]
    check(release_of(corpus, bases=Basis.values), says=says)


def test_a_correction_across_stanzas_alone_is_not_passed_over(carla):
    corpus = suggested_corpus(1)
    decide(whole_unit(corpus.poems.get()), carla, "ababccdd")
    corpus.decisions.update(kind="read")
    Step.objects.update(shown_scheme=notation.parse("ababaacc"), shown_model=versions.active_info().version)
    check(release_of(corpus), says=["unchanged within stanzas", "was changed for one whole poem"])


@pytest.mark.parametrize("least_sure_first", [True, False])
def test_a_tenth_by_spreadsheet_is_told_once_and_with_what_it_stands_for(curator, carla, dora, least_sure_first):
    corpus = suggested_corpus(10)
    units = factories.stanzas(corpus)[:10]
    Suggestion.objects.update(confidence=0.9)
    Suggestion.objects.filter(unit__in=units).update(confidence=0.5 if least_sure_first else 0.99)
    for unit in units:
        read(unit, carla)
    tenth.start(corpus, carla)
    sheet = sheet_of(corpus, dora)
    for unit in units:
        factories.annotate(unit, dora, notation.write(suggestion_for(unit)), sheet=sheet, blind=True)
    factories.run_jobs()
    release = release_of(corpus)
    says = ["all of the blind ones were for the second annotation", "that had been read, not for all 10"]
    lean = ["favoured poems that are hard", "of the five drawn, all were among the five (of 10) with the least"]
    check(release, says=says + lean * least_sure_first, never=lean * (not least_sure_first))
    assert (release.card["methods"].count("exact agreement"), release.card["campaigns"]) == (1, [])
    review = curator.get(reverse("review", args=[corpus.pk])).context
    facts = release.card["review"]
    assert (facts["checked"], facts["in_training"]) == (review["checked"], review["audit"].seen) == (10, 0)


def test_each_unused_sample_is_reported_once_even_if_it_came_later(carla):
    corpus = suggested_corpus(6)
    draw(corpus, carla)
    for poems in (["poem-0", "poem-1"], ["poem-2", "poem-3"]):
        accepted(corpus, carla, poems=corpus.poems.filter(key__in=poems))
    read_sample(draw(corpus, carla), carla, wrong=1)
    release = release_of(corpus, bases=Basis.values)
    check(release, says=["Two further samples of suggestions were drawn and not used"])
    assert (release.card["methods"].count("not used"), files(release)["datacard.html"].count(b"Not used")) == (1, 2)


@pytest.mark.parametrize(("origin", "credit"), [("", "and how, is not recorded"), ("A seminar", "to “A seminar”")])
def test_imported_gold(db, origin, credit):
    poem = factories.poem(factories.TIDE, schemes=["abab"])
    corpus = factories.corpus_of(poem, as_gold=True, licence="CC0", label_origin=origin)
    says = [
        "one poem (one stanza, four lines)",
        "one source file (“poems.jsonl”). Their terms of use are “CC0”",
        "No sampling procedure is recorded",
        "taken over from the annotation in the source files",
        credit,
        "No separate review",
        "agreement was not measured",
        "no use of its shipped rhyme model",
    ]
    check(release_of(corpus), says=says, never=["a curator", "annotators"])


def test_a_sample_and_a_part_of_its_gold(corpus, alice):
    rules = {"first_year": 2000, "last_year": 2039, "slot_years": 20, "stanzas": 50, "tolerance": 10.0, "seed": 7}
    sample = samples.save(corpus, corpus.poems.values_list("pk", flat=True), name="Drawn", rules=rules)
    factories.run_jobs()
    tide, _night, wheel = factories.stanzas(sample)
    factories.annotate(wheel, alice, "abba", campaigns.create(sample, overlap=1))
    set_gold(tide, "abab")
    set_gold(wheel, "abba", "single")
    says = [
        "drawn from the corpus “Harbour” as a stratified random sample",
        "50 stanzas (±10%) for each 20-year period from 2000 to 2039",
        "Left out is one further poem",
        "cover the whole corpus",
    ]
    check(release_of(sample, bases=["curator"]), says=says)


def test_a_rare_error_is_not_rounded_to_none():
    assert [prose.percent(share) for share in (0, 0.0004, 0.125, 0.9996, 1)] == [
        "0%",
        "0.04%",
        "12.5%",
        "99.96%",
        "100%",
    ]
