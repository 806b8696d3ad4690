"""What one network hears in the endings of some verse."""

import torch
from torch import Tensor

from scoring.srn._submodel import Submodel
from scoring.srn.unlabelled._verse import Indexes, Verse

_PAIRS_AT_ONCE = 4096


class Ear:
    """Encodes the verse's endings once, as the network reads them for `language`."""

    def __init__(self, submodel: Submodel, language: str, verse: Verse) -> None:
        self.submodel, self.verse = submodel, verse
        self.index = submodel.index(language)
        self.vectors = submodel.vectors(verse.endings, self.index)

    def logits(self, first: Indexes, second: Indexes) -> Tensor:
        """Return the network's own logits [pair, (rhyme, vowels)] for pairs of endings."""
        sides = (torch.split(torch.from_numpy(side), _PAIRS_AT_ONCE) for side in (first, second))
        parts = [
            self.submodel.compare(self.vectors[one], self.vectors[other], self.index)
            for one, other in zip(*sides, strict=True)
        ]
        return torch.cat(parts)
