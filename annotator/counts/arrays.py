"""A corpus's poems and their tallies as arrays, which are quick to select from and to add up."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, Self, TypeVar

import numpy as np
from django.db.models import Aggregate, QuerySet, TextField, Value
from django.db.models.functions import Cast
from numpy.typing import NDArray

from annotator.counts.measures import OfPoem, Row
from annotator.models.counts import Counting, PoemTally
from corpora.models import POEM_ORDER, Corpus
from corpora.statistics import author_name
from corpora.verse import dates

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
_Value = TypeVar("_Value", bound=Hashable)
_Other = TypeVar("_Other", bound=Hashable)


@dataclass(frozen=True)
class Coded(Generic[_Value]):
    """Many items with few values: the distinct `values`, and for each item the index of its own."""

    values: list[_Value]
    codes: Numbers

    @staticmethod
    def of(items: Sequence[_Other]) -> "Coded[_Other]":
        code_of = {value: code for code, value in enumerate(dict.fromkeys(items))}
        return Coded(list(code_of), np.fromiter(map(code_of.__getitem__, items), np.int64, len(items)))

    def mapped(self, function: Callable[[_Value], _Other]) -> "Coded[_Other]":
        new = Coded.of([function(value) for value in self.values])
        return Coded(new.values, new.codes[self.codes])

    def where(self, test: Callable[[_Value], object]) -> Mask:
        """Select the items whose value passes the test."""
        return np.array([bool(test(value)) for value in self.values], np.bool_)[self.codes]

    def split(self, chosen: Mask) -> dict[_Value, Numbers]:
        """Return the indexes of the chosen items, by their value."""
        items = np.flatnonzero(chosen)
        items = items[np.argsort(self.codes[items], kind="stable")]
        codes, starts = np.unique(self.codes[items], return_index=True)
        bounds = pairwise([*starts.tolist(), len(items)])
        return {
            self.values[code]: items[start:stop] for code, (start, stop) in zip(codes.tolist(), bounds, strict=True)
        }


@dataclass(frozen=True)
class Poems:
    """A corpus's poems in their order, with their present details. Elsewhere a poem is its index in these arrays."""

    ids: Numbers
    authors: Coded[str | None]
    years: Coded[int | None]
    languages: Coded[str]
    roughly_dated: Mask

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        rows: list[Any] = list(
            corpus.poems.order_by(POEM_ORDER).values_list("pk", "author", "year", "language", "date")
        )
        ids, authors, years, languages, written_dates = ([row[column] for row in rows] for column in range(5))
        return cls(
            np.array(ids, np.int64),
            Coded.of(authors).mapped(author_name),
            Coded.of(years),
            Coded.of(languages),
            Coded.of(written_dates).where(dates.is_rough),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _by_id(self) -> Numbers:
        return np.argsort(self.ids)

    def indexes(self, poem_ids: Sequence[int] | Numbers) -> Numbers:
        """Return each poem's index, or -1 for one that is not among these."""
        ids = np.asarray(poem_ids, np.int64)
        if not len(self):
            return np.full_like(ids, -1)
        nearest = self._by_id[np.searchsorted(self.ids[self._by_id], ids).clip(max=len(self) - 1)]
        return np.where(self.ids[nearest] == ids, nearest, -1)

    def mask(self, poem_ids: Iterable[int]) -> Mask:
        return np.isin(self.ids, np.fromiter(poem_ids, np.int64))


class _Lines(Aggregate):
    """Joins a column's values into the lines of a text. Django has this only for PostgreSQL."""

    function, output_field = "GROUP_CONCAT", TextField()

    def __init__(self, column: str) -> None:
        super().__init__(Cast(column, TextField()), Value("\n"))

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG")


@dataclass(frozen=True)
class Tally:
    """A measure's counts, in rows of a poem's index, a value and a number. A poem may have a value in several rows."""

    poem_count: int
    poems: Numbers
    coded: Coded[str]
    numbers: Numbers

    @classmethod
    def of(cls, poems: Poems, found: Iterable[Row]) -> "Tally":
        rows = list(found)
        poem_ids, numbers = (np.array([row[column] for row in rows], np.int64) for column in (0, 2))
        return cls._of_columns(poems, poem_ids, Coded.of([row[1] for row in rows]), numbers)

    @classmethod
    def stored(cls, poems: Poems, rows: QuerySet[PoemTally]) -> "Tally":
        """Fetch each column as one text, which is much quicker than fetching rows."""
        texts = rows.aggregate(all_poems=_Lines("poem"), all_values=_Lines("value"), all_numbers=_Lines("number"))
        if texts["all_poems"] is None:
            return cls.of(poems, [])
        values = Coded.of((texts["all_values"] or "").split("\n"))
        return cls._of_columns(poems, _numbers(texts["all_poems"]), values, _numbers(texts["all_numbers"]))

    @classmethod
    def of_whole_poems(cls, poems: Poems, measure: OfPoem, counting: Counting) -> "Tally":
        """Work the measure's value out once for all poems that are alike in its columns."""
        alike: list[Any] = list(measure.rows(counting).values_list(*measure.columns).annotate(_ids=_Lines("poem")))
        poem_ids = _numbers("\n".join(row[-1] for row in alike))
        values = Coded.of([measure.value(*row[:-1]) for row in alike])
        sizes = np.array([row[-1].count("\n") + 1 for row in alike], np.int64)
        return cls._of_columns(
            poems, poem_ids, Coded(values.values, values.codes.repeat(sizes)), np.ones_like(poem_ids)
        )

    @classmethod
    def _of_columns(cls, poems: Poems, poem_ids: Numbers, values: Coded[str], numbers: Numbers) -> "Tally":
        """Make a tally, without the rows of poems that have been removed since they were counted."""
        indexes = poems.indexes(poem_ids)
        return cls(len(poems), indexes, values, numbers)._only(indexes >= 0)

    def _only(self, rows: Mask) -> "Tally":
        coded = Coded(self.coded.values, self.coded.codes[rows])
        return Tally(self.poem_count, self.poems[rows], coded, self.numbers[rows])

    def mapped(self, function: Callable[[str], str | None]) -> "Tally":
        """Give each value another, or with None leave it out."""
        new = self.coded.mapped(function)
        renamed = Tally(self.poem_count, self.poems, new.mapped(lambda value: value or ""), self.numbers)
        return renamed._only(new.where(lambda value: value is not None))

    def totals(self, chosen: Mask | None = None) -> dict[str, int]:
        """Add up each value that the chosen poems have."""
        part = self if chosen is None else self._only(chosen[self.poems])
        sums = _sums(part.coded.codes, part.numbers, len(self.coded.values)).tolist()
        return {value: number for value, number in zip(self.coded.values, sums, strict=True) if number}

    def by_poem(self, wanted: Callable[[str], object] | None = None) -> Numbers:
        """Return each poem's number, of all values or of those that are wanted."""
        part = self if wanted is None else self._only(self.coded.where(wanted))
        return _sums(part.poems, part.numbers, self.poem_count)

    def table(self, values: Sequence[object]) -> Numbers:
        """Return a row for each poem, with a column for each of a few values."""
        columns = {str(value): column for column, value in enumerate(values)}
        part = self._only(self.coded.where(columns.__contains__))
        column = np.array([columns.get(value, 0) for value in self.coded.values], np.int64)[part.coded.codes]
        sums = _sums(part.poems * len(values) + column, part.numbers, self.poem_count * len(values))
        return sums.reshape(self.poem_count, len(values))


def _numbers(lines: str) -> Numbers:
    return np.fromstring(lines, np.int64, sep="\n")


def _sums(keys: Numbers, numbers: Numbers, length: int) -> Numbers:
    return np.bincount(keys, numbers, length).astype(np.int64)
