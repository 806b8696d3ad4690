"""Fields on authors. Each poem holds its author's values, so that filters and exports treat all fields alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Min

from annotator.metadata import filters
from corpora import field_index
from corpora.models import Corpus, Field, Poem
from corpora.statistics import author_name
from corpora.verse.fields import as_text

_BATCH = 500


class Value(NamedTuple):
    """One of an author's values of a field, as it is stored, and the number of poems that hold it."""

    stored: Any
    poems: int

    @property
    def text(self) -> str:
        return as_text(self.stored)


def author_fields(corpus: Corpus) -> list[Field]:
    return [field for field in filters.fields_of(corpus) if field.on_author]


def poem_counts(corpus: Corpus) -> dict[str, int]:
    """Return each author's number of poems, in the order of the alphabet and without stand-ins such as `N.N.`."""
    counts = dict(corpus.poems.values_list("author").annotate(poems=Count("*")).order_by())
    return {name: counts[name] for name in sorted(counts, key=str.casefold) if author_name(name)}


def values_of(field: Field, authors: Collection[str] | None = None) -> dict[str, list[Value]]:
    """Return the named authors' values, the commonest first. An author with several has a conflict."""
    rows = field.values.filter(poem__visible=True)
    if authors is not None and len(authors) <= _BATCH:
        rows = rows.filter(poem__in=Poem.objects.filter(corpus=field.corpus_id, author__in=authors))
    items: dict[str, list[tuple[int, int]]] = defaultdict(list)
    counted = rows.values_list("poem__author", "text").annotate(first=Min("poem"), poems=Count("*"))
    for author, _text, first, poems in counted:
        if author_name(author) and (authors is None or author in authors):
            items[author].append((first, poems))
    # One poem speaks for all that have the same item, so most poems need not be read.
    stored = _stored_values(field, (first for found in items.values() for first, _poems in found))
    values = {}
    for author, found in items.items():
        by_text = {as_text(stored[first]): Value(stored[first], poems) for first, poems in found}
        values[author] = sorted(by_text.values(), key=lambda value: -value.poems)
    return values


def _stored_values(field: Field, poem_ids: Iterable[int]) -> dict[int, Any]:
    poems = Poem.objects.only("fields").in_bulk(set(poem_ids))
    return {pk: poem.fields.get(field.name) for pk, poem in poems.items()}


def agreed_values(field: Field, authors: Collection[str] | None = None) -> dict[str, Any]:
    """Return the value of each author whose poems do not disagree."""
    return {author: found[0].stored for author, found in values_of(field, authors).items() if len(found) == 1}


def fill_gaps(corpus: Corpus) -> None:
    """Give the poems that lack a value their author's."""
    for field in author_fields(corpus):
        lacking = list(corpus.poems.exclude(pk__in=field.values.values("poem")).values_list("pk", "author"))
        known = agreed_values(field, {author for _pk, author in lacking}) if lacking else {}
        ids = [pk for pk, author in lacking if author in known]
        for start in range(0, len(ids), _BATCH):
            batch = corpus.poems.filter(pk__in=ids[start : start + _BATCH])
            poems = list(batch.select_for_update(no_key=True).only("corpus", "author", "fields").order_by("pk"))
            for poem in poems:
                poem.fields[field.name] = known[poem.author]
            field_index.save(poems, "fields", names=[field.name])
