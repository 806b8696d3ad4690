import pytest

from tests.corpora.formats.support import EBB, FLOOD, MILL, document, lines, poems, text

ESSAY = "<p>" + "The poem was written at the harbour, and much has been said about it since. " * 4 + "</p>"


def page(body):
    return f"""<!DOCTYPE html><html><head><title>Verse site</title><script>var a = "<br>";</script></head>
    <body class="has-sidebar"><nav>Home<br>About</nav><ul><li><a href="/a">All poems</a><li><a href="/b">Poets</a></ul>
    <h1>Ebb</h1>{body}<h2>About this poem</h2>{ESSAY}<p>Share it!</p><p>Thank you.</p>
    <div id="footer">Ann Page<br>Harbour Road 1<a rel="license" href="/terms">CC BY</a></div></body></html>"""


def each(stanza, line, between=""):
    return between.join(stanza.format("\n".join(line.format(verse) for verse in s)) for s in (EBB, FLOOD))


@pytest.mark.parametrize(
    "body",
    [
        each("<p>{}</p>", "{}<br>"),
        each("{}", "{}<br>", "<br>"),
        each("<div class='stanza'>{}</div>", "<div>{}</div>"),
        each("<div class='stanza'>{}</div>", "<span class='i0'>{}<br></span>"),
        each("<div class='stanza'>{}</div>", "<span class='line'>{}</span>"),
        each("<p>{}</p>", "<span class='linenum'>5</span><i>{}</i><sup>[a]</sup><br>"),
        each("{}", "<p>{}</p>", "<p>&nbsp;</p>"),
        "<div class='o-poem'>" + each("{}", "<div>{}<br></div>", "<div><br></div>") + "</div>",
        "<table>" + each("{}", "<tr><td>{}</td><td>5</td></tr>", "<tr><td>&nbsp;</td></tr>") + "</table>",
        f"<pre>{text(EBB, FLOOD)}</pre>",
        f"<div style='white-space: pre-wrap'>{text(EBB, FLOOD)}</div>",
    ],
)
def test_only_the_verse_of_a_page_is_read(body):
    found = document(page(body))
    assert [(poem.title, lines([poem])) for poem in found.poems] == [("Ebb", [[EBB, FLOOD]])]
    assert found.licence.startswith("CC BY")


@pytest.mark.parametrize("form", ["<h2>{}</h2><p>{}</p>", "<p><b>{}</b></p><p>{}</p>", "<p><b>{}</b><br>{}</p>"])
def test_headings_part_poems(form):
    found = poems("<h1>Sea</h1>" + form.format("Ebb", "<br>".join(EBB)) + form.format("Flood", "<br>".join(FLOOD)))
    assert [(poem.title, poem.lines) for poem in found] == [("Ebb", EBB), ("Flood", FLOOD)]


@pytest.mark.parametrize(("declared", "encoding"), [("iso-8859-1", "utf-8"), ("utf-8", "cp1252"), ("cp850", "cp850")])
def test_the_declared_encoding_counts_only_if_it_is_right(declared, encoding):
    assert poems(f'<html><meta charset="{declared}"><p>{"<br>".join(MILL)}'.encode(encoding))[0].lines == MILL


def test_tags_that_are_never_closed_do_no_harm():
    assert (
        poems("<html><body>" + "".join(f"<font size=2>{line}<br>" for line in EBB * 75 + FLOOD))[0].lines[-4:] == FLOOD
    )
