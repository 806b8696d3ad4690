"""Files with too many elements are refused before they are parsed."""

import io
import json
import zipfile

import pytest

from corpora import formats
from corpora.formats import ReadError, SourceFile, limits
from corpora.formats.tei import tree
from tests.corpora.formats.book.support import zipped
from tests.corpora.formats.support import EBB, lg, poems, tei, workbook
from tests.corpora.formats.test_fuzzing import FILES

ODS = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"


def with_more(name, before, addition):
    """Return one of the ZIP files with something put into each part that has this place."""
    with zipfile.ZipFile(io.BytesIO(FILES[name])) as archive:
        return zipped({part: archive.read(part).replace(before, addition + before) for part in archive.namelist()})


def ods(rows):
    content = f'<d xmlns:t="{ODS}"><t:table>{rows}</t:table></d>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


# The markup is never closed, so that a parser would have refused it for another cause.
TOO_LARGE = {
    "a.docx": (lambda: with_more("a.docx", b"</w:body>", b"<w:p>" * 501_000), "500,000 paragraphs"),
    "b.docx": (lambda: with_more("a.docx", b"</w:styles>", b"<a>" * 2_000_000), "2,000,000 elements"),
    "a.odt": (lambda: with_more("a.odt", b"</text>", b"<p>" * 501_000), "500,000 paragraphs"),
    "a.epub": (lambda: with_more("a.epub", b"</html>", b"<br>" * 500_001), "500,000 elements"),
    "a.xlsx": (lambda: with_more("a.xlsx", b"</sheetData>", b"<c>" * 700_000), "500,000 elements"),
    "b.xlsx": (lambda: with_more("a.xlsx", b"</sheetData>", (b"<c>" * 999 + b"</row>") * 10_100), "10,000,000 elem"),
    "a.ods": (lambda: ods("<c>" * 700_000), "500,000 elements"),
    "a.xml": (lambda: tei("<l>" * 2_000_000), "2,000,000 elements"),
    "a.html": (lambda: "<p>" * 500_001, "500,000 elements"),
    "a.md": (lambda: "Ebb\n" * 500_001, "500,000 elements"),
    "a.wiki": (lambda: "{{a}}" * 500_001, "500,000 elements"),
    "a.txt": (lambda: "The tide\n" * 20_000 + "\n" * 2_000_000, "2,000,000 lines"),
    "a.json": (lambda: "[" + "{}," * 2_000_000, "2,000,000 elements"),
    "b.json": (lambda: "[" + "1," * 10_000_001, "10,000,000 values"),
    "a.jsonl": (lambda: '{"stanzas": [{"lines": ["Ebb"]}' + ",[]" * 2_000_000, "2,000,000 elements"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_too_many_elements_are_refused_with_the_limit(name):
    make, cause = TOO_LARGE[name]
    with pytest.raises(ReadError, match=f"limit of {cause}.*; split it"):
        poems(make(), name)


def test_a_workbook_may_have_more_elements_than_are_held_at_once(monkeypatch):
    monkeypatch.setattr(limits, "BOOK_ELEMENTS", 2000)
    rows = [["title", "text"], *([f"Ebb {number}", line] for number in range(200) for line in EBB)]
    assert len(poems(workbook(rows), language="en")) == 200


def test_a_workbook_may_end_in_many_rows_that_only_have_a_height(monkeypatch):
    monkeypatch.setattr(limits, "BOOK_ELEMENTS", 2000)
    rows = b"".join(b'<row r="%d" ht="12"/>' % number for number in range(10, 30_000))
    assert poems(with_more("a.xlsx", b"</sheetData>", rows))[0].lines == EBB


def test_cells_are_counted_while_the_rows_are_read(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 100)
    with pytest.raises(ReadError, match="100 cells"):
        poems("title,text\nEbb,The tide\n" + ",,,,,,,,,\n" * 11, "a.csv")


def test_a_zip_file_with_too_long_a_list_is_not_opened():
    (error,) = formats.unpack(SourceFile("a.zip", b"PK\x03\x04" + b"PK\x01\x02" * 400_001))
    assert "100,000 files" in error.cause


@pytest.mark.parametrize("depth", [201, 900, 100_000])
@pytest.mark.parametrize("verse", [{"stanzas": [{"lines": EBB}]}, {"text": EBB}])
def test_deep_json_is_refused(verse, depth):
    with pytest.raises(ReadError, match="nested too deeply"):
        poems(json.dumps(verse | {"more": None}).replace("null", "[" * depth + "]" * depth))


def test_a_stored_tei_file_is_read_whatever_its_elements(monkeypatch):
    monkeypatch.setattr(limits, "XML_ELEMENTS", 3)
    assert formats.read(SourceFile("a.xml", tei(lg(EBB)).encode()), stored=True).poems[0].lines == EBB


def test_a_lack_of_memory_is_named(monkeypatch):
    monkeypatch.setattr(tree, "parse", lambda name, data: bytes(2**60))
    with pytest.raises(ReadError, match="not enough memory"):
        poems(tei(lg(EBB)))


@pytest.mark.parametrize("part", ["xl/calcChain.xml", "xl/pivotCache/pivotCacheRecords1.xml"])
def test_formulas_and_pivot_tables_do_not_count_towards_a_workbooks_limit(part):
    data = io.BytesIO(workbook([["title", "text"], *(["Ebb", line] for line in EBB)]))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr(part, b"<r>" + b'<x v="0"/>' * 600_000 + b"</r>")
    assert poems(data.getvalue(), "a.xlsx")[0].lines == EBB
