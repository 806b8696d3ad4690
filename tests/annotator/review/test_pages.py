import pytest
from django.urls import reverse
from django.utils import timezone
from lxml import html

from annotator.models import Gold
from annotator.models.review import Decision, Reading
from annotator.review import checking, decisions, occurrences
from annotator.review.desk import open_unit
from corpora.models import Corpus
from corpora.verse.notation import parse
from tests import factories
from tests.annotator.review.helpers import codes, ending_in, gold_of, labelled, settle, whole_poem
from tests.factories import annotate, campaign_for, stanzas

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def flagged(db):
    return labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abcb"), ("still hill", "aa"))


def desk_url(unit):
    return reverse("review_unit", args=[unit.poem.corpus_id, unit.pk])


def form(unit, letters, **fields):
    return {"stamp": open_unit(unit).stamp, "base": letters, "shown": letters, "scheme": letters, **fields}


def test_confirming_goes_on_to_the_next_item_and_then_to_the_queue(curator, flagged):
    slip, missed, _ = stanzas(flagged)
    assert curator.post(reverse("review_next", args=[flagged.pk])).url == desk_url(slip)
    assert curator.post(desk_url(slip), form(slip, "abab", action="confirm")).url == desk_url(missed)
    page = curator.post(desk_url(missed), form(missed, "abab", action="confirm"), follow=True)
    assert "No flag is open." in page.text


def test_a_verdict_shows_the_corrected_scheme_and_stores_nothing(curator, flagged):
    unit = stanzas(flagged)[0]
    page = curator.post(desk_url(unit), form(unit, "abba", action="none", first="0", second="3"))
    assert (page.context["typed"], gold_of(unit)) == ("abab", None)


def test_the_queue_is_filtered_by_reason_annotator_and_author(curator, flagged, alice):
    factories.corpus_of(factories.poem(factories.WHEEL, author="Anon"))
    slip, missed, _, doubted = stanzas(flagged)
    annotate(doubted, alice, "abba", campaign_for(flagged), doubt=True)
    checking.check(flagged)

    def listed(**filters):
        return [item.unit for item in curator.get(reverse("review", args=[flagged.pk]), filters).context["page"]]

    assert listed() == listed(annotator="x" * 30, author="\0", page="-") == [slip, missed, doubted]
    assert listed(reason="slip") == [slip]
    assert listed(annotator=alice.pk) == listed(author="Anon") == [doubted]
    assert curator.post(reverse("review_next", args=[flagged.pk]) + "?reason=doubt").url.startswith(desk_url(doubted))


def test_a_unit_without_annotations_can_be_given_gold_and_shows_it_in_its_history(curator, corpus):
    unit = stanzas(corpus)[0]
    assert "Nobody has annotated" in curator.get(desk_url(unit)).text
    curator.post(desk_url(unit), form(unit, "abcd", action="confirm", scheme="xyxy"))
    assert gold_of(unit) == ("abab", "curator")
    assert "By Carla." in curator.get(reverse("unit_history", args=[unit.pk])).text


def test_the_desk_and_history_show_everyones_work_as_text(curator, corpus, alice, bob):
    unit, campaign = stanzas(corpus)[0], campaign_for(corpus, name=MARKUP)
    annotate(unit, alice, "aabb", campaign)
    annotate(unit, alice, "abba", campaign, comment=MARKUP)
    annotate(unit, bob, "abab", campaign)
    checking.check(corpus)
    desk, history = curator.get(desk_url(unit)), curator.get(reverse("unit_history", args=[unit.pk]))
    assert desk.context["letters"][2] == ("side", ["b", "a"], True)
    assert "never seen this poem" in desk.text
    assert all(letters in history.text for letters in ("aabb", "abba", "abab"))
    assert all(MARKUP not in page.text and "&lt;script&gt;" in page.text for page in (desk, history))


def test_a_stale_confirmation_comes_back_with_an_explanation(curator, flagged, alice):
    unit = stanzas(flagged)[0]
    data = form(unit, "abba", action="confirm")
    settle(unit, "abab", alice)
    assert "Alice has changed this gold" in curator.post(desk_url(unit), data, follow=True).text
    assert gold_of(unit) == ("abab", "curator")


@pytest.mark.parametrize("scheme", ["", "aba", "ababa", "ab?b", "\0", "a~z"])
def test_letters_that_do_not_fit_are_explained_and_kept(curator, flagged, scheme):
    unit = stanzas(flagged)[0]
    page = curator.post(desk_url(unit), form(unit, "abba", action="confirm", scheme=scheme))
    assert page.context["error"]
    assert (page.context["typed"], Gold.objects.count()) == (scheme, 0)


@pytest.mark.parametrize("field", ["base", "shown", "verdicts", "first", "pick", "stamp", "action"])
def test_garbage_in_the_desks_form_is_no_server_error(curator, flagged, field):
    unit = stanzas(flagged)[0]
    for garbage in ("\0", "9" * 30, "0-9-rhyme 2-2-none", ""):
        data = form(unit, "abba", action="rhyme", first="0", second="2") | {field: garbage}
        assert curator.post(desk_url(unit), data).status_code in (200, 302, 400)


