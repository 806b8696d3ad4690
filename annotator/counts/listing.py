"""List the stanzas, lines, pairs or poems behind a number."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from annotator.counts import records
from annotator.counts.arrays import Mask
from annotator.counts.measures import Measure, Place
from annotator.counts.reading import Figures


class Listing:
    """What has a wanted value of a measure in the chosen poems, in their order. A paginator can take it.

    The tally says which poems a page lies in, so only their records are read.
    """

    def __init__(self, figures: Figures, measure: Measure, chosen: Mask, wanted: Callable[[str], bool]) -> None:
        self._figures, self._measure, self._wanted = figures, measure, wanted
        numbers = figures.tally(measure).by_poem(wanted) * chosen
        self._ids = figures.poems.ids[numbers > 0]
        self._ends = np.cumsum(numbers[numbers > 0])

    def __len__(self) -> int:
        return int(self._ends[-1]) if len(self._ends) else 0

    def __getitem__(self, part: slice) -> list[Place]:
        return next(slices([self], part))

    def _poems(self, part: slice) -> tuple[list[int], slice]:
        """Return the ids of the poems that a part of the list lies in, and where it lies among their places."""
        start, stop, _ = part.indices(len(self))
        first, last = np.searchsorted(self._ends, [start, stop - 1], side="right")
        before = int(self._ends[first - 1]) if first else 0
        return self._ids[first : last + 1].tolist(), slice(start - before, stop - before)


def slices(listings: Sequence[Listing], part: slice) -> Iterator[list[Place]]:
    """Yield the same part of each of several lists from the same figures, with one query for all."""
    plans = [listing._poems(part) for listing in listings]
    poem_ids = {pk for ids, _ in plans for pk in ids}
    found = records.load(listings[0]._figures.counting, poem_ids) if poem_ids else {}
    for listing, (ids, among) in zip(listings, plans, strict=True):
        yield [place for pk in ids for place in listing._measure.places(pk, found[pk], listing._wanted)][among]
