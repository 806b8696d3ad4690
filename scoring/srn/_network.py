"""The Siamese network: one recurrent encoder reads each ending, and a small head compares two of them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

FACETS = 4
FACET_SIZE = 32
_LETTER_SIZE = 48
_HEAD_SIZE = 16


class Network(nn.Module):
    """Language 0 stands for any language that the network was not taught."""

    def __init__(self, letters: int, languages: int, hidden: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(letters + 1, _LETTER_SIZE)
        self.languages = nn.Embedding(languages + 1, _LETTER_SIZE)
        self.lstm = nn.LSTM(_LETTER_SIZE, hidden, num_layers=2, bidirectional=True, batch_first=True)
        self.dropout = nn.Dropout(0.1)
        self.project = nn.Linear(4 * hidden, FACETS * FACET_SIZE)
        self.direct = nn.Linear(FACETS, 2)
        self.mix = nn.Linear(FACETS, _HEAD_SIZE)
        self.habits = nn.Embedding(languages + 1, _HEAD_SIZE)
        self.verdict = nn.Linear(_HEAD_SIZE, 2, bias=False)
        with torch.no_grad():
            self.languages.weight.mul_(0.5)
            self.habits.weight.zero_()
            self.direct.weight.copy_(torch.tensor([[0.6, 0.2, 0.4, 0.4], [0.0, 1.2, 0.0, 0.0]]))
            self.direct.bias.copy_(torch.tensor([-0.9, -0.6]))

    def read(self, letters: Tensor, language: int) -> Tensor:
        """The encoder's state for each row of letters: its mean over time, and its value at the last letter."""
        states, _ = self.lstm(self.letters(letters) + self.languages.weight[language])
        return torch.cat([states.mean(1), states[:, -1]], 1).float()

    def embed(self, states: Tensor) -> Tensor:
        """Several unit vectors an ending, so that two can be alike in one respect and differ in another."""
        return functional.normalize(self.project(self.dropout(states)).view(-1, FACETS, FACET_SIZE), dim=-1)

    def compare(self, cosines: Tensor, language: int) -> Tensor:
        """From [..., FACETS] cosines to [..., 2] logits: for rhyme, and for shared vowels."""
        mixed = functional.relu(self.mix(3 * cosines) + self.habits.weight[language])
        logits: Tensor = 10 * self.direct(cosines) + self.verdict(mixed)
        return logits
