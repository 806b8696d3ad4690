"""Damaged files give poems that can be stored, or a message, and never a traceback."""

import gzip
import io
import json
from random import Random

import docx
import pytest

from corpora import formats
from corpora.verse import InputError
from corpora.verse.storable import storable
from tests.corpora.formats.book.support import zipped
from tests.corpora.formats.support import EBB, FLOOD, lg, poems, tei, text, workbook
from tests.mutations import mutated

POEM = {"id": "p1", "title": "Ebb", "author": "Ann Page", "year": 1850, "language": "en", "genre": ["song", 2]}
STANZAS = [
    {"lines": EBB, "scheme": "abab", "repairs": [{"code": "turnover", "line": 1, "before": ["A"], "after": ["B"]}]},
    {"lines": FLOOD, "scheme": "abAb", "suggestion": {"groups": [0, 1, 0, 1]}, "problems": [{"code": "a", "line": 2}]},
]
OURS = poems(json.dumps(POEM | {"stanzas": STANZAS, "poem_groups": [0, 1, 0, 1, 2, 3, 2, 3]}))
PLAIN = text("EBB", "by Ann Page (1801-1870)", "1.", EBB, "2.", FLOOD, "Dover, 1850")
PAGE = f'<html><style>p {{margin: 2em}}</style><h2>Ebb</h2><p class="i2">{"<br/>".join(EBB)}</p></html>'
ROWS = [
    ["title", "year", "stanza", "text", "rhyme"],
    *(["Ebb", 1850, 1, *row] for row in zip(EBB, "abab", strict=True)),
]


def word_file():
    word = docx.Document()
    word.add_heading("Ebb")
    word.add_paragraph("\n".join(EBB))
    word.save(buffer := io.BytesIO())
    return buffer.getvalue()


TEXTS = {
    **{f"ours.{to}": "".join(formats.write(OURS, to)) for to in formats.OUTPUTS},
    "a.txt": PLAIN,
    "a.html": PAGE,
    "a.md": '---\ntitle: "Ebb"\nyear: 1850\ngenre: ["song"]\n---\n' + text("## I", EBB, "## II", FLOOD),
    "a.wiki": "{{header|title=Ebb|author=Ann Page|year=1850}}\n== I ==\n<poem>\n" + text(EBB) + "</poem>",
    "a.xml": tei(f'<div type="poem" rhyme="abab"><head>Ebb</head><date when="1850"/>{lg(EBB)}{lg(FLOOD)}</div>'),
    "a.csv": "".join(";".join(map(str, row)) + "\n" for row in ROWS),
    "a.json": json.dumps({"poems": [POEM | {"verse": [EBB, FLOOD], "rhyme": "abab"}]}),
    "chicago.txt": text("AUTHOR Ann Page", "TITLE Ebb", ["RHYME a b a b *", "RHYME-POEM 1 2 1 2"], EBB),
    "poepy.txt": "@title: Ebb\n@year: 1850\n\nIt empties with the [a]tide\nAnd lies upon its [a]side\n",
}
FILES = {name: data.encode() for name, data in TEXTS.items()} | {
    "a.gz": gzip.compress(PLAIN.encode(), mtime=0),
    "a.zip": zipped({"sea/a.txt": PLAIN}),
    "a.xlsx": workbook(ROWS),
    "a.docx": word_file(),
    "a.odt": zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f'<d><body><text><h outline-level="1">Ebb</h><p>{"</p><p>".join(EBB)}</p></text></body></d>',
        }
    ),
    "a.epub": zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<p><manifest><item id="a" href="a.html"/></manifest><spine><itemref idref="a"/></spine></p>',
            "a.html": PAGE,
        }
    ),
}


def read(name, data):
    """Return the poems of a file, having checked that they can be stored and written."""
    found = []
    for file in formats.unpack(formats.SourceFile(name, data)):
        if isinstance(file, formats.ReadError):
            raise file
        document = formats.read(file, formats.ReadOptions(language="en"))
        found += document.poems
        written = ["".join(formats.write(found, to)) for to in formats.OUTPUTS]
        # PostgreSQL takes no NaN or Infinity either.
        records = [json.loads(line, parse_constant=pytest.fail) for line in written[0].split("\n") if line]
        said = [written, records, document.warnings, document.headings, document.licence]
        assert storable(said) == said
    return found


@pytest.mark.parametrize("name", FILES)
def test_a_mutated_file_is_read_or_refused(name):
    assert read(name, FILES[name])
    for seed in range(12 if name in ("a.docx", "a.xlsx") else 60):
        try:
            read(name, mutated(FILES[name], Random(seed)))
        except InputError as error:
            assert storable(str(error)) == str(error)
