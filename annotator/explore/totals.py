"""Sums from the index, divided into a chart's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.explore.categories import COUNTED, SCORED, Band, Kind
from annotator.explore.chart import Tally
from annotator.explore.index import Shelf
from annotator.explore.selection import Group, groups
from annotator.explore.subset import Scope

_WITHOUT_PAIRS = (Kind.WITHOUT_GOLD, Kind.DUPLICATE, Kind.UNKNOWN_LANGUAGE)


class Sums:
    """Numbers by shelf and by some key."""

    def __init__(self, rows: Iterable[tuple[int, int, Any]]) -> None:
        self._by_shelf: dict[int, Counter[int]] = defaultdict(Counter)
        for shelf, key, number in rows:
            self._by_shelf[shelf][key] += number

    def of(self, shelves: Iterable[Shelf]) -> Counter[int]:
        found = Counter[int]()
        for shelf in shelves:
            found.update(self._by_shelf[shelf.id])
        return found

    def sizes(self, keys: Sequence[int]) -> Counter[int]:
        return Counter({shelf: sum(sums[key] for key in keys) for shelf, sums in self._by_shelf.items()})


@dataclass(frozen=True)
class Census:
    """All stanzas by kind, or all rhyme pairs by band: those that charts count, and the rest."""

    scope: Scope
    sums: Sums
    counted: Sequence[Kind] | Sequence[Band]
    route: str
    parameter: str

    @property
    def _others(self) -> list[Kind | Band]:
        return [each for each in type(self.counted[0]) if each not in self.counted]

    def total(self, shelves: Iterable[Shelf]) -> int:
        sums = self.sums.of(shelves)
        return sum(sums[each] for each in self.counted)

    def groups(self) -> list[Group]:
        return groups(self.scope.shelves, self.scope.selection, self.sums.sizes(self.counted))

    def facts(self, group: Group) -> dict[str, object]:
        sums = self.sums.of(group.shelves)
        return {f"left_out_{each.name.lower()}": sums[each] for each in self._others}

    def left_out(self) -> list[Tally]:
        sums = self.sums.of(self.scope.shelves)
        return [Tally(str(each.label), sums[each], self._url(each)) for each in self._others if sums[each]]

    def _url(self, each: Kind | Band) -> str:
        return "" if each is Band.FAR_APART else self.scope.url(self.route, {self.parameter: each.name.lower()})


def stanzas(scope: Scope) -> Census:
    rows = scope.index.rows("SELECT shelf, kind, sum(stanzas) FROM stanza_tally GROUP BY 1, 2")
    return Census(scope, Sums(rows), COUNTED, "explore_stanzas", "kind")


def pairs(scope: Scope) -> Census:
    rows = scope.index.rows("SELECT shelf, band, pairs FROM pair_tally")
    return Census(scope, Sums(rows), SCORED, "explore_pairs", "band")


def searched(kinds: Counter[int]) -> int:
    """Pairs come from every stanza with a usable scheme, even from one that the charts of stanzas leave out."""
    return kinds.total() - sum(kinds[kind] for kind in _WITHOUT_PAIRS)


def stanzas_behind_pairs(scope: Scope) -> Iterator[str]:
    kinds = stanzas(scope).sums.of(scope.shelves)
    yield _("Stanzas searched for pairs: %s.") % intcomma(searched(kinds))
    if rest := named(kinds, _WITHOUT_PAIRS):
        yield _("Stanzas not searched: %s.") % rest


def named(sums: Counter[int], keys: Iterable[Kind | Band]) -> str:
    return "; ".join(f"{key.label} ({intcomma(sums[key])})" for key in keys if sums[key])


def unplaced(scope: Scope) -> Iterator[str]:
    """The poems that no period or no author has."""
    if number := sum(shelf.poems for shelf in scope.shelves if shelf.year is None):
        yield _("Poems without a year (not excluded): %s.") % intcomma(number)
    if number := sum(shelf.poems for shelf in scope.shelves if shelf.author is None):
        yield _("Poems without an author (not excluded): %s.") % intcomma(number)
