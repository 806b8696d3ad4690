"""Run all the experiments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from corpora import statistics
from corpora.verse import Label, Poem, fold
from scoring.reproduction import baseline, counting, published, sources
from scoring.reproduction.pairs import Pairs
from scoring.reproduction.presets import PRESETS, Preset
from scoring.reproduction.running import Effort, Outcome, run_trials
from scoring.reproduction.scores import Score
from scoring.reproduction.sources import ANTIK, DTR, HIPHOP, LANGUAGES, WITH_ASSONANCE
from scoring.reproduction.trials import Result
from scoring.srn import Tagger
from scoring.srn.paper import THRESHOLD, Example

SHIPPED = "shipped"
_ON_SONNETS = ("type11", "4indep")
_Judge = Callable[[Sequence[Example]], list[float]]


@dataclass(frozen=True)
class Sonnet:
    """`errors` has, for each model, the pairs that it gets wrong."""

    name: str
    rhymes: int
    pairs: int
    errors: dict[str, list[Example]]


@dataclass(frozen=True)
class Findings:
    effort: Effort
    seed: int
    model: str
    corpora: dict[str, statistics.Table]
    rhyme_pairs: dict[str, dict[str, int]]
    results: dict[str, Result]
    shipped: dict[str, Score]
    flagged: int
    baseline: baseline.Baseline
    sonnets: list[Sonnet]

    def scaled_pairs(self, corpus: str, way: str) -> int:
        """Return the rhyme pairs that this way of counting would find in as many stanzas as the paper had."""
        return round(self.rhyme_pairs[corpus][way] * published.stanzas(corpus) / self.corpora[corpus].stanzas)


class Study:
    def __init__(self, folder: Path, out: Path, effort: Effort, seed: int) -> None:
        self._effort, self._seed, self._tagger = effort, seed, Tagger.load()
        self._sources = sources.read(folder, self._tagger.info, seed, most_poems=effort.most_poems)
        self._pairs = Pairs(self._sources, seed)
        self._checkpoints = out / "checkpoints"
        self._checkpoints.mkdir(parents=True, exist_ok=True)
        (self._checkpoints / ".gitignore").write_text("*\n")

    @property
    def presets(self) -> list[Preset]:
        """Return the presets for which the folder has the data."""
        return [preset for preset in PRESETS.values() if preset.rhymes.keys() <= self._pairs.rhymes.keys()]

    def train(self, presets: Sequence[Preset], done: Callable[[str], object]) -> Outcome:
        return run_trials(
            presets,
            self._sources,
            self._pairs,
            effort=self._effort,
            seed=self._seed,
            folder=self._checkpoints,
            done=done,
        )

    def findings(self, outcome: Outcome) -> Findings:
        networks = {name: outcome.trials[name].network(self._checkpoints) for name in _ON_SONNETS}
        judges: dict[str, _Judge] = {name: network.similarities for name, network in networks.items()}
        judges[SHIPPED] = lambda pairs: self._shipped(pairs, DTR)
        corpora = self._sources.poems
        return Findings(
            effort=self._effort,
            seed=self._seed,
            model=self._tagger.info.version,
            corpora={name: statistics.table(list(map(statistics.summarise, corpora[name]))) for name in corpora},
            rhyme_pairs={name: counting.count(corpora[name]) for name in (DTR, ANTIK)},
            results=outcome.results,
            shipped={name: Score.of(test, self._shipped(test, name)) for name, test in self._pairs.tests.items()},
            flagged=len(outcome.flagged),
            baseline=baseline.measure(self._sources, networks["4indep"], self._tagger),
            sonnets=[_sonnet(poem, judges) for poem in self._sources.sonnets],
        )

    def _shipped(self, pairs: Sequence[Example], test: str) -> list[float]:
        """1 or 0, by the label that `score` gives."""
        language = LANGUAGES[HIPHOP if test == WITH_ASSONANCE else test]
        linked = {Label.RHYME, Label.ASSONANCE} if test == WITH_ASSONANCE else {Label.RHYME}
        scores = self._tagger.score_pairs((first, second, language) for first, second, _ in pairs)
        return [float(score.label in linked) for score in scores]


def _sonnet(poem: Poem, judges: dict[str, _Judge]) -> Sonnet:
    pairs = [
        (fold(stanza.end_words[i]), fold(stanza.end_words[j]), stanza.scheme.label(i, j) is Label.RHYME)
        for stanza in poem.stanzas
        if stanza.scheme
        for i, j in combinations(range(len(stanza.lines)), 2)
    ]
    errors = {
        name: [pair for pair, value in zip(pairs, judge(pairs), strict=True) if (value > THRESHOLD) != pair[2]]
        for name, judge in judges.items()
    }
    return Sonnet(poem.id, sum(rhymes for _, _, rhymes in pairs), len(pairs), errors)
