"""Draft the changes that the pages offer."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.db.models import Q

from annotator.metadata import details
from annotator.metadata.drafts import Action, Definition, Draft, definition
from corpora.models import Corpus, Field, FieldIndex, Poem
from corpora.statistics import author_name
from corpora.verse.fields import as_text, items


def add_field(corpus: Corpus, *, name: str, kind: str, on_author: bool) -> Draft:
    draft = Draft(corpus, Action.ADD_FIELD, name, poems=Poem.objects.none())
    draft.define(None, Definition(id=None, name=name, kind=kind, on_author=on_author))
    return draft


def change_field(field: Field, *, name: str, kind: str, on_author: bool) -> Draft:
    """Moving a field to authors fills the gaps of each author whose poems agree. The others keep their values."""
    moves_to_authors = on_author and not field.on_author
    draft = Draft(field.corpus, Action.CHANGE_FIELD, name, poems=None if moves_to_authors else Poem.objects.none())
    draft.define(definition(field), Definition(id=field.pk, name=name, kind=kind, on_author=on_author))
    key, by_author = details.field_key(field.name), defaultdict(list)
    for pk in draft.poems:
        by_author[draft.author(pk)].append(pk)
    for author, ids in by_author.items():
        if author and len(values := draft.values(key, ids)) == 1:
            draft.set(ids[0], key, values[0])
    return draft


def delete_field(field: Field) -> Draft:
    draft = Draft(field.corpus, Action.DELETE_FIELD, field.name, poems=Poem.with_hidden.filter(corpus=field.corpus))
    draft.define(definition(field), None)
    key = details.field_key(field.name)
    for pk, poem in draft.poems.items():
        if as_text(poem.get(key)):
            draft.set(pk, key, None)
    return draft


def replace_values(field: Field, old: Collection[str], new: str) -> Draft:
    """Put `new` in place of the `old` values, or erase them if it is empty. A list keeps its other items."""
    draft, key = Draft(field.corpus, Action.REPLACE_VALUES, field.name), details.field_key(field.name)
    unwanted = {_as_listed(text) for text in old}
    for pk, poem in draft.poems.items():
        present = items(poem.get(key))
        if any(_as_listed(text) in unwanted for text in present):
            kept = items([new.split(";") if _as_listed(text) in unwanted else text for text in present])
            draft.set(pk, key, (kept or None) if isinstance(poem[key], list) else draft.value_for(key, new))
    return draft


def _as_listed(text: str) -> str:
    """Return a value as it comes back from the field's page: cut short, and with other line ends."""
    return " ".join(text.replace("\r\n", "\n")[: FieldIndex.LONGEST].split())


def change_poems(corpus: Corpus, poem_ids: Sequence[int], values: Mapping[str, Any]) -> Draft:
    """`values` are by key, with fields as they were typed, and None to erase."""
    draft = Draft(corpus, Action.POEMS, ", ".join(map(details.label, values)))
    _set_all(draft, [pk for pk in poem_ids if pk in draft.poems], values)
    return draft


def change_poem(poem: Poem, values: Mapping[str, Any]) -> Draft:
    names = [name for name in (poem.author, values.get(details.AUTHOR)) if author_name(name)]
    concerned = Q(pk=poem.pk) | Q(author__in=names)
    draft = Draft(poem.corpus, Action.POEMS, str(poem), poems=poem.corpus.poems.filter(concerned))
    _set_all(draft, [poem.pk], values)
    return draft


def change_author(corpus: Corpus, author: str, values: Mapping[str, Any]) -> Draft:
    draft = Draft(corpus, Action.AUTHOR, author, poems=corpus.poems.filter(author=author))
    _set_all(draft, draft.poems, values)
    return draft


def merge_authors(corpus: Corpus, spellings: Collection[str], name: str, values: Mapping[str, Any]) -> Draft:
    """`values` settle the fields on authors in which the spellings disagree."""
    draft = Draft(corpus, Action.MERGE, name, poems=corpus.poems.filter(author__in=[*spellings, name]))
    for pk in draft.poems:
        for key, value in {details.AUTHOR: name, **values}.items():
            draft.set(pk, key, value)
    return draft


def _set_all(draft: Draft, poem_ids: Collection[int], values: Mapping[str, Any]) -> None:
    # The year comes before what it is the date of.
    for key, given in sorted(values.items(), key=lambda item: item[0] == details.YEAR_OF):
        value = draft.value_for(key, given) if key in draft.fields else given
        for pk in poem_ids:
            # Only a year can be that of the writing or of a print.
            if key != details.YEAR_OF or draft.get(pk, details.YEAR):
                draft.set(pk, key, value)
