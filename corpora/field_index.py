"""Keep the rows by which poems are filtered and grouped by a corpus's own fields."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import connection, transaction

from corpora.models import Field, FieldIndex, Poem
from corpora.verse import fields

_INSERT = "INSERT INTO corpora_fieldindex (field_id, poem_id, text, number) VALUES (%s, %s, %s, %s)"


def add(poems: Sequence[Poem], *, on_author: Collection[str] = (), only: Collection[str] | None = None) -> None:
    """Index saved poems of one corpus. A name that is new to it becomes a field, whose kind is still to settle."""
    names = dict.fromkeys(name for poem in poems for name in poem.fields if only is None or name in only)
    if not names:
        return
    corpus_id = poems[0].corpus_id
    known = Field.objects.filter(corpus=corpus_id).values_list("name", "pk")
    ids = dict(known)
    if new := [Field(corpus_id=corpus_id, name=name, on_author=name in on_author) for name in names if name not in ids]:
        Field.objects.bulk_create(new, ignore_conflicts=True)
        ids = dict(known.all())
    rows = [
        (ids[name], poem.pk, text[: FieldIndex.LONGEST], fields.as_number(text))
        for poem in poems
        for name, value in poem.fields.items()
        if name in names
        for text in fields.items(value)
    ]
    # Plain SQL, since a model instance for each value would make an import a fifth slower.
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.executemany(_INSERT, rows)


def save(poems: Sequence[Poem], column: str, *, names: Collection[str]) -> None:
    """Store one column of a few hundred poems of one corpus. If it is `fields`, index the named fields anew."""
    # Many poems get the same value, and `bulk_update` is slower than a query for each value.
    alike: dict[str, list[Poem]] = defaultdict(list)
    for poem in poems:
        alike[repr(getattr(poem, column))].append(poem)
    for group in alike.values():
        Poem.with_hidden.filter(pk__in=[poem.pk for poem in group]).update(**{column: getattr(group[0], column)})
    if column == "fields":
        FieldIndex.objects.filter(poem__in=[poem.pk for poem in poems], field__name__in=names).delete()
        add(poems, only=names)
