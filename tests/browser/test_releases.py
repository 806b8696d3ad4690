from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

from tests import factories
from tests.annotator.releases.helpers import rows, set_gold, unzipped
from tests.browser.helpers import log_in, serious_problems


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_bytes()


def test_a_curator_downloads_gold_makes_a_release_and_starts_fine_tuning(live_server, page, carla):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), factories.MILL, as_gold=True)
    log_in(page, live_server, carla).goto(live_server.url + reverse("gold", args=[corpus.pk]))
    assert len(rows(downloaded(page, page.get_by_role("button", name="Pairs as CSV")).decode("utf-8-sig"))) == 6
    assert b'rhyme="abab"' in downloaded(page, page.get_by_role("button", name="Poems as TEI"))
    page.get_by_text("Pairs for training a model").click()
    page.get_by_label("Rhymes to non-rhymes").select_option("1:1")
    table = downloaded(page, page.get_by_role("button", name="Download the training pairs")).decode("utf-8-sig")
    assert sorted(row["label"] for row in rows(table)) == ["none", "none", "rhyme", "rhyme"]
    assert len(rows(downloaded(page, page.get_by_role("button", name="Pairs as CSV")).decode("utf-8-sig"))) == 6
    assert serious_problems(page) == []

    page.get_by_label("Creators").fill("C. Example")
    page.locator("#id_bases").get_by_label("Imported").uncheck()
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("No gold was settled in the ways that you ticked.")).to_be_in_viewport()
    page.locator("#id_bases").get_by_label("Imported").check()
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("Making a release")).to_be_visible()
    factories.run_jobs()
    page.get_by_role("link", name="Release 1").click()
    assert (
        b"C. Example"
        in unzipped(downloaded(page, page.get_by_role("link", name="Download the release")))["datacard.html"]
    )
    assert serious_problems(page) == []

    expect(page.get_by_text("There will be no comparison")).to_be_visible()
    page.get_by_label("Poems to hold out").fill("99")
    expect(page.get_by_text("There will be no comparison")).to_be_hidden()
    page.get_by_label("Poems to hold out").fill("30")
    expect(page.get_by_text("There will be no comparison")).to_be_visible()
    page.get_by_role("button", name="Fine-tune the model").click()
    expect(page.get_by_text("Fine-tuning on Harbour")).to_be_visible()
    assert serious_problems(page) == []
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Fine-tuning on Harbour")).to_be_hidden()


def test_a_finished_job_renews_the_figures_and_keeps_a_half_written_release(live_server, page, carla):
    corpus = factories.corpus_of(factories.poem(factories.TIDE, schemes=["abab"]), factories.MILL, as_gold=True)
    log_in(page, live_server, carla).goto(live_server.url + reverse("gold", args=[corpus.pk]))
    expect(page.get_by_text("Suggesting schemes")).to_be_visible()
    page.get_by_label("Description").fill("Half a sentence")
    set_gold(factories.stanzas(corpus)[1], "abba")
    factories.run_jobs()
    expect(page.get_by_text("every stanza has gold")).to_be_visible()
    expect(page.get_by_label("Description")).to_have_value("Half a sentence")
