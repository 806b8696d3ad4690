import json

import pytest

from corpora import formats
from corpora.verse import Poem, Stanza, YearOf
from tests.corpora.formats.support import EBB, FLOOD, document, lg, poems, tei, text


def record(**keys):
    return json.dumps(keys | {"stanzas": [{"lines": EBB}]})


@pytest.mark.parametrize(
    "keys",
    [
        {"birth_year": 1820, "scheme_note": "irregular", "written_for": "a wedding"},
        {"group": "Pléiade", "label": 3, "pattern": "A", "scheme": "loose", "gold": True},
        {"date": "2020-01-02T10:11:12", "date_words": "soon", "author_fields": 2},
    ],
)
def test_jsonl_of_our_shape_keeps_any_key(keys):
    found = document(record(**keys))
    assert (found.format, found.poems[0].extra, found.poems[0].year) == ("jsonl", keys, None)


def test_a_key_for_the_date_is_kept_and_dates_a_poem_without_a_year():
    first, second, third = poems(
        "\n".join([record(date_written="c. 1650"), record(date="1700", year=1650), record(year="17th century")])
    )
    assert (first.year, first.date, first.year_of) == (1650, "c. 1650", YearOf.WRITING)
    assert (first.extra, second.extra, second.year) == ({"date_written": "c. 1650"}, {"date": "1700"}, 1650)
    assert (third.year, third.date, third.extra) == (1650, "17th century", {})


def test_a_field_never_overwrites_one_of_our_keys():
    poem = Poem([Stanza(EBB)], "p", "Ebb", extra={"title": "Dame", "field_title": "x"})
    (back,) = poems("".join(formats.write([poem], "jsonl")))
    assert (back.title, back.extra) == ("Ebb", {"field_field_title": "Dame", "field_title": "x"})


def test_spare_columns_are_fields_where_they_hold_for_a_whole_poem():
    rows = [f"{n};Ebb;Ann Page;c. 1650;{line};{'' if n else 'song'};f;{len(line)}" for n, line in enumerate(EBB)]
    rows += [f"{n};Flood;Ann Page;17th century;{line};n/a;f;{len(line)}" for n, line in enumerate(FLOOD)]
    found = document(text([";title;author;date;text;Genre;Poet's sex;letters typed", *rows]))
    ebb, flood = found.poems
    assert (ebb.extra, flood.extra) == ({"Genre": "song", "Poet's sex": "f"}, {"Poet's sex": "f"})
    assert ebb.author_fields == {"Poet's sex"}
    assert [(poem.year, poem.date) for poem in found.poems] == [(1650, "c. 1650"), (1650, "17th century")]
    assert found.warnings == ["Columns that change within a poem, and so are not kept as fields: letters typed."]


def test_foreign_json_gives_a_poem_its_own_keys_and_those_around_it():
    poem = {"title": "Ebb", "year": "1640–1645", "meta": {"tags": list("wxyz"), "pages": 2}, "verses": EBB}
    (found,) = poems(json.dumps({"school": "Coast", "poems": [poem]}))
    assert found.extra == {"school": "Coast", "tags": list("wxyz"), "pages": 2}
    assert (found.year, found.date) == (1640, "1640–1645")


def test_front_matter_gives_fields_but_not_the_settings_of_a_site():
    matter = "---\ntitle: Ebb\nauthor: {name: Ann Page, born: 1620}\nyear: 1640s\ntags: [sea, night]\nlayout: post\n---"
    (poem,) = poems(text(matter, EBB), "ebb.md")
    assert poem.extra == {"author.born": "1620", "tags": ["sea", "night"]}
    assert (poem.author, poem.author_fields, poem.date) == ("Ann Page", {"author.born"}, "1640s")


def test_tei_gives_the_type_the_keywords_and_the_person():
    header = """<fileDesc><titleStmt><author>Ann Page</author></titleStmt></fileDesc><profileDesc>
        <creation><date notBefore="1640" notAfter="1645"/></creation>
        <textClass><keywords><term>sea</term><term>night</term><term type="school">Coast</term></keywords></textClass>
        <particDesc><person sex="F"><persName>Page, Ann</persName><birth when="1620-03-01"/></person>
        <person sex="M"><persName>Tom Page</persName></person></particDesc></profileDesc>"""
    ode, plain = poems(tei(f"<div type='ode'>{lg(EBB)}</div><div type='poem'>{lg(FLOOD)}</div>", header))
    assert plain.extra == {"keywords": ["sea", "night"], "school": "Coast", "sex": "F", "birth": "1620"}
    assert ode.extra == plain.extra | {"type": "ode"}
    assert (ode.author_fields, ode.year, ode.date) == ({"sex", "birth"}, 1640, "1640–1645")


@pytest.mark.parametrize(("cell", "year"), [("1650-1700", 1675), ("um 1650", 1650), ("1621–1689", None)])
def test_a_period_dates_a_poem_and_a_life_does_not(cell, year):
    (poem,) = poems(text(["title;year;text", *(f"Ebb;{cell};{line}" for line in EBB)]))
    assert poem.year == year
