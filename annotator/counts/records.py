"""What was counted in one poem: its stanzas and pairs, and each measure's values for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from annotator.models.counts import Counting, PoemRecord

# What a measure says of one stanza, line or pair: nothing, one value or several.
Values = str | list[str] | None
# Scores are whole millionths, so that their sums do not depend on the order of adding.
MILLION = 1_000_000


class CountedStanza(NamedTuple):
    """A stanza's unit as it was counted. `letters` are its scheme with any assonance, or empty if it has none."""

    unit: int
    revision: int
    length: int
    letters: str


class Pair(NamedTuple):
    """Two lines that rhyme, by their place in the poem. The words are empty if a line is broken or has none."""

    first: int
    second: int
    first_word: str = ""
    second_word: str = ""
    score: int | None = None


@dataclass(slots=True)
class Record:
    """`scheme` has the whole poem's letters. `values` has a list for each measure, by its name.

    `details` are what a labeller keeps for the lists of verses, and are not tallied.
    """

    scheme: str
    stanzas: list[CountedStanza]
    pairs: list[Pair]
    values: dict[str, list[Values]]
    details: dict[str, Any] = field(default_factory=dict)

    def spans(self) -> Iterator[range]:
        """Yield each stanza's place among the poem's lines."""
        start = 0
        for stanza in self.stanzas:
            yield range(start, start := start + stanza.length)

    def to_json(self) -> list[Any]:
        return [self.scheme, self.stanzas, self.pairs, self.values, self.details]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        scheme, stanzas, pairs, *rest = data
        return cls(scheme, [CountedStanza(*each) for each in stanzas], [Pair(*each) for each in pairs], *rest)


def as_list(values: Values) -> list[str]:
    return [] if values is None else [values] if isinstance(values, str) else values


def load(counting: Counting, poem_ids: Iterable[int]) -> dict[int, Record]:
    """Return the records of a few hundred poems at most, by their ids."""
    rows = PoemRecord.objects.filter(counting=counting, poem__in=list(poem_ids)).values_list("poem", "record")
    return {poem: Record.from_json(data) for poem, data in rows}
