"""Label unlabelled verse: weigh the clues by how well they tell neighbours from strangers, then decode schemes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scoring.srn._links import DISTANCES, WINDOW, link_features
from scoring.srn._steps import to_groups
from scoring.srn.unlabelled._clues import Part
from scoring.srn.unlabelled._ear import Ear
from scoring.srn.unlabelled._verse import Indexes

_MOST_PAIRS = 30_000
# Of neighbouring lines in rhymed verse. It cannot be fitted: more and fainter rhymes would explain the same counts.
_RHYMING_SHARE = 0.25
# With few poems the weights stay near these, which follow the network alone.
_NETWORK_WEIGHT, _STIFFNESS = 2.0, 3.0
# From the log of how much likelier a pair is among rhymes than by chance, to a logit like the network's.
# Even odds would be at 1.1. A little more keeps faint likenesses from growing with each round.
_SCALE, _OFFSET = 1.5, 1.3
# The weights show only that a pair is less likely than by chance, not by how much. The decoder expects a clear no.
_SURER_OF_NONE = 3


class Teacher:
    """Adds the clues of `parts` to what a network hears. With no parts, it has only the network and the form."""

    def __init__(self, ear: Ear, parts: Sequence[Part]) -> None:
        self.ear, self.verse, self._parts = ear, ear.verse, parts
        verse = self.verse
        self._neighbours = self._clues(verse.rows[verse.above], verse.rows[verse.below], neighbours=True)
        strangers = self._clues(*(verse.rows[lines] for lines in verse.strangers()))
        self._weights = _weigh(_some(self._neighbours), _some(strangers))

    def _clues(self, first: Indexes, second: Indexes, *, neighbours: bool = False) -> Tensor:
        heard = self.ear.logits(first, second).clamp(-10, 6) / 4
        counted = [clue for part in self._parts for clue in part.clues(first, second, part.own if neighbours else 0)]
        return torch.cat([heard, torch.from_numpy(np.stack([*counted, np.ones(len(first))], 1)).float()], 1)

    def _logits(self, clues: Tensor) -> Tensor:
        logits = _SCALE * (clues @ self._weights - _OFFSET)
        return torch.where(logits < 0, _SURER_OF_NONE * logits, logits).clamp(min=-12)

    def judge(self, first: Indexes, second: Indexes) -> Tensor:
        """Return the logits [pair, (rhyme, vowels)] for pairs out of context. The vowels' are the network's."""
        clues = self._clues(first, second)
        return torch.stack([self._logits(clues), 4 * clues[:, 1]], 1)

    @torch.no_grad()
    def schemes(self) -> tuple[Indexes, Tensor]:
        """Return each stanza's likeliest schemes: groups [beam, line], numbered apart, and chances [beam, line].

        The decoder adds what the form says, above all the same place in the poem's other stanzas.
        """
        verse, decoder, inside = self.verse, self.ear.submodel.decoder, self.verse.layout.inside
        rows = torch.from_numpy(verse.rows)[:, None].expand_as(inside)
        above = rows[(torch.arange(len(rows))[:, None] - DISTANCES).clamp(min=0), 0]
        logits = torch.zeros(len(rows), WINDOW, 2)
        logits[inside] = self.judge(above[inside].numpy(), rows[inside].numpy())
        logits[verse.below, verse.below - verse.above - 1, 0] = self._logits(self._neighbours)
        band = decoder.band(link_features(logits, above == rows, verse.layout), inside)
        steps, scores = decoder.search(band, torch.tensor(verse.lengths))
        chances = scores.softmax(1)[verse.layout.stanza]
        # A short stanza has fewer schemes than beams.
        steps = torch.where(chances > 0, steps, 0)
        return np.array([to_groups(beam) for beam in steps.T.tolist()]), chances.T


def _some(clues: Tensor) -> Tensor:
    return clues[torch.randperm(len(clues), generator=torch.Generator().manual_seed(0))[:_MOST_PAIRS]]


def _weigh(neighbours: Tensor, strangers: Tensor) -> Tensor:
    """Return weights that make the clues' sum the log of how much likelier a pair is among rhymes than by chance.

    Some share of the neighbours rhyme, and the rest are like strangers. The weights are those that best tell the
    two kinds of pair apart.
    """
    clues = torch.cat([neighbours, strangers])
    truth = (torch.arange(len(clues)) < len(neighbours)).float()
    odds = float(np.log(len(neighbours) / len(strangers)))
    start = torch.zeros(clues.shape[1])
    start[0] = _NETWORK_WEIGHT
    # L-BFGS needs far fewer steps where the clues are uncorrelated and of one size.
    spread = clues.T @ clues / len(clues) + 0.003 * torch.eye(len(start))
    whiten = torch.linalg.inv(torch.linalg.cholesky(spread)).T
    change = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        moved = whiten @ change
        # However alike two words are, few rhyme classes are rarer than one word in several hundred.
        ratio = 6 - functional.softplus(6 - clues @ (start + moved))
        logits = torch.log(_RHYMING_SHARE * ratio.exp() + 1 - _RHYMING_SHARE) + odds
        error = functional.binary_cross_entropy_with_logits(logits, truth, reduction="sum")
        total: Tensor = (error + _STIFFNESS * moved[:-1].square().sum()) / len(clues)
        total.backward()  # type: ignore[no-untyped-call]
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    weights: Tensor = start + whiten @ change.detach()
    return weights
