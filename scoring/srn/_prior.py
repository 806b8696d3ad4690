"""Estimate how likely each scheme is before the words are read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from scoring.srn._links import WINDOW
from scoring.srn._steps import Steps

_Length = TypeVar("_Length", int, Tensor)

CHOICES = WINDOW + 1
_ORDER = 4
_LONGEST_FORM = 16
_LONGEST_COUNTED = 24


def within_window(steps: Steps) -> Steps:
    return tuple([step if step <= WINDOW else 0 for step in steps])


def count_schemes(poems: Iterable[Iterable[Steps]]) -> dict[Steps, float]:
    """Count the schemes, so that a poem that repeats one a hundred times counts as ten."""
    counts: dict[Steps, float] = {}
    for poem in poems:
        for steps, count in Counter(within_window(steps[:_LONGEST_COUNTED]) for steps in poem).items():
            counts[steps] = round(counts.get(steps, 0) + count**0.5, 2)
    return counts


class Prior:
    """The chance of each next step, by the last few steps and by the known forms that begin with all of them."""

    def __init__(self, counts: Mapping[Steps, float]) -> None:
        self.counts = dict(counts)
        self._recent = torch.from_numpy(_by_recent_steps(counts)).float()
        # State 0 has left every known form; states 1 to _LONGEST_FORM begin the forms of those lengths.
        following = [[0] * CHOICES for _ in range(_LONGEST_FORM + 1)]
        seen = [[0.0] * CHOICES for _ in following]
        for steps, count in counts.items():
            state = len(steps)
            for step in steps if state <= _LONGEST_FORM else ():
                if not following[state][step]:
                    following[state][step] = len(following)
                    following.append([0] * CHOICES)
                    seen.append([0.0] * CHOICES)
                seen[state][step] += count
                state = following[state][step]
        self.following, self._seen = torch.tensor(following), torch.tensor(seen)
        self._powers = CHOICES ** torch.arange(_ORDER)

    @staticmethod
    def first_state(length: _Length) -> _Length:
        return length * (length <= _LONGEST_FORM)

    def log_chances(self, history: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """By recent steps, and by form. `history` has the latest step first."""
        recent, seen = self._recent[(history[..., :_ORDER] * self._powers).sum(-1)], self._seen[state]
        return recent.log(), ((seen + 5 * recent) / (seen.sum(-1, keepdim=True) + 5)).log()


def _by_recent_steps(counts: Mapping[Steps, float]) -> np.ndarray:
    table = np.zeros((CHOICES,) * (_ORDER + 1))
    for steps, count in counts.items():
        padded = (0,) * _ORDER + steps
        for start in range(len(steps)):
            table[padded[start : start + _ORDER + 1]] += count
    chances = np.full(CHOICES, 1 / CHOICES)
    for forgotten in range(_ORDER, -1, -1):
        seen = table.sum(tuple(range(forgotten)))
        chances = (seen + 20 * chances) / (seen.sum(-1, keepdims=True) + 20)
    return chances.reshape(-1, CHOICES)
