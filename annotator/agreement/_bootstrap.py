"""Compute percentile intervals by resampling whole poems, since the stanzas of one poem are not independent."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from annotator.agreement.answers import Key
from annotator.agreement.figure import Figure, Reason

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

RESAMPLES = 1000
MIN_POEMS = 5
_TAIL = 0.025
_MIN_DEFINED = 0.95


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread. On a busy machine its threads wait for each other, and slow small products down."""
    with threadpool_limits(1, "blas"):
        yield


def numbered(keys: Iterable[Key]) -> dict[Key, int]:
    """Number the keys in sorted order, so that resamples do not depend on the order of the input."""
    distinct = set(keys)
    try:
        ordered = sorted(distinct)
    except TypeError:
        ordered = sorted(distinct, key=repr)
    return {key: number for number, key in enumerate(ordered)}


def sums(groups: Ints, values: Floats, size: int) -> Floats:
    """Add up the columns of `values` by group."""
    return np.array([np.bincount(groups, row, size) for row in values])


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN for what is undefined. `Bootstrap.figures` puts a reason in its place."""
    return above / np.where(below > 0, below, np.nan)


class Bootstrap:
    def __init__(self, resamples: int, seed: int) -> None:
        self._resamples, self._seed = resamples, seed
        self._weights: dict[int, Floats] = {}

    def weights(self, poems: int) -> Floats:
        """Return how often each poem (row) is in each resample (column). Column 0 is the sample itself."""
        if poems not in self._weights:
            columns = 1 + (self._resamples if poems >= MIN_POEMS else 0)
            draws = np.random.default_rng(abs(self._seed)).integers(poems, size=(columns, poems), dtype=np.int32)
            draws[0] = np.arange(poems)
            # Row by row, since one count over all draws would not fit the processor's cache.
            counts = np.array([np.bincount(row, minlength=poems) for row in draws], dtype=np.int16)
            self._weights[poems] = np.ascontiguousarray(counts.T, dtype=np.float64)
        return self._weights[poems]

    def figures(self, values: Sequence[Floats], reasons: Sequence[Reason]) -> list[Figure]:
        """Make a figure of each of `values`, which has an entry for every column of the weights, or give its reason."""
        table = np.array(values)
        ordered = np.sort(table[:, 1:])  # NaN goes last.
        defined = np.isfinite(ordered).sum(axis=1).tolist()
        return [
            Figure(reason=reason) if math.isnan(value) else self._figure(value, row, count)
            for value, row, count, reason in zip(table[:, 0].tolist(), ordered, defined, reasons, strict=True)
        ]

    def _figure(self, value: float, ordered: Floats, defined: int) -> Figure:
        if not len(ordered):
            return Figure(value, interval_reason=Reason.FEW_POEMS if self._resamples else None)
        if defined < _MIN_DEFINED * len(ordered):
            return Figure(value, interval_reason=Reason.UNSTABLE)
        tail = int(_TAIL * (defined - 1))
        low, high = float(ordered[tail]), float(ordered[defined - 1 - tail])
        return Figure(value, low, high) if high - low > 1e-12 else Figure(value, interval_reason=Reason.NO_SPREAD)
