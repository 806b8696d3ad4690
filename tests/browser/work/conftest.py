import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.annotator.work.helpers import campaign_of
from tests.browser.helpers import log_in


@pytest.fixture
def bench(live_server, new_page, corpus, alice):
    """Called with a campaign's rules, it gives Alice's page. `routes` are in force before the page loads."""

    def open_bench(*, device=None, routes=None, **rules):
        campaign = campaign_of(corpus, alice, **rules)
        page = log_in(new_page(**device or {}), live_server, alice)
        for pattern, handler in (routes or {}).items():
            page.route(pattern, handler)
        page.goto(live_server.url + reverse("work", args=[campaign.pk]))
        expect(page.locator(".current")).to_be_visible()
        return page

    return open_bench
