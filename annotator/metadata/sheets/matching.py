"""Decide which poems each row of a spreadsheet is about, and offer a choice where that is in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.metadata import names
from annotator.metadata.details import AUTHOR
from annotator.metadata.sheets.finding import Finder
from corpora.statistics import author_name

# The page shows so many remarks of a kind.
MOST_SHOWN = 100
_MOST_OPTIONS = 20
_ALL = "all"


class Option(NamedTuple):
    value: str
    label: str
    poem_ids: list[int]


class Choice(NamedTuple):
    """A list on the page. `name` is its input's, and `chosen` is an option's value, or empty to leave the row out."""

    name: str
    options: list[Option]
    chosen: str


class Remark(NamedTuple):
    """A row's number in the file, what it says, and what there is to add or to choose."""

    row: int
    text: str
    more: str = ""
    choice: Choice | None = None


@dataclass
class Report:
    """Rows stay in their list whatever the curator chooses. `without_row` names poems, or authors."""

    matched: int = 0
    poems_without_row: int = 0
    without_row: list[str] = field(default_factory=list)
    unmatched: list[Remark] = field(default_factory=list)
    similar: list[Remark] = field(default_factory=list)
    ambiguous: list[Remark] = field(default_factory=list)
    respelled: list[Remark] = field(default_factory=list)
    contradicting: list[Remark] = field(default_factory=list)
    unreadable: list[Remark] = field(default_factory=list)
    perhaps_thousands: list[Remark] = field(default_factory=list)


class Matcher:
    """Matches rows by the role `by`. `choices` are the curator's, by the names of their inputs."""

    def __init__(self, finder: Finder, by: str, choices: Mapping[str, str]) -> None:
        self.finder, self.by, self.choices = finder, by, choices
        self.report = Report()
        self._matched: set[int] = set()

    def match(self, row: int, cells: Mapping[str, str]) -> list[int]:
        """Return the poems for a row, whose `cells` are by their role."""
        found = self._by_author(row, cells[AUTHOR]) if self.by == AUTHOR else self._by_poem(row, cells)
        self.report.matched += bool(found)
        self._matched.update(found)
        return found

    def finish(self) -> Report:
        left = [pk for pk in self.finder.poem_ids if pk not in self._matched]
        self.report.poems_without_row = len(left)
        if self.by == AUTHOR:
            authors = {self.finder.text(AUTHOR, pk) for pk in left}
            self.report.without_row = sorted(filter(author_name, authors), key=str.casefold)
        else:
            self.report.without_row = [self.finder.describe(pk) for pk in left]
        return self.report

    @property
    def _looks_further(self) -> bool:
        """Tell whether to seek what is similar to a row. That is slow, so only the first misses get it."""
        return len(self.report.unmatched) + len(self.report.similar) < MOST_SHOWN

    def _by_poem(self, row: int, cells: Mapping[str, str]) -> list[int]:
        found, text = self.finder.poems_for(self.by, cells), " · ".join(filter(None, cells.values()))
        if len(found) == 1:
            return found
        if found:
            everything = Option(_ALL, _("All %d poems") % len(found), found)
            return self._ask(self.report.ambiguous, row, text, [*self._poem_options(found), everything])
        similar = self.finder.similar_poems(cells) if self._looks_further else []
        return self._ask(self.report.similar, row, text, self._poem_options(similar))

    def _by_author(self, row: int, name: str) -> list[int]:
        spellings = self.finder.authors_named(name) if name else []
        if not spellings:
            namesakes = self.finder.names.namesakes(name) if name and self._looks_further else []
            return self._ask(self.report.similar, row, name, self._author_options(namesakes))
        poems = self.finder.poems_with(AUTHOR, name)
        if names.key(spellings[0]) == names.key(name):
            return poems
        options = self._author_options(spellings)
        if not all(names.are_alike(*pair) for pair in combinations(spellings, 2)):
            return self._ask(self.report.ambiguous, row, name, options)
        if len(spellings) > 1:
            options.insert(0, Option(_ALL, " + ".join(spellings), poems))
        return self._ask(self.report.respelled, row, name, options, guess=options[0].value)

    def _poem_options(self, poem_ids: list[int]) -> list[Option]:
        return [Option(str(pk), self.finder.describe(pk), [pk]) for pk in poem_ids[:_MOST_OPTIONS]]

    def _author_options(self, spellings: list[str]) -> list[Option]:
        # A poem's id stands for the name, which would make the page's address too long.
        poems = {name: self.finder.written_as(name) for name in spellings[:_MOST_OPTIONS]}
        return [Option(str(ids[0]), name, ids) for name, ids in poems.items()]

    def _ask(self, remarks: list[Remark], row: int, text: str, options: list[Option], guess: str = "") -> list[int]:
        """Note the row among `remarks`, and return the poems that are chosen for it."""
        if not options:
            self.report.unmatched.append(Remark(row, text))
            return []
        name = f"{self.by}-{row}"
        chosen = self.choices.get(name, guess)
        remarks.append(Remark(row, text, choice=Choice(name, options, chosen)))
        return next((option.poem_ids for option in options if option.value == chosen), [])
