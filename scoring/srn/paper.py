"""The network of Haider and Kuhn (2018): our encoder in their shape, with cosine similarity and a contrastive loss."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from corpora import atomic
from scoring.srn._endings import Alphabet
from scoring.srn._network import Encoder, Shape, has_fast_bfloat16

# Two words, and whether they rhyme.
Example = tuple[str, str, bool]

THRESHOLD = 0.5
_LONGEST_WORD = 30
_BATCH = 64
# The paper leaves these open.
_DENSE = 128
_RATE = 0.001


@dataclass(frozen=True)
class Schedule:
    """With `patience`, training ends after that many steps without a lower validation loss, and keeps the best."""

    epochs: int
    patience: int | None = None
    most_steps: int | None = None


class PaperNetwork(Encoder):
    def __init__(self, letters: str, layers: int, units: int, margin: float) -> None:
        shape = Shape(units, layers, letter_size=100, facets=1, facet_size=_DENSE, last_state=False, dropout=0)
        super().__init__(shape, len(letters), languages=None)
        self.alphabet = Alphabet(letters)
        self.margin, self.epochs = margin, 0

    def cosines(self, pairs: Sequence[Sequence[Any]]) -> Tensor:
        """For pairs of one width."""
        words = [word for pair in pairs for word in pair[:2]]
        letters = torch.from_numpy(self.alphabet.encode(words, _width(pairs[0])))
        with torch.autocast("cpu", enabled=self.training and has_fast_bfloat16(letters.device)):
            states = self.read(letters)
        vectors = self.embed(states)
        return (vectors[::2] * vectors[1::2]).sum((1, 2))

    @torch.no_grad()
    def similarities(self, pairs: Sequence[Sequence[Any]]) -> list[float]:
        """The cosine of each pair's first two items, which are folded words."""
        self.eval()
        found = torch.empty(len(pairs))
        for batch in _batches(pairs, range(len(pairs)), 256):
            found[batch] = self.cosines([pairs[n] for n in batch])
        return found.tolist()

    def loss(self, examples: Sequence[Example]) -> float:
        return float(contrastive_loss(torch.tensor(self.similarities(examples)), _labels(examples), self.margin))


def contrastive_loss(cosines: Tensor, rhymes: Tensor, margin: float) -> Tensor:
    """That of Neculoiu et al. (2016): a non-rhyme costs nothing below the margin."""
    return torch.where(rhymes, (1 - cosines) ** 2 / 4, cosines**2 * (cosines > margin)).mean()


def _labels(examples: Sequence[Example]) -> Tensor:
    return torch.tensor([rhymes for _, _, rhymes in examples])


def fit(
    train: Sequence[Example],
    validation: Sequence[Example],
    *,
    layers: int,
    units: int,
    margin: float,
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
) -> PaperNetwork:
    """Goes on from the checkpoint, which is written after each epoch. A finished one is only read."""
    torch.manual_seed(seed)
    alphabet = Alphabet().extended(word for pair in train for word in pair[:2])
    network = PaperNetwork(alphabet.letters, layers, units, margin)
    optimizer = torch.optim.Adam(network.parameters(), _RATE, fused=True)
    state: dict[str, Any] = {"epoch": 0, "step": 0, "best": math.inf, "best_step": 0}
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
    while not _finished(state, schedule):
        state["step"] += _epoch(network, optimizer, train, Random(f"{seed} {state['epoch']}"))
        state["epoch"] += 1
        loss = network.loss(validation) if schedule.patience else 0.0
        if loss < state["best"] or not schedule.patience:
            state |= {"best": loss, "best_step": state["step"], "best_epoch": state["epoch"]}
            state["kept"] = deepcopy(network.state_dict())
        state |= {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        with atomic.replacing(checkpoint) as draft, draft.open("wb") as file:
            torch.save(state, file)
    network.load_state_dict(state["kept"])
    network.epochs = state["best_epoch"]
    return network


def _finished(state: dict[str, Any], schedule: Schedule) -> bool:
    return bool(
        state["epoch"] >= schedule.epochs
        or state["step"] >= (schedule.most_steps or math.inf)
        or state["step"] - state["best_step"] >= (schedule.patience or math.inf)
    )


def _epoch(network: PaperNetwork, optimizer: torch.optim.Optimizer, train: Sequence[Example], random: Random) -> int:
    network.train()
    batches = list(_batches(train, random.sample(range(len(train)), len(train)), _BATCH))
    for batch in random.sample(batches, len(batches)):
        examples = [train[n] for n in batch]
        loss = contrastive_loss(network.cosines(examples), _labels(examples), network.margin)
        optimizer.zero_grad()
        # A width's last batch is short, and must not pull as hard as a full one.
        (loss * len(batch) / _BATCH).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
    return len(batches)


def _width(pair: Sequence[Any]) -> int:
    """Padding to the longer word, and not always to 30 letters, makes training four times as fast."""
    longer = max(len(pair[0]), len(pair[1]), 1)
    return min(_LONGEST_WORD, longer + -longer % (2 if longer <= 12 else 6))


def _batches(pairs: Sequence[Sequence[Any]], order: Iterable[int], size: int) -> Iterator[list[int]]:
    by_width = defaultdict(list)
    for n in order:
        by_width[_width(pairs[n])].append(n)
    for indexes in by_width.values():
        yield from (indexes[start : start + size] for start in range(0, len(indexes), size))