def test_accepting_and_undoing_from_the_pages(curator, flagged):
    curator.post(reverse("accept_labels", args=[flagged.pk]))
    undo = reverse("undo_decision", args=[flagged.pk, Decision.objects.get().pk])
    assert Gold.objects.count() == 1
    assert undo in curator.get(reverse("decisions", args=[flagged.pk])).text
    curator.post(undo)
    assert Gold.objects.count() == 0


def test_a_sample_is_read_without_letters_scores_or_flags(curator, flagged):
    page = curator.post(reverse("noise", args=[flagged.pk]), {"size": 5, "seed": 1, "scope": "stanza"}, follow=True)
    while reading := page.context.get("reading"):
        assert not any(sign in page.text for sign in ('class="letter"', "marked", "slip", "99%"))
        page = curator.post(page.request["PATH_INFO"], {"scheme": "abab"[: len(reading.line_ids)]}, follow=True)
    assert Reading.objects.filter(scheme=parse("abab")).count() == 2
    assert "3 of 4 pairs" in page.text


def test_a_deleted_corpus_and_another_corpuss_units_are_not_found(curator, flagged):
    unit, other = stanzas(flagged)[0], Corpus.objects.create(name="Other")
    assert curator.get(reverse("review_unit", args=[other.pk, unit.pk])).status_code == 404
    Corpus.objects.filter(pk=flagged.pk).update(deleted_at=timezone.now())
    assert curator.get(reverse("unit_history", args=[unit.pk])).status_code == 404


@pytest.mark.parametrize(("typed", "stored"), [("xaxa", None), ("xyxy", "abab"), ("xaba", "abcb"), ("-a-a", "abcb")])
def test_x_for_unrhymed_lines_is_never_stored_as_a_rhyme(curator, flagged, typed, stored):
    unit = stanzas(flagged)[0]
    page = curator.post(desk_url(unit), form(unit, "abba", scheme=typed, action="confirm"))
    assert gold_of(unit) == (stored and (stored, "curator"))
    assert ("Write - for an unrhymed line" in page.text) == (stored is None)


@pytest.mark.parametrize(("typed", "warned"), [("ABAB", True), ("abAb", False), ("abab", False)])
def test_a_scheme_typed_in_capitals_gets_a_warning(curator, flagged, typed, warned):
    unit = stanzas(flagged)[0]
    page = curator.post(desk_url(unit), form(unit, "abba", scheme=typed, action="type"))
    assert ("nothing rhymes in this scheme" in page.text) == warned


@pytest.mark.parametrize(("own", "noticed"), [(None, True), ("abcb", False), ("abab", False), ("abab a~b", False)])
def test_a_stanzas_pages_show_the_whole_poem_gold_that_is_exported(curator, corpus, carla, own, noticed):
    unit = stanzas(corpus)[0]
    settle(whole_poem(corpus), "ababccdd", carla)
    if own:
        settle(unit, own, carla)
    for url in (desk_url(unit), reverse("unit_history", args=[unit.pk])):
        page = curator.get(url).text
        assert ("The whole poem has gold" in page) == noticed
        assert "no gold yet" not in page
    assert open_unit(unit).first_draft().scheme == parse(own or "abab")


def test_a_preview_that_arrives_after_the_confirmation_does_not_say_that_nothing_was_saved(curator, flagged):
    unit = stanzas(flagged)[0]
    typed = form(unit, "abba", scheme="abab")
    curator.post(desk_url(unit), typed | {"action": "confirm"})
    late = curator.post(desk_url(unit), typed | {"action": "type"}, headers={"HX-Request": "true"})
    assert "HX-Redirect" not in late.headers
    assert "Nothing was saved" not in curator.get(desk_url(unit)).text


def test_a_whole_poems_desk_starts_from_its_gold_with_the_corrected_stanza(curator, corpus, carla):
    whole = whole_poem(corpus)
    settle(whole, "abbaccdd", carla)
    before = form(whole, "abbaccdd", action="confirm")
    settle(stanzas(corpus)[0], "abab", carla)
    assert "Carla has changed this gold" in curator.post(desk_url(whole), before, follow=True).text
    page = curator.get(desk_url(whole))
    assert page.context["typed"] == "ababccdd"
    assert "corrections of these stanzas: 1." in page.text


def send(client, page, action, **fields):
    """Post the desk's form as the page has it."""
    values = dict(html.fromstring(page.text).get_element_by_id("desk").form_values())
    return client.post(page.request["PATH_INFO"], values | {"action": action, **fields})


def text_of(page, selector):
    return [" ".join(element.text_content().split()) for element in html.fromstring(page.text).xpath(selector)]


