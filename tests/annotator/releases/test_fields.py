import json

import pytest

from annotator import importing
from corpora.formats import SourceFile
from corpora.models import Corpus
from tests.annotator.releases.helpers import export, records, release_of, rows
from tests.factories import NIGHT, TIDE, corpus_of, poem

OWN = {"genre": "=song", "tags": ["sea", "night"], "label": 7, "sex": "f"}


@pytest.fixture
def described(db):
    ebb = poem(TIDE, schemes=["abab"], id="ebb", author="Ann Page", year="c. 1650", author_fields=["sex"], **OWN)
    return corpus_of(ebb, poem(NIGHT, schemes=["aabb"], id="night"), as_gold=True)


@pytest.mark.parametrize("to", ["pairs", "answers"])
def test_tables_end_with_a_column_for_each_field(described, to):
    first, *_, last = rows(export(described, to))
    label = "field_label" if to == "pairs" else "label"
    assert list(first.items())[-4:] == [("genre", "'=song"), ("tags", "sea; night"), (label, "7"), ("sex", "f")]
    assert list(last.values())[-4:] == [""] * 4


def test_a_training_table_has_the_fields_after_its_own_columns(described):
    table = rows(export(described, "pairs", "--types", "--split", "all", "--negatives", "shuffled"))
    assert list(table[0])[-6:] == ["count", "split", "genre", "tags", "field_label", "sex"]
    assert {row["sex"] for row in table if row["poem"] == "ebb"} == {"f"}


@pytest.mark.parametrize("to", ["jsonl", "tei"])
def test_fields_and_rough_dates_come_back_from_an_export(described, to):
    again = Corpus.objects.create(name="Again")
    item = importing.Item(SourceFile("gold", export(described, to, "--basis", "imported").encode()), as_gold=True)
    importing.import_files(again, [item], suggest=False)
    ebb, night = records(again)
    assert ebb.items() >= (OWN | {"year": 1650, "date_words": "c. 1650"}).items()
    assert not night.keys() & {*OWN, "date_words", "author_fields"}
    assert [field.name for field in again.fields.filter(on_author=True)] == ["sex"]


def test_a_release_keeps_the_fields_that_it_was_made_with(described):
    release_of(described)
    described.fields.all().delete()
    described.poems.update(fields={})
    assert rows(export(described, "pairs", "--release", 1))[0]["tags"] == "sea; night"
    assert json.loads(export(described, "jsonl", "--release", 1).splitlines()[0]).items() >= OWN.items()
    assert release_of(described).card["difference"]["counts"]["text"] == 1
