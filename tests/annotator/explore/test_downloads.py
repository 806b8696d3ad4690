import io

from django.urls import reverse
from lxml import etree
from pypdf import PdfReader

from annotator.explore import pdf, svg
from corpora.models import Poem
from tests.annotator.explore.helpers import Reader, ending, gold_corpus, pdf_text, records, run_counting
from tests.factories import poem

MARKUP = "=1+<b id=x>\"'&"
CHARTS = ("explore", "explore_ranking", "explore_unrhymed", "explore_purity", "explore_dictionary", "explore_compare")
SVG = "{http://www.w3.org/2000/svg}"


def test_files_stand_alone_and_text_stays_text(curator):
    lines = [f"{MARKUP} {line}" for line in ending("tide", "side")]
    corpus = gold_corpus(poem(lines, schemes=["aa"]), name=MARKUP)
    Poem.objects.update(title=MARKUP, author=f"{MARKUP}\x01")
    reader, query = Reader(curator, corpus).counted(), {"by": "author", "word": "tide"}
    heat_map = reverse("heat_map", args=[corpus.poems.get().pk])
    curator.get(heat_map)
    run_counting()
    for url in (*(reverse(route, args=[corpus.pk]) for route in CHARTS), heat_map):
        picture, table = (curator.get(url, query | {"to": to}) for to in ("svg", "csv"))
        root = etree.fromstring(picture.getvalue())
        shown = " ".join(text.text for text in root.iter(f"{SVG}text"))
        assert root.findtext(f"{SVG}title") in shown
        assert MARKUP in shown
        assert ("not gold" if url == heat_map else "From gold") in shown
        assert not root.xpath("//@href")
        assert picture["Content-Type"] == "image/svg+xml"
        assert picture["Content-Disposition"].startswith('attachment; filename="1b-idx-')
        rows = records(table)
        assert rows[0]["corpus"] == f"'{MARKUP}"
        assert not any(cell.startswith("=") for row in rows for cell in row.values())
        assert "<b id=x>" not in curator.get(url, query).text
    assert "not gold" in pdf_text(curator.get(heat_map, {"to": "pdf"}))
    assert MARKUP in pdf_text(reader.get("explore_unrhymed", to="pdf", by="author"))
    for route in ("explore_stanzas", "explore_pairs", "explore_dictionary"):
        assert "<b id=x>" not in reader.get(route, author=MARKUP, word=MARKUP * (route == "explore_dictionary")).text


def test_nonsense_in_a_query_is_no_error(reader):
    keys = ["author", "by", "years", "scheme", "but", "kind", "band", "word", "first_year", "missing", "page", "source"]
    for route in ("explore", "explore_dictionary", "explore_stanzas", "explore_pairs"):
        for key, value in zip(keys * 2, ["x\0"] * len(keys) + ["9" * 30] * len(keys), strict=True):
            assert reader.get(route, **{key: value}).status_code == (404 if key == "source" else 200)


def test_a_german_excel_gets_semicolons_and_decimal_commas(reader):
    url = reverse("explore", args=[reader.corpus.pk])
    page = reader.client.get(url, headers={"Accept-Language": "de"}).text
    assert "Schemata nach Zeitraum" in page
    assert "to=csv&amp;semicolons=on" in page
    assert reader.get(to="csv").getvalue().startswith(b"\xef\xbb\xbf")
    assert records(reader.get(to="csv", semicolons="on"), delimiter=";")[0]["share_ab"] == "0,300000"


def test_a_pdf_has_the_picture_s_words_in_an_embedded_font():
    words = ["Пушкинъ, ſchön", "ʏ : ɪ", r"$x_1^\nonsense$ & <b>"]
    body = "".join(svg.text(0, 20 * number, each) for number, each in enumerate(words[1:], 1))
    file = pdf.from_svg(svg.document(svg.Drawing(600, 60, body), words[0], ["Gold"], ["n = 12"]))
    (page,) = PdfReader(io.BytesIO(file)).pages
    text = "".join(page.extract_text().split())
    assert all(each.replace(" ", "") in text for each in [*words, "Gold", "n = 12"])
    assert {font["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type0"}
