from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.campaigns import members
from annotator.models import Annotation, Membership, Revision
from tests import factories
from tests.browser.work.helpers import expect_letters, expect_saved, stored


class Submits:
    """A route whose handler can be changed. Taking a route away could leave a request of that moment hanging."""

    def __init__(self, handler):
        self.handler = handler
        self.routes = {"**/submit/": lambda route: self.handler(route)}

    def let_through(self):
        self.handler = lambda route: route.continue_()


def test_typed_work_survives_a_lost_connection_and_a_reload(bench):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    submits = Submits(lose_the_reply)
    page = bench(routes=submits.routes)
    page.keyboard.type("abab\naa")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    expect(page.locator("#status")).to_contain_text("Sending: The harbour")
    submits.handler = lambda route: route.abort()
    page.reload()
    expect(page.get_by_text("There is no connection")).to_be_visible()
    submits.let_through()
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


def test_the_next_poem_comes_with_the_receipt(bench):
    page = bench()
    page.route("**/next/", lambda route: route.abort())
    page.keyboard.type("abab\naabb\n")
    expect(page.locator(".current")).to_contain_text("The miller")
    expect(page.locator("#answered")).to_have_text("2")


def test_only_withdrawing_takes_an_answer_back_and_that_can_be_undone(bench):
    held = []
    submits = Submits(held.append)
    page = bench(routes=submits.routes)
    page.keyboard.type("abab\n")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("b>")
    # The warning outlasts a receipt that arrives after it.
    while not held:
        page.wait_for_timeout(20)
    submits.let_through()
    held[0].continue_()
    expect_saved(page)
    expect(page.locator("#hint")).to_contain_text("drops your changes")
    page.keyboard.type(">")
    page.keyboard.press("ArrowLeft")
    expect_letters(page, "abab")
    withdraw = page.get_by_role("button", name="Withdraw my answer")
    withdraw.dblclick()
    expect(page.locator("#hint")).to_contain_text("takes back your saved answer")
    expect(page.locator(".current .badge")).to_have_text("Saved")
    assert stored() == ["abab"]
    withdraw.click()
    expect(page.locator("#status")).to_contain_text("Skipped: The harbour")
    assert stored() == [None]
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Control+z")
    page.keyboard.press("Enter")
    expect_saved(page)
    assert stored() == ["abab"]


def test_an_answer_that_was_sent_back_survives_a_stray_enter_and_a_skip(bench, corpus, carla):
    page = bench()
    page.keyboard.type("abab\n")
    expect_saved(page)
    members.send_back(Membership.objects.get(user__username="alice"), factories.stanzas(corpus)[0].pk, "Why?", by=carla)
    page.reload()
    expect(page.locator(".current .notice")).to_have_text("Why?")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("You have changed nothing")
    page.keyboard.type(">")
    expect(page.locator("#notices")).to_contain_text("waits under “Your answers”")
    expect(page.locator(".current")).to_contain_text("The keeper")
    assert (stored(), Annotation.objects.get().state) == (["abab"], "returned")


def test_a_full_disk_is_named_and_the_answer_waits(bench):
    submits = Submits(lambda route: route.fulfill(status=507, json={"code": "disk_full"}))
    page = bench(routes=submits.routes)
    page.keyboard.type("abab\n")
    expect(page.locator(".alerts .notice:visible")).to_contain_text(["disk is full"])
    submits.let_through()
    expect_saved(page)
    assert stored() == ["abab"]


def test_a_later_stanza_says_beside_the_comment_that_it_was_sent_back(bench, corpus, carla):
    page = bench()
    for _stanza in range(2):
        page.keyboard.type("a" * page.locator(".current .line").count() + "\n")
        expect_saved(page)
    second = Annotation.objects.order_by("unit")[1]
    members.send_back(Membership.objects.get(user__username="alice"), second.unit_id, "Why?", by=carla)
    page.reload()
    expect(page.locator(".current .notice")).to_have_text("Sent back for another look: Why?")
    # A note that got shorter would move the lines from under a finger.
    page.keyboard.type("b")
    expect(page.locator(".current .badge")).to_have_text("Not saved yet")
    expect(page.locator(".current .notice")).to_have_text("Sent back for another look: Why?")
