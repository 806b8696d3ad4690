"""Try the recipes on one language, and choose among them and the unchanged model."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import NamedTuple

import torch

from scoring.srn._model import Model
from scoring.srn._submodel import Submodel
from scoring.srn.outcomes import Recipe
from scoring.srn.training._growing import grown
from scoring.srn.unlabelled import _clues, _evidence
from scoring.srn.unlabelled._ear import Ear
from scoring.srn.unlabelled._lapses import fit_to_lapses
from scoring.srn.unlabelled._lessons import teach
from scoring.srn.unlabelled._teacher import Teacher
from scoring.srn.unlabelled._verse import Piece, Verse, divide

_HELD_SHARE, _MOST_HELD_LINES = 0.3, 3_000
_MOST_LINES = 40_000
# Each recipe gets the first number of steps. The best goes on for the others, each time with labels from its last self.
_STEPS = (150, 350, 350)
# Fewer lines get fewer steps, or they would be learnt by heart.
_LINES_FOR_ALL_STEPS, _LEAST_SHARE_OF_STEPS = 4_000, 0.25


class Candidate(NamedTuple):
    """`rounds` is how often the network has been taught by the recipe."""

    recipe: Recipe
    rounds: int
    submodel: Submodel
    evidence: _evidence.Evidence


class Trials:
    """`effort` multiplies the steps of the later rounds."""

    def __init__(self, model: Model, language: str, pieces: Sequence[Piece], *, seed: int, effort: int = 1) -> None:
        self._model, self._language, self._random = model, language, Random(seed)
        held_lines = min(int(_HELD_SHARE * sum(piece.lines for piece in pieces)), _MOST_HELD_LINES)
        self._learnt, self.held = divide(pieces, held_lines, effort * _MOST_LINES, self._random)
        share = min(max(len(self._learnt.rows) / _LINES_FOR_ALL_STEPS, _LEAST_SHARE_OF_STEPS), 1)
        self._first, *later = (round(share * steps) for steps in _STEPS)
        self._later = later * effort
        self._parts = _parts_by_recipe(self._learnt, language)
        self.steps = len(self._parts) * self._first + sum(self._later)

    def run(self, step_done: Callable[[], None]) -> tuple[list[Candidate], Candidate]:
        """Return all candidates, and the best that is clearly better than the unchanged model, or else that."""
        unchanged, *trained = candidates = list(self._candidates(step_done))
        better = [each for each in trained if each.evidence.is_clearly_better(unchanged.evidence)]
        chosen = _best_of(better or [unchanged])
        if better:
            fit_to_lapses(chosen.submodel, self._language, self._learnt, self._random)
        return candidates, chosen

    def _candidates(self, step_done: Callable[[], None]) -> Iterator[Candidate]:
        """Yield the unchanged model, and then each network as it is trained."""
        yield self._judged(Recipe.UNCHANGED, 0, self._model.submodel(self._language))
        start = self._judged(Recipe.UNCHANGED, 0, self._start())
        tried = []
        for recipe in self._parts:
            tried.append(self._taught(start, recipe, self._first, step_done))
            yield tried[-1]
        latest = _best_of(tried)
        for steps in self._later:
            latest = self._taught(latest, latest.recipe, steps, step_done)
            yield latest

    def _judged(self, recipe: Recipe, rounds: int, submodel: Submodel) -> Candidate:
        return Candidate(recipe, rounds, submodel, _evidence.gather(Ear(submodel, self._language, self.held)))

    def _taught(self, last: Candidate, recipe: Recipe, steps: int, step_done: Callable[[], None]) -> Candidate:
        teacher = Teacher(Ear(last.submodel, self._language, self._learnt), self._parts[recipe])
        return self._judged(recipe, last.rounds + 1, teach(teacher, self._language, steps, self._random, step_done))

    def _start(self) -> Submodel:
        """Return a copy of the network whose language is nearest to this one, by the evidence."""
        model, verse = self._model, self._learnt
        sample = Verse(self._random.sample(verse.pieces, min(len(verse.pieces), 100)))
        readers = [code for code in model.languages if model.submodel(code).can_read(sample.endings)]
        like = max(
            ["", *readers], key=lambda code: _evidence.gather(Ear(model.submodel(code), code, sample)).beaten.mean()
        )
        torch.manual_seed(self._random.getrandbits(32))
        start = grown(model.submodel(like), [self._language], (verse.endings[row] for row in verse.rows), like=like)
        # The other decoders expect their own language's strictness. This one has met people's labels in three.
        first = model.submodels[0]
        start.decoder, start.metres = deepcopy(first.decoder), {}
        start.calibration[start.index(self._language)] = first.calibration[0]
        return start


def _parts_by_recipe(verse: Verse, language: str) -> dict[Recipe, list[_clues.Part]]:
    spelt, spoken = _clues.spelt_parts(verse), _clues.spoken_parts(verse, language)
    parts = {Recipe.FORM: [], Recipe.SPELLING: spelt}
    return parts | {Recipe.SOUND: spelt + spoken} if spoken else parts


def _best_of(candidates: Sequence[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.evidence.beaten.mean())
