import json

import pytest
from django.urls import reverse
from django.utils import translation

from annotator import gold, importing
from annotator.agreement import MEASURES, Figure, Reason
from annotator.campaigns import anchoring, comparing, figure_words, grading, members, rules
from annotator.campaigns.comparing import Selection
from annotator.models import Basis
from annotator.templatetags import agreement as tags
from corpora.formats import SourceFile
from corpora.models import Corpus
from corpora.verse import Scheme, notation
from scoring.models import Suggestion
from tests import factories
from tests.annotator.campaigns.helpers import class_of, csv_rows, member, numbered_poems, right, work
from tests.shared import SHARED, needs_shared

BENCH = SHARED / "bench" / "two-annotators"


def page(client, campaign, name="agreement", **query):
    return client.get(reverse(name, args=[campaign.pk]), query)


def suggest(corpus, letters=right, version="m1"):
    Suggestion.objects.all().delete()
    Suggestion.objects.bulk_create(
        Suggestion(
            unit=unit, text_revision=1, model_version=version, scheme=notation.parse(letters(unit)), confidence=1
        )
        for unit in factories.stanzas(corpus)
    )


def wrong_when_blind(campaign):
    blind = set(campaign.tasks.filter(blind=True).values_list("poem", flat=True))
    return lambda unit: "abcb" if unit.poem_id in blind and not unit.position else right(unit)


@needs_shared
@pytest.mark.parametrize("language", ["de", "en", "fr", "cs", "ru"])
def test_the_page_and_its_csv_give_the_published_figures(curator, alice, language):
    """One person's copy is the source file, and the other's is answered in the campaign."""
    corpus = Corpus.objects.create(name=language)
    importing.import_files(
        corpus, [importing.Item(SourceFile("a.jsonl", (BENCH / f"{language}-a.jsonl").read_bytes()))]
    )
    campaign = class_of(corpus, alice, blind_percent=100, count_source_labels=True)
    poems = map(json.loads, (BENCH / f"{language}-b.jsonl").read_text("utf-8").splitlines())
    schemes = [Scheme(stanza["groups"]) for poem in poems for stanza in poem["stanzas"]]
    letters = dict(zip(factories.stanzas(corpus), map(notation.write, schemes), strict=True))
    work(campaign, alice, letters.get)

    expected = json.loads((BENCH / "expected.json").read_text())[language]
    shown, rows = page(curator, campaign), csv_rows(page(curator, campaign, "agreement_csv"))
    assert f"{expected['scheme_kappa']:.3f}" in shown.text
    stanzas = expected.pop("stanzas")
    for agreement in (shown.context["pooled"], shown.context["pairs"][0].agreement):
        assert agreement.stanzas == stanzas
        assert {code: agreement[code].value for code in expected} == pytest.approx(expected, abs=1e-9)
    values = {row["measure"]: float(row["value"]) for row in rows if row["measure"] in expected}
    assert values == pytest.approx(expected, abs=1e-9)


def test_the_headline_uses_blind_answers_only_and_the_switch_says_what_else_it_shows(curator, anthology, alice, bob):
    campaign = class_of(anthology, alice, bob, calibration_poems=1)
    suggest(anthology)
    work(campaign, alice), work(campaign, bob, wrong_when_blind(campaign))
    blind, everything = page(curator, campaign), page(curator, campaign, answers="all")
    assert (blind.context["pooled"].stanzas, blind.context["pooled"]["exact"].value) == (10, 0.5)
    assert (everything.context["pooled"].stanzas, everything.context["pooled"].disputed) == (42, 5)
    assert "do not publish" in everything.text
    assert "do not publish" not in blind.text
    assert page(curator, campaign, answers="calibration").context["pooled"].stanzas == 2
    assert {row["answers"] for row in csv_rows(page(curator, campaign, "agreement_csv", answers="all"))} == {"all"}


def test_two_who_share_too_few_get_a_count_until_the_minimum_is_lowered(curator, anthology, alice, bob):
    campaign = class_of(anthology, alice, bob)
    work(campaign, alice), work(campaign, bob, wrong_when_blind(campaign))
    few = page(curator, campaign)
    assert (few.context["pairs"], few.context["below_minimum"]) == ([], 1)
    assert "– <small>10</small>" in " ".join(few.text.split())
    assert "0.33 <small>10</small>" in " ".join(page(curator, campaign, minimum=10).text.split())


def test_the_heat_map_leads_to_the_stanzas_in_dispute(curator, anthology, alice, bob):
    campaign = class_of(anthology, alice, bob)
    work(campaign, alice), work(campaign, bob, wrong_when_blind(campaign))
    cell = page(curator, campaign).context["heat_map"][0][1][1]
    disputes = curator.get(f"{reverse('disagreements', args=[campaign.pk])}?{cell.query}").context["disputes"]
    assert len(disputes) == 5
    sides = [(answer.annotator, notation.write(scheme)) for answer, scheme in disputes[0].sides]
    assert (sides, disputes[0].lines) == ([(alice, "abab"), (bob, "abcb")], [0, 2])


def test_a_prompted_correction_does_not_raise_agreement(anthology, carla, alice, bob):
    campaign = class_of(anthology, alice, bob, blind_percent=100)
    work(campaign, alice, poems=1)
    unit = work(campaign, bob, lambda unit: "aaaa", poems=1)[0]
    members.send_back(member(campaign, bob), unit.pk, "Again", by=carla)
    assert comparing.choose_answers(campaign, Selection.BLIND).left_out == {"returned": 1}
    work(campaign, bob, poems=1)
    comparison = comparing.compare(campaign, Selection.BLIND)
    assert (comparison.report.pooled.disputed, comparison.sample.prompted) == (2, 1)


