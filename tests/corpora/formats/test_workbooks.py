import io
import zipfile
from xml.sax.saxutils import escape

import pytest
import xlwt

from corpora import formats
from corpora.formats import ReadError, SourceFile
from tests.corpora.formats.support import EBB, FLOOD, MILL, lines, poems, text

ROWS = [["Sea poems"], [], ["Title", "Year", "Text"], ["Ebb", 1850, text(EBB, FLOOD)], ["Mühle", 1901, text(MILL)]]


def xls(rows):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    hidden, sheet = book.add_sheet("Draft"), book.add_sheet("Poems")
    hidden.visibility = 1
    for place, content in ((hidden, [["text"], [EBB[0]]]), (sheet, rows)):
        for y, row in enumerate(content):
            for x, cell in enumerate(row):
                place.write(y, x, cell)
    book.save(buffer)
    return buffer.getvalue()


def ods_cell(cell):
    if isinstance(cell, int):
        return f'<table:table-cell office:value-type="float" office:value="{cell}"/>'
    paragraphs = "".join(f"<text:p>{escape(line)}</text:p>" for line in cell.split("\n"))
    return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'


def ods(rows, last_cell="<table:table-cell table:number-columns-repeated='1024'/>"):
    """As LibreOffice saves a formatted sheet: with a million empty rows at its end."""
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="1000000">{last_cell}</table:table-row>'
    sheet = f'<office:spreadsheet><table:table table:name="Poems">{body}</table:table></office:spreadsheet>'
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body>{sheet}</office:body></office:document-content>",
        )
    return buffer.getvalue()


@pytest.mark.parametrize("save", [xls, ods])
def test_a_workbook_is_read_whatever_its_name(save):
    (file,) = formats.unpack(SourceFile("poems", save(ROWS)))
    found = poems(file.data)
    assert [(poem.title, poem.year) for poem in found] == [("Ebb", 1850), ("Mühle", 1901)]
    assert lines(found) == [[EBB, FLOOD], [MILL]]


def test_a_repeated_cell_counts_towards_the_limit():
    cell = ods_cell(1).replace("/>", ' table:number-columns-repeated="900"/>')
    with pytest.raises(ReadError, match="30,000,000 cells"):
        poems(ods(ROWS, cell))


@pytest.mark.parametrize("data", [xls(ROWS)[:600] + xls(ROWS)[-1200:], ods(ROWS, "<unclosed>")], ids=["xls", "ods"])
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(ReadError, match="damaged"):
        poems(data)
