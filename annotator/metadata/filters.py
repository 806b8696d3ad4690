"""Filter and group a corpus's poems by its own fields."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from corpora.models import Corpus, Field, FieldIndex, Poem
from corpora.verse.fields import as_number

ORDERED_KINDS = (Field.Kind.NUMBER, Field.Kind.YEAR)
_MOST_GROUPS = 20


@dataclass(frozen=True)
class Condition:
    """What a poem's value of the field with this id must be. Of a list, one item must meet all of it.

    `missing` asks for the poems without a value, beside those that meet the rest, if there is any.
    """

    field: int
    one_of: tuple[str, ...] = ()
    contains: str = ""
    least: float | None = None
    most: float | None = None
    missing: bool = False

    def parameters(self) -> dict[str, list[str]]:
        """Return the query parameters that `FieldFilterForm` reads as this condition."""
        name = f"f{self.field}"
        found = {
            name: list(self.one_of),
            f"{name}_has": [self.contains] if self.contains else [],
            f"{name}_from": [] if self.least is None else [number_text(self.least)],
            f"{name}_to": [] if self.most is None else [number_text(self.most)],
            "no_value": [str(self.field)] if self.missing else [],
        }
        return {key: texts for key, texts in found.items() if texts}


class Group(NamedTuple):
    label: str
    condition: Condition
    poem_ids: list[int]


def number_text(number: float) -> str:
    return str(int(number) if number == int(number) else number)


def fields_of(corpus: Corpus) -> list[Field]:
    """Return the corpus's fields, without those that an import is still bringing in."""
    return list(corpus.fields.exclude(kind=""))


def visible_values(field: Field) -> QuerySet[FieldIndex]:
    """Return the field's index rows, without those of hidden poems."""
    # Few poems are hidden, so this is quicker than a join.
    hidden = Poem.with_hidden.filter(corpus=field.corpus_id, visible=False).values("pk")
    return field.values.exclude(poem__in=hidden)


def value_counts(field: Field) -> dict[str, int]:
    """Return each value with its number of poems, in order of size for numbers and years, else of the alphabet."""
    counts = dict(visible_values(field).values_list("text").annotate(poems=Count("*")).order_by())
    return {text: counts[text] for text in _in_order(field, counts)}


def choices(field: Field, most: int) -> list[str]:
    """Return the values in order, or none if there are over `most`. For speed, hidden poems count too."""
    texts = field.values.values_list("text", flat=True).distinct()[: most + 1]
    return _in_order(field, texts) if len(texts) <= most else []


def _in_order(field: Field, texts: Iterable[str]) -> list[str]:
    ordered = sorted(texts, key=str.casefold)
    if field.kind in ORDERED_KINDS:
        ordered.sort(key=lambda text: math.inf if (number := as_number(text)) is None else number)
    return ordered


def matching(conditions: Iterable[Condition]) -> Q:
    """Select the poems that meet all the conditions."""
    return Q(*(_matching(condition) for condition in conditions))


def _matching(condition: Condition) -> Q:
    rows = FieldIndex.objects.filter(field=condition.field)
    tests = [_contains(word) for word in condition.contains.split()]
    if condition.one_of:
        tests.append(Q(text__in=condition.one_of))
    if condition.least is not None:
        tests.append(Q(number__gte=condition.least))
    if condition.most is not None:
        tests.append(Q(number__lte=condition.most))
    found = Q(pk__in=rows.filter(*tests).values("poem")) if tests else Q()
    return found | ~Q(pk__in=rows.values("poem")) if condition.missing else found


def _contains(word: str) -> Q:
    # SQLite ignores the case of ASCII letters only, and a regular expression would take three times as long.
    spellings = {word} if word.isascii() else {word, word.lower(), word.upper(), word.capitalize(), word.title()}
    return reduce(operator.or_, (Q(text__icontains=spelling) for spelling in sorted(spellings)))


def groups(field: Field) -> list[Group]:
    """Return the poems by their value, in order. A poem with a list is in several groups, one without a value in none.

    More than twenty numbers or years are put into round spans. A value that is no number keeps a group of its own.
    """
    poems: dict[str, list[int]] = defaultdict(list)
    for text, poem in visible_values(field).values_list("text", "poem"):
        poems[text].append(poem)
    numbers = {text: as_number(text) for text in poems} if field.kind in ORDERED_KINDS else {}
    width = _span_width({number for number in numbers.values() if number is not None})
    spans: dict[int, dict[str, float]] = defaultdict(dict)
    single = []
    for text in _in_order(field, poems):
        if width and (number := numbers[text]) is not None:
            spans[math.floor(round(number / width, 9))][text] = number
        else:
            single.append(Group(text, Condition(field.pk, one_of=(text,)), poems[text]))
    are_whole = all(number == int(number) for span in spans.values() for number in span.values())
    found = []
    for step, span in spans.items():
        least, most = min(span.values()), max(span.values())
        if are_whole:
            least, most = step * width, (step + 1) * width - 1
        ids = sorted({poem for text in span for poem in poems[text]})
        label = f"{number_text(least)}–{number_text(most)}"
        found.append(Group(label, Condition(field.pk, least=least, most=most), ids))
    return found + single


def labelled(field: Field) -> list[tuple[str, int]]:
    """Return the label of each of the `groups` with each of its poems' ids. It is quicker where there are very many."""
    if field.kind in ORDERED_KINDS:
        return [(group.label, poem) for group in groups(field) for poem in group.poem_ids]
    return sorted(visible_values(field).values_list("text", "poem"), key=lambda row: row[0].casefold())


def _span_width(numbers: set[float]) -> float:
    """Return a round width that gives about twenty spans at most, or 0 if the numbers are few enough."""
    if len(numbers) <= _MOST_GROUPS:
        return 0
    least_width = (max(numbers) - min(numbers)) / _MOST_GROUPS
    power = 10.0 ** math.floor(math.log10(least_width))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power > least_width)
