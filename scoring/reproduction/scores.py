"""The paper's measures of a pair classifier."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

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
