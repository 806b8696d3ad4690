import pytest

from annotator.models.metadata import DetailsChange
from corpora.models import FieldIndex
from corpora.verse import fields
from tests.factories import NIGHT, TIDE, WHEEL, corpus_of, poem


@pytest.fixture
def shelf(db):
    """Four poems by two poets and nobody, with a genre, keywords and the poet's birth."""
    return corpus_of(
        poem(TIDE, id="ebb", title="Ebb", author="Ann Reed", year=1850, genre="ode", born=1820, tags=["sea", "Ärger"]),
        poem(NIGHT, id="light", title="The Light", author="Ann Reed", genre="song"),
        poem(WHEEL, id="mill", title="The Mill", author="Tom Ash", genre="ode", born="17th century", tags=["sea"]),
        poem(TIDE[:2], id="scrap", author="N.N."),
    )


def values(corpus, name):
    """Return each poem's value of a field, by the poem's id in its file. The index must say the same."""
    found = {poem.key: poem.fields[name] for poem in corpus.poems.all() if name in poem.fields}
    rows = FieldIndex.objects.filter(field__corpus=corpus, field__name=name, poem__visible=True)
    expected = [(key, text) for key, value in found.items() for text in fields.items(value)]
    assert sorted(rows.values_list("poem__key", "text")) == sorted(expected)
    return found


def last_change():
    return DetailsChange.objects.latest("pk")


def press(client, action, change=None):
    """Press "save" or "undo" on a change's page."""
    return client.post((change or last_change()).get_absolute_url(), {"action": action}, follow=True)
