"""Guess which vowel of an ending is stressed, for a language whose spelling hides it.

The recurrent network would need hours to learn the stress of many thousand words. This linear model over runs of
letters learns it in seconds, and passes its chances on to the network.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.srn._endings import WIDTH

# A vowel is stressed as it is written, or as another vowel (Russian е for ё).
WRITTEN, OTHER = WAYS = range(2)

# The runs of letters around a vowel, as how far they reach to its left and right. 9 reaches the ending's edge.
_RUNS = (
    (1, 1), (2, 1), (1, 2), (2, 2), (3, 0), (3, 1), (3, 2), (4, 1), (4, 2), (5, 1), (2, 3), (9, 0), (9, 1), (9, 2),
    (0, 9), (1, 9), (2, 9), (3, 9), (4, 9), (9, 9),
)  # fmt: skip
# All runs share this many weights, by a hash. It is a prime.
_WEIGHTS = 1_000_003
_REACH = WIDTH - 1
# The number of what lies beyond the ending, and of letters that were added to the alphabet later.
_BEYOND = 255
_FACTORS = torch.tensor(
    [
        [
            pow(48_271, 1 + 32 * run + _REACH + place, _WEIGHTS) * (-left <= place <= right)
            for run, (left, right) in enumerate(_RUNS)
        ]
        for place in range(-_REACH, _REACH + 1)
    ],
    dtype=torch.float64,
)
_NEVER = -1e4


class Stress(nn.Module):
    """`possible` is 1 for each letter and way in which it can be stressed. Only `marks` learns with the network."""

    weights: Tensor
    possible: Tensor

    def __init__(self, letter_size: int) -> None:
        super().__init__()
        self.register_buffer("weights", torch.zeros(_WEIGHTS))
        self.register_buffer("possible", torch.zeros(_BEYOND + 1, len(WAYS)))
        self.marks = nn.Parameter(torch.randn(len(WAYS), letter_size))

    def candidates(self, letters: Tensor) -> tuple[Tensor, Tensor]:
        """Return which of [ending, letter, way] can be stressed, and for each that can, the places of its weights."""
        letters = letters.clamp(max=_BEYOND)
        possible = self.possible[letters] > 0
        ending, letter, way = possible.nonzero(as_tuple=True)
        around = functional.pad(letters, (_REACH, _REACH), value=_BEYOND).unfold(1, 2 * _REACH + 1, 1)[ending, letter]
        hashes = (around.double() @ _FACTORS.to(letters.device)).long()
        return possible, (hashes + way[:, None]) % _WEIGHTS

    def chances(self, possible: Tensor, places: Tensor) -> Tensor:
        """Return the chance of each [ending, letter, way], from what `candidates` gives."""
        scores = torch.full(possible.shape, _NEVER, device=possible.device)
        scores[possible] = self.weights[places].sum(1)
        return scores.flatten(1).softmax(1).view(possible.shape) * possible

    def forward(self, letters: Tensor) -> Tensor:
        """Return what to add to each letter's vector, in a network of format 2, which reads an ending only once."""
        return self.chances(*self.candidates(letters)) @ self.marks
