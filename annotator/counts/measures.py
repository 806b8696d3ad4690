"""What can be counted. A measure gives values to a poem, or to each of its stanzas, lines or pairs."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.counts import words
from annotator.counts.categories import COUNTED, Gap, StanzaKind
from annotator.counts.records import Pair, Record, as_list
from annotator.models.counts import CountedPoem, Counting, PoemTally
from corpora.verse import Scheme, notation

NO_FORM = "no_form"
_LETTER = r"[a-z][0-9]*+"

# A poem's id, a value, and how often the poem has it.
Row = tuple[int, str, int]


class Per(Enum):
    POEM = auto()
    STANZA = auto()
    LINE = auto()
    PAIR = auto()


class Place(NamedTuple):
    """One thing that was counted: a stanza, a line, a pair, or all or some of a poem. Lines count through the poem."""

    poem_id: int
    record: Record
    per: Per
    number: int
    lines: range | tuple[int, int]

    @property
    def pair(self) -> Pair | None:
        return self.record.pairs[self.number] if self.per is Per.PAIR else None


@dataclass(frozen=True)
class Tallied:
    """A measure whose values are stored under `name` while a poem is counted: see `counting.labeller`.

    `read` turns a stored value into the measure's, or into None to pass it over. So measures can share their rows.
    No value has a line break.
    """

    name: str
    per: Per
    read: Callable[[str], str | None] = str

    def rows(self, counting: Counting) -> QuerySet[PoemTally]:
        return PoemTally.objects.filter(counting=counting, measure=self.name)

    def places(self, poem_id: int, record: Record, wanted: Callable[[str], bool]) -> Iterator[Place]:
        spans = list(record.spans())
        for number, values in enumerate(record.values.get(self.name, ())):
            for value in map(self.read, as_list(values)):
                if value is not None and wanted(value):
                    yield Place(poem_id, record, self.per, number, self._lines(record, spans, number))

    def _lines(self, record: Record, spans: list[range], number: int) -> range | tuple[int, int]:
        if self.per is Per.PAIR:
            return record.pairs[number].first, record.pairs[number].second
        return spans[number] if self.per is Per.STANZA else range(number, number + 1)


@dataclass(frozen=True)
class OfPoem:
    """A measure that gives each poem one value, from `columns` of its `CountedPoem`. A `Gap` says why it has none."""

    columns: tuple[str, ...]
    value: Callable[..., str]
    lines: range | None = None
    per = Per.POEM

    def rows(self, counting: Counting) -> QuerySet[CountedPoem]:
        return CountedPoem.objects.filter(counting=counting)

    def places(self, poem_id: int, record: Record, wanted: Callable[[str], bool]) -> Iterator[Place]:
        length = sum(stanza.length for stanza in record.stanzas)
        lines = self.lines if self.lines and self.lines.stop <= length else range(length)
        yield Place(poem_id, record, self.per, 0, lines)


@dataclass(frozen=True)
class Partners:
    """The folded words that a folded word rhymes with, one for each of its pairs."""

    word: str
    per = Per.PAIR

    def rows(self, counting: Counting) -> Iterable[Row]:
        return words.partners(counting, self.word)

    def places(self, poem_id: int, record: Record, wanted: Callable[[str], bool]) -> Iterator[Place]:
        for number, pair in enumerate(record.pairs):
            first, second = words.key(pair.first_word), words.key(pair.second_word)
            if self.word in (first, second) and wanted(second if first == self.word else first):
                yield Place(poem_id, record, self.per, number, (pair.first, pair.second))


Measure = Tallied | OfPoem | Partners


def stanza_value(kind: StanzaKind, letters: str) -> str:
    return f"{kind} {letters}"


def kind_and_scheme(value: str) -> tuple[StanzaKind, str]:
    """Take a value of `STANZA` apart."""
    kind, _, letters = value.partition(" ")
    return StanzaKind(int(kind)), letters


def _counted_scheme(value: str) -> str | None:
    kind, letters = kind_and_scheme(value)
    return letters if kind in COUNTED else None


def _form(gap: str, form: str) -> str:
    is_unknown = gap in (Gap.DUPLICATE, Gap.WITHOUT_GOLD, Gap.UNKNOWN_LANGUAGE)
    return gap if is_unknown else form or NO_FORM


@lru_cache(maxsize=1 << 14)
def line_count(stanza_lengths: str) -> int:
    return sum(map(int, stanza_lengths.split()))


def _fit(gap: str, form: str, irregular: bool, presumed: bool) -> str:
    if (value := _form(gap, form)) != form:
        return value
    return "irregular" if irregular else "presumed" if presumed else "regular"


@lru_cache(maxsize=1 << 14)
def _lettered_anew(letters: str) -> str:
    return "".join(map(notation.letter, Scheme(re.findall(_LETTER, letters)).groups))


def line_range(first: int, last: int, *, of: int | None = None) -> OfPoem:
    """Return the measure for the scheme of some lines, numbered from 1, such as 9 to 14 in poems `of` 14 lines."""
    rest = f"(?:{_LETTER}){{{of - last}}}$" if of else ""
    part = re.compile(f"(?:{_LETTER}){{{first - 1}}}((?:{_LETTER}){{{last - first + 1}}}){rest}")

    def value(gap: str, scheme: str, stanza_lengths: str) -> str:
        if gap and gap != Gap.ACROSS_UNKNOWN:
            return gap
        if not (found := part.match(scheme)):
            return Gap.OTHER_LENGTH
        if gap and any(first <= end < last for end in accumulate(map(int, stanza_lengths.split()))):
            return gap
        return _lettered_anew(found[1])

    return OfPoem(("gap", "scheme", "stanza_lengths"), value, range(first - 1, last))


# Every stanza's kind and scheme together, and each alone. Only the stanzas that charts count have a `SCHEME`.
STANZA = Tallied("stanza", Per.STANZA)
STANZA_KIND = Tallied("stanza", Per.STANZA, lambda value: value.partition(" ")[0])
SCHEME = Tallied("stanza", Per.STANZA, _counted_scheme)
BASIS = Tallied("basis", Per.STANZA)
BAND = Tallied("band", Per.PAIR)
# In millionths, under the empty value.
SCORE_SUM = Tallied("score_sum", Per.PAIR)
WHOLE_SCHEME = OfPoem(("gap", "scheme"), lambda gap, scheme: gap or scheme)
FORM = OfPoem(("gap", "form"), _form)
FORM_FIT = OfPoem(("gap", "form", "irregular", "presumed"), _fit)
