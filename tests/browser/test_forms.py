"""What holds for every form and page: no double submit, no lost text, the font and the reader's time zone."""

from django.urls import reverse
from playwright.sync_api import expect

from annotator import campaigns
from annotator.models import Campaign, Membership
from tests import factories
from tests.browser.helpers import log_in


def test_a_double_click_makes_one_campaign(page, live_server, carla, corpus):
    log_in(page, live_server, carla).goto(live_server.url + reverse("new_campaign", args=[corpus.pk]))
    page.locator("main button.primary").dblclick(delay=60)
    page.wait_for_url(lambda url: "new" not in url)
    assert Campaign.objects.count() == 1


def test_joining_survives_a_switch_of_language_and_a_double_click(page, live_server, corpus):
    page.goto(live_server.url + reverse("join", args=[campaigns.create(corpus).join_token]))
    page.fill("[name=name]", "Erin Ó")
    page.fill("[name=username]", "erin")
    page.get_by_role("button", name="Deutsch").click()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("[name=name]")).to_have_value("Erin Ó")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", factories.PASSWORD)
    page.locator("main button.primary").dblclick(delay=60)
    page.wait_for_url("**/work/*/")
    assert Membership.objects.get().user.name == "Erin Ó"


def test_a_form_that_came_back_with_errors_survives_a_switch_of_language(page, live_server, carla, corpus):
    log_in(page, live_server, carla).goto(live_server.url + reverse("new_corpus"))
    page.fill("[name=name]", corpus.name)
    page.fill("[name=description]", "Two lines\nof my own")
    page.locator("main button.primary").click()
    expect(page.locator(".errorlist")).to_be_visible()
    page.get_by_role("button", name="Deutsch").click()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("[name=description]")).to_have_value("Two lines\nof my own")


def test_old_spelling_is_set_in_the_shipped_font(page, live_server, carla):
    poem = factories.corpus_of(factories.poem(["Der Abend iſt ſo ſchoͤn", "Auf allen Bergeshoͤhn"])).poems.get()
    log_in(page, live_server, carla).goto(live_server.url + poem.get_absolute_url())
    page.evaluate("document.fonts.ready")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    word = tools.send("DOM.querySelector", {"nodeId": root, "selector": ".verse .end"})
    assert [font["isCustomFont"] for font in tools.send("CSS.getPlatformFontsForNode", word)["fonts"]] == [True]


def test_the_browser_tells_the_server_its_time_zone(new_page, live_server, db):
    page = new_page(timezone_id="America/Chicago")
    page.goto(live_server.url + reverse("login"))
    assert {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}[
        "abbacus_time_zone"
    ] == "America/Chicago"
