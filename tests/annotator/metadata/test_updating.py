from annotator.metadata import changes, details, updating
from corpora import verse
from tests.annotator.metadata.conftest import values


def test_a_file_updates_what_it_gives_and_erases_nothing(shelf):
    shelf.poems.filter(key="ebb").update(date="c. 1850", year_of="writing")
    before, ids = details.load(shelf.poems.all()), dict(shelf.poems.values_list("key", "pk"))
    read = {
        ids["ebb"]: verse.Poem([], year=1850, extra={"genre": "", "sex": "f"}, author_fields=frozenset({"sex"})),
        ids["mill"]: verse.Poem([], title="Millrace", year=1650, date="17th century", extra={"genre": "song"}),
    }
    change = updating.update_details(shelf, read, subject="poems.jsonl")
    found = shelf.poems.values_list("title", "author", "year", "date")
    assert found.get(key="ebb") == ("Ebb", "Ann Reed", 1850, "c. 1850")
    assert found.get(key="mill") == ("Millrace", "Tom Ash", 1650, "17th century")
    assert values(shelf, "genre") == {"ebb": "ode", "light": "song", "mill": "song"}
    assert values(shelf, "sex") == {"ebb": "f", "light": "f"}
    assert updating.update_details(shelf, read, subject="poems.jsonl") is None
    changes.undo(change)
    assert details.load(shelf.poems.all()) == before and shelf.fields.count() == 3
