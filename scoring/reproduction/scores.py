"""The paper's measures of a pair classifier, and Reddy and Knight's of schemes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

import numpy as np

from corpora.verse import Scheme
from scoring.srn import metrics
from scoring.srn.paper import THRESHOLD, Example


@dataclass(frozen=True)
class Score:
    found: int
    missed: int
    refused: int
    invented: int

    @classmethod
    def of(cls, examples: Sequence[Example], similarities: Sequence[float], threshold: float = THRESHOLD) -> "Score":
        both = zip(examples, similarities, strict=True)
        counts = Counter((rhymes, similarity > threshold) for (_, _, rhymes), similarity in both)
        return cls(counts[True, True], counts[True, False], counts[False, False], counts[False, True])

    @property
    def pairs(self) -> int:
        return self.found + self.missed + self.refused + self.invented

    @property
    def accuracy(self) -> metrics.Estimate:
        return metrics.share(self.found + self.refused, self.pairs)

    @property
    def precision(self) -> float | None:
        return self.found / (self.found + self.invented) if self.found + self.invented else None

    @property
    def recall(self) -> float | None:
        return self.found / (self.found + self.missed) if self.found + self.missed else None

    @property
    def f1(self) -> float | None:
        total = 2 * self.found + self.missed + self.invented
        return 2 * self.found / total if total else None


def best_threshold(examples: Sequence[Example], similarities: Sequence[float]) -> float:
    """Return the threshold that gets most of the examples right."""
    order = np.argsort(similarities)
    gains = np.cumsum([-1 if examples[n][2] else 1 for n in order])
    return similarities[int(order[gains.argmax()])]


def f_score(schemes: Iterable[tuple[Scheme, Scheme]]) -> float | None:
    """Return Reddy and Knight's F-score of (true, suggested) schemes, or None if no true scheme has a rhyme.

    Each line that truly rhymes with a later one has a precision and a recall of those later lines. Both are 0 if none
    is suggested. The F-score is the harmonic mean of the mean precision and the mean recall.
    """
    precisions, recalls = [], []
    for gold, suggested in schemes:
        for line in range(len(gold)):
            true, found = _later_rhymes(gold, line), _later_rhymes(suggested, line)
            if true:
                precisions.append(len(true & found) / len(found) if found else 0.0)
                recalls.append(len(true & found) / len(true))
    return harmonic_mean([fmean(precisions), fmean(recalls)]) if recalls else None


def _later_rhymes(scheme: Scheme, line: int) -> set[int]:
    return {later for later in range(line + 1, len(scheme)) if scheme.groups[later] == scheme.groups[line]}
