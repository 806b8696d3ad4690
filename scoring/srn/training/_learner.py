"""One step of gradient descent on the network."""

import math
from copy import deepcopy
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.srn._endings import Alphabet
from scoring.srn._network import Network, has_fast_bfloat16
from scoring.srn.training._batches import RHYME, SOUND_CLASSES, VOWELS, Batch, Source
from scoring.srn.training._phonetics import PARTS
from scoring.srn.training._spelling import graft, respell

# In fine-tuning the letters learn faster than the rest, because a new one has far to go from its Latin likeness.
_LETTER_PACE = 8


def rate_at(share: float) -> float:
    """The learning rate as a share of its peak: a short rise, then half a cosine."""
    return min((share + 0.001) / 0.04, 0.505 + 0.495 * math.cos(math.pi * share))


class Learner(nn.Module):
    """Trains a copy of `network`, and keeps `network` itself as that copy's running average.

    With `keep_vowels`, the network's present ear for vowels is the target wherever the labels say nothing of them.
    """

    def __init__(
        self,
        network: Network,
        alphabet: Alphabet,
        languages: list[str],
        *,
        keep_vowels: bool,
        grafts: bool,
        tuning: bool = False,
    ) -> None:
        super().__init__()
        self._alphabet, self._languages, self._grafts = alphabet, languages, grafts
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.average = network.eval()
        self.student = deepcopy(network).train()
        self.teacher = deepcopy(network) if keep_vowels else None
        self.speakers = nn.ModuleList(
            nn.Linear(network.project.in_features, PARTS * SOUND_CLASSES) for _ in range(len(languages) + 1)
        )
        self.to(self._device)
        self._trained = [*self.student.parameters(), *self.speakers.parameters()]
        letters = self.student.letters.weight
        groups: list[dict[str, Any]] = [
            {"params": [parameter for parameter in self._trained if parameter is not letters], "pace": 1},
            {"params": [letters], "pace": _LETTER_PACE if keep_vowels or tuning else 1},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.03, fused=True)

    def step(self, source: Source, random: Random, *, rate: float, inertia: float) -> None:
        torch.manual_seed(random.getrandbits(32))
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["pace"]
        self.optimizer.zero_grad()
        self._loss(source.draw(random), source.language, random).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._trained, 1.0)
        self.optimizer.step()
        with torch.no_grad():
            for average, current in zip(self.average.parameters(), self.student.parameters(), strict=True):
                average.lerp_(current, 1 - inertia)

    def _loss(self, batch: Batch, language: str, random: Random) -> Tensor:
        index = self._languages.index(language) + 1 if language else 0
        told = 0 if random.random() < 0.05 else index
        endings = [respell(ending, language, random) for ending in batch.endings]
        if self._grafts:
            endings = graft(endings, random)
        letters, targets, weights, unsure = (
            torch.from_numpy(array).to(self._device)
            for array in (self._alphabet.encode(endings), batch.targets, batch.weights, batch.unsure)
        )
        states, logits = self._all_pairs(self.student, letters, told, batch.stressed)
        weights[..., RHYME] *= ~(unsure & (logits[..., RHYME] > 0))
        if self.teacher and not weights[..., VOWELS].any():
            with torch.no_grad():
                heard = self._all_pairs(self.teacher, letters, told, batch.stressed)[1]
            targets[..., VOWELS] = heard[..., VOWELS].sigmoid()
            weights[..., VOWELS] = 0.01
        loss = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum") / len(endings)
        if batch.sounds is not None:
            # A StressNetwork's states begin with that of the likeliest stress.
            likeliest = states.flatten(1)[:, : self.student.project.in_features]
            guesses = self.speakers[index](likeliest).view(-1, SOUND_CLASSES)
            loss += 2 * functional.cross_entropy(guesses, torch.from_numpy(batch.sounds).to(self._device).flatten())
        return loss

    def _all_pairs(self, network: Network, letters: Tensor, language: int, stressed: bool) -> tuple[Tensor, Tensor]:
        # A few fixed sizes, because the CPU backend compiles the recurrent layers anew for each.
        padded = functional.pad(letters, (0, 0, 0, -len(letters) % 32))
        with torch.autocast("cpu", enabled=has_fast_bfloat16(self._device)):
            states = network.read(padded, language, stressed=stressed)[: len(letters)]
        return states, network.compare(network.likeness_of_all(network.embed(states)), language)
