"""Guess a field's kind from its values, and tell which values do not fit a kind."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from corpora.models import Field
from corpora.verse import dates, fields

# A few values such as "unknown" do not keep a column of numbers from being one.
_ENOUGH = 0.9
# Smaller numbers are more likely pages or counts.
_EARLIEST_PLAIN_YEAR = 800
_FEW_CHOICES, _MOST_CHOICES, _LONGEST_CHOICE = 12, 100, 60


def fits(text: str, kind: str) -> bool:
    if kind == Field.Kind.NUMBER:
        return fields.is_number(text)
    return kind != Field.Kind.YEAR or dates.find(text) is not None


def misfits(counts: Mapping[str, int], kind: str) -> dict[str, int]:
    """Return the values that do not fit the kind, with their numbers of poems."""
    return {text: poems for text, poems in counts.items() if not fits(text, kind)}


def look_alikes(texts: Iterable[str], kind: str) -> list[list[str]]:
    """Return the groups of choices that differ only in case, spacing or a full stop, such as "ode" and "Ode."."""
    groups = defaultdict(list)
    for text in texts if kind == Field.Kind.CHOICE else ():
        groups["".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")].append(text)
    return [group for group in groups.values() if len(group) > 1]


def guess(counts: Mapping[str, int]) -> Field.Kind:
    """Return the kind that suits these values, which come with their numbers of poems."""
    total = sum(counts.values())
    if sum(poems for text, poems in counts.items() if _looks_like_year(text)) >= _ENOUGH * total > 0:
        return Field.Kind.YEAR
    if sum(poems for text, poems in counts.items() if _looks_like_number(text)) >= _ENOUGH * total > 0:
        return Field.Kind.NUMBER
    recur = len(counts) <= max(_FEW_CHOICES, min(_MOST_CHOICES, total / 2))
    if counts and recur and max(map(len, counts)) <= _LONGEST_CHOICE:
        return Field.Kind.CHOICE
    return Field.Kind.TEXT


def guess_typed(cells: Sequence[str]) -> Field.Kind:
    """Return the kind that suits a table's cells, in which semicolons may part several choices."""
    if guess(Counter(item for cell in cells for item in fields.items(cell.split(";")))) == Field.Kind.CHOICE:
        return Field.Kind.CHOICE
    return guess(Counter(cells))


def _looks_like_year(text: str) -> bool:
    if (fields.as_number(text) is None) or not (date := dates.find(text)):
        return False
    # "12-14" is more likely a span of pages, while "8 BC" and "5th century" say what they are.
    return date.year >= _EARLIEST_PLAIN_YEAR or any(letter.isalpha() for letter in text)


def _looks_like_number(text: str) -> bool:
    # Noughts in front make it a shelf mark or an id.
    return fields.is_number(text) and not re.match(r"0\d", text)
