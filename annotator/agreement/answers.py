"""Hold annotators' answers, and find where two people's differ."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from corpora.verse import Scheme

# Anything hashable: a database id, a name, a tuple of them.
Key = Any


class Answer(NamedTuple):
    """One person's scheme for one unit. `unit` need only be unique within `poem`."""

    annotator: Key
    poem: Key
    unit: Key
    scheme: Scheme


@dataclass(frozen=True, slots=True)
class Disagreement:
    poem: Key
    unit: Key
    first: Scheme
    second: Scheme

    @property
    def lines(self) -> list[int]:
        """Return the indexes of the lines that are in a pair which the two label differently."""
        ours, theirs = self.first, self.second
        return sorted(_regrouped(ours.groups, theirs.groups) | _regrouped(ours.wide_groups, theirs.wide_groups))


def _regrouped(first: tuple[int, ...], second: tuple[int, ...]) -> set[int]:
    cells = set(zip(first, second, strict=True))
    rows, columns = Counter(a for a, _ in cells), Counter(b for _, b in cells)
    return {line for line, (a, b) in enumerate(zip(first, second, strict=True)) if rows[a] > 1 or columns[b] > 1}


def disagreements(answers: Iterable[Answer], first: Key, second: Key) -> list[Disagreement]:
    """Return the units to which two annotators gave different schemes, in the order of the first one's answers."""
    given: dict[Key, dict[tuple[Key, Key], Scheme]] = {first: {}, second: {}}
    for annotator, poem, unit, scheme in answers:
        if annotator in given:
            given[annotator][poem, unit] = scheme
    return [
        Disagreement(*key, ours, theirs)
        for key, ours in given[first].items()
        if (theirs := given[second].get(key, ours)) != ours and len(theirs) == len(ours)
    ]
