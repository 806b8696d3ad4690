"""Books as people type them in Word and in LibreOffice. Each is made in both formats."""

# A book is easier to compare with what is expected of it when it is not cut into short pieces.
# ruff: noqa: E501

import io
from xml.sax.saxutils import escape

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from tests.corpora.formats.book.support import ESSAY, STANZAS, outline, zipped

PROPERTIES = {
    "bold": '<style:text-properties fo:font-weight="bold"/>',
    "italic": '<style:text-properties fo:font-style="italic"/>',
    "large": '<style:text-properties fo:font-size="16pt"/>',
    "center": '<style:paragraph-properties fo:text-align="center"/>',
    "right": '<style:paragraph-properties fo:text-align="end"/>',
    "spaced": '<style:paragraph-properties fo:margin-top="0.8cm"/>',
}


def word(paragraphs):
    document = docx.Document()
    for look, text in paragraphs:
        paragraph = document.add_paragraph(style=look if look[:1].isupper() else None)
        run = paragraph.add_run(text)
        run.bold, run.italic = look == "bold" or None, look == "italic" or None
        run.font.size = Pt(16) if look == "large" else None
        paragraph.alignment = {"center": WD_ALIGN_PARAGRAPH.CENTER, "right": WD_ALIGN_PARAGRAPH.RIGHT}.get(look)
        paragraph.paragraph_format.space_before = Pt(24) if look == "spaced" else None
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def odt(body):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "style", "fo", "table")
    )
    styles = "".join(
        f'<style:style style:name="{name}" style:parent-style-name="Standard">{xml}</style:style>'
        for name, xml in PROPERTIES.items()
    )
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {names}>{content}</office:document-content>",
        }
    )


def writer(paragraphs):
    texts = [
        (look.replace(" ", "_20_") or "Standard", escape(text).replace("\n", "<text:line-break/>"))
        for look, text in paragraphs
    ]
    return odt("".join(f'<text:p text:style-name="{style}">{text}</text:p>' for style, text in texts))


# A paragraph is `look=text`, a stanza's letter, or empty.
BOOKS = {
    "a title, a poet and headings": ("Title=Verses|Subtitle=Ann Page|Heading 1=Low Water|A||B|Heading 1=The Fox|E", ["Low Water/Ann Page:AB", "The Fox/Ann Page:E"]),
    "poets in italics under bold titles": ("bold=Die Mühle|italic=Anna Blatt|M||N||bold=Der Apfelbaum|italic=Karl Stein|O", ["Die Mühle/Anna Blatt:MN", "Der Apfelbaum/Karl Stein:O"]),
    "poets right under headings": ("Heading 2=Low Water|=Ann Page|A|Heading 2=The Fox|=John Brook|E", ["Low Water/Ann Page:A", "The Fox/John Brook:E"]),
    "unusual names above the titles": ("Heading 1=Edda Voss|Heading 2=Low Water|A|Heading 1=Piet Lorn|Heading 2=The Fox|E", ["Low Water/Edda Voss:A", "The Fox/Piet Lorn:E"]),
    "poets as lesser headings": ("Heading 1=Le soir|Heading 2=Anne Page|P|Heading 1=Le pain|Heading 2=Jean Brou|Q", ["Le soir/Anne Page:P", "Le pain/Jean Brou:Q"]),
    "plain poets above bold titles": ("=Ann Page|bold=Low Water|A||=John Brook|bold=The Fox|E", ["Low Water/Ann Page:A", "The Fox/John Brook:E"]),
    "poets and titles in one heading": ("Heading 1=Anna Blatt: Die Mühle|M|Heading 1=Karl Stein: Regen (1843)|N", ["Die Mühle/Anna Blatt:M", "Regen (1843)/Karl Stein/1843:N"]),
    "large titles and signatures to the right": ("large=Low water|A|right=Ann Page||large=The fox|E|right=John Brook", ["Low water/Ann Page:A", "The fox/John Brook:E"]),
    "centred titles": ("center=Low water|A||B||center=What the fox did|E", ["Low water:AB", "What the fox did:E"]),
    "titles with space above": ("=Low Water||A||B|spaced=The Fox||E", ["Low Water:AB", "The Fox:E"]),
    "a handout": (f"Title=Week 3|={' '.join(ESSAY.split())}|Heading 1=Low Water|A||B||=Questions:|=1. Where is the gull?|=2. Which words rhyme?|Heading 1=The Fox|E", ["Low Water:AB", "The Fox:E"]),
}  # fmt: skip


@pytest.mark.parametrize("save", [word, writer])
@pytest.mark.parametrize("by_stanza", [False, True])
@pytest.mark.parametrize("kind", BOOKS)
def test_a_typed_book_gives_its_poems(kind, by_stanza, save):
    book, expected = BOOKS[kind]
    paragraphs = []
    for item in book.split("|"):
        if item in STANZAS:
            paragraphs += [("", text) for text in (["\n".join(STANZAS[item])] if by_stanza else STANZAS[item])]
        else:
            paragraphs.append(item.partition("=")[::2])
    assert outline(save(paragraphs)) == expected


def test_libreoffices_notes_and_comments_are_not_verse():
    note = "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body></text:note>"
    comment = "<office:annotation><text:p>Check this</text:p></office:annotation>"
    verses = "".join(
        f"<text:p><text:span>{line.replace(' ', '<text:s/>', 1)}</text:span>{note}{comment}</text:p>"
        for line in STANZAS["A"]
    )
    assert outline(odt(f'<text:h text:outline-level="2">Ebb</text:h><text:section>{verses}</text:section>')) == [
        "Ebb:A"
    ]
