from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from corpora.models import Unit
from tests import factories
from tests.annotator.work.helpers import suggest
from tests.browser.helpers import PHONE, serious_problems
from tests.browser.work.helpers import expect_letters, expect_saved, stored

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
SMALL_TARGETS = """() => [...document.querySelectorAll("a:not(.skip), button, summary, input, .editable .line")]
    .filter((node) => node.checkVisibility())
    .map((node) => [node.textContent.trim(), node.getBoundingClientRect()])
    .filter(([, box]) => box.width < 43.9 || box.height < 43.9)
    .map(([text, box]) => [text, box.width, box.height])"""


def tap(page, *lines):
    for line in lines:
        page.locator(".current .end").nth(line - 1).tap()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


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


def test_on_a_phone_the_practice_verdict_stands_above_the_keys(bench):
    page = bench(device=PHONE, practice="by day\naway\n" * 6 + "= " + "a" * 12 + "\n> All end in -ay.")
    page.keyboard.type("ab" * 6 + "\n")
    expect(verdict := page.locator(".remarks .notice")).to_contain_text("Not quite")
    box = verdict.bounding_box()
    assert 0 < box["y"] < page.locator("#panel").bounding_box()["y"] - box["height"]


def test_the_deadline_is_in_the_students_time_zone_and_saving_moves_nothing(bench):
    deadline = datetime(datetime.now(UTC).year + 1, 7, 1, 16, tzinfo=UTC)
    page = bench(device=PHONE | {"timezone_id": "Europe/Berlin"}, deadline=deadline, quota=100)
    expect(page.locator(".deadline")).to_contain_text("18:00 GMT+2")
    height = page.locator(".standing").bounding_box()["height"]
    page.keyboard.type("abab\n")
    expect_saved(page)
    assert page.locator(".standing").bounding_box()["height"] == height


def test_tapping_a_later_pair_and_accepting_merges_no_rhymes(bench):
    page = bench(device=PHONE, scope="poem")
    suggest(Unit.objects.filter(scope="poem").order_by("poem").first(), "ababccdd")
    page.reload()
    tap(page, 7, 8)
    page.reload()
    expect_letters(page, "ababccdd")
    press(page, "Accept")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator(".current")).to_contain_text("The miller")
    expect_saved(page)
    assert stored() == ["ababccdd"]


def test_a_saved_answer_is_revised_by_touch_with_undo(bench):
    page = bench(device=PHONE, assonance=True)
    expect(page.locator("#hint")).to_contain_text("Tap two end words that rhyme")
    tap(page, 1, 3, 2, 4)
    press(page, "Assonance")
    tap(page, 1, 2)
    expect(page.locator(".current .joins")).to_have_text("a~b")
    press(page, "Save")
    expect(page.locator("#status")).to_have_text(f"Saved: {factories.TIDE[0]}")
    assert stored() == ["abab a~b"]
    page.get_by_text("The harbour empties").last.tap()
    tap(page, 1, 2, 3, 4)
    expect_letters(page, "aabb")
    expect(page.locator("#status")).to_be_empty()
    press(page, "Undo")
    press(page, "Undo")
    expect_letters(page, "abab")
    expect(page.locator(".current .badge")).to_have_text("Saved")
    press(page, "Redo")
    press(page, "Redo")
    press(page, "Save")
    expect_saved(page)
    assert stored() == ["aabb a~b"]


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_everything_fits_a_small_phone_and_a_fingertip(bench, corpus, locale):
    def check():
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("[...document.querySelectorAll('#panel')].every((p) => p.scrollWidth <= 360)")

    suggest(factories.stanzas(corpus)[0], "abab a~b", assonance=True)
    page = bench(device=SMALL_PHONE | {"locale": locale}, assonance=True, quota=10)
    last = page.locator(".current .line").last.bounding_box()
    assert last["y"] + last["height"] <= page.locator("#hint").bounding_box()["y"]
    page.keyboard.type(" ")
    page.locator("#groups").get_by_role("button", name="a~b").tap()
    expect(page.locator("#joins")).to_have_value("a~b")
    check()
    page.keyboard.press("Enter")
    page.locator("#more summary").tap()
    check()
    assert serious_problems(page) == []
    page.keyboard.type("?\n")
    expect(page.locator(".badge.good")).to_be_visible()
    page.locator(".tabs a").last.tap()
    expect(page.locator(".answers")).to_be_visible()
    check()


def test_the_list_of_rhymes_shows_the_one_that_a_tap_has_changed(bench):
    page = bench(device=SMALL_PHONE)
    page.keyboard.type("abcd")
    tap(page, 2, 1)
    expect(page.locator("#groups button").first).to_contain_text("tide, alone")
    expect(page.locator("#groups button").first).to_be_in_viewport(ratio=0.95)
