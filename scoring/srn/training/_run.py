"""A training run: its schedule, and the checkpoint from which it resumes."""

import hashlib
import pickle
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch

from corpora import atomic
from scoring.srn import modelfile
from scoring.srn._steps import Steps
from scoring.srn._submodel import Submodel
from scoring.srn.training._batches import BATCH_SIZE, Passages, Pronunciations, Source
from scoring.srn.training._examples import Corpus, Examples
from scoring.srn.training._fitting import fit_calibration, fit_decoder, fit_metre, scheme_prior
from scoring.srn.training._learner import Learner, rate_at
from scoring.srn.training._mining import mine
from scoring.srn.training._phonetics import pronounce

Progress = Callable[[int, int], None]
Mixture = tuple[list[Source], list[float]]

# A share of the examples waits until late in the run. On it the decoder learns how far to trust the network
# with words that are new to it.
_HELD_OUT = 0.3
_HELD_UNTIL = 0.7
# Mined stanzas get up to these odds against all other sources, when there are plenty.
_MINED_ODDS = 0.3
_PLENTY = 50_000
# Fine-tuning on fewer endings than this is apt to learn them by heart.
_FEW = 3_000
# At the full rate, a few labels make a network forget more than it learns.
_GENTLE = 0.1
_CHECKPOINT_SECONDS = 20


@dataclass(frozen=True)
class Settings:
    seed: int
    epochs: int
    rate: float
    pronounce: bool
    # The version of the model that is fine-tuned.
    base: str | None = None
    # The network has been taught the language already, mostly on far more verse than it gets now.
    is_familiar: bool = False


