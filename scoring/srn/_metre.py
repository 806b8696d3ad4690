"""Use the lengths of lines as a hint at stress, where spelling hides it. `_scansion` finds the beats themselves.

In regular Russian verse, lines with the same cadence differ by an even number of syllables, and most often by none.
"""

from collections.abc import Iterable

import regex
import torch
from torch import Tensor

# Each vowel letter is a syllable in these.
LANGUAGES = ("ru",)
UNKNOWN, EQUAL, EVEN, ODD, FAR = KINDS = range(5)

_VOWEL = regex.compile("[аеёиоуыэюяѣі]")
_FARTHEST = 4


def syllables(lines: Iterable[str]) -> list[int]:
    """Return each line's syllables, or 0 for a single word, which may be an end word without its line."""
    return [len(_VOWEL.findall(line.lower())) if " " in line.strip() else 0 for line in lines]


def kinds(first: Tensor, second: Tensor) -> Tensor:
    """Return how the lengths of each two lines compare, as one of `KINDS`."""
    apart = (first - second).abs()
    found = torch.where(apart == 0, EQUAL, torch.where(apart > _FARTHEST, FAR, torch.where(apart % 2 == 0, EVEN, ODD)))
    return found.masked_fill(first * second == 0, UNKNOWN)
