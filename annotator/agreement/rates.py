"""Plain rates with intervals: a proportion, and how far suggestions anchor the annotators."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotator.agreement._bootstrap import MIN_POEMS, RESAMPLES, Bootstrap, numbered, one_thread, ratio, resampled, sums
from annotator.agreement.answers import Key
from annotator.agreement.figure import Figure, Reason
from corpora import wilson


def proportion(hits: int, total: int) -> Figure:
    """`hits / total` with Wilson's 95% interval, which takes the trials to be independent."""
    if not 0 <= hits <= total:
        raise ValueError(f"{hits} of {total} is not a proportion.")
    if not total:
        return Figure(reason=Reason.NO_ANSWERS)
    return Figure(hits / total, *wilson.interval(hits / total, total))


class Match(NamedTuple):
    """One answer to a unit that has a suggestion: whether the person saw it, and whether the answer equals it."""

    poem: Key
    shown: bool
    matched: bool


@dataclass(frozen=True, slots=True)
class Anchoring:
    """The rates of matching the model. `difference` is `shown` minus `hidden`."""

    difference: Figure
    shown: Figure
    hidden: Figure
    shown_answers: int
    hidden_answers: int
    shown_poems: int
    hidden_poems: int


@one_thread()
def anchoring(matches: Iterable[Match], *, resamples: int = RESAMPLES, seed: int = 0) -> Anchoring:
    """How much more often people give the model's scheme when they can see it."""
    matches = list(matches)
    if not matches:
        nothing = Figure(reason=Reason.NO_ANSWERS)
        return Anchoring(nothing, nothing, nothing, 0, 0, 0, 0)
    poems = numbered(match[0] for match in matches)
    poem, seen, matched = np.array([(poems[key], *flags) for key, *flags in matches], dtype=np.int64).T
    counts = sums(poem, np.array([seen, 1 - seen, seen * matched, (1 - seen) * matched]), len(poems))
    answers, sizes = counts[:2].sum(axis=1).astype(int).tolist(), (counts[:2] > 0).sum(axis=1).tolist()
    bootstrap = Bootstrap(resamples, seed)
    totals = resampled(counts, bootstrap.weights(len(poems)))
    rates = ratio(totals[2:], totals[:2])
    reasons = [Reason.NONE_HIDDEN if answers[0] else Reason.NONE_SHOWN, Reason.NONE_SHOWN, Reason.NONE_HIDDEN]
    difference, shown, hidden = (
        # Many poems on one side do not make up for few on the other.
        Figure(figure.value, interval_reason=Reason.FEW_POEMS) if resamples and 0 < size < MIN_POEMS else figure
        for figure, size in zip(
            bootstrap.figures([rates[0] - rates[1], *rates], reasons), [min(sizes), *sizes], strict=True
        )
    )
    return Anchoring(difference, shown, hidden, answers[0], answers[1], sizes[0], sizes[1])
