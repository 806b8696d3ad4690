import re

from playwright.sync_api import expect

from annotator.models import Annotation
from scoring.models import Suggestion
from tests import factories
from tests.annotator.work.helpers import change_lines, suggest
from tests.browser.helpers import PHONE, serious_problems
from tests.browser.work.helpers import expect_letters, expect_saved, stored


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
    expect(page.locator("#status")).to_contain_text("Your answer stays: The miller")
    expect(page.locator("#stop")).to_be_visible()
    assert stored()[2] == "abbc"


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


def test_a_join_can_be_typed_as_it_is_written(bench):
    page = bench(assonance=True)
    page.keyboard.type("abab a~b\n\n")
    expect_saved(page)
    assert stored() == ["abab a~b"]


def test_a_letter_too_many_is_no_part_of_a_join(bench):
    page = bench(assonance=True)
    page.keyboard.type("ababb=")
    expect(page.locator("#joins")).to_be_focused()
    expect(page.locator("#joins")).to_have_value("")
