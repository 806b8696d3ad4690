"""Work out a change to fields and to poems' details, without saving any of it.

    draft = Draft(corpus, Action.POEMS)
    draft.set(poem.pk, details.field_key("genre"), "ode")
    change = draft.store(by=user)

The page at `change.get_absolute_url()` shows the result and saves it. `changes.save(change)` saves it unseen.
"""

import re
from collections import Counter, defaultdict
from typing import Any, TypedDict

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.metadata import details, filters
from annotator.models import User
from annotator.models.metadata import DetailsChange
from corpora.models import Corpus, Field, Poem
from corpora.statistics import author_name
from corpora.verse.fields import as_text

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")


class Action(models.TextChoices):
    ADD_FIELD = "add_field", _("Add a field")
    CHANGE_FIELD = "change_field", _("Change a field")
    DELETE_FIELD = "delete_field", _("Delete a field")
    REPLACE_VALUES = "replace_values", _("Replace values")
    POEMS = "poems", _("Change details")
    AUTHOR = "author", _("Change an author’s fields")
    MERGE = "merge", _("Give an author one name")
    SHEET = "sheet", _("Fill in from a spreadsheet")
    UPLOAD = "upload", _("Update from a file")


class Definition(TypedDict):
    """A field's row. A new field has no id until the change is saved."""

    id: int | None
    name: str
    kind: str
    on_author: bool


class Step(TypedDict):
    """One detail that changes in the same way in some poems."""

    key: str
    before: Any
    after: Any
    poems: list[int]


def definition(field: Field) -> Definition:
    return Definition(id=field.pk, name=field.name, kind=field.kind, on_author=field.on_author)


class Draft:
    """Collects new values. `poems` may narrow down those that are read, but must hold all poems of their authors."""

    def __init__(
        self, corpus: Corpus, action: str, subject: str = "", *, poems: models.QuerySet[Poem] | None = None
    ) -> None:
        self.corpus, self.action, self.subject = corpus, action, subject
        self.poems = details.load(corpus.poems.all() if poems is None else poems)
        self.fields = {details.field_key(field.name): definition(field) for field in filters.fields_of(corpus)}
        self._definitions: list[tuple[Definition | None, Definition | None]] = []
        self._new: dict[str, dict[int, Any]] = defaultdict(dict)
        self._holds_lists: dict[str, bool] = {}

    def define(self, before: Definition | None, after: Definition | None) -> None:
        """Add, change or delete a field. In this draft, a renamed field keeps the key of its old name."""
        if before != after:
            self._definitions.append((before, after))
        if after:
            self.fields[details.field_key((before or after)["name"])] = after

    def get(self, poem_id: int, key: str) -> Any:
        """Return the value that the poem will have."""
        return self._new[key].get(poem_id, self.poems[poem_id].get(key))

    def author(self, poem_id: int) -> str | None:
        """Return the author that the poem will have, or None for a blank or a stand-in such as `N.N.`."""
        name: str | None = self.get(poem_id, details.AUTHOR)
        return name if author_name(name) else None

    def is_on_author(self, key: str) -> bool:
        return key in self.fields and self.fields[key]["on_author"]

    def set(self, poem_id: int, key: str, value: Any) -> None:
        """Give the poem a value, or None to erase it. That of a field on authors goes to all poems of its author."""
        self._new[key][poem_id] = value
        if key == details.YEAR and value is None:
            self._new[details.YEAR_OF][poem_id] = None

    def value_for(self, key: str, typed: str | None) -> Any:
        """Return a typed text in the form of the field's other values: a list, a whole number or a text."""
        if not typed:
            return None
        if key not in self._holds_lists:
            self._holds_lists[key] = any(isinstance(poem.get(key), list) for poem in self.poems.values())
        kind = self.fields[key]["kind"] if key in self.fields else None
        if self._holds_lists[key] or (kind == Field.Kind.CHOICE and ";" in typed):
            return [item.strip() for item in typed.split(";") if item.strip()]
        return int(typed) if kind in filters.ORDERED_KINDS and _WHOLE_NUMBER.fullmatch(typed) else typed

    def steps(self) -> list[Step]:
        """Return what changes, with all that follows for fields on authors."""
        steps: dict[str, Step] = {}
        for key in dict.fromkeys([*self._new, *self.fields]):
            values = self._with_authors(key) if self.is_on_author(key) else self._new[key]
            for pk, after in values.items():
                before = self.poems[pk].get(key)
                if before != after and details.text(key, before) != details.text(key, after):
                    alike = repr((key, before, after))
                    steps.setdefault(alike, Step(key=key, before=before, after=after, poems=[]))["poems"].append(pk)
        return list(steps.values())

    def _with_authors(self, key: str) -> dict[int, Any]:
        """Return the new values of a field on authors: those that were set, and those of poems with a new author."""
        given = self._new[key]
        by_author = {author: value for pk, value in given.items() if (author := self.author(pk))}
        values = self._after_moving(key) | given
        if by_author:
            values |= {pk: by_author[author] for pk in self.poems if (author := self.author(pk)) in by_author}
        return values

    def _after_moving(self, key: str) -> dict[int, Any]:
        """Give poems with a new author that author's value. If an old name is given up, its value goes along."""
        new_names = self._new[details.AUTHOR]
        moved = {pk for pk, name in new_names.items() if name != self.poems[pk][details.AUTHOR]}
        if not moved:
            return {}
        old_names = {poem[details.AUTHOR] for pk, poem in self.poems.items() if pk not in moved}
        names_in_use = {name for name in old_names if author_name(name)}
        left_behind = {pk for pk in moved if self.poems[pk][details.AUTHOR] in names_in_use}
        values = dict.fromkeys(left_behind)
        poems_by_author = defaultdict(list)
        for pk in self.poems:
            poems_by_author[self.author(pk)].append(pk)
        for author in {self.author(pk) for pk in moved} - {None}:
            ids = poems_by_author[author]
            arriving = [pk for pk in ids if pk in moved]
            if own := self.values(key, [pk for pk in ids if pk not in moved]):
                values |= dict.fromkeys(arriving, own[0])
            elif len(brought := self.values(key, [pk for pk in arriving if pk not in left_behind])) == 1:
                values |= dict.fromkeys(ids, brought[0])
        return values

    def values(self, key: str, poem_ids: list[int]) -> list[Any]:
        """Return the different values that these poems have at present, the commonest first."""
        found = [self.poems[pk].get(key) for pk in poem_ids]
        by_text = dict(zip(map(as_text, found), found, strict=True))
        return [by_text[text] for text, _poems in Counter(map(as_text, found)).most_common() if text]

    def store(self, *, by: User | None = None, back: str = "") -> DetailsChange:
        """Keep the change as a draft. `back` is the address to which the curator returns."""
        steps = self.steps()
        return DetailsChange.objects.create(
            corpus=self.corpus,
            by=by,
            action=self.action,
            subject=self.subject,
            definitions=[list(pair) for pair in self._definitions],
            steps=steps,
            poem_count=len({pk for step in steps for pk in step["poems"]}),
            back=back,
        )
