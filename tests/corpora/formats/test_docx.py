import io

import docx
import pytest
from docx.shared import Pt

from tests.corpora.formats.support import EBB, FLOOD, lines, poems


def by_line(word, stanza):
    for line in [*stanza, ""]:
        word.add_paragraph(line)


def by_stanza(word, stanza):
    word.add_paragraph("\n".join(stanza))


def by_spacing(word, stanza):
    for line in stanza:
        word.add_paragraph(line).paragraph_format.space_after = Pt(12 if line == stanza[-1] else 0)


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
@pytest.mark.parametrize("add_stanza", [by_line, by_stanza, by_spacing, in_a_table])
def test_poems_are_read_however_they_were_typed(add_title, add_stanza):
    word, buffer = docx.Document(), io.BytesIO()
    for title, stanzas in (("Ebb", [EBB, FLOOD]), ("Flood", [FLOOD, EBB])):
        add_title(word, title)
        for stanza in stanzas:
            add_stanza(word, stanza)
    word.save(buffer)
    found = poems(buffer.getvalue())
    assert ([poem.title for poem in found], lines(found)) == (["Ebb", "Flood"], [[EBB, FLOOD], [FLOOD, EBB]])
