"""Train a network on a teacher's labels."""

from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate
from random import Random

import numpy as np

from scoring.srn._submodel import Submodel, one_thread
from scoring.srn.training._batches import RHYME, VOWELS, Batch
from scoring.srn.training._learner import Learner, rate_at
from scoring.srn.unlabelled._teacher import Teacher
from scoring.srn.unlabelled._verse import NEAR, Indexes

_BATCH_LINES = 128
_RATE = 0.002
# Stanzas on which the network agrees with the teacher teach little. They have these odds, and the others up to 1 more.
_EASY_ODDS = 0.25
_STRANGER_WEIGHT, _VOWEL_WEIGHT = 0.05, 0.01


class Lessons:
    """Draws batches of stanzas. Within a stanza its likely schemes are the target, and across stanzas the clues."""

    def __init__(self, teacher: Teacher, language: str) -> None:
        self.language, self._teacher, self._verse = language, teacher, teacher.verse
        verse = self._verse
        self._groups, chances = teacher.schemes()
        self._chances, self._stanza = chances.numpy(), verse.layout.stanza.numpy()
        self._lines = np.split(np.arange(len(verse.rows)), np.cumsum(verse.lengths)[:-1])
        heard = teacher.ear.logits(verse.rows[verse.above], verse.rows[verse.below])[:, RHYME].sigmoid().numpy()
        disagreement = np.zeros(len(verse.lengths))
        np.maximum.at(disagreement, self._stanza[verse.below], abs(self._linked(verse.above, verse.below) - heard))
        self._odds = list(accumulate(_EASY_ODDS + disagreement))

    def _linked(self, first: Indexes, second: Indexes) -> np.ndarray:
        """Return the teacher's chance that each two lines are in one rhyme group."""
        return np.asarray(((self._groups[:, first] == self._groups[:, second]) * self._chances[:, first]).sum(0))

    def draw(self, random: Random) -> Batch:
        drawn = np.concatenate(random.choices(self._lines, cum_weights=self._odds, k=_BATCH_LINES))
        lines = np.array(list(dict.fromkeys(drawn.tolist()))[:_BATCH_LINES])
        rows = self._verse.rows[lines]
        one, other = np.triu_indices(len(lines), 1)
        first, second = lines[one], lines[other]
        judged, linked = self._teacher.judge(rows[one], rows[other]).sigmoid().numpy(), self._linked(first, second)
        near = (self._stanza[first] == self._stanza[second]) & ((second - first <= NEAR) | (linked > 0.5))
        batch = Batch.blank([self._verse.endings[row] for row in rows])
        batch.targets[one, other, RHYME] = np.where(near, linked, judged[:, RHYME])
        batch.weights[one, other, RHYME] = np.where(near, 2, 2 * _STRANGER_WEIGHT) * (rows[one] != rows[other])
        # Nothing here shows assonance, so the network keeps its ear for vowels, and a rhyme shares them.
        batch.targets[one, other, VOWELS] = np.maximum(judged[:, VOWELS], batch.targets[one, other, RHYME])
        batch.weights[one, other, VOWELS] = 2 * _VOWEL_WEIGHT
        return batch


def teach(teacher: Teacher, language: str, steps: int, random: Random, step_done: Callable[[], None]) -> Submodel:
    """Return a copy of the teacher's network that has been trained on the teacher's labels."""
    pupil, lessons = deepcopy(teacher.ear.submodel), Lessons(teacher, language)
    learner = Learner(pupil.network, pupil.alphabet, pupil.languages, keep_vowels=False, grafts=True, tuning=True)
    with one_thread():
        for step in range(steps):
            learner.step(lessons, random, rate=_RATE * rate_at(step / steps), inertia=step / (step + 30))
            step_done()
    return pupil.cpu()
