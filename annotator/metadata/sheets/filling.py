"""Draft the change that a spreadsheet asks for, and report what it leaves out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from django.forms import ValidationError

from annotator.metadata import details, kinds
from annotator.metadata.details import AUTHOR, LANGUAGE, TITLE, YEAR
from annotator.metadata.drafts import Action, Definition, Draft
from annotator.metadata.sheets import columns
from annotator.metadata.sheets.finding import FIRST_LINE, ID, MATCHING, Finder
from annotator.metadata.sheets.matching import Matcher, Remark
from annotator.metadata.sheets.staging import Table
from annotator.web.fields import LanguageField
from corpora.models import Corpus, Field
from corpora.statistics import author_name
from corpora.verse import dates


class _Cell(NamedTuple):
    row: int
    text: str
    value: Any


class Filling:
    """Drafts what the rows say. An empty cell changes nothing, and nor do rows that contradict each other."""

    def __init__(
        self,
        corpus: Corpus,
        table: Table,
        finder: Finder,
        *,
        by: str,
        roles: list[str],
        only_gaps: bool,
        choices: Mapping[str, str],
    ) -> None:
        self.table, self.by, self.only_gaps = table, by, only_gaps
        self.draft = Draft(corpus, Action.SHEET, table.file_name)
        self.columns = {self._key(index, role): index for index, role in enumerate(roles) if role}
        matcher = Matcher(finder, by, choices)
        matches = self._match_rows(matcher)
        self.report = matcher.finish()
        filled = self.columns.keys() - {by, ID, FIRST_LINE, columns.GIVEN_NAME}
        # The author comes first, since fields on authors follow it.
        for key in sorted(filled, key=lambda k: (k != AUTHOR, self.columns[k])):
            if by != AUTHOR or key != TITLE:
                self._fill(key, matches)

    def _key(self, index: int, role: str) -> str:
        if role not in columns.NEW:
            return role
        name, kind = self.table.headings[index], kinds.guess_typed(self.table.column(index))
        self.draft.define(None, Definition(id=None, name=name, kind=kind, on_author=role == columns.NEW_ON_AUTHORS))
        return details.field_key(name)

    def _match_rows(self, matcher: Matcher) -> list[tuple[int, list[str], list[int]]]:
        matches = []
        for number, cells in self.table.rows:
            naming = {role: self._text(cells, role) for role in MATCHING if role in self.columns}
            if found := [pk for pk in matcher.match(number, naming) if pk in self.draft.poems]:
                matches.append((number, cells, found))
        return matches

    def _text(self, cells: list[str], key: str) -> str:
        text = cells[self.columns[key]]
        if key == AUTHOR and text and columns.GIVEN_NAME in self.columns:
            return ", ".join(filter(None, [text, cells[self.columns[columns.GIVEN_NAME]]]))
        return text

    def _fill(self, key: str, matches: list[tuple[int, list[str], list[int]]]) -> None:
        # By poem, or by author for a field on authors: a poem to set it on, and the cells that speak of it.
        said: dict[int | str, tuple[int, list[_Cell]]] = {}
        on_author = self.draft.is_on_author(key)
        for number, cells, poem_ids in matches:
            text = self._text(cells, key)
            wanting = [pk for pk in poem_ids if text and self._wants(pk, key, text)]
            if wanting and (cell := self._read(number, key, text)):
                for pk in wanting:
                    said.setdefault((on_author and self.draft.author(pk)) or pk, (pk, []))[1].append(cell)
        keeping = self._authors_with_value(key) if on_author and self.only_gaps else set()
        contradicting: dict[int, Remark] = {}
        for subject, (pk, found) in said.items():
            if len({cell.text for cell in found}) > 1:
                contradicting |= {cell.row: Remark(cell.row, details.label(key), cell.text) for cell in found}
            elif subject not in keeping:
                self.draft.set(pk, key, found[0].value)
        self.report.contradicting += contradicting.values()

    def _wants(self, poem_id: int, key: str, text: str) -> bool:
        """Tell whether the cell says anything new about the poem, and may replace what is there."""
        present = details.text(key, self.draft.poems[poem_id].get(key))
        if text == " ".join(present.split()):
            return False
        # A name that helped to find the poem is at most another spelling.
        if key == AUTHOR and (self.only_gaps or self.by == TITLE):
            return not author_name(present)
        return not (self.only_gaps and present)

    def _authors_with_value(self, key: str) -> set[str | None]:
        return {self.draft.author(pk) for pk, poem in self.draft.poems.items() if details.text(key, poem.get(key))}

    def _read(self, number: int, key: str, text: str) -> _Cell | None:
        if key in self.draft.fields:
            value = self.draft.value_for(key, text)
            if self.draft.fields[key]["kind"] == Field.Kind.NUMBER and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
                self.report.perhaps_thousands.append(Remark(number, details.label(key), text))
        else:
            value = _year(text) if key == YEAR else _language(text) if key == LANGUAGE else text
        if value is None:
            self.report.unreadable.append(Remark(number, details.label(key), text))
            return None
        return _Cell(number, text, value)


@lru_cache(maxsize=4096)
def _year(text: str) -> list[Any] | None:
    return details.year_value(dates.find(text))


@lru_cache(maxsize=256)
def _language(text: str) -> str | None:
    try:
        return str(LanguageField(max_length=35).clean(text))
    except ValidationError:
        return None
