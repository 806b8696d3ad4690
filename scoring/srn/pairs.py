"""Turn the network's logits for two words into probabilities and a label."""

import math
from dataclasses import dataclass

from corpora.verse import Label

__all__ = ["PairScore"]


@dataclass(frozen=True, slots=True)
class PairScore:
    """The probabilities ignore the words' context, and suppose a rhyme to be as likely as none beforehand."""

    label: Label
    p_rhyme: float
    p_assonance: float


def _chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def _from_logits(rhyme: float, assonance: float, *, guess: bool) -> PairScore:
    """`assonance` is the logit for assonance, given that the words do not rhyme. A `guess` is never confident."""
    p_rhyme = _chance(rhyme)
    p_assonance = (1 - p_rhyme) * _chance(assonance)
    if guess:
        p_rhyme, p_assonance = 0.2 + 0.4 * p_rhyme, 0.2 + 0.4 * p_assonance
    chances = {Label.RHYME: p_rhyme, Label.ASSONANCE: p_assonance, Label.NONE: 1 - p_rhyme - p_assonance}
    return PairScore(max(chances, key=chances.__getitem__), p_rhyme, p_assonance)
