"""The whole job in Chromium, against the real server, the real worker and the shipped model."""

import csv
from contextlib import suppress

from playwright.sync_api import Error, expect

from corpora import formats
from corpora.verse import notation
from tests.browser.helpers import serious_problems
from tests.factories import NIGHT, PASSWORD, TIDE, WHEEL


def stanza(lines, letters):
    return f'<lg type="stanza" rhyme="{letters}">{"".join(f"<l>{line}</l>" for line in lines)}</lg>'


TEI = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><text xml:lang="en"><body>
<lg type="poem"><head>Ebb</head>{stanza(TIDE, "abab")}{stanza(NIGHT, "aabbccd")}</lg></body></text></TEI>"""


def click(page, name, role="button"):
    page.wait_for_load_state()
    page.get_by_role(role, name=name).first.click()


def sign_up(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Username").fill(name.lower())
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    return page


def eventually(page, url, text):
    """The worker takes its time, above all to load the model."""
    for _ in range(120):
        # A page that reloads itself when a job ends can cut this visit short.
        with suppress(Error):
            page.goto(url)
            if page.get_by_text(text).count():
                return
        page.wait_for_timeout(1000)
    raise AssertionError(f"{url} never showed {text!r}")


def annotate(page, answers):
    if link := page.get_by_role("link", name="Annotate").all():
        link[0].click()
    for _ in answers:
        current = page.locator(".current")
        expect(current).to_be_visible()
        word = next(word for word in answers if word in current.inner_text())
        page.keyboard.type(answers[word] + "\n")
        expect(current.filter(has_text=word)).to_have_count(0)
    expect(page.locator("#status")).to_contain_text("Saved: ")


def download(page, name):
    with page.expect_download() as started:
        click(page, name)
    return started.value.path().read_bytes()


def test_from_tei_to_reviewed_gold_pairs(site, new_page):
    carla = sign_up(new_page(), site.first_link, "Carla")

    # 1. A TEI file, a file that cannot be read, and a pasted poem.
    click(carla, "New corpus", "link")
    carla.get_by_label("Name").fill("Harbour")
    click(carla, "Create the corpus")
    corpus = f"{site.url}/corpora/1/"
    carla.goto(corpus + "upload/")
    files = {"ebb.xml": TEI, "torn.xml": TEI[:-30]}
    carla.set_input_files(
        "#files", [{"name": n, "mimeType": "text/xml", "buffer": t.encode()} for n, t in files.items()]
    )
    carla.get_by_label("Paste a poem").fill("The Mill\n\n" + "\n".join(WHEEL))
    click(carla, "Preview")
    expect(carla.get_by_text("torn.xml, line 2:")).to_be_visible()
    click(carla, "Save the poems")

    # 2. The worker suggests schemes.
    expect(
        carla.locator(".job-progress").filter(has_text="Suggesting schemes").locator("progress").first
    ).to_be_visible()
    eventually(carla, f"{site.url}/poems/1/", "% sure")
    expect(carla.locator("main")).to_contain_text("aabbccd")

    # 3. Two students join and annotate. Bob makes a slip.
    carla.goto(corpus + "campaigns/")
    click(carla, "New campaign", "link")
    carla.get_by_text("Poems without suggestions").click()
    carla.get_by_label("Blind poems").fill("100")
    carla.locator("main button.primary").click()
    link = carla.locator(".copy input").input_value()
    annotate(sign_up(new_page(), link, "Alice"), {"harbour": "abab", "keeper": "aabb", "miller": "abba"})
    annotate(bob := sign_up(new_page(), link, "Bob"), {"harbour": "abab", "keeper": "aabb", "miller": "abab"})
    assert bob.goto(corpus + "review/").status == 403

    # 4. Two of three agree, and one in three would by chance.
    click(carla, "Agreement", "link")
    click(carla, "Show every pair", "link")
    expect(carla.locator("table.pairs tr", has_text="Alice · Bob")).to_contain_text("0.500")

    # 5. The slip is flagged, and a verdict settles it.
    eventually(carla, corpus + "review/", "Start reviewing")
    click(carla, "Start reviewing")
    expect(carla.locator("#draft")).to_contain_text("miller")
    carla.wait_for_load_state()
    for field, line in (("#first", "0"), ("#second", "3")):
        carla.select_option(field, line)
        expect(carla.locator(".htmx-request")).to_have_count(0)
    expect(carla.locator(".pairs [aria-current]")).to_contain_text("still · hill")
    click(carla, "Rhyme R")
    expect(carla.locator(".pairs tr", has_text="still · hill")).to_contain_text("decided")
    expect(carla.locator("#draft .letter")).to_have_text(list("abba"))
    click(carla, "Confirm as gold")

    # 6. Gold goes out.
    eventually(carla, f"{site.url}/units/2/history/", "Agreed by annotators")
    carla.goto(corpus + "gold/")
    rows = list(csv.DictReader(download(carla, "Pairs as CSV").decode("utf-8-sig").splitlines()))
    rhymes = {f"{row['word1']} {row['word2']}" for row in rows if row["label"] == "rhyme"}
    assert rhymes == {"tide side", "alone stone", "light night", "deep sleep", "still hill", "way day"}
    assert len(rows) == 18
    poems = formats.read(formats.SourceFile("gold.xml", download(carla, "Poems as TEI"))).poems
    assert [[notation.write(s.scheme) for s in poem.stanzas] for poem in poems] == [["abab", "aabb"], ["abba"]]


def test_the_demo_shows_suggestions_kappa_and_flags(migrated_site, page):
    # The key decides which poems are blind, and on some draws two of the annotators agree throughout.
    site = migrated_site(ABBACUS_SECRET_KEY="for tests only").start()
    sign_up(page, site.first_link, "Carla")
    assert serious_problems(page) == []
    click(page, "Load the demo corpus")
    expect(page.get_by_text("model-written and model-labelled").first).to_be_visible()
    eventually(page, f"{site.url}/corpora/1/review/", "Start reviewing")
    eventually(page, f"{site.url}/poems/1/", "% sure")
    page.goto(f"{site.url}/campaigns/1/agreement/")
    expect(page.locator("table.pairs tr", has_text="Simulated A · Simulated B")).to_contain_text("0.")
    for path in ("people/", "jobs/", "tokens/"):
        page.goto(f"{site.url}/{path}")
        assert serious_problems(page) == []
    page.goto(f"{site.url}/api/v1/docs")
    expect(page.get_by_text("/api/v1/corpora").first).to_be_visible()
