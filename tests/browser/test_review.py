from django.urls import reverse
from playwright.sync_api import expect

from annotator.models.review import Reading
from corpora.verse.notation import parse
from tests.annotator.review.helpers import gold_of, labelled
from tests.browser.helpers import log_in, serious_problems
from tests.factories import stanzas


def press(page, *keys, then):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text(then)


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
    press(page, "u", then="Undone.")
    assert gold_of(missed) is None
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
