import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.annotator.explore.helpers import ANTHOLOGY, gold_corpus, run_counting
from tests.browser.helpers import log_in, serious_problems


def test_a_curator_goes_from_a_chart_to_a_stanza_and_on_to_its_heat_map(live_server, page, carla):
    corpus = gold_corpus(*ANTHOLOGY)
    log_in(page, live_server, carla).goto(live_server.url + reverse("corpus", args=[corpus.pk]))
    page.get_by_role("link", name="Explore").click()
    expect(page.get_by_text("The rhymes are being counted")).to_be_visible()
    run_counting()
    expect(page.get_by_role("heading", name="Schemes by period")).to_be_visible()
    assert serious_problems(page) == []

    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("link", name="Unrhymed stanzas").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("link", name="1750–1769, Rhymed only across stanzas: 2 of 5").click()
    expect(page.get_by_text("Stanzas in this list: 2.")).to_be_visible()

    page.get_by_role("link", name="Tercets").first.click()
    expect(page.get_by_text("The model is scoring")).to_be_visible()
    run_counting()
    expect(page.get_by_role("link", name="tide (1) : wide (4)")).to_be_visible()
    assert serious_problems(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as SVG").click()
    assert download.value.suggested_filename == "tercets-model-scores-1-8.svg"


# The texts of a chart that stand on one line with less than a space between them.
CROWDED = """texts => {
    const boxes = texts.map(text => Object.assign(text.getBoundingClientRect(), {words: text.textContent}));
    const touch = (a, b) => a.top === b.top && a.left < b.left && b.left < a.right + 3;
    return boxes.flatMap(a => boxes.filter(b => touch(a, b)).map(b => [a.words, b.words]));
}"""


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_the_texts_of_a_chart_keep_apart(live_server, new_page, carla, locale):
    corpus = gold_corpus(*ANTHOLOGY)
    page = log_in(new_page(locale=locale), live_server, carla)
    page.goto(live_server.url + reverse("explore", args=[corpus.pk]))
    run_counting()
    crowded = []
    for route in ("explore", "explore_ranking", "explore_unrhymed", "explore_purity"):
        page.goto(live_server.url + reverse(route, args=[corpus.pk]))
        for width in (1000, 390):
            page.set_viewport_size({"width": width, "height": 800})
            texts = page.locator(".plate text:visible").filter(has_not_text="†")  # it belongs to its number
            expect(texts.first).to_be_visible()
            crowded += texts.evaluate_all(CROWDED)
    assert crowded == []
