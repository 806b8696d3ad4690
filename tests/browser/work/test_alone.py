from django.urls import reverse
from playwright.sync_api import expect

from tests import factories
from tests.annotator.solo.helpers import golds, suggest
from tests.browser.helpers import log_in
from tests.browser.work.helpers import expect_letters


def test_a_curator_accepts_only_what_she_saw_and_loses_nothing(live_server, new_page, corpus, carla):
    suggest(corpus, ("aabb", 0.5), ("aabb", 0.9), ("abba", 0.99))
    # The window has room for one of the first poem's two stanzas. Time passes only when the test says so.
    page = log_in(new_page(viewport={"width": 1000, "height": 340}), live_server, carla)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(live_server.url + reverse("work_through", args=[corpus.pk]))
    current, status = page.locator(".current"), page.locator("#status")

    def read_and_accept(keys=","):
        page.clock.run_for(1000)
        page.keyboard.type(keys)

    expect(current).to_contain_text(factories.TIDE[0])
    expect(page.locator(".main-actions button")).to_contain_text(["Accept poem", "Use suggestion", "Save stanza"])
    frame, next_label = current.bounding_box(), page.locator(".current + .stanza > .badge").bounding_box()
    assert next_label["y"] > frame["y"] + frame["height"]
    page.keyboard.type("abab")
    read_and_accept(",,")
    expect(page.locator("#hint")).to_contain_text("too soon")
    expect(status).to_contain_text("Saved: The harbour")
    assert golds() == [("abab", "curator")]

    page.route("**/save/", lambda route: route.abort(), times=1)
    read_and_accept()
    expect(page.get_by_text("There is no connection")).to_be_visible()
    page.reload()
    expect(current).to_contain_text(factories.WHEEL[0])
    expect(page.locator("#answered")).to_have_text("2")

    for stanza in (factories.NIGHT, factories.TIDE):
        page.keyboard.press("Control+z")
        expect(status).to_contain_text(f"Undone: {stanza[0]}")
        expect(page.locator("#panel:not([inert])")).to_be_attached()
        expect(current).to_contain_text(stanza[0])
    expect_letters(page, "abab")
    assert golds() == []
    page.keyboard.press("Control+y")
    expect(current).to_contain_text("Gold: Set by a curator")
    assert golds() == [("abab", "curator")]

    # As a whole, the poem is longer than the window. Enter first shows the rest, and a doubled one saves nothing.
    page.get_by_role("link", name="Annotate as a whole poem").click()
    expect(page.locator("#panel.whole-poem:not([inert])")).to_be_attached()
    page.get_by_role("button", name="The rest is unrhymed").click()
    read_and_accept("\n")
    expect(page.locator("#hint")).to_contain_text("Read these lines too")
    expect(page.locator(".current .line").last).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("too soon")
    assert golds() == [("abab", "curator")]
    read_and_accept("\n")
    expect(status).to_contain_text("Saved: The harbour")
    assert ("abcdefgh", "curator") in golds()
