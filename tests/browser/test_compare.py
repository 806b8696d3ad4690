from django.urls import reverse
from playwright.sync_api import expect

from tests.annotator.explore.helpers import Reader, gold_corpus, sonnets
from tests.browser.helpers import log_in, serious_problems


def test_a_few_clicks_ask_how_women_rhymed_their_sestets(live_server, page, carla, curator):
    corpus = Reader(curator, gold_corpus(*sonnets())).counted().corpus
    address = live_server.url + reverse("explore_compare", args=[corpus.pk])
    log_in(page, live_server, carla).goto(f"{address}?share=abba&group1=1690–1709")
    page.get_by_label("Count", exact=True).select_option("sestets")
    page.get_by_label("Groups").select_option(label="By “sex”")
    page.get_by_role("button", name="Show").click()
    # The earlier value and group make no sense here, and empty controls say nothing.
    expect(page).to_have_url(f"{address}?count=sestets&by=f{corpus.fields.get().pk}&source=gold")
    expect(page.get_by_role("blockquote")).to_contain_text("16.7% for “f” (2 of 12) and 83.3% for “m”")
    assert serious_problems(page) == []

    page.go_back()
    expect(page.get_by_label("Count", exact=True)).to_have_value("schemes")
    expect(page.get_by_label("This group")).to_have_value("1690–1709")
