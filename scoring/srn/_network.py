"""The Siamese network: one recurrent encoder reads each ending, and a small head compares two of them."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.srn._stress import Stress

FACETS = 4
FACET_SIZE = 32
_HEAD_SIZE = 16


def has_fast_bfloat16(device: torch.device) -> bool:
    # An older torch cannot tell, and trains in float32.
    can_tell = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")
    return can_tell and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Shape:
    """The defaults are Abbacus's own. With `last_state`, the state at the last letter joins the mean over time."""

    hidden: int
    layers: int = 2
    letter_size: int = 48
    facets: int = FACETS
    facet_size: int = FACET_SIZE
    last_state: bool = True
    dropout: float = 0.1


class Encoder(nn.Module):
    """Language 0 stands for any language that it was not taught. With no `languages`, it reads letters alone."""

    def __init__(self, shape: Shape, letters: int, languages: int | None) -> None:
        super().__init__()
        self.shape = shape
        self.letters = nn.Embedding(letters + 1, shape.letter_size)
        self.languages = None if languages is None else nn.Embedding(languages + 1, shape.letter_size)
        self.lstm = nn.LSTM(shape.letter_size, shape.hidden, shape.layers, bidirectional=True, batch_first=True)
        self.dropout = nn.Dropout(shape.dropout)
        self.project = nn.Linear(2 * shape.hidden * (1 + shape.last_state), shape.facets * shape.facet_size)
        self.stress: Stress | None = None
        if self.languages is not None:
            self.languages.weight.detach().mul_(0.5)

    def add_stress(self) -> Stress:
        """Give the encoder an untaught model of stress, and return that."""
        self.stress = Stress(self.shape.letter_size)
        return self.stress

    def read(self, letters: Tensor, language: int = 0, *, stressed: bool = False) -> Tensor:
        """The encoder's state for each row of letters. `stressed` matters only to a `StressNetwork`."""
        inputs = self.letters(letters)
        if self.stress:
            inputs = inputs + self.stress(letters)
        return self.run(inputs, language)

    def run(self, inputs: Tensor, language: int) -> Tensor:
        """The state for each row of letters' vectors."""
        states, _ = self.lstm(inputs if self.languages is None else inputs + self.languages.weight[language])
        pooled: Tensor = torch.cat([states.mean(1), states[:, -1]], 1) if self.shape.last_state else states.mean(1)
        return pooled.float()

    def embed(self, states: Tensor) -> Tensor:
        """Several unit vectors an ending, so that two can be alike in one respect and differ in another."""
        vectors = self.project(self.dropout(states)).view(-1, self.shape.facets, self.shape.facet_size)
        return functional.normalize(vectors, dim=-1)


class Network(Encoder):
    vector_shape = (FACETS, FACET_SIZE)
    likeness_size = FACETS

    def __init__(self, letters: int, languages: int, hidden: int) -> None:
        super().__init__(Shape(hidden), letters, languages)
        self.direct = nn.Linear(FACETS, 2)
        self.mix = nn.Linear(FACETS, _HEAD_SIZE)
        self.habits = nn.Embedding(languages + 1, _HEAD_SIZE)
        self.verdict = nn.Linear(_HEAD_SIZE, 2, bias=False)
        with torch.no_grad():
            self.habits.weight.zero_()
            self.direct.weight.copy_(torch.tensor([[0.6, 0.2, 0.4, 0.4], [0.0, 1.2, 0.0, 0.0]]))
            self.direct.bias.copy_(torch.tensor([-0.9, -0.6]))

    def likeness(self, first: Tensor, second: Tensor) -> Tensor:
        """What `compare` needs to know of two tensors of endings' vectors: a cosine for each facet."""
        return (first * second).sum(-1)

    def likeness_of_all(self, vectors: Tensor) -> Tensor:
        """The `likeness` of each two of these endings."""
        facets = vectors.transpose(0, 1)
        return (facets @ facets.mT).permute(1, 2, 0).contiguous()

    def compare(self, cosines: Tensor, language: int) -> Tensor:
        """From [..., FACETS] cosines to [..., 2] logits: for rhyme, and for shared vowels."""
        mixed = functional.relu(self.mix(3 * cosines) + self.habits.weight[language])
        logits: Tensor = 10 * self.direct(cosines) + self.verdict(mixed)
        return logits
