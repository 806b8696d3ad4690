"""Compute agreement for each two annotators, and pooled over all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from annotator.agreement import _comparisons
from annotator.agreement._bootstrap import RESAMPLES, Bootstrap, numbered, one_thread
from annotator.agreement._measures import measure
from annotator.agreement.answers import Answer, Key
from annotator.agreement.figure import MEASURES, Figure, Reason


@dataclass(frozen=True, slots=True)
class Agreement:
    """Sample sizes, and a figure for each of MEASURES: `agreement["scheme_kappa"]`.

    `stanzas` counts the compared units, and `disputed` those whose schemes are not all equal.
    """

    annotators: tuple[Key, ...]
    poems: int
    stanzas: int
    line_pairs: int
    disputed: int
    figures: Mapping[str, Figure]

    def __getitem__(self, measure: str) -> Figure:
        return self.figures[measure]


@dataclass(frozen=True, slots=True)
class Report:
    """The pooled agreement, and in `pairs` that of every two annotators, in order, even if they share nothing.

    `mismatched` has the (poem, unit) keys that were left out because their schemes differ in length.
    """

    annotators: tuple[Key, ...]
    pooled: Agreement
    pairs: Sequence[Agreement]
    mismatched: Sequence[tuple[Key, Key]]

    def pair(self, first: Key, second: Key) -> Agreement:
        """Return the agreement of two different annotators, named in either order."""
        i, j = sorted((self.annotators.index(first), self.annotators.index(second)))
        if i == j:
            raise ValueError("Agreement needs two different annotators.")
        return self.pairs[i * (2 * len(self.annotators) - i - 1) // 2 + j - i - 1]


@one_thread()
def compare(
    answers: Iterable[Answer],
    *,
    annotators: Iterable[Key] | None = None,
    min_shared: int = 1,
    resamples: int = RESAMPLES,
    pair_intervals: bool = True,
    seed: int = 0,
) -> Report:
    """Compare the answers over units of two lines or more. A person's last answer to a unit counts.

    `annotators` chooses and orders the people; by default they are all who answered, sorted. Two who share
    fewer than `min_shared` units get no figures of their own, but count in the pooled ones. `resamples=0`
    leaves out all intervals, and `pair_intervals=False` all but the pooled ones.
    """
    answers = list(answers)
    names = tuple(numbered(answer[0] for answer in answers) if annotators is None else dict.fromkeys(annotators))
    numbers = {name: number for number, name in enumerate(names)}
    comparisons, mismatched = _comparisons.build([answer for answer in answers if answer[0] in numbers], numbers)
    shared = comparisons.by_pair()
    pooled = _agreement(names, comparisons, Bootstrap(resamples, seed), pooled=len(shared) > 1)
    bootstrap = Bootstrap(resamples if pair_intervals else 0, seed)
    pairs = [
        _agreement((names[i], names[j]), comparisons.select(shared[i, j]), bootstrap, minimum=min_shared)
        if (i, j) in shared
        else _nothing_shared((names[i], names[j]))
        for i, j in combinations(range(len(names)), 2)
    ]
    return Report(names, pooled, pairs, mismatched)


def _nothing_shared(annotators: tuple[Key, ...]) -> Agreement:
    return Agreement(annotators, 0, 0, 0, 0, dict.fromkeys(MEASURES, Figure(reason=Reason.NOTHING_SHARED)))


def _agreement(
    annotators: tuple[Key, ...],
    comparisons: _comparisons.Comparisons,
    bootstrap: Bootstrap,
    *,
    pooled: bool = False,
    minimum: int = 1,
) -> Agreement:
    if not len(comparisons):
        return _nothing_shared(annotators)
    _, units = np.unique(comparisons.unit, return_index=True)
    disputed = comparisons.unit[comparisons.schemes[0] != comparisons.schemes[1]]
    too_few = dict.fromkeys(MEASURES, Figure(reason=Reason.FEW_SHARED))
    return Agreement(
        annotators,
        poems=len(set(comparisons.poem[units].tolist())),
        stanzas=len(units),
        line_pairs=int(comparisons.cells[:, units].sum()),
        disputed=len(set(disputed.tolist())),
        figures=measure(comparisons, bootstrap, pooled=pooled) if len(units) >= minimum else too_few,
    )
