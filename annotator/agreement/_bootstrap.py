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
Weights = NDArray[np.int16]

RESAMPLES = 1000
MIN_POEMS = 5
_TAIL = 0.025
_MIN_DEFINED = 0.95
# These two bound the memory that a large corpus takes.
_DRAWS_AT_ONCE = 1_000_000
_POEMS_AT_ONCE = 2048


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


def resampled(values: Floats, weights: Weights) -> Floats:
    """Add up `values`, whose last axis runs over the poems, for each resample."""
    total = np.zeros((*values.shape[:-1], weights.shape[1]))
    for start in range(0, len(weights), _POEMS_AT_ONCE):
        part = slice(start, start + _POEMS_AT_ONCE)
        total += values[..., part] @ weights[part].astype(np.float64)
    return total


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, giving NaN for what is undefined. `Bootstrap.figures` puts a reason in its place."""
    return above / np.where(below > 0, below, np.nan)


class Bootstrap:
    def __init__(self, resamples: int, seed: int) -> None:
        self._resamples, self._seed = resamples, seed
        self._weights: dict[int, Weights] = {}

    def weights(self, poems: int) -> Weights:
        """Return how often each poem (row) is in each resample (column). Column 0 is the sample itself."""
        if poems not in self._weights:
            columns = 1 + (self._resamples if poems >= MIN_POEMS else 0)
            random, weights = np.random.default_rng(abs(self._seed)), np.empty((poems, columns), dtype=np.int16)
            step = max(1, _DRAWS_AT_ONCE // max(1, poems))
            for start in range(0, columns, step):
                draws = random.integers(poems, size=(min(step, columns - start), poems), dtype=np.int32)
                # Row by row, since one count over all draws would not fit the processor's cache.
                weights[:, start : start + step] = np.array([np.bincount(row, minlength=poems) for row in draws]).T
            weights[:, 0] = 1
            self._weights[poems] = weights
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