class Run:
    """The training of one submodel on some of a corpus's languages."""

    def __init__(self, submodel: Submodel, corpus: Corpus, languages: list[str], settings: Settings, out: Path) -> None:
        self._expert, self._corpus, self._settings = submodel, corpus, settings
        self._examples = {language: corpus.examples[language] for language in languages}
        self._checkpoint = out.with_name(f"{out.name}.{'-'.join(languages)[:40]}.checkpoint")
        self._earlier_schemes: Mapping[Steps, float] = submodel.decoder.prior.counts
        size = sum(len(part.endings) for part in self._examples.values())
        # A decoder that is trained already gains only from many examples.
        self._holds_out = size >= (10_000 if settings.base else 2_000)
        self._is_gentle = settings.is_familiar and not self._holds_out
        share, random = _HELD_OUT * self._holds_out, Random(settings.seed)
        halves = {language: part.split(share, random) for language, part in self._examples.items()}
        self._learnt = {language: learnt for language, (learnt, _) in halves.items()}
        self._held = {language: held for language, (_, held) in halves.items()}
        self._spoken = list(self._pronunciations()) if settings.pronounce else []
        self.steps = settings.epochs * max(8, size * (2 if self._spoken else 1) // BATCH_SIZE)
        # The submodel as it is just before it meets the held-out examples.
        self._unaware = deepcopy(submodel)
        tuning = bool(settings.base)
        self._learner = Learner(
            submodel.network,
            submodel.alphabet,
            submodel.languages,
            keep_vowels=tuning and not self._spoken,
            grafts=tuning and size < _FEW,
            tuning=tuning,
        )
        identity = repr((modelfile.FORMAT, settings, self._examples, corpus.vocabulary, corpus.unlabelled))
        self._identity = hashlib.sha256(identity.encode()).hexdigest()

    def _pronunciations(self) -> Iterable[tuple[Source, int]]:
        for language in filter(None, self._examples):
            counts = self._corpus.vocabulary[language]
            if sounds := pronounce(counts, language):
                yield Pronunciations(language, sounds, counts), len(sounds)

    def _mixture(self, examples: Mapping[str, Examples], spoken: float) -> Mixture:
        """The sources and their odds; `spoken` is the share of pronunciations. Small sources get more than theirs."""
        labelled = [source for language, part in examples.items() for source in part.sources(language)]
        sources, odds = [], []
        for kind, share in ((labelled, 1 - spoken), (self._spoken, spoken)):
            sources += [source for source, _ in kind]
            odds += [share * size**0.7 / sum(other**0.7 for _, other in kind) for _, size in kind]
        return sources, odds

    def forget(self) -> None:
        self._checkpoint.unlink(missing_ok=True)

    def train(self, progress: Callable[[int], None]) -> None:
        turn, step = int(self.steps * _HELD_UNTIL), self._resume()
        if step < turn:
            self._learn(range(step, turn), self._mixture(self._learnt, 0.6), progress)
            self._unaware.network.load_state_dict(self._expert.network.state_dict())
        if step < self.steps:
            self._learn(range(max(step, turn), self.steps), self._late_mixture(), progress)
            self._save(self.steps)
        if self._holds_out:
            self._fit()
        elif self._is_gentle:
            self._fit_gently()
        self._expert.decoder.prior = scheme_prior(self._examples.values(), self._earlier_schemes)

    def _late_mixture(self) -> Mixture:
        sources, odds = self._mixture(self._examples, 0.3)
        for language in self._examples:
            poems = self._corpus.unlabelled[language]
            if poems and (mined := list(mine(self._unaware, poems, language))):
                sources.append(Passages(language, mined, assonance=False))
                odds.append(sum(odds) * min(_MINED_ODDS, len(mined) / _PLENTY))
        return sources, odds

    def _learn(self, steps: range, mixture: Mixture, progress: Callable[[int], None]) -> None:
        saved = time.monotonic()
        for step in steps:
            progress(step)
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                self._save(step)
                saved = time.monotonic()
            # A seed for each step makes a resumed run the same as an unbroken one.
            random = Random(f"{self._settings.seed} {step}")
            (source,) = random.choices(*mixture)
            rate = self._settings.rate * rate_at(step / self.steps) * (_GENTLE if self._is_gentle else 1)
            self._learner.step(source, random, rate=rate, inertia=step / (step + 30))

    def _fit(self) -> None:
        unaware, random = self._unaware, Random(self._settings.seed)
        unaware.decoder.prior = scheme_prior(self._learnt.values(), self._earlier_schemes)
        for language, held in self._held.items():
            fit_metre(unaware, language, held)
        self._fit_decoder(random)
        for language, held in self._held.items():
            fit_calibration(unaware, language, held, self._learnt[language])
        self._expert.decoder, self._expert.calibration = unaware.decoder, unaware.calibration
        self._expert.metres = unaware.metres

    def _fit_gently(self) -> None:
        """Fit the decoder on all examples. The network has moved too little to know them by heart."""
        for language, examples in self._examples.items():
            fit_metre(self._expert, language, examples)
        fit_decoder(self._expert, self._examples, Random(self._settings.seed), rate=0.002)

    def _fit_decoder(self, random: Random) -> None:
        fit_decoder(self._unaware, self._held, random, rate=0.002 if self._settings.base else 0.01)

    def _parts(self) -> dict[str, torch.nn.Module | torch.optim.Optimizer]:
        return {"unaware": self._unaware.network, "learner": self._learner, "optimizer": self._learner.optimizer}

    def _save(self, step: int) -> None:
        states = {name: part.state_dict() for name, part in self._parts().items()}
        with atomic.replacing(self._checkpoint) as draft, draft.open("wb") as file:
            torch.save({"identity": self._identity, "step": step, **states}, file)

    def _resume(self) -> int:
        """The step to go on from. A checkpoint of other data or settings is ignored."""
        try:
            saved = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return 0
        if saved.get("identity") != self._identity:
            return 0
        for name, part in self._parts().items():
            part.load_state_dict(saved[name])
        return int(saved["step"])


def complete(runs: Sequence[Run], progress: Progress | None, finish: Callable[[], None]) -> None:
    """Train, then `finish`. An error, such as one from `progress`, ends the runs for good; a kill does not."""
    total, done = sum(run.steps for run in runs), 0

    def report(step: int) -> None:
        if progress:
            progress(done + step, total)

    try:
        for run in runs:
            run.train(report)
            done += run.steps
        report(0)
    except Exception:
        _forget(runs)
        raise
    finish()
    _forget(runs)


def _forget(runs: Sequence[Run]) -> None:
    for run in runs:
        run.forget()
