"""Teach a network's stress model the words of a Russian dictionary."""

from collections.abc import Iterator, Mapping

import torch

from scoring.srn._endings import RUSSIAN_VOWELS, WIDTH, Alphabet
from scoring.srn._stress import OTHER, WAYS, WRITTEN, Stress
from scoring.srn.further._rules import STRESS

# With fewer, even common words keep a chance of a wrong stress.
_EPOCHS = 20
_BATCH = 1024
_RATE = 0.25


def teach_stress(stress: Stress, alphabet: Alphabet, words: Mapping[str, float]) -> None:
    """Fit the model by logistic regression to these stressed words, each with its weight."""
    stress.possible[torch.from_numpy(alphabet.encode(RUSSIAN_VOWELS, 1)), WRITTEN] = 1
    stress.possible[torch.from_numpy(alphabet.encode("е", 1)), OTHER] = 1
    endings, answers, weights = zip(*_examples(words), strict=True)
    letters, answer, weight = torch.from_numpy(alphabet.encode(endings)), torch.tensor(answers), torch.tensor(weights)
    # AdaGrad: a weight moves less the more it has moved, so rare runs of letters are learnt at once.
    moved = torch.ones_like(stress.weights)
    order = torch.Generator().manual_seed(0)
    for _ in range(_EPOCHS):
        for rows in torch.split(torch.randperm(len(letters), generator=order), _BATCH):
            possible, places = stress.candidates(letters[rows])
            errors = stress.chances(possible, places).flatten(1)
            errors[torch.arange(len(rows)), answer[rows]] -= 1
            slopes = (errors * weight[rows, None])[possible.flatten(1)].repeat_interleave(places.shape[1])
            moved.index_add_(0, places.flatten(), slopes**2)
            stress.weights.index_add_(0, places.flatten(), -_RATE * slopes / moved[places.flatten()].sqrt())


def _examples(words: Mapping[str, float]) -> Iterator[tuple[str, int, float]]:
    """Yield each word as print has it, its stress as an index into [letter, way], and its weight."""
    for word, weight in words.items():
        place = WIDTH - 1 - len(word.partition(STRESS)[2])
        way = OTHER if "ё" + STRESS in word else WRITTEN
        if place >= 0:
            plain = word.replace(STRESS, "")
            yield plain.replace("ё", "е"), place * len(WAYS) + way, weight
            if way == OTHER:
                yield plain, place * len(WAYS) + WRITTEN, 1
