from itertools import count

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Gold
from annotator.models.review import Decision, Reading
from annotator.review import checking, decisions, noise
from corpora.verse.notation import parse
from tests import factories
from tests.annotator.review.helpers import gold_of, labelled, settle
from tests.browser.helpers import log_in, serious_problems
from tests.factories import annotate, campaign_for, stanzas

ALEXANDRINES = [
    "Wann ſchwartzer Wolcken Schwarm den muͤden Wandrer ſchrecket/",
    "Und durch den wuͤſten Wald kein Schimmer weiter dringt/",
    "Wann ſchwerer Schlummer ſchon die ſtummen Doͤrfer decket/",
    "Und nur der Waͤchter noch vom hohen Thurme ſingt/",
    "Dann ſchreib ich manchen Brief bey ſchwachem Lampenſcheine/",
    "Und weiß doch nimmermehr/ wer ihn am Morgen traͤgt;",
    "Der Wind ſtreicht um das Hauß/ der Regen waͤſcht die Steine/",
    "Biß daß die Glocke mir die letzte Stunde ſchlaͤgt.",
]
_minutes = count()


def rest(page):
    """Move the page's clock on, and stop it: keys that follow come after a pause, and all at one moment."""
    page.wait_for_load_state()
    page.clock.set_fixed_time(2_000_000_000 + 60 * next(_minutes))


def press(page, *keys, then):
    rest(page)
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text(then)


def hold_back_replies(page):
    """Keep htmx's requests from the server, as on a slow connection. Returns the list that they wait in."""
    held = []
    page.route("**/*", lambda route: held.append(route) if "hx-request" in route.request.headers else route.fallback())
    return held


def let_through(page, held):
    while not held:
        page.wait_for_timeout(20)
    with page.expect_response(lambda response: response.request == held[-1].request):
        held[-1].continue_()
    held.clear()
    expect(page.locator(".htmx-request")).to_have_count(0)


def desk_url(live_server, unit):
    return live_server.url + reverse("review_unit", args=[unit.poem.corpus_id, unit.pk])


@pytest.fixture
def alexandrines(carla, alice, bob, dora):
    """A stanza with three answers, one of them a slip, in a corpus that has decisions to undo and to redo."""
    poem = factories.poem(ALEXANDRINES, factories.TIDE, factories.NIGHT, language="de", title="Nachtgedancken")
    corpus = factories.corpus_of(poem)
    unit, second, third = stanzas(corpus)
    campaign = campaign_for(corpus, overlap=3)
    for student, letters in ((alice, "ababcdcd"), (bob, "ababcddc"), (dora, "ababcdcd")):
        annotate(unit, student, letters, campaign)
    checking.check(corpus)
    settle(second, "abab", carla)
    decisions.undo(settle(third, "aabb", carla), carla)
    return unit


def test_a_curator_works_through_the_queue_by_keyboard(live_server, page, carla):
    corpus = labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abcb"), ("tide side", "ab"))
    slip, missed, other = stanzas(corpus)
    log_in(page, live_server, carla).goto(live_server.url + reverse("review", args=[corpus.pk]))
    press(page, "Enter", then="Why it is flagged")
    assert serious_problems(page) == []
    # Enter comes before the verdict's answer, and must wait for it.
    press(
        page,
        "n" if "rhyme" in page.locator(".pairs [aria-current]").inner_text() else "r",
        "Enter",
        then="1 other place",
    )
    assert gold_of(slip) == ("abab", "curator")
    press(page, "o", then="Other occurrences")
    press(page, "Enter", then="Applied a fix")
    assert gold_of(other) == ("aa", "curator")
    press(page, "t", *"abab", then="Changed from abcb")
    press(page, "Enter", then="No flag is open.")
    assert gold_of(missed) == ("abab", "curator")
    press(page, "u", then="Undone: Confirmed abab")
    assert gold_of(missed) is None
    press(page, "y", then="Redone: Confirmed abab")
    assert gold_of(missed) == ("abab", "curator")
    press(page, "u", then="Undone: Confirmed abab")
    press(page, "p", then="Changed from abcb")


def test_a_curator_reads_a_sample_by_keyboard(live_server, page, carla):
    corpus = labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abab"))
    log_in(page, live_server, carla).goto(live_server.url + reverse("noise", args=[corpus.pk]))
    page.get_by_role("button", name="Draw and start reading").click()
    expect(page.locator("#scheme")).to_be_focused()
    press(page, *"abab", "Enter", then="2 of 2")
    expect(page.locator("#scheme")).to_be_focused()
    press(page, *"abab", then="2 of 2")
    expect(page.locator(".letter")).to_have_text(list("abab"))
    press(page, "Enter", then="2 of 4 pairs")
    assert Reading.objects.filter(scheme=parse("abab")).count() == 2
    assert serious_problems(page) == []


def test_enter_on_an_unannotated_stanza_asks_for_its_scheme(live_server, page, carla, corpus):
    unit = stanzas(corpus)[0]
    log_in(page, live_server, carla).goto(desk_url(live_server, unit))
    press(page, "Enter", then="Nobody has annotated")
    expect(page.locator("#scheme")).to_be_focused()
    press(page, *"--", "Enter", then="Lines that still need a letter: 2.")
    assert gold_of(unit) is None
    press(page, *"--", "Enter", then="This is the gold.")
    assert gold_of(unit) == ("abcd", "curator")


