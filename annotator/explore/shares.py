"""Turn the poems' counts into a chart's rows, whose shares have intervals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from annotator.counts.arrays import Mask, Numbers, Poems, Tally
from annotator.explore.chart import Resampled, Row
from annotator.explore.intervals import Sample
from annotator.explore.selection import Group
from annotator.explore.subset import Subset


@dataclass(frozen=True)
class LazyRows(Sequence[Row]):
    """Rows that are made when they are asked for, since a page shows fifty of perhaps thousands."""

    items: Sequence[Any]
    make: Callable[[Any], Row]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, part: Any) -> Any:
        return (
            [self.make(item) for item in self.items[part]] if isinstance(part, slice) else self.make(self.items[part])
        )


class Estimate(NamedTuple):
    sample: Sample
    resampled: Resampled


@dataclass(frozen=True)
class _Clusters:
    """Names the clusters: a poem by its index, and an author by a number above all of those."""

    poems: Poems

    @cached_property
    def by_author(self) -> Numbers:
        """Each poem's author. A poem without one stands alone."""
        authors, count = self.poems.authors, len(self.poems)
        return np.where(authors.where(lambda name: name is None), np.arange(count), count + authors.codes)

    def name(self, cluster: int) -> str:
        return self.poems.authors.values[cluster - len(self.poems)] or "" if cluster >= len(self.poems) else ""

    def are_several_authors(self, members: Numbers) -> bool:
        authors = self.by_author[members]
        return bool(len(authors) and authors.max() >= len(self.poems) and authors.min() < authors.max())

    def estimate(self, members: Numbers, sizes: Numbers, cells: Numbers, columns: int) -> Estimate:
        """Resample the authors of some poems if there are several, and else the poems. `cells` begin with a poem."""
        members, cells = members[sizes[members] > 0], cells[:, sizes[cells[0]] > 0]
        if by_author := self.are_several_authors(members):
            cells = np.array([self.by_author[cells[0]], *cells[1:]])
        sample = Sample(self.by_author[members] if by_author else members, sizes[members], cells, columns)
        if not sample.total:
            return Estimate(sample, Resampled(0, 0, 0, ""))
        largest = sample.sizes.argmax()
        share, name = float(sample.sizes[largest] / sample.total), self.name(sample.clusters[largest])
        authors = int((sample.clusters >= len(self.poems)).sum())
        return Estimate(sample, Resampled(authors, len(sample.clusters) - authors, share, name))


@dataclass(frozen=True)
class Shares:
    """Each poem's counts in a few columns (`table`), and what they are parts of (`sizes`)."""

    subset: Subset
    table: Numbers
    sizes: Numbers

    @cached_property
    def _clusters(self) -> _Clusters:
        return _Clusters(self.subset.figures.poems)

    @cached_property
    def _authors_are_mixed(self) -> bool:
        """Tell whether a reader would take a row for the work of several authors."""
        several = self._clusters.are_several_authors(np.flatnonzero(self.subset.chosen))
        return several and self.subset.selection.rows_by != "author"

    def estimate(self, group: Group) -> Estimate:
        own, clusters = self.table[group.poems], self._clusters
        poems, columns = own.nonzero()
        cells = np.array([group.poems[poems], columns, own[poems, columns]])
        sample, resampled = clusters.estimate(group.poems, self.sizes, cells, own.shape[1])
        is_by_poem = sample.total and not resampled.authors
        if is_by_poem and self._authors_are_mixed and (name := clusters.name(clusters.by_author[sample.clusters[0]])):
            resampled = resampled._replace(largest_share=1.0, largest_name=name)
        return Estimate(sample, resampled)

    def row(self, group: Group, facts: Mapping[str, object]) -> Row:
        sample, resampled = self.estimate(group)
        more: dict[str, Any] = {"intervals": sample.intervals, "resampled": resampled} if sample.total else {}
        return Row(group.label, group.query, sample.total, sample.counts.tolist(), facts=facts, **more)


def commonest(tally: Tally, chosen: Mask) -> list[tuple[str, int]]:
    """Return the values that the chosen poems have, with their numbers."""
    return sorted(tally.totals(chosen).items(), key=lambda item: (-item[1], len(item[0]), item[0]))


def ranking(
    subset: Subset, tally: Tally, sizes: Numbers, values: Sequence[str], describe: Callable[[str], dict[str, Any]]
) -> LazyRows:
    """Return a row for each of the tally's `values`. `describe` gives its label, query and facts."""
    own = subset.chosen[tally.poems]
    cells = np.array([tally.poems[own], tally.coded.codes[own], tally.numbers[own]])
    codes = {value: code for code, value in enumerate(tally.coded.values)}
    members = np.flatnonzero(subset.chosen)
    sample, resampled = _Clusters(subset.figures.poems).estimate(members, sizes, cells, len(codes))

    def row(value: str) -> Row:
        count, interval = int(sample.counts[codes[value]]), sample.intervals[codes[value]]
        return Row(total=sample.total, counts=[count], intervals=[interval], resampled=resampled, **describe(value))

    return LazyRows(values, row)
