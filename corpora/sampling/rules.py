"""Define the input of a sample: the candidate poems and the rules."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from corpora.slots import Period
from corpora.verse import InputError, Poem, fingerprint


class Candidate(NamedTuple):
    """One poem. `key` is the caller's own, such as a database id, and must sort with the other keys."""

    key: Any
    author: str | None
    year: int | None
    stanzas: int
    longest_stanza: int
    has_broken_line: bool
    fingerprint: str


def candidate(key: Any, poem: Poem) -> Candidate:
    longest = max((len(stanza.lines) for stanza in poem.stanzas), default=0)
    broken = any(stanza.broken_lines for stanza in poem.stanzas)
    return Candidate(key, poem.author, poem.year, len(poem.stanzas), longest, broken, fingerprint(poem.lines))


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules(Period):
    """The defaults are Haider and Kuhn's. Values that make no sense raise InputError.

    `stanzas` is each slot's target, and `tolerance` a percentage of it. An author who is in a slot has
    `min_per_author` poems or more there, and nobody has more than `max_per_author` in the whole sample.
    """

    stanzas: int = 500
    tolerance: float = 10
    max_lines: int = 24
    min_per_author: int = 1
    max_per_author: int | None = None

    def __post_init__(self) -> None:
        Period.__post_init__(self)
        if not 1 <= self.stanzas <= 1_000_000:
            raise InputError("The number of stanzas per period must be from 1 to 1,000,000.")
        if not 0 <= self.tolerance < 100:
            raise InputError("The tolerance must be at least 0 and less than 100 per cent.")
        if self.max_lines < 1:
            raise InputError("The longest stanza must have at least one line.")
        if self.min_per_author < 0:
            raise InputError("The fewest poems per author cannot be negative.")
        if self.max_per_author is not None and self.max_per_author < max(1, self.min_per_author):
            raise InputError("The most poems per author must be at least 1, and no less than the fewest.")

    @property
    def fewest(self) -> int:
        """The fewest stanzas that fill a slot."""
        return 2 * self.stanzas - self.most

    @property
    def most(self) -> int:
        return self.stanzas + math.floor(round(self.stanzas * self.tolerance / 100, 6))


@dataclass(frozen=True, slots=True)
class Balance:
    """Balance by a field too. `values` gives, in order, each value with the keys of the poems that have it.

    Each value gets the target of stanzas in each slot. Without `periods` it gets it once, and years play no part.
    """

    values: Mapping[str, Collection[Any]]
    periods: bool = True