def test_a_doubled_or_held_key_acts_once(live_server, page, carla):
    corpus = labelled(("tide alone side stone", "abba"), ("light deep night sleep", "abcb"), ("way day", "ab"))
    first, second, third = stanzas(corpus)
    settle(third, "aa", carla)
    log_in(page, live_server, carla).goto(desk_url(live_server, first))
    for key, then, standing in (("Enter", "ends in light", 2), ("u", "Undone:", 1)):
        press(page, key, then=then)
        page.wait_for_load_state()
        page.keyboard.down(key)  # the second of a double press
        rest(page)
        page.keyboard.down(key)  # and then it is held
        page.keyboard.up(key)
        # The desk takes no further key once it has sent its form.
        press(page, "p", then="The proposed fix, not saved yet.")
        assert Decision.objects.filter(undone_at=None).count() == standing
    assert [gold_of(unit) for unit in (first, second, third)] == [None, None, ("aa", "curator")]


def test_no_run_of_keys_undoes_many_schemes(live_server, page, carla):
    corpus = labelled(("still hill", "aa"), ("way day", "aa"))
    decisions.accept_source_labels(corpus, carla)
    log_in(page, live_server, carla).goto(live_server.url + reverse("review", args=[corpus.pk]))
    press(page, "u", then="Undo this decision?")
    press(page, "u", "y", "Enter", then="No flag is open.")
    assert Gold.objects.count() == 2
    press(page, "u", then="Undo this decision?")
    page.get_by_role("button", name="Yes, undo it").click()
    expect(page.locator("main")).to_contain_text("Undone: Accepted 2 schemes")
    press(page, "y", then="Schemes that it sets again: 2.")
    page.get_by_role("button", name="Yes, redo it").click()
    expect(page.locator("main")).to_contain_text("Redone: Accepted 2 schemes")
    assert Gold.objects.count() == 2


@pytest.mark.parametrize("place", ["desk", "reading"])
def test_the_cursor_stays_while_slow_previews_come_back(live_server, page, carla, place):
    corpus = labelled(("tide alone side stone", "abba"))
    reading = reverse("noise_reading", args=[corpus.pk, noise.draw(corpus, carla).pk, 1])
    log_in(page, live_server, carla)
    page.goto(desk_url(live_server, stanzas(corpus)[0]) if place == "desk" else live_server.url + reading)
    held = hold_back_replies(page)
    page.locator("#scheme").fill("")
    for keys in (["a", "b"], ["b", "ArrowLeft"], ["a"]):
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_timeout(300)
        let_through(page, held)
    expect(page.locator("#scheme")).to_have_value("abab")
    expect(page.locator(".letter")).to_have_text(list("abab"))
    assert page.locator("#scheme").evaluate("field => field.selectionStart") == 3


def test_typing_goes_on_at_the_end_of_a_reading_that_came_back_with_an_error(live_server, page, carla):
    corpus = labelled(("tide alone side stone", "abba"))
    reading = reverse("noise_reading", args=[corpus.pk, noise.draw(corpus, carla).pk, 1])
    log_in(page, live_server, carla).goto(live_server.url + reading)
    expect(page.locator("#scheme")).to_be_focused()
    with page.expect_navigation():
        press(page, *"a b a", "Enter", then="Each line needs one letter.")
    expect(page.locator("#scheme")).to_be_focused()
    page.keyboard.press("b")
    expect(page.locator("#scheme")).to_have_value("a b ab")


def test_letters_typed_while_a_verdict_is_on_its_way_are_kept_and_update_the_pairs(live_server, page, carla):
    unit = stanzas(labelled(("tide alone side stone", "abba")))[0]
    log_in(page, live_server, carla).goto(desk_url(live_server, unit))
    held = hold_back_replies(page)
    for key in "ntaabb":
        page.keyboard.press(key)
    while len(held) < 2:
        page.wait_for_timeout(20)
    page.wait_for_timeout(300)
    let_through(page, held)
    expect(page.locator("#scheme")).to_have_value("aabb")
    expect(page.locator(".pairs tr", has_text="tide · alone")).to_contain_text("none rhyme")
    press(page, "Enter", then="Confirmed aabb")


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_a_laptop_shows_eight_alexandrines_unwrapped_with_confirm(live_server, new_page, carla, alexandrines, locale):
    page = new_page(viewport={"width": 1280, "height": 720}, locale=locale)
    log_in(page, live_server, carla).goto(desk_url(live_server, alexandrines))
    page.evaluate("document.fonts.ready")
    lines = [line.bounding_box() for line in page.locator(".verse .line").all()]
    confirm = page.locator("[value=confirm]").bounding_box()
    assert len(lines) == 8
    assert max(line["height"] for line in lines) < 40
    assert lines[-1]["y"] + lines[-1]["height"] <= confirm["y"] <= 720 - confirm["height"]
    assert page.evaluate("scrollY") == 0


def test_every_review_page_fits_a_phone_and_passes_axe(live_server, new_page, carla, alexandrines):
    corpus = alexandrines.poem.corpus
    standing, undone = corpus.decisions.order_by("pk")
    other = labelled(("tide side", "ab"), ("way day side tide", "aabc"), ("still hill", "aa"), name="Other")
    fix = settle(stanzas(other)[0], "aa", carla)
    paths = [
        reverse("review", args=[corpus.pk]),
        reverse("review", args=[other.pk]),
        reverse("review_unit", args=[corpus.pk, alexandrines.pk]),
        reverse("unit_history", args=[alexandrines.pk]),
        reverse("decisions", args=[corpus.pk]),
        reverse("undo_decision", args=[corpus.pk, standing.pk]),
        reverse("redo_decision", args=[corpus.pk, undone.pk]),
        reverse("other_occurrences", args=[other.pk, fix.pk]),
        reverse("noise_reading", args=[corpus.pk, noise.draw(corpus, carla).pk, 1]),
    ]
    page = log_in(new_page(viewport={"width": 360, "height": 740}), live_server, carla)
    for path in paths:
        assert page.goto(live_server.url + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert serious_problems(page) == [], path
