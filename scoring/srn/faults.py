"""Find the pairs of lines where a scheme disagrees with the model's scores."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Protocol

from corpora.verse import Label, Scheme
from corpora.verse.comparing import Couplets, Pair, links, shared
from scoring.srn.pairs import PairScore

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion

# The model's chances suppose that every second pair rhymes. Above this, a marked rhyme stands whatever its place.
_CLEARLY = 0.9
# Below this, a marked rhyme is doubted even where the poem's form asks for one.
_HARDLY = 0.02


class UnitScores(Protocol):
    @property
    def best(self) -> Scheme: ...

    def pair(self, i: int, j: int) -> PairScore: ...

    def suspicion(self, scheme: Scheme) -> float: ...


@dataclass(frozen=True)
class ModelScores:
    """For the stanza of that number, which begins at the poem's line `start`, or for the whole poem."""

    suggestion: "PoemSuggestion"
    stanza: int | None = None
    start: int = 0

    @property
    def best(self) -> Scheme:
        return self.suggestion.scheme if self.stanza is None else self.suggestion.stanzas[self.stanza].scheme

    def pair(self, i: int, j: int) -> PairScore:
        return self.suggestion.pair(self.start + i, self.start + j)

    def suspicion(self, scheme: Scheme) -> float:
        return self.suggestion.suspicion(scheme, stanza=self.stanza)


class Fault(Enum):
    FALSE_RHYME = auto()
    MISSED_RHYME = auto()
    ONLY_ASSONANCE = auto()
    MISSED_ASSONANCE = auto()
    FALSE_ASSONANCE = auto()


def find_faults(scores: UnitScores, scheme: Scheme, *, assonance: bool) -> list[tuple[Pair, Fault, float]]:
    """The links that the model doubts, each with how clear the fault is in nats."""
    if scheme == scores.best and all(scores.pair(*pair).p_rhyme >= _HARDLY for pair in links(scheme.groups)):
        return []  # as for most schemes
    vowels = _assonances(scores, scheme) if assonance else ()
    return [*vowels, *_marked_rhymes(scores, scheme), *_unmarked_rhymes(scores, scheme)]


def _nats(chance: float) -> float:
    chance = min(max(chance, 1e-9), 1 - 1e-9)
    return math.log(chance / (1 - chance))


def _marked_rhymes(scores: UnitScores, scheme: Scheme) -> Iterator[tuple[Pair, Fault, float]]:
    best = scores.best
    couplets = Couplets(shared(scheme, best))
    for pair in links(scheme.groups):
        score = scores.pair(*pair)
        needed = _HARDLY if best.label(*pair) is Label.RHYME else 0.5 if couplets.distant(*pair) else _CLEARLY
        if score.p_rhyme < needed:
            fault = Fault.ONLY_ASSONANCE if score.label is Label.ASSONANCE else Fault.FALSE_RHYME
            yield pair, fault, -_nats(score.p_rhyme + score.p_assonance / 2)


def _unmarked_rhymes(scores: UnitScores, scheme: Scheme) -> Iterator[tuple[Pair, Fault, float]]:
    couplets = Couplets(shared(scheme, scores.best))
    for pair in links(scores.best.groups):
        if scheme.label(*pair) is not Label.RHYME and not couplets.distant(*pair):
            chance = scores.pair(*pair).p_rhyme
            # The form alone does not overrule someone who heard no rhyme.
            if chance > (_CLEARLY if scheme.label(*pair) is Label.ASSONANCE else _HARDLY):
                yield pair, Fault.MISSED_RHYME, _nats(chance)


def _assonances(scores: UnitScores, scheme: Scheme) -> Iterator[tuple[Pair, Fault, float]]:
    for pair in links(scheme.wide_groups):
        if scheme.label(*pair) is Label.ASSONANCE and scores.best.label(*pair) is Label.NONE:
            score = scores.pair(*pair)
            if (vowels := score.p_rhyme + score.p_assonance) < 1 - _CLEARLY:
                yield pair, Fault.FALSE_ASSONANCE, -_nats(vowels) / 2
    for pair in links(scores.best.wide_groups):
        unmarked = (scheme.label(*pair), scores.best.label(*pair)) == (Label.NONE, Label.ASSONANCE)
        if unmarked and (chance := scores.pair(*pair).p_assonance) > _CLEARLY:
            yield pair, Fault.MISSED_ASSONANCE, _nats(chance) / 2
