"""A blind tenth and a spreadsheet raise flags against a curator's gold, and leave the gold to the curator."""

import pytest
from django.urls import reverse

from annotator.accepting import tenth
from annotator.gold import standing
from annotator.models import Gold, GoldChange
from annotator.models.review import Decision
from annotator.review import checking, decisions, queue
from annotator.review.desk import open_unit
from corpora import texts
from corpora.verse import notation
from scoring import suggestions
from tests import factories
from tests.annotator.accepting.helpers import accepted, read, suggested_corpus, unread_units
from tests.annotator.review.helpers import codes, correct, gold_of, settle, whole_poem
from tests.annotator.sheets.helpers import download, send_back


@pytest.fixture
def made(carla):
    """A tenth by stanza of five poems. Carla has read the first as a whole, as abab ccdd."""
    corpus = suggested_corpus(5)
    whole = whole_poem(corpus)
    suggestions.make(corpus.poems.all())
    read(whole, carla, "ababccdd")
    for unit in factories.stanzas(corpus)[2:]:
        read(unit, carla)
    return tenth.start(corpus, carla)


def answer(made, person, unit, letters, **fields):
    factories.annotate(unit, person, letters, made.campaign, blind=True, **fields)
    checking.check(made.campaign.corpus)


def flagged(corpus):
    return {item.unit: set(item.codes.split()) for item in queue.open_items(corpus)}


def test_a_tenth_makes_no_gold_under_a_whole_poem_even_after_an_undo(made, carla, alice):
    corpus = made.campaign.corpus
    first, second, *_rest = factories.stanzas(corpus)
    history = GoldChange.objects.count()
    answer(made, alice, first, "abab")
    assert (standing.of_unit(first).basis, GoldChange.objects.count(), flagged(corpus)) == ("curator", history, {})

    decisions.undo(Decision.objects.earliest("pk"), carla)
    send_back(corpus, download(corpus, None, "aabb", blank=True))
    assert not Gold.objects.filter(unit__poem=first.poem_id).exists()
    assert flagged(corpus) == {first: {"sheet_without_gold"}, second: {"sheet_without_gold"}}


def test_each_difference_is_one_flag_and_settling_it_leaves_the_kappa(made, carla, alice, client):
    corpus = made.campaign.corpus
    in_whole, doubted, by_stanza, *_rest = factories.stanzas(corpus)
    answer(made, alice, in_whole, "abac")
    answer(made, alice, doubted, "aabb", doubt=True)
    answer(made, alice, by_stanza, "abcd")
    assert flagged(corpus) == {in_whole: {"sheet"}, doubted: {"sheet_comment"}, by_stanza: {"sheet"}}
    desk = open_unit(in_whole)
    assert [notation.write(each) for each in (desk.start, desk.proposal)] == ["abab", "abac"]

    before = tenth.result(made).agreement
    for unit, letters in [(in_whole, "abac"), (doubted, "aabb"), (by_stanza, "aabb")]:
        settle(unit, letters, carla)
    correct(by_stanza, 0, "another line that ends in light")
    checking.check(corpus)
    assert flagged(corpus) == {}
    assert tenth.result(made).agreement["scheme_kappa"].value == before["scheme_kappa"].value
    client.force_login(carla)
    page = client.get(reverse("blind_tenth_result", args=[corpus.pk, made.pk])).text
    assert "Cohen’s kappa on whole schemes" in page
    assert f"Kappa on rhyme pairs: <b>{before['link_kappa'].value:.3f}" in page

    decisions.undo(Decision.objects.latest("pk"), carla)
    checking.check(corpus)
    assert flagged(corpus) == {by_stanza: {"sheet"}}


def test_a_tenth_is_no_campaign_for_a_files_schemes_or_the_workbench(made, carla, client):
    corpus = made.campaign.corpus
    unlabelled = texts.load(corpus.poems.all())[0].stanzas[0]
    decisions.undo(Decision.objects.earliest("pk"), carla)
    factories.annotate(unlabelled, carla, "abab")
    checking.check(corpus)
    decisions.accept_source_labels(corpus, carla)
    assert gold_of(unlabelled) == ("abab", "imported")
    client.force_login(carla)
    assert "A campaign is open" not in client.get(reverse("work_through", args=[corpus.pk])).text


def test_a_sheets_correction_under_a_whole_poem_is_one_flag(made, alice):
    corpus = made.campaign.corpus
    first, second, *_rest = factories.stanzas(corpus)
    answer(made, alice, first, "abac")
    answer(made, alice, second, "aabb")
    send_back(corpus, download(corpus, "abac", "aabc"))
    assert flagged(corpus) == {first: {"sheet"}, second: {"sheet"}}


def test_a_tenths_answer_leaves_unread_gold_standing(made, carla, alice):
    corpus = made.campaign.corpus
    for decision in Decision.objects.order_by("-pk")[:3]:
        decisions.undo(decision, carla)
    accepted(corpus, carla)
    (unit,) = unread_units()
    history = GoldChange.objects.count()
    answer(made, alice, unit, "aaaa")
    assert (GoldChange.objects.count(), flagged(corpus)) == (history, {unit: {"sheet"}})


def test_a_curators_gold_is_not_called_imported(made, carla, alice, client):
    corpus = made.campaign.corpus
    factories.annotate(factories.stanzas(corpus)[0], alice, "abac", factories.campaign_for(corpus, alice))
    checking.check(corpus)
    whole = whole_poem(corpus)
    assert codes(whole) == {"poem_against_stanza"}
    client.force_login(carla)
    for path in (reverse("review", args=[corpus.pk]), reverse("review_unit", args=[corpus.pk, whole.pk])):
        page = client.get(path).text
        assert "ababccdd" in page
        assert "Imported gold" not in page


@pytest.mark.parametrize("letters", [None, "aaaa"])
def test_the_desk_starts_from_unread_gold(acceptance, verses, letters):
    unit = unread_units()[0]
    rows = download(verses)
    row = rows[factories.stanzas(verses).index(unit)]
    row |= {"scheme": letters} if letters else {"comment": "Only an eye rhyme?"}
    send_back(verses, rows)
    draft = open_unit(unit).first_draft()
    assert (notation.write(draft.scheme), "unread") == gold_of(unit)
    assert (draft.blank, draft.pair is None) == (False, letters is None)