@pytest.mark.parametrize("actions", [[], ["next"], ["none"], ["reset"], ["rhyme", "reset"]])
def test_an_unannotated_stanza_has_no_scheme_to_confirm(curator, corpus, actions):
    page = curator.get(desk_url(stanzas(corpus)[0]))
    for action in actions:
        page = send(curator, page, action)
    assert 'class="letter"' not in page.text
    assert "Type the scheme first" in send(curator, page, "confirm").text
    assert not Gold.objects.exists()


def test_all_unrhymed_can_be_typed_on_purpose(curator, corpus):
    unit = stanzas(corpus)[0]
    send(curator, curator.get(desk_url(unit)), "confirm", scheme="----")
    assert gold_of(unit) == ("abcd", "curator")


def test_half_typed_letters_outlast_a_button(curator, flagged):
    page = send(curator, curator.get(desk_url(stanzas(flagged)[0])), "next", scheme="ab")
    assert page.context["typed"] == "ab"


@pytest.mark.parametrize("typed", ["", " ", "a"])
def test_an_empty_or_half_typed_reading_is_not_saved(curator, flagged, typed):
    page = curator.post(reverse("noise", args=[flagged.pk]), {"size": 5, "seed": 1, "scope": "stanza"}, follow=True)
    assert curator.post(page.request["PATH_INFO"], {"scheme": typed}).context["error"]
    assert not Reading.objects.filter(scheme__isnull=False).exists()


@pytest.fixture
def bobs_slip(corpus, alice, bob, dora):
    unit, campaign = stanzas(corpus)[0], campaign_for(corpus, overlap=3)
    for student, letters in ((alice, "abab"), (bob, "abba"), (dora, "abab")):
        annotate(unit, student, letters, campaign)
    checking.check(corpus)
    return unit


def test_each_reason_is_shown_once_with_the_people_and_schemes_that_it_is_about(curator, corpus, bobs_slip):
    page = curator.get(desk_url(bobs_slip))
    slip, disagreement = text_of(page, "//ul[@class='reasons']/li")
    assert slip.startswith("A slip: Bob abba The")
    assert disagreement.startswith("Annotators disagree: Alice, Dora abab Bob abba")
    assert text_of(page, "//*[@id='draft']/p") == ["This is the answer of Alice, Dora."]
    assert page.text.count("A slip") == 1
    row = text_of(curator.get(reverse("review", args=[corpus.pk])), "//tbody/tr/td")
    assert row[1:4] == ["A slip", "Bob abba", "abab"]


def test_an_answer_that_was_mended_since_the_check_is_not_called_a_slip(curator, bobs_slip, bob):
    annotate(bobs_slip, bob, "abab", bobs_slip.annotations.first().campaign)
    assert "A slip" not in curator.get(desk_url(bobs_slip)).text


def test_the_proposed_fix_is_labelled_as_such_while_the_slip_keeps_its_own_scheme(curator, flagged):
    page = curator.get(desk_url(stanzas(flagged)[0]))
    assert "doubted by the model" in page.text
    page = send(curator, page, "propose")
    assert text_of(page, "//*[@id='draft']/p") == ["The proposed fix, not saved yet. Changed from abba"]
    assert text_of(page, "//ul[@class='reasons']//*[@class='scheme']") == ["abba"]


def test_the_pair_table_has_the_pairs_that_the_draft_changes(curator, flagged):
    page = send(curator, curator.get(desk_url(stanzas(flagged)[2])), "type", scheme="ab")
    assert text_of(page, "//table[@class='pairs']/tbody/tr") == ["still · hill 1, 2 – rhyme none"]


def test_a_verdict_flags_and_offers_the_same_words_elsewhere_in_the_poem(curator, carla):
    refrain = ending_in("light night")
    corpus = factories.corpus_of(factories.poem(refrain, ending_in("way day night light"), schemes=["aa", "aabb"]))
    checking.check(corpus)
    first, second = stanzas(corpus)
    page = send(curator, curator.get(desk_url(first)), "confirm", scheme="--")
    assert "Fix the same words in 1 other place" in curator.get(page.url).text
    checking.check(corpus)
    assert (codes(second), open_unit(second).proposal) == ({"against_verdict_elsewhere"}, parse("aabc"))
    decision = Decision.objects.get()
    assert [(each.record.unit, each.safe) for each in occurrences.find(decision)] == [(second, True)]
    decisions.undo(decision, carla)
    checking.check(corpus)
    assert codes(second) == set()


def test_two_students_of_one_name_can_be_told_apart(curator, corpus, alice, bob):
    bob.name = alice.name
    bob.save()
    campaign, unit = campaign_for(corpus, alice, bob), stanzas(corpus)[0]
    annotate(unit, alice, "abab", campaign)
    annotate(unit, bob, "abba", campaign)
    factories.run_jobs()
    pages = [desk_url(unit), reverse("review", args=[corpus.pk]), reverse("unit_history", args=[unit.pk])]
    for url in [*pages, unit.get_absolute_url()]:
        assert "Alice (bob)" in curator.get(url).text, url
