from playwright.sync_api import expect

from annotator.models.sounds import SoundCorrection
from annotator.sounds import estimates
from tests.annotator.explore.helpers import gold_corpus
from tests.annotator.sounds.helpers import POEMS
from tests.browser.helpers import log_in


def test_a_curator_corrects_a_vowel_with_buttons(page, live_server, carla):
    poem = gold_corpus(POEMS[0]).poems.get()
    log_in(page, live_server, carla).goto(live_server.url + poem.get_absolute_url())
    estimates.pronounce("de", ["blick", "sonne", "glück", "wonne"])
    page.get_by_role("link", name="[ʏk]").click()

    page.locator("[data-sound='ʊ']").click()
    page.get_by_role("button", name="Show the result").click()
    save = page.get_by_role("button", name="Save for the whole corpus")
    expect(page.locator(".changes")).to_contain_text("imperfect (i : u)")
    page.locator("[data-sound='ɪ']").click()
    expect(save).to_be_hidden()
    page.get_by_role("button", name="Show the result").click()
    save.dblclick(delay=60)
    expect(page.locator(".changes")).to_contain_text("masculine, perfect")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert SoundCorrection.objects.get().sounds == "ɡ l ˈɪ k"
