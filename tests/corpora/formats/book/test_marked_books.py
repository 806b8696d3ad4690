"""Web pages, e-books, Markdown and wikitext, as their publishers mark them up."""

# A book is easier to compare with what is expected of it when it is not cut into short pieces.
# ruff: noqa: E501

import pytest

from corpora import formats
from corpora.formats import ReadError, limits
from corpora.verse import YearOf
from tests.corpora.formats.book.support import STANZAS, fill, outline, zipped
from tests.corpora.formats.support import document, poems, schemes

BROKEN = ("{}", "<br/>\n")
SPANS = ('<span class="i0">{}<br></span>', "\n")
DIVS = ('<div class="verse indent0">{}</div>', "\n")
PARAGRAPHS = ("<p>{}</p>", "\n")
PAGES = {
    "a new Gutenberg page": (
        DIVS,
        '<section class="pg-boilerplate pgheader"><h2>The Project Gutenberg eBook of Verses</h2><div><p><strong>Title</strong>: Verses</p>'
        "<p><strong>Author</strong>: Ann Page</p><p><strong>Release date</strong>: May 1, 2004</p></div><div><span>*** START OF THE PROJECT GUTENBERG EBOOK VERSES ***</span></div></section>"
        '<h1>VERSES</h1><p class="center">LONDON<br>SMITH &amp; SONS<br>1893</p><h2>CONTENTS</h2><table><tr><td>Low Water</td><td><a href="#a">3</a></td></tr><tr><td>The Fox</td><td><a href="#b">5</a></td></tr></table>'
        '<div class="chapter"><h2>LOW WATER<a class="fnanchor" href="#n">[1]</a></h2></div><div class="poetry"><div class="stanza">‹A›</div><p><span class="pagenum">[4]</span></p><div class="stanza">‹B›</div></div>'
        '<div class="footnote"><p>[1] First printed<br>in a newspaper.</p></div><hr class="chap"><h2>THE FOX</h2><div class="poetry"><div class="stanza">‹E›</div></div>'
        '<section class="pg-boilerplate pgfooter"><div>*** END OF THE PROJECT GUTENBERG EBOOK VERSES ***</div><p>‹prose›</p></section>',
        ["LOW WATER/Ann Page/1893:AB", "THE FOX/Ann Page/1893:E"],
    ),
    "two speakers in bold": (BROKEN, "<h2>At the Ford</h2><p><b>Miller</b></p><p>‹A›</p><p><b>Carter</b></p><p>‹B›</p>", ["At the Ford:AB"]),
    "two titles in bold": (BROKEN, "<h2>Poems</h2><p><b>Ebb</b></p><p>‹A›</p><p><b>Flood</b></p><p>‹B›</p>", ["Ebb:A", "Flood:B"]),
    "speakers in the headers of sections": (
        BROKEN,
        "<h2>Le Débat</h2><section><header><p>Le Poète</p></header><p>‹P›</p></section><section><header><p>La Muse</p></header><p>‹Q›</p></section>",
        ["Le Débat:PQ"],
    ),
    "titles and stanzas that only a style sheet shows": (
        PARAGRAPHS,
        "<style>.c1 { font-weight: 700 } @media print { .c1 { font-weight: 400 } } p.c2 { margin: 1em 0 0 }</style>"
        '<p class="c1">At low water</p>‹A›<p class="c2">Who keeps a boat and has no oar</p><p>Will never wander far from shore.</p><p class="c1">On the ice</p>‹E›',
        ["At low water:Aq", "On the ice:E"],
    ),
    "a poet whose name is a link": (BROKEN, '<h1>Low Water</h1><div>By <a href="/page">Ann Page</a></div><p>‹A›</p>', ["Low Water/Ann Page:A"]),
    "numbers and titles in one heading, in groups": (
        SPANS,
        '<h2>SEA</h2><h3>I<br><br>LOW WATER</h3><div class="poem"><div class="stanza">‹A›</div></div><h3>II</h3><div class="poem"><div class="stanza">‹B›</div></div>'
        '<h2>LAND</h2><h3>III<br>THE FOX</h3><div class="poem"><div class="stanza">‹E›</div></div>',
        ["LOW WATER:A", "II:B", "THE FOX:E"],
    ),
    "numbered poems under one heading": (
        BROKEN, "<h2>Songs</h2><h3>I</h3><p>‹A›</p><p>‹B›</p><h3>II</h3><p>‹C›</p><h3>III</h3><p>‹D›</p><p>‹E›</p>",
        ["Songs I:AB", "Songs II:C", "Songs III:DE"],
    ),
    "numbered stanzas and headed parts": (
        BROKEN,
        "<h2>Ode</h2><h4>I.</h4><p>‹A›</p><h4>II.</h4><p>‹B›</p><h2>The Keeper</h2><p>‹C›</p><h3>His Epitaph</h3><p>‹D›</p><h2>The Fox</h2><p>‹E›</p>",
        ["Ode:AB", "The Keeper:CD", "The Fox:E"],
    ),
    "speakers as headings": (
        BROKEN, "<h2>Der Streit</h2><h4>Hans</h4><p>‹M›</p><h4>Grete</h4><p>‹N›</p><h4>Hans</h4><p>‹O›</p>", ["Der Streit:MNO"],
    ),
    "speakers in bold": (
        BROKEN, "<h2>A Parting</h2><p><b>Sailor.</b><br>‹A›</p><p><b>Wife.</b><br>‹B›</p><h2>The Fox</h2><p>‹E›</p>", ["A Parting:AB", "The Fox:E"],
    ),
    "a German library's page": (
        BROKEN,
        '<div class="navi-gb"><a href="a">zurück</a> <a href="b">weiter</a></div><h3 class="author">Anna Blatt</h3><h2 class="title">Gedichte</h2>'
        '<h3>Die Mühle</h3><p class="vers">‹M›</p><h3>Regen</h3><h5>(1843)</h5><p class="motto">‹q›</p><p class="vers">‹N›</p><p class="vers">‹O›</p>',
        ["Die Mühle/Anna Blatt:M", "Regen/Anna Blatt/1843:NO"],
    ),
    "a paragraph for each line, and a source": (
        PARAGRAPHS,
        '<div class="zenoCOMain"><h4>Die Mühle</h4>‹M›<br>‹N›<br></div><div class="zenoCOFooter"><div>Quelle:</div><div>Anna Blatt: Werke. Band 1, Berlin 1972, S. 12.</div><div>Lizenz:</div><div>Gemeinfrei</div></div>',
        ["Die Mühle:MN"],
    ),
    "titles within pre": (
        ("{}", "\n"),
        "<h1>Verses</h1><pre>\nLow Water\n\n‹A›\n\n‹B›\n</pre><pre>\nThe keeper's chair\n\n‹C›\n</pre><pre>\nThe Fox\n\n‹E›\n</pre>",
        ["Low Water:AB", "The keeper's chair:C", "The Fox:E"],
    ),
    "an epigraph in a quotation": (
        BROKEN, "<h2>Low Water</h2><blockquote><p>‹q›</p><p>— Old Song</p></blockquote><p>‹A›</p><h2>The Fox</h2><blockquote><i>‹q›</i></blockquote><p>‹E›</p>",
        ["Low Water:A", "The Fox:E"],
    ),
    "an essay that quotes": (
        BROKEN, "<h2>The Poet's Life</h2><p>‹prose›</p><p>‹q›</p><p>‹prose›</p><h2>Low Water</h2><p>‹A›</p><p>‹B›</p>", ["Low Water:AB"],
    ),
    "poets as headings over several poems": (
        BROKEN,
        "<h1>An Anthology</h1><h2>Ann Page</h2><h3>Low Water</h3><p>‹A›</p><h3>High Water</h3><p>‹B›</p><h2>John Brook</h2><h3>The Fox</h3><p>‹E›</p>",
        ["Low Water/Ann Page:A", "High Water/Ann Page:B", "The Fox/John Brook:E"],
    ),
    "groups that are no poets": (
        BROKEN,
        "<h2>Sea Pictures</h2><h3>Low Water</h3><p>‹A›</p><h3>High Water</h3><p>‹B›</p><h2>Country Matters</h2><h3>The Fox</h3><p>‹E›</p>",
        ["Low Water:A", "High Water:B", "The Fox:E"],
    ),
    "signatures set to the right": (
        BROKEN, '<h3>Le soir</h3><p>‹P›</p><p align="right">Anne Page</p><h3>Le pain</h3><p>‹Q›</p><p align="right">Jean de Brou</p>',
        ["Le soir/Anne Page:P", "Le pain/Jean de Brou:Q"],
    ),
    "a blog": (
        BROKEN,
        '<header><h1><a href="/">Poems I Like</a></h1></header><article class="post author-admin"><h2 class="entry-title">Low Water</h2><div class="entry-content"><p><em>by Ann Page</em></p><p>‹A›</p><p>‹B›</p></div>'
        '<p>Posted on Monday.</p></article><div id="comments"><p>‹q›</p></div>',
        ["Low Water/Ann Page:AB"],
    ),
    "poems that the markup encloses": (
        ("<span>{}</span>", "<br/>"),
        '<section epub:type="part"><h2>Sea</h2><article id="the-hidden-bay" epub:type="z3998:poem"><hgroup><h3 epub:type="ordinal">I</h3><p epub:type="title">The Hidden Bay</p></hgroup><p>‹A›</p>'
        '<section><h4>Evening</h4><p>‹B›</p></section><footer><p>Dover, 1871.</p></footer></article><article epub:type="z3998:poem"><p>‹C›</p></article></section>',
        ["The Hidden Bay//1871:AB", ":C"],
    ),
    "a dialogue in a table": (
        ("<span>{}</span>", "<br/>"),
        '<h2>A Parting</h2><table><tr><td epub:type="z3998:persona">Sailor</td><td><p>‹A›</p></td></tr><tr><td/><td><i epub:type="z3998:stage-direction">He goes.</i></td></tr>'
        '<tr><td epub:type="z3998:persona">Wife</td><td><p>‹B›</p></td></tr></table>',
        ["A Parting:AB"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_gives_its_poems(kind):
    form, body, expected = PAGES[kind]
    assert outline(f"<html><head><title/></head><body>{fill(body, *form)}</body></html>") == expected


@pytest.mark.parametrize(
    "row", ["<td>{1}</td><td>{0}</td>", "<th>5</th><td><p>{0}</p></td><td>8</td><td><b>{1}</b></td>"]
)
def test_a_column_of_letters_in_a_web_table_is_the_scheme(row):
    stanzas = [
        "".join(f"<tr>{row.format(*pair)}</tr>" for pair in zip(STANZAS[key], letters, strict=True))
        for key, letters in (("A", "ABAB"), ("B", "CDCD"))
    ]
    page = f"<table><tr><th colspan=2>Low Water</th></tr>{'<tr><td>&nbsp;</td></tr>'.join(stanzas)}</table>"
    assert (outline(page), schemes(poems(page))) == (["Low Water:AB"], ["abab", "abab"])


def epub(pages, metadata="", guide="", **more):
    items = "".join(
        f'<item id="p{i}" href="text/p%20{i}.xhtml" media-type="application/xhtml+xml"/>' for i in range(len(pages))
    )
    spine = "".join(f'<itemref idref="p{i}"/>' for i in range(len(pages)))
    names = 'xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    return zipped({
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": f"<package {names}><metadata>{metadata}</metadata><manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>",
        **{f"OPS/text/p {i}.xhtml": f"<html><body>{fill(page, *BROKEN)}</body></html>" for i, page in reversed(list(enumerate(pages)))},
        **more,
    })  # fmt: skip


def test_an_ebook_is_one_book_in_reading_order():
    metadata = '<dc:creator>Ann Page</dc:creator><dc:creator opf:role="ill">John Brook</dc:creator><dc:date>2014-05-01</dc:date>'
    pages = [
        "<p>‹q›</p>",
        "<h2>Low Water</h2><p>‹A›</p>",
        "<p>‹B›</p><h2>The Fox</h2><p>‹E›</p>",
        "<p>This book was set by<br/>John Brook in 2014<br/>for the Quay Press.</p>",
    ]
    data = epub(pages, metadata, '<reference type="title-page" href="text/p%200.xhtml"/>')
    assert [file.name for file in formats.unpack(formats.SourceFile("book.epub", data))] == ["book.epub"]
    assert outline(data) == ["Low Water/Ann Page:AB", "The Fox/Ann Page:E"]


def test_an_ebook_that_cannot_be_read_says_why(monkeypatch):
    locked = {"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/text/p%200.xhtml"/></encryption>'}
    with pytest.raises(ReadError, match="copy-protected"):
        poems(epub(["<p>‹A›</p>"], **locked))
    with pytest.raises(ReadError, match="damaged"):
        poems(epub(["<p>‹A›</p>"], "<open>"))
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    with pytest.raises(ReadError, match="unpacks to more"):
        poems(epub(["<p>‹A›</p>"]))


MARKDOWN = {
    "front matter": ("---\ntitle: \"Low Water\"\nauthor: [Ann Page]\nyear: 1871\ndate: 2021-03-04\ntags:\n  - sea\n---\n‹A›\n\n‹B›\n", ["Low Water/Ann Page/1871:AB"]),
    "TOML and a day of posting": ('+++\ntitle = "Low Water"\ndate = 2021-03-04\n+++\n\n‹A›\n\n[Back to all poems](../index.md)\n', ["Low Water:A"]),
    "a book": (
        "---\ntitle: Verses\nauthor: Ann Page\n---\n\n- [Low Water](#low-water)\n- [The Fox](#the-fox)\n\n## Low Water\n\n> ‹q›\n\n‹A›\n---\n\n## The Fox[^1]\n\n*for my brother*\n\n‹E›\n\n![A fox](fox.png \"Fox\")\n\n[^1]: Seen in 1870.\n",
        ["Low Water/Ann Page:A", "The Fox/Ann Page:E"],
    ),
    "code and comments": ("# Low Water\n<!-- check this -->\n```\n‹A›\n\n‹B›\n```\n\n<img src='a.png'>\n", ["Low Water:AB"]),
    "bold titles and numbered stanzas": ("**Low Water**\n\n1. ‹A›\n\n2. ‹B›\n\n**The Fox**\n\n‹E›\n", ["Low Water:AB", "The Fox:E"]),
}  # fmt: skip


@pytest.mark.parametrize("between", ["\n", "  \n", "\\\n", "<br>\n"])
@pytest.mark.parametrize("kind", MARKDOWN)
def test_markdown_gives_its_poems(kind, between):
    book, expected = MARKDOWN[kind]
    assert outline(fill(book, "{}", between), "book.md") == expected


def test_front_matter_is_found_without_the_files_name_and_a_fault_in_it_is_reported():
    found = document(fill("---\ntitle: Ode: To the Sea\n---\n‹A›"))
    assert (found.format, found.poems[0].lines) == ("markdown", STANZAS["A"])
    assert "front matter" in found.warnings[0]


WIKI = {
    "English": (
        "{{header\n | title = [[../]]\n | author = Ann Page\n | section = Low Water\n | previous = [[../Fox/]]\n | year = 1871\n | notes = From ''Verses''.\n}}\n<poem>\n‹A›<ref>A note\nof two lines.</ref>\n\n{{gap|2em}}‹B›{{pline|8|r}}\n</poem>\n{{PD-old}}\n[[de:Ebbe]]",
        ["Low Water/Ann Page/1871:AB"],
    ),
    "French": (
        "{{TextQuality|100%}}\n{{Titre|Le Soir|[[Auteur:Anne Page|Anne Page]]|1871}}\n<div class=\"verse\"><poem>\n‹P›\n\n‹Q›\n</poem></div>\n[[Catégorie:Poèmes]]",
        ["Le Soir/Anne Page/1871:PQ"],
    ),
    "several poems": (
        "{{Textdaten|AUTOR=[[Anna Blatt]]|TITEL=Gedichte|ENTSTEHUNGSJAHR=|ERSCHEINUNGSJAHR=1850}}\n== Die Mühle ==\n<poem>\n‹M›\n{{Seite|12}}\n\n‹N›\n</poem>\n\n== Der Apfelbaum ==\n<poem>‹O›</poem>\n== Anmerkungen ==\n<references/>\n[[Datei:Baum.jpg|thumb|Ein Baum]]",
        ["Die Mühle/Anna Blatt/1850:MN", "Der Apfelbaum/Anna Blatt/1850:O"],
    ),
    "a template for the poem": ("{{c|{{larger|LOW WATER}}}}\n{{ppoem|start=open|\n‹A›\n\n‹B›\n}}", ["LOW WATER:AB"]),
}  # fmt: skip


@pytest.mark.parametrize("kind", WIKI)
def test_wikitext_gives_its_poems(kind):
    page, expected = WIKI[kind]
    assert outline(fill(page)) == expected


@pytest.mark.parametrize("form", [(":{}", "\n"), ("{}", "<br />\n"), ("''{}''", "<br>\n")])
def test_wikitext_may_break_its_lines_without_a_poem_tag(form):
    assert outline(fill("==Low Water==\n‹A›\n\n‹B›\n", *form)) == ["Low Water:AB"]


def test_words_within_templates_and_links_stay_in_the_line():
    marked = fill("{{Textdaten|TITEL=Ebb|ENTSTEHUNGSJAHR=1840|ERSCHEINUNGSJAHR=1850}}\n<poem>‹A›</poem>")
    marked = (
        marked.replace("The harbour", "{{di|T}}he {{sc|harbour}}")
        .replace("tide", "[[w:Tide|tide]]")
        .replace("stone", "{{lang|en|stone}}")
    )
    (poem,) = poems(marked)
    assert (poem.lines, poem.year, poem.year_of) == (STANZAS["A"], 1840, YearOf.WRITING)


def test_a_wiki_page_without_text_of_its_own_says_so():
    with pytest.raises(ReadError, match="other pages"):
        poems('{{header|title=Ebb}}\n<pages index="Verses.djvu" from=3 to=4 />')


@pytest.mark.parametrize("name", ["book.md", "book.wiki"])
def test_a_null_character_loses_nothing(name):
    assert outline(fill("‹A›\0\n\n‹B›"), name) == [":AB"]


def test_wikitext_whose_templates_never_close_is_refused():
    with pytest.raises(ReadError, match="never closed"):
        poems("{{gap|" * 300, "book.wiki")
