import io

import docx
import pytest
from docx.oxml import OxmlElement
from docx.shared import Pt

from tests.corpora.formats.support import EBB, FLOOD, document, lines, poems, schemes


def by_line(word, stanza):
    for line in [*stanza, ""]:
        word.add_paragraph(line)


def by_stanza(word, stanza):
    word.add_paragraph("\n".join(stanza))


def by_spacing(word, stanza):
    for line in stanza:
        word.add_paragraph(line).paragraph_format.space_after = Pt(12 if line == stanza[-1] else 0)


def by_style(word, stanza):
    for line in stanza:
        word.add_paragraph(line, None if line == stanza[-1] else "No Spacing")


def by_row(word, stanza):
    for row, (number, line) in zip(word.add_table(4, 2).rows, enumerate(stanza, 1), strict=True):
        row.cells[0].text, row.cells[1].text = str(number), line


def in_a_table(word, stanza):
    word.add_table(1, 1).cell(0, 0).text = "\n".join(stanza)


def styled(word, title):
    word.add_heading(title)


def bold(word, title):
    word.add_paragraph().add_run(title).bold = True


def plain(word, title):
    word.add_paragraph(title)
    word.add_paragraph()


@pytest.mark.parametrize("add_title", [styled, bold, plain])
@pytest.mark.parametrize("add_stanza", [by_line, by_stanza, by_spacing, by_style, by_row, in_a_table])
def test_poems_are_read_however_they_were_typed(add_title, add_stanza):
    word, buffer = docx.Document(), io.BytesIO()
    for title, stanzas in (("Ebb", [EBB, FLOOD]), ("Flood", [FLOOD, EBB])):
        add_title(word, title)
        for stanza in stanzas:
            add_stanza(word, stanza)
    word.save(buffer)
    found = poems(buffer.getvalue())
    assert ([poem.title for poem in found], lines(found)) == (["Ebb", "Flood"], [[EBB, FLOOD], [FLOOD, EBB]])


def saved(word):
    word.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_poems_may_differ_in_their_spacing():
    word = docx.Document()
    for stanza, style in ((EBB * 2, "No Spacing"), (FLOOD, None)):
        word.add_heading("Sea")
        for line in stanza:
            word.add_paragraph(line, style)
    assert lines(poems(saved(word))) == [[EBB * 2], [FLOOD]]


def test_a_deleted_line_leaves_no_gap():
    word = docx.Document()
    gone = [word.add_paragraph(line) for line in [*EBB[:2], "", *EBB[2:]]][2]._p
    gone.get_or_add_pPr().append(mark := OxmlElement("w:rPr"))
    mark.append(OxmlElement("w:del"))
    assert lines(poems(saved(word))) == [[EBB]]


def test_a_table_may_have_rhyme_letters_and_remarks():
    word = docx.Document()
    rows = [("Nr", "Vers", "Kadenz", "Reim"), *zip("1234", EBB, "mwmw", "abab", strict=True)]
    for row, texts in zip(word.add_table(5, 4).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    found = document(saved(word))
    assert (lines(found.poems), schemes(found.poems)) == ([[EBB]], ["abab"])
    assert "left out: 1" in found.warnings[0]
