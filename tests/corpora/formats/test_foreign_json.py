import json

import pytest

from corpora.formats import ReadError
from corpora.verse import YearOf, notation
from tests.corpora.formats.support import EBB, FLOOD, MILL, document, lines, poems, schemes, text

BOOK = {"Ebb": [EBB, FLOOD], "Mühle": [MILL]}


def read(value, **options):
    return document(json.dumps(value, indent=1), "poems.json", **options)


def each(shape):
    return [shape(title, stanzas) for title, stanzas in BOOK.items()]


def with_blanks(stanzas):
    return text(*stanzas).splitlines()


SHAPES = {
    "lines with blanks": each(lambda title, stanzas: {"poemTitle": title, "lines": with_blanks(stanzas)}),
    "one text": each(lambda title, stanzas: {"poem name": title, "content": text(*stanzas).replace("\n", "\r\n")}),
    "slashes": each(lambda title, stanzas: {"title": title, "text": " // ".join(map(" / ".join, stanzas))}),
    "paragraphs": each(
        lambda title, stanzas: {
            "title": {"rendered": title},
            "content": {"rendered": "".join(f"<p>{'<br>'.join(verses)}</p>" for verses in stanzas)},
        }
    ),
    "objects for lines": each(
        lambda title, stanzas: {
            "biblio": {"b_title": "Sea Book", "p_title": title},
            "body": [[{"verse": line, "metre": 8} for line in verses] for verses in stanzas],
        }
    ),
    "words only": each(
        lambda title, stanzas: {
            "titre": title,
            "strophes": [{"vers": [{"tokens": line.split()} for line in verses]} for verses in stanzas],
        }
    ),
    "a book with sections": {
        "title": "Sea Book",
        "sections": [{"title": "One", "poems": each(lambda title, stanzas: {"name": title, "stanzas": stanzas})}],
    },
    "titles as keys": BOOK,
    "numbered keys": {f"p{len(title)}": {"title": title, "stanzas": dict(enumerate(BOOK[title]))} for title in BOOK},
    "columns": {"title": list(BOOK), "text": each(lambda _, stanzas: text(*stanzas))},
    "rows": {"columns": ["title", "text"], "data": each(lambda title, stanzas: [title, text(*stanzas)])},
    "a record for each line": [
        {"poem_title": title, "stanza_no": number, "line": line}
        for title, stanzas in BOOK.items()
        for number, verses in enumerate(stanzas, 1)
        for line in verses
    ],
    "a record for each stanza": [
        {"poem": title, "stanza": number, "lines": verses}
        for title, stanzas in BOOK.items()
        for number, verses in enumerate(stanzas, 1)
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_poems(shape):
    found = read(SHAPES[shape]).poems
    assert ([poem.title for poem in found], lines(found)) == (list(BOOK), list(BOOK.values()))


def test_each_record_of_jsonl_is_a_poem_and_inherits_nothing():
    records = [
        {"id": 7, "text": text(EBB), "meta": {"poet": "Ann Page"}, "genre": "song"},
        {"id": 8, "text": text(MILL)},
    ]
    first, second = poems("\n".join(map(json.dumps, records)))
    assert (first.id, first.author, first.extra["genre"], second.author) == ("7", "Ann Page", "song", None)


@pytest.mark.parametrize(
    "poem",
    [
        {"rhyme_scheme": "ABAB CDCD", "stanzas": [EBB, FLOOD]},
        {"verses": [EBB, FLOOD], "rhymes": [list("abab"), list("cdcd")]},
        {"body": [[{"text": v, "rhyme": n + i % 2} for i, v in enumerate(s)] for n, s in ((99, EBB), (101, FLOOD))]},
        {"body": [list(zip(EBB, "abab", strict=True)), list(zip(FLOOD, "cdcd", strict=True))]},
    ],
)
def test_rhymes_are_found_on_the_poem_or_on_its_lines(poem):
    found = read(poem).poems
    assert (schemes(found), found[0].scheme) == (["abab", "abab"], notation.parse("ababcdcd"))


def test_the_year_is_the_poems_and_not_the_poets_or_the_records():
    poem = {"author": {"forename": "Ann", "surname": "Page", "birth_year": 1820}, "created": "2020-01-02", "lines": EBB}
    (undated,), (dated,) = read(poem).poems, read(poem | {"year_written": 1850}).poems
    assert (undated.author, undated.year, dated.year, dated.year_of) == ("Page, Ann", None, 1850, YearOf.WRITING)


def test_keys_are_reported_and_can_be_corrected():
    poem = {"meta": {"title": "Ebb", "otsikko": "Mühle"}, "lines": EBB, "fassung": MILL}
    guessed, chosen = read(poem), read(poem, columns={"text": "fassung", "title": "otsikko"})
    assert guessed.columns == {"text": "lines", "title": "meta.title"}
    assert {"fassung", "meta.otsikko"} <= set(guessed.headings) and "fassung" in guessed.warnings[0]
    assert [(poem.title, poem.lines) for poem in chosen.poems] == [("Mühle", MILL)]


def test_our_own_shape_with_further_keys_stays_ours():
    found = read({"title": "Ebb", "year": None, "date": "1850", "stanzas": [{"lines": EBB}]})
    assert (found.format, found.poems[0].year, found.poems[0].extra) == ("jsonl", None, {"date": "1850"})


def test_control_characters_never_reach_a_poem():
    (poem,) = read({"title": "E\0bb", "no\0te": "\ud800", "text": "The ti\ud800de\0 turns,\nthe gull burns"}).poems
    assert (poem.title, poem.lines[0], poem.extra) == ("Ebb", "The tide turns,", {"note": ""})


def test_json_that_is_nested_without_end_is_refused():
    with pytest.raises(ReadError, match="nested"):
        poems('{"a": ' * 9000 + "1" + "}" * 9000)
