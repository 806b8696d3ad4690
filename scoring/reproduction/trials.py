"""Train one preset and test it."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from corpora.verse import InputError
from scoring.reproduction.pairs import Pairs, Words
from scoring.reproduction.presets import Preset
from scoring.reproduction.scores import Score, best_threshold
from scoring.reproduction.sources import dev
from scoring.srn import paper
from scoring.srn.paper import Example

_VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Result:
    """`tuned` uses the threshold that suits the validation pairs best, where `scores` uses the paper's."""

    rhymes: int
    pairs: int
    epochs: int
    scores: dict[str, Score]
    threshold: float
    tuned: dict[str, Score]


@dataclass(frozen=True)
class Trial:
    preset: Preset
    train: list[Example]
    validation: list[Example]
    tests: Mapping[str, Sequence[Example]]
    schedule: paper.Schedule
    seed: int

    @classmethod
    def of(
        cls, preset: Preset, pairs: Pairs, schedule: paper.Schedule, seed: int, *, without: Collection[Words] = ()
    ) -> "Trial":
        train, validation, tests = [], [], dict(pairs.tests)
        for corpus, most in preset.rhymes.items():
            # Not seeded by the preset, so that variations of one differ only in what they vary.
            random = Random(f"{seed} {corpus}")
            rhymes = [words for words in pairs.rhymes[corpus] if words not in without]
            rhymes = rhymes if preset.repeats else list(dict.fromkeys(rhymes))
            examples = pairs.with_non_rhymes(random.sample(rhymes, len(rhymes))[:most], preset.ratio, random)
            random.shuffle(examples)
            examples = _with_flipped_labels(examples, preset.noise, random)
            examples = _with_false_rhymes(examples, preset.false_rhymes, pairs.unrhymed[corpus], random)
            if not (cut := int(len(examples) * _VALIDATION_SHARE)):
                raise InputError(f"{corpus} has too few rhymes to train on.")
            train += examples[cut:]
            validation += examples[:cut]
            tests[dev(corpus)] = examples[:cut]
        return cls(preset, train, validation, tests, schedule, seed)

    @property
    def cost(self) -> int:
        return len(self.train) * self.preset.layers * self.preset.units

    def network(self, folder: Path) -> paper.PaperNetwork:
        """Train the network, or resume it from a checkpoint of the same data and settings."""
        identity = repr((self.preset, self.train, self.validation, self.schedule, self.seed))
        return paper.fit(
            self.train,
            self.validation,
            layers=self.preset.layers,
            units=self.preset.units,
            margin=self.preset.margin,
            schedule=self.schedule,
            seed=self.seed,
            checkpoint=folder / f"{self.preset.name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.pt",
        )

    def run(self, folder: Path) -> Result:
        network, examples = self.network(folder), self.train + self.validation
        cosines = {name: network.similarities(test) for name, test in self.tests.items()}
        threshold = best_threshold(self.validation, network.similarities(self.validation))
        scores, tuned = (
            {name: Score.of(test, cosines[name], limit) for name, test in self.tests.items()}
            for limit in (paper.THRESHOLD, threshold)
        )
        return Result(sum(rhymes for _, _, rhymes in examples), len(examples), network.epochs, scores, threshold, tuned)


def _with_flipped_labels(examples: Sequence[Example], share: float, random: Random) -> list[Example]:
    flipped = set(random.sample(range(len(examples)), round(share * len(examples))))
    return [(first, second, rhymes != (n in flipped)) for n, (first, second, rhymes) in enumerate(examples)]


def _with_false_rhymes(
    examples: Sequence[Example], share: float, unrhymed: Sequence[Words], random: Random
) -> list[Example]:
    """Replace this share of the rhymes by unrhymed pairs that are labelled as rhymes, as a slip in a scheme does."""
    rhymes = [n for n, (_, _, is_rhyme) in enumerate(examples) if is_rhyme]
    wanted = round(share * len(rhymes))
    used = {(first, second) for first, second, _ in examples}
    unused = [words for words in unrhymed if words not in used]
    if len(unused) < wanted:
        raise InputError(f"The corpus has too few unrhymed pairs of lines to make {share:.0%} of its rhymes false.")
    noisy = list(examples)
    for n, words in zip(random.sample(rhymes, wanted), random.sample(unused, wanted), strict=True):
        noisy[n] = (*words, True)
    return noisy
