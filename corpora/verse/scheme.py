"""A rhyme scheme: lines divided into rhyme groups, which may be joined into assonance groups."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import Any, Self

from corpora.verse.errors import InputError


class SchemeError(InputError):
    """Letters or numbers that make no scheme for their lines."""


class Label(StrEnum):
    RHYME = "rhyme"
    ASSONANCE = "assonance"
    NONE = "none"


def canonical(labels: Iterable[Hashable]) -> tuple[int, ...]:
    """Number the labels by first appearance."""
    seen: dict[Hashable, int] = {}
    return tuple([seen.setdefault(label, len(seen)) for label in labels])


@dataclass(frozen=True, slots=True, init=False)
class Scheme:
    """Always canonical, so two schemes are equal when they label every pair alike.

    `assonance_groups` is None unless it joins rhyme groups.
    """

    groups: tuple[int, ...]
    assonance_groups: tuple[int, ...] | None

    def __init__(self, groups: Iterable[Hashable], assonance_groups: Iterable[Hashable] | None = None) -> None:
        narrow = canonical(groups)
        wide = None if assonance_groups is None else canonical(assonance_groups)
        if wide is not None:
            if len(wide) != len(narrow):
                raise SchemeError(f"There are {len(narrow)} rhyme labels but {len(wide)} assonance labels.")
            if len(set(zip(narrow, wide, strict=True))) != len(set(narrow)):
                raise SchemeError("Lines that rhyme must be in the same assonance group.")
        object.__setattr__(self, "groups", narrow)
        object.__setattr__(self, "assonance_groups", None if wide == narrow else wide)

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def wide_groups(self) -> tuple[int, ...]:
        """The groups of lines that share their vowels, whether they rhyme or not."""
        return self.assonance_groups or self.groups

    def label(self, i: int, j: int) -> Label:
        if self.groups[i] == self.groups[j]:
            return Label.RHYME
        return Label.ASSONANCE if self.wide_groups[i] == self.wide_groups[j] else Label.NONE

    def pairs(self) -> Iterator[tuple[int, int, Label]]:
        for i, j in combinations(range(len(self)), 2):
            yield i, j, self.label(i, j)

    def select(self, lines: Iterable[int]) -> Self:
        """The scheme of some of the lines, given by index."""
        chosen = list(lines)
        return type(self)([self.groups[i] for i in chosen], [self.wide_groups[i] for i in chosen])

    def without_assonance(self) -> Self:
        return type(self)(self.groups)

    def to_json(self) -> dict[str, list[int]]:
        wide = {"assonance_groups": list(self.assonance_groups)} if self.assonance_groups else {}
        return {"groups": list(self.groups), **wide}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["groups"], data.get("assonance_groups"))
