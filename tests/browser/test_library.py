import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models.uploads import Upload
from corpora.models import Corpus, Source
from tests.annotator.importing.test_pages import work
from tests.browser.helpers import PHONE, log_in, serious_problems
from tests.factories import EBB, MILL, NIGHT, TIDE, corpus_of, jsonl_file, stanzas

pytestmark = pytest.mark.django_db(transaction=True)


def texts_of(corpus):
    return [[line["text"] for line in unit.lines] for unit in stanzas(corpus)]


def test_a_folder_is_previewed_trimmed_and_saved(page, live_server, carla, tmp_path):
    (tmp_path / "early").mkdir()
    (tmp_path / "early" / "ebb.jsonl").write_bytes(jsonl_file(EBB, MILL).data)
    (tmp_path / "torn.xml").write_text("<TEI>\n<lg>")
    log_in(page, live_server, carla).goto(live_server.url + reverse("new_corpus"))
    page.get_by_label("Name").fill("Harbour")
    page.get_by_role("button", name="Create the corpus").click()
    page.get_by_label("Or a whole folder").set_input_files(tmp_path)
    assert serious_problems(page) == []
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="Reading files")).to_be_visible()
    work()
    expect(page.get_by_text("torn.xml, line 2")).to_be_visible()
    page.get_by_text("Licence and labels").click()
    with page.expect_response(lambda response: response.url.endswith("/change/")):
        page.get_by_label("Licence", exact=True).fill("CC0")
        page.keyboard.press("Tab")
    assert serious_problems(page) == []
    page.get_by_role("link", name="early/ebb.jsonl").click()
    page.get_by_text(TIDE[0].rpartition(" ")[0]).first.click()
    expect(page.get_by_role("button", name="Not verse")).to_be_visible()
    assert serious_problems(page) == []
    page.get_by_role("button", name="Not verse").click()
    expect(page.get_by_role("status")).to_contain_text("Not verse")
    page.get_by_label("The Mill").check()
    page.get_by_role("button", name="Change the ticked poems").click()
    page.get_by_role("button", name="Leave out").click()
    page.get_by_role("link", name="Back to the preview").click()
    page.get_by_role("button", name="Save the poems").click()
    expect(page.get_by_role("heading", name="Saving poems")).to_be_visible()
    work()
    expect(page.get_by_role("heading", name="Import report")).to_be_visible()
    assert (texts_of(Corpus.objects.get()), Source.objects.get().licence) == ([NIGHT], "CC0")
    assert not Upload.objects.get().files.exists()


def test_a_poem_is_found_and_mended_on_a_phone(new_page, live_server, carla):
    lines = [f"{TIDE[0]} {TIDE[1]}", *TIDE[2:]]
    corpus = corpus_of({"title": "Ebb", "year": 1700, "stanzas": [{"lines": lines, "scheme": "abab"}]}, MILL)
    page = log_in(new_page(**PHONE), live_server, carla)
    for name in ("sample", "corpus", "poems"):
        page.goto(live_server.url + reverse(name, args=[corpus.pk]))
        assert serious_problems(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    page.get_by_label("Word", exact=False).first.fill("GULL")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("link", name="Ebb").click()
    page.get_by_role("link", name="Edit the lines").click()
    page.get_by_role("link", name="The harbour").click()
    assert serious_problems(page) == []
    page.get_by_role("button", name="Split before a", exact=True).click()
    expect(page.get_by_text("A line was split.")).to_be_in_viewport()
    page.get_by_role("button", name="Take it as the source’s annotation").click()
    page.get_by_role("link", name="Done").click()
    expect(page.locator(".verse .letter")).to_have_text(list("abab"))
    assert serious_problems(page) == []
    assert texts_of(corpus)[0] == TIDE


def test_a_link_reaches_the_last_stanza_of_a_very_long_poem(page, live_server, carla):
    last = stanzas(corpus_of({"stanzas": [{"lines": TIDE}] * 200 + [{"lines": NIGHT}]}))[-1]
    log_in(page, live_server, carla).goto(live_server.url + last.get_absolute_url())
    expect(page.get_by_text("the herring turn")).to_be_in_viewport()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
