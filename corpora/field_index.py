"""Keep the rows by which poems are filtered and grouped by a corpus's own fields."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from corpora.models import Field, FieldIndex, Poem
from corpora.verse import fields

# Most values recur, and reading a date is slow.
_as_number = lru_cache(maxsize=4096)(fields.as_number)


def add(poems: Sequence[Poem], *, on_author: Collection[str] = ()) -> None:
    """Index saved poems of one corpus. A name that is new to it becomes a field, whose kind is still to settle."""
    names = dict.fromkeys(name for poem in poems for name in poem.fields)
    if not names:
        return
    corpus_id = poems[0].corpus_id
    known = Field.objects.filter(corpus=corpus_id).values_list("name", "pk")
    ids = dict(known)
    if new := [Field(corpus_id=corpus_id, name=name, on_author=name in on_author) for name in names if name not in ids]:
        Field.objects.bulk_create(new, ignore_conflicts=True)
        ids = dict(known.all())
    FieldIndex.objects.bulk_create(
        FieldIndex(field_id=ids[name], poem_id=poem.pk, text=text[: FieldIndex.LONGEST], number=_as_number(text))
        for poem in poems
        for name, value in poem.fields.items()
        for text in fields.items(value)
    )
