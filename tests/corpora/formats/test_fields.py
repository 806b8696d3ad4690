import json

import pytest

from corpora import formats
from corpora.verse import Poem, Stanza, YearOf
from tests.corpora.formats.support import EBB, document, poems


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
