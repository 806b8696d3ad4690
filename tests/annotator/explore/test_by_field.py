import pytest

from annotator.metadata import changes, plans
from tests.annotator.explore.helpers import ANTHOLOGY, Reader, columns, end_words, gold_corpus

GENRES = ["ode", ["ode", "song"], "song", None, "song", None, None, "ode"]


@pytest.fixture
def reader(curator):
    poems = [poem | {"genre": value} for poem, value in zip(ANTHOLOGY, GENRES, strict=True)]
    return Reader(curator, gold_corpus(*poems)).counted()


def test_rows_by_a_field_account_for_every_poem_and_lead_to_their_stanzas(reader):
    code = f"f{reader.corpus.fields.get().pk}"
    assert columns(reader.table(by=code), "value", "stanzas_counted", "abab", "left_out_duplicate", "field") == [
        ("All", "10", "1", "2", "genre"),
        ("ode", "4", "1", "2", "genre"),
        ("song", "6", "0", "0", "genre"),
        ("Without a value", "2", "0", "0", "genre"),
    ]
    page = reader.get(by=code)
    assert "Schemes by “genre”" in page.text and "count in each of their rows: 1." in page.text
    lists = [reader.get("explore_stanzas", by=code, **row.query) for row in page.context["chart"].rows]
    assert [len(end_words(found)) for found in lists] == [10, 4, 6, 2]


def test_a_filter_gives_the_figures_of_the_same_poems_chosen_by_author(reader):
    odes = {f"f{reader.corpus.fields.get().pk}": "ode"}
    for route, total in [("explore", "stanzas_counted"), ("explore_purity", "pairs_counted")]:
        by_field, by_author = reader.table(route, **odes), reader.table(route, author="Ann")
        assert columns(by_field, "years", total) == columns(by_author, "years", total)
        assert by_field[0]["filter"] == "genre: ode"
    assert "no value for “genre”: 3." in reader.get(**odes).text
    assert end_words(reader.get("explore_pairs", word="tide", **odes)) == ["tide alone side stone"]


def test_a_changed_value_or_a_deleted_field_needs_no_new_count(reader):
    field = reader.corpus.fields.get()
    changes.save(plans.change_poem(reader.corpus.poems.get(title="Echo"), {"field:genre": "hymn"}).store())
    assert columns(reader.table(by=f"f{field.pk}"), "value", "stanzas_counted", "up_to_date")[1] == ("hymn", "1", "yes")
    changes.save(plans.delete_field(field).store())
    page = reader.get(**{"by": f"f{field.pk}", f"f{field.pk}": "ode"})
    assert "field that has been deleted" in page.text and page.context["chart"].total == 10


def test_a_changed_year_needs_no_new_count_and_a_rough_one_is_named(reader):
    changes.save(plans.change_poem(reader.corpus.poems.get(title="Undated"), {"year": [1700, "c. 1700"]}).store())
    assert reader.table()[0]["up_to_date"] == "yes"
    assert columns(reader.table(), "years", "stanzas_counted")[1] == ("1690–1709", "5")
    assert "Poems dated only roughly: 1." in reader.get().text