def test_skips_work_set_aside_and_other_campaigns_are_left_out(anthology, carla, alice, bob, dora):
    campaign = class_of(anthology, alice, bob, dora, overlap=3, blind_percent=100)
    work(campaign, alice, poems=1), work(campaign, dora, poems=1)
    work(campaign, bob, lambda unit: "aabb" if unit.position else None, poems=1)
    work(class_of(anthology, bob, blind_percent=100), bob)
    members.set_aside(member(campaign, dora), by=carla)
    sample = comparing.choose_answers(campaign, Selection.BLIND)
    assert (len(sample.answers), sample.alone, sample.left_out) == (3, 1, {"set_aside": 2, "skipped": 1})


def test_source_labels_count_only_if_the_campaign_says_so_and_without_unasked_assonance(alice):
    campaign = class_of(factories.corpus_of(*numbered_poems(5, schemes=["abab", "aabb a~b"])), alice)
    work(campaign, alice)
    assert comparing.compare(campaign, Selection.ALL).report.pooled.stanzas == 0
    rules.change(campaign, count_source_labels=True)
    pooled = comparing.compare(campaign, Selection.ALL).report.pooled
    assert (pooled.stanzas, pooled.disputed) == (10, 0)
    assert comparing.compare(campaign, Selection.BLIND).sample.from_source == 2


def test_the_csv_has_pseudonyms_unless_names_are_asked_for(curator, anthology, alice, bob):
    campaign = class_of(anthology, alice, bob)
    work(campaign, alice, poems=1), work(campaign, bob, poems=1)
    assert csv_rows(page(curator, campaign, "agreement_csv", answers="all"))[-1]["annotator1"] == alice.pseudonym
    assert csv_rows(page(curator, campaign, "agreement_csv", answers="all", names=1))[-1]["annotator1"] == "Alice"


def test_an_undefined_figure_says_why(curator, anthology, alice, bob):
    campaign = class_of(anthology, alice, bob)
    assert "No blind stanza has two answers yet" in page(curator, campaign).text
    work(campaign, alice, lambda unit: "abab"), work(campaign, bob, lambda unit: "abab")
    assert "cannot be told from chance" in page(curator, campaign).text


@translation.override("en")
def test_every_measure_and_reason_has_words_for_the_page():
    assert set(figure_words.MEASURES) == set(MEASURES)
    assert set(figure_words.REASONS) == set(Reason)
    assert (tags.decimal(-0.0004), tags.interval(Figure(0.1, -0.25, 0.5))) == ("0.00", "−0.25 to 0.50")


@pytest.mark.parametrize(
    ("kappa", "said", "unsaid"),
    [
        (Figure(0.9, 0.85, 0.95), ["90% of the way", "thumb, 0.80 or more", "between 0.85 and 0.95"], "too wide"),
        (Figure(0.799, 0.7, 0.9), ["kappa of 0.80", "thumb, 0.80 or more", "too wide"], "cautious"),
        (Figure(0.7, interval_reason=Reason.FEW_POEMS), ["cautious", "cannot be said", "five poems"], "between"),
        (Figure(-0.1, -0.3, 0.1), ["no more than by chance", "too low"], "of the way"),
        (Figure(reason=Reason.ONE_SCHEME), ["cannot be told from chance"], "A kappa of"),
        ({"value": 0.5, "low": None, "high": None, "reason": "few_poems"}, ["50% of the way", "five poems"], "between"),
    ],
)
@translation.override("en")
def test_a_kappa_says_what_its_size_means_and_how_sure_it_is(kappa, said, unsaid):
    text = tags.kappa_meaning(kappa)
    assert [part for part in said if part not in text] == []
    assert unsaid not in text


def test_anchoring_is_the_rate_of_matching_when_shown_less_that_when_hidden(curator, anthology, alice):
    campaign = class_of(anthology, alice, calibration_poems=1)
    suggest(anthology)
    work(campaign, alice, wrong_when_blind(campaign))
    rates = anchoring.estimate(campaign).rates
    assert (rates.shown_answers, rates.hidden_answers, rates.difference.value) == (32, 8, 0.5)
    assert "+50.0" in page(curator, campaign, "campaign").text
    suggest(anthology, version="m2")
    assert anchoring.estimate(campaign).other_model == 32


def test_accuracy_is_against_a_curators_gold_only(curator, anthology, alice):
    campaign = class_of(anthology, alice)
    units = work(campaign, alice, lambda unit: "abab", poems=2, seconds=4)
    golds = [("abab a~b", Basis.CURATOR), ("aabb", Basis.CURATOR), ("abab", Basis.SINGLE), ("abab", Basis.IMPORTED)]
    gold.assign([(unit, notation.parse(letters), basis) for unit, (letters, basis) in zip(units, golds, strict=True)])
    (row,) = csv_rows(page(curator, campaign, "campaign_progress"))
    columns = ("name", "submitted", "median_seconds", "adjudicated", "accuracy")
    assert [row[name] for name in columns] == ["Alice", "4", "4.0", "2", "0.5"]
    assert [answer.unit for answer in grading.answers(campaign, grading.AnswerFilter.UNLIKE_GOLD)] == [units[1]]


def test_what_a_curator_does_is_not_a_students_last_answer(corpus, carla, alice):
    campaign = class_of(corpus, alice)
    work(campaign, alice)
    who = member(campaign, alice)
    last = grading.records(campaign, [who])[0].last_saved
    members.set_aside(who, by=carla)
    assert grading.records(campaign, [who])[0].last_saved == last
    members.restore(who, by=carla)
    assert last and grading.records(campaign, [who])[0].last_saved == last
