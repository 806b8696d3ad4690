"""The present values as tables that a curator can fill in and upload again."""

from collections.abc import Iterator

from annotator.metadata import authors, filters
from corpora.models import Corpus
from corpora.verse.fields import as_text


def poem_rows(corpus: Corpus) -> Iterator[list[object]]:
    names = [field.name for field in filters.fields_of(corpus)]
    yield ["id", "title", "first line", "author", "year", "language", *names]
    poems = corpus.poems.order_by("pk").values_list(
        "key", "title", "first_line", "author", "year", "date", "language", "fields"
    )
    for *naming, year, date, language, own in poems:
        yield [*naming, date or year, language, *(_cell(own.get(name)) for name in names)]


def author_rows(corpus: Corpus) -> Iterator[list[object]]:
    """An author whose poems disagree gets an empty cell, which changes nothing when it comes back."""
    values = {field.name: authors.agreed_values(field) for field in authors.author_fields(corpus)}
    yield ["author", *values]
    for name in authors.poem_counts(corpus):
        yield [name, *(_cell(known.get(name)) for known in values.values())]


def _cell(value: object) -> object:
    # Excel keeps only fifteen digits of a number.
    return value if type(value) is int and abs(value) < 10**15 else as_text(value)
