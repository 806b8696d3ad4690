"""The network that labels each letter of a word with its sounds, which may be none."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.kinds.sounds import STRESS
from scoring.srn._endings import Alphabet

_LETTER_SIZE = 48
# How many of a letter's likeliest labels the memory chooses among.
_CANDIDATES = 4
# The runs of letters around a letter, as how far they reach to its left and right.
_RUNS = ((9, 9), (2, 9), (4, 9), (9, 2), (9, 4), (3, 3))
_REACH = 9
_PRIME = 1_000_003
_FACTORS = torch.tensor(
    [
        [
            pow(48_271, 1 + 32 * run + place, _PRIME) * (-left <= place - _REACH <= right)
            for run, (left, right) in enumerate(_RUNS)
        ]
        for place in range(2 * _REACH + 1)
    ],
    dtype=torch.float64,
)
_NEVER = -1e4
_LIKELY = 0.05
_BATCH = 512

# A label for each letter, and the chance of that stress.
Labelled = tuple[list[str], float]


class Network(nn.Module):
    """Two biLSTM layers learn the rules of a spelling, and a linear `memory` over runs of letters its exceptions.

    The layers alone would need hours to learn `love`, `move` and `rove` apart. All words of a batch have one length.
    `exceptions` has the labels of the taught words that both still get wrong, such as `one`, with commas between them.
    """

    memory: Tensor

    def __init__(self, letters: str, labels: Sequence[str], hidden: int, memory: int) -> None:
        super().__init__()
        self.alphabet, self.labels = Alphabet(letters), list(labels)
        self.embedding = nn.Embedding(len(letters) + 1, _LETTER_SIZE)
        self.layers = nn.LSTM(_LETTER_SIZE, hidden, num_layers=2, bidirectional=True, batch_first=True)
        self.head = nn.Linear(2 * hidden, len(labels))
        self.register_buffer("memory", torch.zeros(memory))
        self.exceptions: dict[str, str] = {}
        self._stressed = torch.tensor([STRESS in label for label in labels])

    def describe(self) -> dict[str, Any]:
        sizes = {"hidden": self.layers.hidden_size, "memory": len(self.memory)}
        return {"letters": self.alphabet.letters, "labels": self.labels, "exceptions": self.exceptions, **sizes}

    @classmethod
    def from_description(cls, data: Mapping[str, Any]) -> Self:
        network = cls(data["letters"], data["labels"], data["hidden"], data["memory"])
        network.exceptions = data["exceptions"]
        return network

    def encode(self, words: Sequence[str]) -> Tensor:
        return torch.from_numpy(self.alphabet.encode(words, len(words[0])))

    def forward(self, letters: Tensor) -> Tensor:
        """Return logits [word, letter, label], without the memory."""
        logits: Tensor = self.head(self.layers(self.embedding(letters))[0])
        return logits

    def candidates(self, letters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return, for [word, letter, candidate], the label, its logit, and the places of its weights in the memory."""
        logits, labels = self(letters).float().topk(min(_CANDIDATES, len(self.labels)))
        around = functional.pad(letters, (_REACH, _REACH), value=255).unfold(1, 2 * _REACH + 1, 1)
        hashes = (around.double() @ _FACTORS).long()
        return labels, logits, (hashes[:, :, None, :] + 7919 * labels[..., None]) % len(self.memory)

    def label(self, words: Iterable[str]) -> dict[str, list[Labelled]]:
        """Return each word's labels with the main stress at its likeliest place, and at a second if that is likely."""
        found: dict[str, list[Labelled]] = {"": []}
        by_length = defaultdict(list)
        for word in dict.fromkeys(filter(None, words)):
            if word in self.exceptions:
                found[word] = [(self.exceptions[word].split(","), 1.0)]
            else:
                by_length[len(word)].append(word)
        for group in by_length.values():
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                found.update(zip(batch, self._label_batch(batch), strict=True))
        return found

    def _label_batch(self, words: Sequence[str]) -> list[list[Labelled]]:
        labels, logits, places = self.candidates(self.encode(words))
        chances = (logits + self.memory[places].sum(-1)).softmax(-1)
        stressed = self._stressed[labels]
        weak, strong = (
            labels.gather(-1, chances.masked_fill(mask, _NEVER).argmax(-1, keepdim=True))[..., 0].tolist()
            for mask in (stressed, ~stressed)
        )
        stress = functional.normalize((chances * stressed).sum(-1), p=1, dim=1)
        shares, letters = (each.tolist() for each in stress.topk(min(2, len(words[0]))))
        found = []
        for weak_row, strong_row, share_row, letter_row in zip(weak, strong, shares, letters, strict=True):
            plain = [self.labels[label].replace(STRESS, "") for label in weak_row]
            ways = [
                ([*plain[:letter], self.labels[strong_row[letter]], *plain[letter + 1 :]], share)
                for letter, share in zip(letter_row, share_row, strict=True)
                if share >= _LIKELY
            ]
            found.append(ways or [(plain, 1.0)])
        return found
