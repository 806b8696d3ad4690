"""Describe a drawn sample: the poems by slot and author, and the reasons for what is missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from corpora.slots import Slot


class LeftOut(StrEnum):
    """Why a poem could not be drawn. It counts under the first reason that applies."""

    FILTERED = "filtered"
    NO_VALUE = "no_value"
    SEVERAL_VALUES = "several_values"
    NO_YEAR = "no_year"
    OUTSIDE_PERIOD = "outside_period"
    EMPTY = "empty"
    LONG_STANZA = "long_stanza"
    BROKEN_LINE = "broken_line"
    LONG_POEM = "long_poem"
    DUPLICATE = "duplicate"
    BELOW_FLOOR = "below_floor"

    @property
    def message(self) -> str:
        """Words that follow a count of poems."""
        return {
            LeftOut.FILTERED: "outside the filter",
            LeftOut.NO_VALUE: "without a value to balance by",
            LeftOut.SEVERAL_VALUES: "with several values to balance by",
            LeftOut.NO_YEAR: "without a year",
            LeftOut.OUTSIDE_PERIOD: "from outside the period",
            LeftOut.EMPTY: "without stanzas",
            LeftOut.LONG_STANZA: "with too long a stanza",
            LeftOut.BROKEN_LINE: "with a broken line",
            LeftOut.LONG_POEM: "with more stanzas than a slot holds",
            LeftOut.DUPLICATE: "with the same text as another",
            LeftOut.BELOW_FLOOR: "by an author with too few poems in the slot",
        }[self]


class Shortfall(StrEnum):
    """Why a slot is not filled."""

    NO_POEMS = "no_poems"
    TOO_FEW = "too_few"
    AUTHOR_LIMITS = "author_limits"
    NO_FIT = "no_fit"


class AuthorShare(NamedTuple):
    """What was drawn from one author in one slot. `author` is None for the poems without one."""

    author: str | None
    poems: int
    stanzas: int
    available_poems: int


@dataclass(frozen=True, slots=True)
class SlotSample:
    """A slot that is not filled keeps what could be drawn; `shortfall` and `message` then say why.

    In a sample that is balanced by a field, `value` is the field's, and `slot` is None if there are no periods.
    """

    slot: Slot | None
    keys: list[Any]
    stanzas: int
    available_stanzas: int
    authors: list[AuthorShare]
    left_out: Mapping[LeftOut, int]
    shortfall: Shortfall | None
    message: str
    value: str = ""

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.slot and self.slot.label, self.value]))


@dataclass(frozen=True, slots=True)
class Sample:
    slots: list[SlotSample]
    left_out: Mapping[LeftOut, int]

    @property
    def keys(self) -> list[Any]:
        """The drawn poems, slot by slot, and in each by year and then by author."""
        return [key for slot in self.slots for key in slot.keys]

    @property
    def stanzas(self) -> int:
        return sum(slot.stanzas for slot in self.slots)

    @property
    def unfilled(self) -> list[SlotSample]:
        return [slot for slot in self.slots if slot.shortfall]


def describe(left_out: Mapping[LeftOut, int]) -> str:
    """Such as `3 without a year, 1 with a broken line`."""
    return ", ".join(f"{count:,} {reason.message}" for reason, count in left_out.items())
