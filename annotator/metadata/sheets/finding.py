"""Find the poems that a spreadsheet's row is about."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from annotator.metadata import names
from annotator.metadata.details import AUTHOR, TITLE
from corpora.models import Corpus
from corpora.statistics import author_name
from corpora.verse.words import fold_text

ID, FIRST_LINE = "id", "first_line"
# The columns that rows can be matched by, the surest first.
MATCHING = (ID, FIRST_LINE, TITLE, AUTHOR)


def _plain(role: str, text: str) -> str:
    """Drop case and punctuation, in which two copies of a title or a line often differ."""
    return text.strip() if role == ID else " ".join(re.findall(r"\w+", fold_text(text))) or text


class Finder:
    def __init__(self, corpus: Corpus) -> None:
        self._texts: dict[str, dict[int, str]] = {role: {} for role in MATCHING}
        for pk, *texts in corpus.poems.order_by("pk").values_list("pk", "key", "first_line", "title", "author"):
            for role, text in zip(MATCHING, texts, strict=True):
                self._texts[role][pk] = text
        self._indexes: dict[str, dict[str, list[int]]] = {}
        self.poem_count = len(self._texts[ID])
        self._names = names.Index({name for name in set(self._texts[AUTHOR].values()) if author_name(name)})
        self.authors_named = cache(self._authors_named)

    def _index(self, role: str) -> dict[str, list[int]]:
        if role not in self._indexes:
            self._indexes[role] = defaultdict(list)
            for pk, text in self._texts[role].items():
                self._indexes[role][text if role == AUTHOR else _plain(role, text)].append(pk)
        return self._indexes[role]

    def _authors_named(self, name: str) -> list[str]:
        """Return the corpus's spellings of this name, or else the names that are like it."""
        return self._names.same_as(name) or self._names.like(name)

    def poems_with(self, role: str, cell: str) -> list[int]:
        if not cell:
            return []
        if role == AUTHOR:
            return [pk for name in self.authors_named(cell) for pk in self._index(AUTHOR)[name]]
        return self._index(role).get(_plain(role, cell), [])

    def knows(self, role: str, cell: str) -> bool:
        return bool(self.authors_named(cell) if role == AUTHOR else self.poems_with(role, cell))

    def poems_for(self, by: str, cells: Mapping[str, str]) -> list[int]:
        """Return the poems that fit the row's cell for `by`. Where several do, its other cells narrow them down."""
        found = self.poems_with(by, cells[by])
        author = cells.get(AUTHOR, "")
        # Many poets have used one title, so it is not enough where the row names another poet.
        if by == TITLE and author_name(author):
            unnamed = [pk for pk in found if not author_name(self._texts[AUTHOR][pk])]
            found = self._written_by(author, found) or unnamed
        for role in (ID, FIRST_LINE, TITLE):
            if len(found) > 1 and role != by and cells.get(role):
                found = sorted(set(found).intersection(self.poems_with(role, cells[role]))) or found
        return (self._written_by(author, found) or found) if len(found) > 1 and author else found

    def _written_by(self, author: str, poem_ids: list[int]) -> list[int]:
        spellings = self.authors_named(author)
        return [pk for pk in poem_ids if self._texts[AUTHOR][pk] in spellings]
