import re
from datetime import UTC, datetime

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import Annotation, Revision
from corpora.verse import notation
from scoring.models import Suggestion
from tests import factories
from tests.annotator.work.helpers import campaign_of, change_lines, suggest
from tests.browser.helpers import PHONE, log_in, serious_problems


@pytest.fixture
def bench(live_server, new_page, corpus, alice):
    """Called with a campaign's rules, it gives Alice's page."""

    def open_bench(*, device=None, **rules):
        campaign = campaign_of(corpus, alice, **rules)
        page = log_in(new_page(**device or {}), live_server, alice)
        page.goto(live_server.url + reverse("work", args=[campaign.pk]))
        expect(page.locator(".current")).to_be_visible()
        return page

    return open_bench


def stored():
    return [answer.scheme and notation.write(answer.scheme) for answer in Annotation.objects.order_by("unit")]


def expect_letters(page, letters):
    expect(page.locator(".current .letter")).to_have_text(list(letters))


def expect_saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def test_a_student_works_by_keyboard(bench, corpus):
    suggest(factories.stanzas(corpus)[2], "abbb", assonance=True)
    page = bench(assonance=True, quota=3, guidelines="Mark <i>end</i> rhyme.")
    page.keyboard.type("aba\n")
    expect(page.locator("#hint")).to_contain_text("no letter yet")
    page.keyboard.type("a")
    page.keyboard.press("Backspace")
    page.keyboard.type("b")
    expect(page.locator(".current .arc")).to_have_count(2)
    page.keyboard.type("=ab\n?:Not sure\n!\n")
    expect(page.locator(".current")).to_contain_text("The keeper")
    page.keyboard.type(".")
    expect_letters(page, "abab")
    page.keyboard.press("Escape")
    page.keyboard.type("a")
    # Caps Lock: a capital without Shift.
    page.locator("#poem").dispatch_event("keydown", {"key": "A", "code": "KeyQ"})
    page.keyboard.press("Shift+A")
    page.keyboard.type("a2")
    expect_letters(page, ["a", "a", "A", "a2"])
    page.keyboard.press("Enter")

    expect(page.locator(".current .line.suggested")).to_have_count(4)
    assert serious_problems(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("only a suggestion")
    page.keyboard.type("/")
    expect(page.get_by_role("dialog")).to_contain_text("Mark <i>end</i> rhyme.")
    page.keyboard.press("Escape")
    page.keyboard.type(" ")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("-\n")
    expect(page.locator("#stop")).to_contain_text("reached your quota")
    assert stored() == ["abab a~b", "aaAb", "abbc"]
    first = Annotation.objects.order_by("unit").first()
    assert (first.doubt, first.comment, first.broken_lines) == (True, "Not sure", [3]) and first.seconds > 0

    page.get_by_role("link", name="See your answers").click()
    assert serious_problems(page) == []
    page.get_by_role("link", name="Revise").first.click()
    expect_letters(page, "-aa-")
    page.keyboard.type(">")
    expect(page.locator("#status")).to_have_text("Skipped")
    assert stored()[2] is None


def test_in_a_whole_poem_one_key_repeats_a_pattern_with_new_letters(bench):
    page = bench(scope="poem")
    page.keyboard.type("abab.x")
    expect_letters(page, "ababcdcd")
    expect(page.locator("#hint")).to_contain_text("Every line has had its turn")
    page.keyboard.press("Enter")
    expect_saved(page)
    assert stored() == ["ababcdcd"]


def test_a_suggestion_goes_on_in_the_students_own_letters(bench, corpus):
    suggest(factories.stanzas(corpus)[0], "-a-a")
    page = bench()
    page.keyboard.type("ab ")
    expect_letters(page, "ab-b")
    Suggestion.objects.all().delete()
    page.reload()
    expect_letters(page, "ab-b")
    page.keyboard.press("Enter")
    expect_saved(page)
    assert Annotation.objects.get().shown_model == "model-1"


def test_tapping_end_words_groups_them(bench):
    page = bench(device=PHONE, assonance=True)
    for word in ("tide", "side", "alone"):
        page.locator(".current .end", has_text=word).tap()
    page.get_by_role("button", name="Assonance", exact=True).tap()
    page.locator(".current .end", has_text="stone").tap()
    expect_letters(page, "abaB")
    assert serious_problems(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_role("button", name="Save").tap()
    expect_saved(page)
    assert stored() == ["aBaB"]


def test_typed_work_survives_a_lost_connection_and_a_reload(bench):
    page = bench()

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/submit/", lose_the_reply)
    page.keyboard.type("abab\naa")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    expect(page.locator("#status")).to_have_text("Sending…")
    page.unroute_all(behavior="wait")
    page.route("**/submit/", lambda route: route.abort())
    page.reload()
    expect(page.get_by_text("There is no connection")).to_be_visible()
    page.unroute_all(behavior="wait")
    expect_letters(page, ["a", "a", "", ""])
    page.context.set_offline(True)
    page.keyboard.type("bb\n")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("abba\n")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    assert stored() == ["abab"]
    page.context.set_offline(False)
    expect(page.locator(".current")).to_contain_text("The miller")
    expect_saved(page)
    assert (stored(), Revision.objects.count()) == (["abab", "abba"], 3)


def test_an_answer_waits_for_a_new_login(bench):
    page = bench()
    Session.objects.all().delete()
    page.keyboard.type("abab\n")
    link = page.get_by_role("link", name="Log in again")
    expect(link).to_be_visible()
    other = page.context.new_page()
    other.goto(link.evaluate("link => link.href"))
    other.locator("[name=username]").fill("alice")
    other.locator("[name=password]").fill(factories.PASSWORD)
    other.keyboard.press("Enter")
    expect(other.locator(".current")).to_contain_text("The keeper")
    expect_saved(page)
    assert (stored(), Revision.objects.count()) == (["abab"], 1)


def test_two_tabs_cannot_overwrite_each_other_unnoticed(bench):
    page = bench()
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".current")).to_be_visible()
    page.keyboard.type("abab\n")
    expect_saved(page)
    other.keyboard.type("aabb\n")
    expect(other.locator("#notices")).to_contain_text("Saved there: abab. Typed here: aabb.")
    assert stored() == ["abab"]
    other.reload()
    other.get_by_role("button", name="Save mine instead").click()
    expect_saved(other)
    assert stored() == ["aabb"]


