from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from annotator.trying import model_process
from tests import factories
from tests.browser.helpers import log_in


def test_the_box_answers_in_place_and_starts_a_corpus(page, live_server, carla, monkeypatch, request):
    monkeypatch.setattr(model_process.processes, "pool", ThreadPoolExecutor)
    request.addfinalizer(model_process.stop)
    model_process.keep_ready()
    log_in(page, live_server, carla).goto(live_server.url)
    box, start = page.get_by_label("Paste a poem"), page.get_by_role("button", name="Start a corpus")
    box.fill("\n".join(factories.NIGHT))
    box.press("Control+Enter")
    expect(start).to_be_visible()
    box.fill("\n".join(factories.TIDE))
    expect(start).to_have_count(0)
    page.get_by_label("Language", exact=True).select_option("en")
    expect(page.locator("#try-answer .letter")).to_have_text(list("abab"))
    start.click()
    expect(page.locator(".context")).to_contain_text("The harbour empties")
