"""Train one language's network: its layers, then its memory, then its list of exceptions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from scoring.srn._endings import Alphabet
from scoring.srn._network import has_fast_bfloat16
from scoring.srn.pronouncing._lessons import Lesson, gather, labels_of, lessons, poems_in
from scoring.srn.pronouncing._network import Network


class Plan(NamedTuple):
    """The units of each layer, the weights of the memory (a prime), and the batches to learn from."""

    hidden: int
    memory: int
    steps: int


PLANS = {
    "en": Plan(128, 300_007, 7_000),
    "de": Plan(96, 350_003, 7_000),
    "fr": Plan(64, 80_021, 3_500),
    "it": Plan(48, 100_003, 2_500),
}
_BATCH = 96
_RATE = 6e-3
# A label that is rarer comes from a misprint or an abbreviation.
_FEWEST_USES = 8
_MEMORY_EPOCHS = 8
_MEMORY_BATCH = 2048
_MEMORY_RATE = 0.5


class _Words(NamedTuple):
    """The words of one length."""

    letters: Tensor
    labels: Tensor
    counts: Tensor


def train_language(language: str, files: Sequence[Path]) -> tuple[Network, float]:
    """Return the language's network, and the share of the validation words that it labels rightly."""
    words = gather(language, poems_in(files, language))
    network = teach(lessons(language, words), PLANS[language])
    with torch.no_grad():
        found = network.label(words.validation)
    right = [found[word][0][0] == labels_of(word, words.sounds[word], language) for word in words.validation]
    return network, sum(right) / max(len(right), 1)


def teach(taught: Sequence[Lesson], plan: Plan) -> Network:
    torch.manual_seed(0)
    uses = Counter(label for lesson in taught for label in lesson.labels)
    labels = sorted(label for label, count in uses.items() if count >= _FEWEST_USES)
    letters = Alphabet().extended(lesson.word for lesson in taught).letters
    network = Network(letters, labels, plan.hidden, plan.memory)
    groups = _by_length(network, taught)
    _teach_layers(network, groups, plan.steps)
    with torch.no_grad():
        _teach_memory(network.eval(), groups)
        network.exceptions = _exceptions(network, taught)
    return network


def _exceptions(network: Network, taught: Sequence[Lesson]) -> dict[str, str]:
    """Return the labels of the words that the network gets wrong, though it was taught them."""
    # The dictionaries spell out abbreviations, which have few letters or many sounds on one.
    words = {word: labels for word, labels, _ in taught if len(word) > 2 and all(one.count(" ") < 2 for one in labels)}
    found = network.label(words)
    return {word: ",".join(labels) for word, labels in words.items() if found[word][0][0] != labels}


def _by_length(network: Network, taught: Sequence[Lesson]) -> list[_Words]:
    numbers = {label: number for number, label in enumerate(network.labels)}
    groups = defaultdict(list)
    for lesson in taught:
        if all(label in numbers for label in lesson.labels):
            groups[len(lesson.word)].append(lesson)
    return [
        _Words(
            network.encode([lesson.word for lesson in group]),
            torch.tensor([[numbers[label] for label in lesson.labels] for lesson in group]),
            torch.tensor([float(lesson.uses) for lesson in group]),
        )
        for _, group in sorted(groups.items())
    ]


def _teach_layers(network: Network, groups: Sequence[_Words], steps: int) -> None:
    """Show common words more often than rare ones, but far less than in proportion."""
    odds = [(1 + group.counts) ** 0.35 for group in groups]
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps, pct_start=0.1)
    for number in Random(0).choices(range(len(groups)), [float(each.sum()) for each in odds], k=steps):
        group, rows = groups[number], torch.multinomial(odds[number], _BATCH, replacement=True)
        with torch.autocast("cpu", enabled=has_fast_bfloat16(torch.device("cpu"))):
            logits = network(group.letters[rows])
        loss = functional.cross_entropy(logits.float().flatten(0, 1), group.labels[rows].flatten())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()


def _teach_memory(network: Network, groups: Sequence[_Words]) -> None:
    """Fit the memory to what the layers get wrong, by logistic regression with AdaGrad. Common words weigh more."""
    parts = []
    for group in groups:
        for rows in torch.split(torch.arange(len(group.letters)), 512):
            labels, logits, places = network.candidates(group.letters[rows])
            right = labels == group.labels[rows, :, None]
            weights = (1 + group.counts[rows]).clamp(max=100).sqrt()[:, None].expand(right.shape[:2])
            # A letter of which the layers are rightly sure has nothing to teach.
            useful = right.any(-1) & ((logits.softmax(-1) * right).sum(-1) < 0.9995)
            parts.append([each[useful] for each in (logits, places.int(), right.float(), weights)])
    logits, places, right, weights = (torch.cat(each) for each in zip(*parts, strict=True))
    moved = torch.ones_like(network.memory)
    for _ in range(_MEMORY_EPOCHS):
        for rows in torch.split(torch.randperm(len(logits)), _MEMORY_BATCH):
            errors = (logits[rows] + network.memory[places[rows]].sum(-1)).softmax(-1) - right[rows]
            slopes = (errors * weights[rows, None]).flatten().repeat_interleave(places.shape[-1])
            touched = places[rows].flatten().long()
            moved.index_add_(0, touched, slopes**2)
            network.memory.index_add_(0, touched, -_MEMORY_RATE * slopes / moved[touched].sqrt())
