from datetime import UTC, datetime

from django.urls import reverse
from playwright.sync_api import expect

from annotator.campaigns import members
from annotator.models import Annotation, Campaign
from annotator.work import guidelines
from tests import factories
from tests.annotator.campaigns.helpers import class_of, member, work
from tests.browser.helpers import PHONE, log_in, serious_problems


def test_a_curator_sets_a_deadline_in_their_own_time_zone_and_a_student_joins(live_server, new_page, carla, corpus):
    page = log_in(new_page(timezone_id="Europe/Berlin"), live_server, carla)
    page.goto(live_server.url + reverse("new_campaign", args=[corpus.pk]))
    assert serious_problems(page) == []
    year = datetime.now(UTC).year + 1
    page.get_by_text("Deadline, and time").click()
    page.get_by_label("Deadline", exact=True).fill(f"{year}-07-01T18:00")
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.locator("time").first).to_contain_text("18:00 GMT+2")
    assert Campaign.objects.get().deadline == datetime(year, 7, 1, 16, tzinfo=UTC)

    student = new_page(**PHONE)
    student.goto(page.get_by_label("Link", exact=True).input_value())
    typed = {"name": "Emil", "username": "emil", "password1": factories.PASSWORD, "password2": factories.PASSWORD}
    for name, value in typed.items():
        student.locator(f"#id_{name}").fill(value)
    student.get_by_role("button", name="Join").click()
    student.wait_for_url("**/work/*/")
    page.reload()
    expect(page.get_by_text("work on this computer only")).to_be_visible()
    assert page.get_by_alt_text("QR code").first.evaluate("image => image.naturalWidth") > 0
    expect(page.get_by_role("link", name="Emil")).to_be_visible()
    assert serious_problems(page) == []

    page.get_by_role("link", name="Rules").click()
    expect(page.get_by_label("Deadline", exact=True)).to_have_value(f"{year}-07-01T18:00")


def test_the_rules_form_loses_nothing_typed_and_opens_a_fold_with_an_error(live_server, page, carla, corpus):
    log_in(page, live_server, carla).goto(live_server.url + reverse("new_campaign", args=[corpus.pk]))
    expect(page.locator("form.rules :is(input, select, textarea):visible")).to_have_count(1)
    page.get_by_label("Name").fill("My seminar")
    page.get_by_text("Guidelines for your students").click()
    text, german = page.get_by_label("Guidelines", exact=True), guidelines.default_text("de").strip()
    page.locator("main").get_by_role("button", name="Deutsch").click()
    expect(text).to_have_value(german)
    text.fill("My own words")
    page.locator("main").get_by_role("button", name="Deutsch").dblclick()
    expect(text).to_have_value(f"My own words\n\n{german}")

    with page.expect_event("dialog") as leaving:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Poems").click(no_wait_after=True)
    assert leaving.value.type == "beforeunload"

    page.get_by_text("How much work").click()
    page.get_by_label("Quota per student").fill("0")
    page.get_by_text("How much work").click()
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.get_by_label("Quota per student")).to_be_focused()
    page.get_by_label("Quota per student").fill("5")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="My seminar")).to_be_visible()
    assert Campaign.objects.get().guidelines == f"My own words\n\n{german}"


def test_a_class_pages_fit_a_phone_and_pass_axe(live_server, new_page, carla, alice, bob, corpus):
    campaign = class_of(corpus, alice, bob, quota=5)
    members.send_back(member(campaign, alice), work(campaign, alice)[0].pk, "Again", by=carla)
    work(campaign, bob)
    curators = [reverse("member", args=[campaign.pk, alice.pk]), campaign.get_absolute_url()]
    for user, paths in ((alice, [reverse("home")]), (carla, curators)):
        page = log_in(new_page(viewport={"width": 360, "height": 720}), live_server, user)
        for path in paths:
            page.goto(live_server.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert serious_problems(page) == []


def test_the_heat_map_leads_to_a_stanza_that_can_be_sent_back(live_server, page, carla, alice, bob, corpus):
    campaign = class_of(corpus, alice, bob, blind_percent=100)
    work(campaign, alice), work(campaign, bob, lambda unit: "abab")
    log_in(page, live_server, carla).goto(live_server.url + reverse("agreement", args=[campaign.pk]))
    page.get_by_role("link", name="Show every pair’s kappa").click()
    expect(page.locator(".heat-map a").first).to_have_text("0.00 3")
    assert serious_problems(page) == []
    page.locator(".heat-map a").first.click()
    expect(page.locator(".verse")).to_have_count(2)
    page.get_by_text("Send back with a comment").last.click()
    page.get_by_label("Your comment").last.fill("Listen to light and night.")
    assert serious_problems(page) == []
    page.get_by_role("button", name="Send back").click()
    expect(page.get_by_role("status")).to_contain_text("comes first for Bob")
    assert Annotation.objects.get(state="returned").note == "Listen to light and night."