def test_the_practice_round_explains_at_once_and_gives_another_try(bench):
    page = bench(practice="by day\n<b>away</b>\n= aa\n> Both end in -ay.")
    page.keyboard.type("ab\n")
    expect(page.locator(".remarks")).to_contain_text(re.compile("Not quite.*Both end in -ay.*<b>away"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Try again")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".current")).to_be_visible()
    page.keyboard.type("aa\n")
    expect(page.locator(".remarks")).to_contain_text("Right.")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Go to your work").click()
    expect(page.locator(".current")).to_contain_text("The harbour")


def test_on_a_phone_the_practice_verdict_stands_above_the_keys(bench):
    page = bench(device=PHONE, practice="by day\naway\n" * 6 + "= " + "a" * 12 + "\n> All end in -ay.")
    page.keyboard.type("ab" * 6 + "\n")
    expect(verdict := page.locator(".remarks .notice")).to_contain_text("Not quite")
    box = verdict.bounding_box()
    assert 0 < box["y"] < page.locator("#panel").bounding_box()["y"] - box["height"]


def test_one_stray_key_does_not_clear_a_long_scheme(bench, corpus):
    first = factories.stanzas(corpus)[0]
    change_lines(first, [first.lines[0] | {"id": 100 + n} for n in range(40)])
    page = bench(device=PHONE)
    page.keyboard.type("ab" * 5)
    for key in (">", "Escape"):
        page.keyboard.press(key)
        expect(page.locator("#hint")).to_contain_text("Press it again")
        expect(page.locator("#hint")).to_be_in_viewport()
        expect_letters(page, [*"ab" * 5, *[""] * 30])
    page.keyboard.press("Escape")
    expect_letters(page, [""] * 40)
    assert stored() == []


def test_a_correction_that_was_not_saved_comes_back_before_the_next_poem(bench):
    page = bench()
    page.keyboard.type("abab\n")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("abba")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("aabb\n")
    expect(page.locator(".current .badge")).to_have_text("Not saved yet")
    page.keyboard.press("Enter")
    expect(page.locator(".current")).to_contain_text("The miller")
    assert stored() == ["abba", "aabb"]


def test_the_deadline_is_in_the_students_time_zone_and_saving_moves_nothing(bench):
    deadline = datetime(datetime.now(UTC).year + 1, 7, 1, 16, tzinfo=UTC)
    page = bench(device=PHONE | {"timezone_id": "Europe/Berlin"}, deadline=deadline, quota=100)
    expect(page.locator(".deadline")).to_contain_text("18:00 GMT+2")
    height = page.locator(".standing").bounding_box()["height"]
    page.keyboard.type("abab\n")
    expect_saved(page)
    assert page.locator(".standing").bounding_box()["height"] == height


def test_the_next_poem_comes_with_the_receipt(bench):
    page = bench()
    page.route("**/next/", lambda route: route.abort())
    page.keyboard.type("abab\naabb\n")
    expect(page.locator(".current")).to_contain_text("The miller")
    expect(page.locator("#answered")).to_have_text("2")
