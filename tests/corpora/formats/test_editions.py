"""Verse among all that editions, web sites and spreadsheets put around it."""

import io

import openpyxl
import pytest

from corpora import formats
from corpora.formats import ReadError
from tests.corpora.formats.support import EBB, FLOOD, MILL, document, lg, lines, poems, schemes, tei, text
from tests.corpora.formats.test_text import PROSE

START, END = (f"*** {word} OF THE PROJECT GUTENBERG EBOOK SEA ***" for word in ("START", "END"))
WIDE = "\n"


def test_a_book_gives_its_poems_and_nothing_else():
    front = ["SEA VERSES", "BY", "ANN PAGE", ["LONDON", "SMITH AND SONS", "1893"], ["[Illustration: The", "quay]"]]
    contents = [WIDE, "CONTENTS", ["PAGE", "Ebb    1", "Flood    3"], WIDE, "PREFACE", PROSE]
    note = ["[Footnote 1: Compare these lines:", [*MILL[:3], MILL[3] + "]"]]
    verse = [WIDE, "_EBB_", "_A Song_", EBB, *note, FLOOD, WIDE, "FLOOD", FLOOD, "FOOTNOTES:", "[1] It is gone."]
    back = [WIDE, "Printed by R. Clark, Leith", WIDE, "Transcriber's Notes:", ["Page 3: a stop added.", "Page 4: too."]]
    found = document(text("Author: Ann Page", START, *front, *contents, *verse, *back, END))
    assert [(p.title, p.author, p.year) for p in found.poems] == [(t, "Ann Page", 1893) for t in ("EBB", "FLOOD")]
    assert lines(found.poems) == [[EBB, FLOOD], [FLOOD]]
    assert "left out" in found.warnings[0]


def test_contents_without_a_heading_are_known_by_their_titles():
    assert lines(poems(text(["Ebb", "High Water"], WIDE, "Ebb", EBB, WIDE, "High Water", FLOOD))) == [[EBB], [FLOOD]]


@pytest.mark.parametrize(
    "title", [["LINES WRITTEN AT DUSK,", "ON THE QUAY"], ["On the loss of a boat", "at sea."], ["70."]]
)
def test_a_title_after_a_wide_gap_may_be_two_lines_or_a_number(title):
    found = poems(text("Ebb", EBB, WIDE, "Mill", MILL, WIDE, "Flood", FLOOD, WIDE, title, EBB[::-1]))
    assert lines(found) == [[EBB], [MILL], [FLOOD], [EBB[::-1]]]
    assert found[-1].title.endswith(" ".join(title))


def test_verse_in_capitals_is_verse():
    shouted = [line.upper() for line in EBB]
    assert lines(poems(text("Ebb", shouted, FLOOD, MILL))) == [[shouted, FLOOD, MILL]]


@pytest.mark.parametrize(
    ("title", "line"), [("Ebb", "And then the dark"), ("EBB", "No one came"), ("Ebb", "Not a bone")]
)
def test_a_line_without_a_stop_can_be_a_stanza(title, line):
    assert lines(poems(text(title, EBB, line, FLOOD))) == [[EBB, [line], FLOOD]]


def test_a_refrain_of_one_line_is_no_title():
    assert lines(poems(text("Ebb", EBB, "No one came", FLOOD, "No one came"))) == [
        [EBB, ["No one came"], FLOOD, ["No one came"]]
    ]


@pytest.mark.parametrize("stop", ["", "."])
def test_a_title_that_may_be_verse_is_named_in_a_warning(stop):
    found = document(text("Ebb" + stop, EBB, "The last flood" + stop, FLOOD))
    assert lines(found.poems) == [[EBB], [FLOOD]]
    assert "The last flood" in found.warnings[0]


@pytest.mark.parametrize(
    ("data", "author", "year"),
    [
        (text(["Anna Blatt", "Mühle (1843)"], MILL, "Quelle: Gedichte, Leipzig 1850, S. 12."), "Anna Blatt", 1843),
        (text("MÜHLE", "À Madame Page", MILL), None, None),
        (text("# Mühle", "*by Ann Page*", [f"> {line}\\" for line in MILL]), "Ann Page", None),
        (text(["[ar:Ann Page]", "[ti:Mühle]", *(f"[00:1{i}.20]{v}" for i, v in enumerate(MILL))]), "Ann Page", None),
        (
            text(["3 Contributors", "[Hook] (x2)", *MILL[:2], "You might also like", *MILL[2:]])[:-1] + "7Embed",
            None,
            None,
        ),
    ],
)
def test_what_came_along_with_a_copied_poem_is_not_verse(data, author, year):
    (poem,) = poems(data)
    assert (lines([poem]), poem.author, poem.year) == ([[MILL]], author, year)


