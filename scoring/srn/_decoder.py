"""A probability for every scheme of a stanza: line by line, each joins a group above it or starts a new one."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.srn._links import DISTANCES, FEATURES, WINDOW
from scoring.srn._prior import CHOICES, Prior
from scoring.srn._steps import Steps

BEAM = 5
IMPOSSIBLE = -1e4
_HIDDEN = 48
_LINKS_AT_ONCE = 4096


class Path(NamedTuple):
    """For each line of known schemes: the steps before it, its state in the prior, and its own step."""

    history: Tensor
    state: Tensor
    step: Tensor


class Decoder(nn.Module):
    def __init__(self, prior: Prior) -> None:
        super().__init__()
        self.prior = prior
        self.direct = nn.Linear(FEATURES, 3)
        self.mix = nn.Linear(FEATURES, _HIDDEN)
        self.verdict = nn.Linear(_HIDDEN, 3, bias=False)
        self.trust = nn.Parameter(torch.tensor([0.1, 0.5]))
        with torch.no_grad():
            # Untrained, it follows the network's rhyme logit.
            for parameter in (self.direct.weight, self.direct.bias, self.verdict.weight):
                parameter.zero_()
            self.direct.weight[0, 0] = 4

    def weigh(self, features: Tensor) -> Tensor:
        """Three scores a link: to a group's last line, more if it is a rhyme already, and to its last but one."""
        hidden = functional.dropout(functional.relu(self.mix(features)), 0.1, self.training)
        scores: Tensor = self.direct(features) + self.verdict(hidden)
        return scores

    def band(self, features: Tensor, inside: Tensor) -> Tensor:
        """The scores as [line, 3, WINDOW]."""
        band = torch.zeros(*inside.shape, 3)
        band[..., 0] = IMPOSSIBLE
        band[inside] = torch.cat([self.weigh(part) for part in torch.split(features, _LINKS_AT_ONCE)])
        return band.mT.contiguous()

    def next_step(self, band: Tensor, history: Tensor, state: Tensor) -> Tensor:
        """Log-probabilities [line, beam, CHOICES], from each line's band row and each beam's steps so far."""
        rhymed = history > 0
        # The column of the line that each line above is linked to; WINDOW where there is none in reach.
        earlier = torch.where(rhymed, (history + DISTANCES - 1).clamp(max=WINDOW), WINDOW)
        second = functional.pad(band[:, None, 2], (0, 1)).expand(-1, history.shape[1], -1).gather(2, earlier)
        scores = functional.pad(band[:, None, 0] + rhymed * band[:, None, 1] + second, (0, 1))
        # Only a group's last line can be linked to.
        scores = functional.pad(scores.scatter(2, earlier, IMPOSSIBLE)[..., :WINDOW], (1, 0))
        recent, form = self.prior.log_chances(history, state)
        return (scores + self.trust[0] * recent + self.trust[1] * form).log_softmax(-1)

    def path(self, schemes: Sequence[Steps]) -> Path:
        following = self.prior.following.numpy()
        states = []
        for steps in schemes:
            state = self.prior.first_state(len(steps))
            for step in steps:
                states.append(state)
                state = following[state, step]
        taken = torch.tensor([step for steps in schemes for step in steps], dtype=torch.long)
        place = torch.tensor([place for steps in schemes for place in range(len(steps))], dtype=torch.long)
        history = taken[(torch.arange(len(taken))[:, None] - DISTANCES).clamp(min=0)] * (place[:, None] >= DISTANCES)
        return Path(history, torch.tensor(states, dtype=torch.long), taken)

    def follow(self, band: Tensor, path: Path) -> Tensor:
        """The log-probability of each line's step."""
        chances = self.next_step(band, path.history[:, None], path.state[:, None])[:, 0]
        return chances.gather(1, path.step[:, None])[:, 0]

    def search(self, band: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The best schemes of all stanzas at once: steps [line, BEAM] and log-probabilities [stanza, BEAM]."""
        # With the longest stanzas first, those that still have lines are always a prefix.
        ordered, order = lengths.sort(descending=True, stable=True)
        starts = (lengths.cumsum(0) - lengths)[order]
        unfinished = (len(lengths) - ordered.bincount().cumsum(0))[:-1].tolist()
        totals = torch.full((len(lengths), BEAM), IMPOSSIBLE)
        totals[:, 0] = 0
        history = torch.zeros(len(lengths), BEAM, WINDOW, dtype=torch.long)
        state = self.prior.first_state(ordered)[:, None].expand(-1, BEAM)
        choices = []
        for place, count in enumerate(unfinished):
            # Before the third line there is only one way to have come.
            width = 1 if place < 2 else BEAM
            chances = self.next_step(band[starts[:count] + place], history[:count, :width], state[:count, :width])
            totals[:count], choice = (totals[:count, :width, None] + chances).flatten(1).topk(BEAM)
            parent, step = choice // CHOICES, choice % CHOICES
            kept = history[:count, :, :-1].gather(1, parent[..., None].expand(-1, -1, WINDOW - 1))
            history = torch.cat([step[..., None], kept], 2)
            state = self.prior.following[state[:count].gather(1, parent), step]
            choices.append(choice)
        return _trace(choices, starts, len(band)), totals[order.argsort()]


def _trace(choices: Sequence[Tensor], starts: Tensor, lines: int) -> Tensor:
    steps = torch.zeros(lines, BEAM, dtype=torch.long)
    beams = torch.arange(BEAM).repeat(len(starts), 1)
    for place, choice in reversed(list(enumerate(choices))):
        taken = choice.gather(1, beams[: len(choice)])
        steps[starts[: len(choice)] + place] = taken % CHOICES
        beams[: len(choice)] = taken // CHOICES
    return steps
