"""Hold what one address of Compare asks: its subject's values and its groups, each under its key in an address."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from annotator.counts.arrays import Mask, Numbers, Tally
from annotator.counts.measures import Measure
from annotator.explore import selection, shares
from annotator.explore.compare.subjects import SUBJECTS, Asked, Subject
from annotator.explore.selection import Group, Query
from annotator.explore.subset import Subset

COLUMNS = 8
MISSING, OTHERS = "(none)", "(others)"
_LONGEST_KEY = 200


def key_of(value: str) -> str:
    """Return what stands for a value or a group in an address.

    That is a hash for one as long as the scheme of an epic, and for one that is spelt like a key of our own.
    """
    if len(value) <= _LONGEST_KEY and value not in (MISSING, OTHERS):
        return value
    return "#" + hashlib.sha256(value.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Question:
    subset: Subset
    asked: Asked

    @property
    def subject(self) -> Subject:
        return SUBJECTS[self.asked["count"]]

    @cached_property
    def measure(self) -> Measure:
        given = self.subject.measure
        return given(self.subset, self.asked) if callable(given) else given

    @property
    def whole(self) -> Measure:
        """The measure that gives one value to each thing that is counted or left out."""
        return self.subject.whole or self.measure

    @cached_property
    def tally(self) -> Tally:
        return self.subset.figures.tally(self.measure)

    def is_counted(self, value: str) -> bool:
        return value not in self.subject.left_out

    @cached_property
    def sizes(self) -> Numbers:
        """Each poem's number of the things that shares are taken of."""
        return self.subset.figures.tally(self.whole).by_poem(self.is_counted)

    @cached_property
    def values(self) -> list[str]:
        """The values in the chosen poems, the commonest first."""
        return [value for value, _n in shares.commonest(self.tally, self.subset.chosen) if self.is_counted(value)]

    @cached_property
    def value(self) -> str | None:
        """The one value that is asked for, if the corpus has it."""
        key = self.asked["share"]
        found = (value for value in self.tally.coded.values if key_of(value) == key and self.is_counted(value))
        return next(found, None) if key else None

    def labels(self, values: Sequence[str]) -> dict[str, str]:
        found = self.subject.labels(self.subset, values)
        return {value: str(found.get(value, value)) for value in values}

    @cached_property
    def groups(self) -> dict[str, Group]:
        """The groups by their keys, which do not depend on the reader's language. All poems have the empty key."""
        subset = self.subset
        found = selection.groups(subset.figures.poems, subset.chosen, subset.selection, self.sizes, subset.field_values)
        keys = (MISSING if "missing" in group.query else key_of(group.label) if group.query else "" for group in found)
        return {
            key: group._replace(query={"group": key} if key else {}) for key, group in zip(keys, found, strict=True)
        }

    @cached_property
    def filled(self) -> dict[str, Group]:
        """The groups that have something to count."""
        return {key: group for key, group in self.groups.items() if self.sizes[group.poems].any()}

    def others(self, key: str) -> Group:
        """Return the poems that are not in a group, without those that are in none."""
        outside = self.subset.chosen & ~self.mask(*filter(None, map(self.groups.get, (key, MISSING))))
        return Group(_("All others"), {"outside": key}, np.flatnonzero(outside))

    @property
    def contrasted_keys(self) -> tuple[str, str]:
        """The keys of the two groups to set against each other. Where there are only two, nobody has to choose them."""
        first, second = self.asked["group1"], self.asked["group2"]
        named = [key for key in self.filled if key not in ("", MISSING)]
        if not first and not second and len(named) == 2:
            return named[0], named[1]
        return first, second or OTHERS

    @cached_property
    def contrasted(self) -> tuple[Group, Group] | str:
        """The two groups, or else a sentence that says why there are none to set against each other."""
        first, second = self.contrasted_keys
        if not first:
            return "" if second == OTHERS else _("Choose the first group too.")
        if first == second:
            return _("Choose two different groups.")
        if lacking := [key for key in (first, second) if key not in self.groups and (key == first or key != OTHERS)]:
            return _("These poems have no group “%s”. Choose again.") % lacking[0]
        pair = self.groups[first], self.others(first) if second == OTHERS else self.groups[second]
        if empty := [group for group in pair if not self.sizes[group.poems].any()]:
            return _("There is nothing to count in “%s”, so there is no difference.") % empty[0].label
        return pair

    @cached_property
    def column_values(self) -> list[str]:
        """The values that stand side by side: the commonest in the two contrasted groups, and then in all poems."""
        if isinstance(self.contrasted, str):
            return self.values[:COLUMNS]
        numbers = self.tally.totals(self.mask(*self.contrasted))
        return sorted(self.values, key=lambda value: -numbers.get(value, 0))[:COLUMNS]

    def mask(self, *groups: Group) -> Mask:
        """Select the poems that are in any of these groups."""
        found = np.zeros_like(self.subset.chosen)
        for group in groups:
            found[group.poems] = True
        return found

    def fill_in(self, text: object) -> str:
        """Put the subject's inputs into one of its texts."""
        return str(text) % {name: self.asked[name] for name in self.subject.inputs}

    @property
    def title(self) -> str:
        title = self.fill_in(self.subject.title or self.subject.name)
        lines = self.asked["poem_lines"]
        return _("%(title)s in poems of %(lines)d lines") % {"title": title, "lines": lines} if lines else title

    @property
    def pair(self) -> Query:
        """The part of the address that names two groups to set against each other."""
        return {name: self.asked[name] for name in ("group1", "group2") if self.asked[name]}

    def url(self, route: str, query: Query | None = None) -> str:
        own = {name: self.asked[name] for name in ("count", *self.subject.inputs) if self.asked[name]}
        return self.subset.url(route, {**own, **(query or {})})
