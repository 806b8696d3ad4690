"""Encode each distinct ending once."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock

import torch
from torch import Tensor

from scoring.srn._submodel import Submodel

# About 130 MB when full, or twice that in Russian, and enough for the end words of a large corpus.
_CAPACITY = 250_000
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Sounds:
    """Some endings, encoded: number `n` is `vectors[rows[n]]`."""

    submodel: Submodel
    language: int
    vectors: Tensor
    rows: Tensor

    def part(self, span: range) -> "Sounds":
        return Sounds(self.submodel, self.language, self.vectors, self.rows[span.start : span.stop])

    def logits(self, first: Tensor | Sequence[int], second: Tensor | Sequence[int]) -> Tensor:
        """Calibrated logits [pair, (rhyme, assonance)] for two lists of indexes."""
        sides = (torch.split(self.rows[torch.as_tensor(side).long()], _PAIRS_AT_ONCE) for side in (first, second))
        logits = [
            self.submodel.compare(self.vectors.index_select(0, one), self.vectors.index_select(0, other), self.language)
            for one, other in zip(*sides, strict=True)
        ]
        return self.submodel.calibrate(torch.cat(logits), self.language)


class Lexicon:
    """The endings of one language that have been met. When it is full, it starts again."""

    def __init__(self, submodel: Submodel, language: int) -> None:
        self._expert, self._language = submodel, language
        self._rows: dict[str, int] = {}
        self._vectors = torch.empty(0, *submodel.network.vector_shape)
        self._lock = Lock()

    def sounds(self, endings: Sequence[str]) -> Sounds:
        with self._lock:
            distinct = dict.fromkeys(endings)
            new = [ending for ending in distinct if ending not in self._rows]
            if len(self._rows) + len(new) > len(self._vectors):
                # A new tensor, because earlier suggestions still read the old one.
                new, self._rows = list(distinct), {}
                self._vectors = torch.empty(max(_CAPACITY, len(new)), *self._vectors.shape[1:])
            start = len(self._rows)
            self._vectors[start : start + len(new)] = self._expert.vectors(new, self._language)
            self._rows.update({ending: row for row, ending in enumerate(new, start)})
            rows = torch.tensor([self._rows[ending] for ending in endings], dtype=torch.long)
            return Sounds(self._expert, self._language, self._vectors, rows)
