"""Find the poems that a spreadsheet's row is about."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import PurePosixPath

from annotator.metadata import names
from annotator.metadata.details import AUTHOR, TITLE
from corpora.models import Corpus
from corpora.statistics import author_name
from corpora.verse.words import fold_text

ID, FIRST_LINE = "id", "first_line"
# The columns that rows can be matched by, the surest first.
MATCHING = (ID, FIRST_LINE, TITLE, AUTHOR)
_MOST_COMPARED = 200
_SIMILAR = 0.8


def _plain(role: str, text: str) -> str:
    """Drop case and punctuation, in which two copies of a title or a line often differ."""
    return text.strip() if role == ID else " ".join(re.findall(r"\w+", fold_text(text))) or text


def _file_of(key: str) -> str:
    """Return the name of the file in an id such as `odes/night.xml#1`, without its folder and ending."""
    return PurePosixPath(fold_text(key.partition("#")[0]).replace("\\", "/")).stem


def _likeness(one: str, other: str) -> float:
    """Return how alike two plain texts are, from 0 to 1. One that is part of the other is just similar."""
    if one and other and (f" {one} " in f" {other} " or f" {other} " in f" {one} "):
        return max(_SIMILAR, SequenceMatcher(None, one, other).quick_ratio())
    matcher = SequenceMatcher(None, one, other)
    return matcher.ratio() if matcher.real_quick_ratio() >= _SIMILAR and matcher.quick_ratio() >= _SIMILAR else 0


class Finder:
    """Looks up a corpus's poems by their ids, first lines, titles and authors."""

    def __init__(self, corpus: Corpus) -> None:
        self._texts: dict[str, dict[int, str]] = {role: {} for role in MATCHING}
        for pk, *texts in corpus.poems.order_by("pk").values_list("pk", "key", "first_line", "title", "author"):
            for role, text in zip(MATCHING, texts, strict=True):
                self._texts[role][pk] = text
        self._indexes: dict[str, dict[str, list[int]]] = {}
        self.poem_ids = list(self._texts[ID])
        self.names = names.Index({name for name in set(self._texts[AUTHOR].values()) if author_name(name)})
        self.authors_named = cache(self._authors_named)

    def _index(self, role: str) -> dict[str, list[int]]:
        if role not in self._indexes:
            self._indexes[role] = defaultdict(list)
            for pk, text in self._texts[role].items():
                self._indexes[role][text if role == AUTHOR else _plain(role, text)].append(pk)
        return self._indexes[role]

    @cached_property
    def _by_file(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for pk, key in self._texts[ID].items():
            if "#" in key:
                found[_file_of(key)].append(pk)
        return found

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for role in (TITLE, FIRST_LINE):
            for text, poems in self._index(role).items():
                for word in set(text.split()):
                    found[word] += poems
        return found

    def text(self, role: str, poem_id: int) -> str:
        return self._texts[role][poem_id]

    def describe(self, poem_id: int) -> str:
        """Return enough of a poem to tell it from others of its title."""
        texts = (self.text(role, poem_id)[:60] for role in (TITLE, AUTHOR, FIRST_LINE))
        return " · ".join(dict.fromkeys(filter(None, texts)))

    def written_as(self, spelling: str) -> list[int]:
        return self._index(AUTHOR)[spelling]

    def _authors_named(self, name: str) -> list[str]:
        """Return the corpus's spellings of this name, or else the names that are like it."""
        return self.names.same_as(name) or self.names.like(name)

    def poems_with(self, role: str, cell: str) -> list[int]:
        if not cell:
            return []
        if role == AUTHOR:
            return [pk for name in self.authors_named(cell) for pk in self.written_as(name)]
        found = self._index(role).get(_plain(role, cell), [])
        return self._by_file.get(_file_of(cell), []) if role == ID and not found and "#" not in cell else found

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

    def similar_poems(self, cells: Mapping[str, str]) -> list[int]:
        """Return the poems whose title or first line is much like the row's, the nearest first."""
        text = _plain(TITLE, cells.get(TITLE) or cells.get(FIRST_LINE, ""))[:200]
        by_word = (self._by_word[word] for word in text.split() if word in self._by_word)
        with_rarest_word = min(by_word, key=len, default=[])
        by_author = self.poems_with(AUTHOR, cells.get(AUTHOR, ""))
        likeness = {
            pk: max(_likeness(text, _plain(role, self.text(role, pk)[:200])) for role in (TITLE, FIRST_LINE))
            for pk in by_author[:_MOST_COMPARED] + with_rarest_word[:_MOST_COMPARED]
        }
        return sorted((pk for pk in likeness if likeness[pk] >= _SIMILAR), key=lambda pk: -likeness[pk])

    def _written_by(self, author: str, poem_ids: list[int]) -> list[int]:
        spellings = self.authors_named(author)
        return [pk for pk in poem_ids if self._texts[AUTHOR][pk] in spellings]
