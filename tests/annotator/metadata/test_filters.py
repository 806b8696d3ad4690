from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from annotator.library import samples
from annotator.metadata import filters, kinds
from annotator.metadata.filter_form import FieldFilterForm
from corpora import jobs
from corpora.models import Field
from tests.annotator.metadata.conftest import values
from tests.factories import NIGHT, TIDE, corpus_of, poem


def found(corpus, query):
    names = {field.name: field.pk for field in corpus.fields.all()}
    form = FieldFilterForm(corpus, QueryDict(query.format(**names)))
    assert form.is_valid() and str(form)
    return {each.key for each in corpus.poems.filter(filters.matching(form.conditions()))}


def test_poems_are_found_by_each_kind_of_field(shelf):
    shelf.fields.filter(name="tags").update(kind="text")
    assert found(shelf, "f{genre}=&no_value=") == {"ebb", "light", "mill", "scrap"}
    assert found(shelf, "f{genre}=ode") == {"ebb", "mill"}
    assert found(shelf, "f{genre}=ode&f{born}_to=1700") == {"mill"}
    assert found(shelf, "f{tags}_has=äRG") == {"ebb"}
    assert found(shelf, "no_value={born}") == {"light", "scrap"}
    assert found(shelf, "f{genre}=song&no_value={genre}") == {"light", "scrap"}


def test_hidden_poems_are_not_counted(shelf):
    shelf.poems.filter(key="mill").update(visible=False)
    assert filters.value_counts(shelf.fields.get(name="genre")) == {"ode": 1, "song": 1}


@pytest.mark.parametrize(("step", "first"), [(7, "1600–1619"), (0.25, "1600–1600.25")])
def test_many_numbers_are_grouped_in_spans_whose_links_find_the_same_poems(db, step, first):
    poems = [poem([f"line {n}"], id=str(n), size=1600 + n * step) for n in range(35)]
    corpus = corpus_of(*poems, poem(TIDE, id="odd", size="unknown"))
    groups = filters.groups(corpus.fields.get())
    assert (groups[0].label, groups[-1].label) == (first, "unknown")
    assert sum(len(group.poem_ids) for group in groups) == 36
    for group in groups:
        keys = set(corpus.poems.filter(pk__in=group.poem_ids).values_list("key", flat=True))
        assert found(corpus, urlencode(group.condition.parameters(), doseq=True)) == keys


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["1650", "c. 1700", "17th century"], "year"),
        (["12", "3.5", "1650"], "number"),
        (["007", "012"], "choice"),
        (["12,000", "3"], "choice"),
        (["ode", "song"], "choice"),
        ([f"note {n}" for n in range(13)], "text"),
    ],
)
def test_a_kind_is_guessed_from_the_values(texts, kind):
    assert kinds.guess(dict.fromkeys(texts, 1)) == kind


def test_an_import_settles_its_fields_and_gives_new_poems_their_authors_values(shelf):
    assert dict(shelf.fields.values_list("name", "kind")) == {"genre": "choice", "born": "year", "tags": "choice"}
    shelf.fields.filter(name="born").update(on_author=True)
    Field.objects.create(corpus=shelf, name="left by a failed import")
    corpus_of(poem(NIGHT[:2], id="new", author="Tom Ash"), poem(NIGHT[2:], id="other", author="N.N.", born=1900))
    born = {"ebb": 1820, "light": 1820, "mill": "17th century", "new": "17th century", "other": 1900}
    assert values(shelf, "born") == born
    assert found(shelf, "f{born}_to=1700") == {"mill", "new"}
    assert shelf.fields.count() == 3


def test_a_sample_takes_its_parents_definitions(shelf):
    shelf.fields.filter(name="genre").update(kind="text", on_author=True)
    with jobs.inline():
        sample = samples.save(shelf, [shelf.poems.get(key="mill").pk], name="Few", rules={})
    assert sample.fields.values_list("kind", "on_author").get(name="genre") == ("text", True)