def paragraph(verses):
    return f"<p>{'<br/>'.join(verses)}</p>"


def test_a_page_without_headings_has_its_titles_in_capitals():
    found = poems(f"<body><p>EBB</p>{paragraph(EBB)}{paragraph(MILL)}<p>FLOOD</p>{paragraph(FLOOD)}</body>")
    assert ([poem.title for poem in found], lines(found)) == (["EBB", "FLOOD"], [[EBB, MILL], [FLOOD]])


def test_line_numbers_and_an_essays_quotations_are_not_verse():
    numbered = [*MILL[:3], f'<span class="zeilennummer">4</span>{MILL[3]}']
    essay = f"<h2>Analysis</h2><p>{' '.join(PROSE)}</p><blockquote>{paragraph(MILL[:2])}</blockquote>"
    assert lines(poems(f"<body><h1>Mühle</h1>{paragraph(numbered)}{essay}</body>")) == [[MILL]]


def broken(name, *stanzas):
    return f"<{name}>{'<lb/><lb/>'.join('<lb/> '.join(verses) for verses in stanzas)}</{name}>"


@pytest.mark.parametrize(
    "body",
    [
        broken("p", EBB) + broken("p", FLOOD),
        broken("ab", EBB, FLOOD),
        broken("lg", EBB) + broken("lg", FLOOD),
        f"<lg>{broken('l', EBB)}</lg>{lg(FLOOD)}",
    ],
)
def test_tei_may_have_only_breaks_between_its_lines(body):
    found = poems(tei(f"<div><head>Preface</head>{broken('p', PROSE)}</div><div><head>Ebb</head>{body}</div>"))
    assert ([poem.title for poem in found], lines(found)) == (["Ebb"], [[EBB, FLOOD]])


def test_tei_prose_with_the_pages_breaks_is_refused():
    narrow = ["These verses were found in", "a drawer of the office, where", "they had lain for years."]
    with pytest.raises(ReadError, match="No verse"):
        poems(tei(broken("p", narrow)))


def test_a_scheme_for_a_tei_paragraph_is_reported_as_left_out():
    file = formats.SourceFile("poems", tei(broken("p", EBB)).encode())
    result = formats.write_back_with_report(file, {"poems#1": poems(tei(lg(EBB, 'rhyme="abab"')))[0]})
    assert (result.written, [(item.poem, item.stanza) for item in result.left_out]) == (0, [("poems#1", 0)])
    assert lines(poems(result.data)) == [[EBB]]


def test_a_bare_ampersand_is_named():
    with pytest.raises(ReadError, match="ampersand"):
        poems(tei(lg(["salt & sea"])))


def test_a_binary_file_is_not_read_as_chicago():
    with pytest.raises(ReadError):
        poems(b"%PDF-1.4 some words", format="chicago")


def test_markers_in_a_cell_part_stanzas():
    cell = "\n".join(["[Verse]", *EBB, "[Hook]", *FLOOD])
    (poem,) = poems(f'song,lyrics\nEbb,"{cell}"\n', "songs.csv")
    assert [(s.extra["section"], s.lines) for s in poem.stanzas] == [("Verse", EBB), ("Hook", FLOOD)]


def test_one_named_column_of_schemes_is_read_and_several_are_named():
    rows = [f"Mühle;{line};{letter}" for line, letter in zip(MILL, "abab", strict=True)]
    assert schemes(poems(text(["Titel;Vers;Reim Anna", *rows]))) == ["abab"]
    both = text(["Titel;Vers;Reim Anna;Reim Ben", *(row + ";a" for row in rows)])
    assert "Reim Anna, Reim Ben" in document(both).warnings[0]
    chosen = document(both, columns={"scheme": "Reim Ben"})
    assert schemes(chosen.poems) == ["aaaa"]
    assert chosen.warnings == ["Columns that change within a poem, and so are not kept as fields: Reim Anna."]


def test_a_sheets_name_is_its_poems_title():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for sheet, verses in ((book.active, EBB), (book.create_sheet("Flood"), FLOOD)):
        for line in ["text", *verses]:
            sheet.append([line])
    book.save(buffer)
    assert [poem.title for poem in poems(buffer.getvalue())] == [None, "Flood"]
