"""Run the trials, one to a processor core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corpora.verse import InputError
from scoring.reproduction import cleaning
from scoring.reproduction.pairs import Pairs, Words
from scoring.reproduction.presets import Preset
from scoring.reproduction.sources import DTR, Sources
from scoring.reproduction.trials import Result, Trial
from scoring.srn import crossfit, processes
from scoring.srn.paper import Schedule


@dataclass(frozen=True)
class Effort:
    """Steps are for each corpus that a preset learns from, and `most_poems` is of each part of a corpus."""

    name: str
    patience: int | None = None
    most_steps: int | None = None
    most_poems: int | None = None

    def schedule(self, preset: Preset) -> Schedule:
        patience, most_steps = (steps and steps * len(preset.rhymes) for steps in (self.patience, self.most_steps))
        return Schedule(preset.epochs, patience, most_steps)


FULL = Effort("full")
QUICK = Effort("quick", patience=1_500, most_steps=7_000)
TINY = Effort("tiny", patience=1, most_steps=1, most_poems=20)


@dataclass(frozen=True)
class Outcome:
    trials: dict[str, Trial]
    results: dict[str, Result]
    flagged: set[Words]


def run_trials(
    presets: Sequence[Preset],
    sources: Sources,
    pairs: Pairs,
    *,
    effort: Effort,
    seed: int,
    folder: Path,
    done: Callable[[str], object],
) -> Outcome:
    with _pool(len(presets)) as pool:
        flagged: set[Words] = set()
        if any(preset.audited for preset in presets):
            folds = [pool.submit(cleaning.flagged_rhymes, sources.train[DTR], n, folder) for n in range(crossfit.FOLDS)]
            flagged = flagged.union(*(fold.result() for fold in folds))
        trials = {
            preset.name: Trial.of(
                preset, pairs, effort.schedule(preset), seed, without=flagged if preset.audited else ()
            )
            for preset in presets
        }
        # The longest go first, so that no core waits at the end.
        ordered = sorted(trials.values(), key=lambda trial: -trial.cost)
        futures = {pool.submit(trial.run, folder): trial.preset.name for trial in ordered}
        for future in as_completed(futures):
            future.result()
            done(futures[future])
    results = {name: future.result() for future, name in futures.items()}
    return Outcome(trials, {name: results[name] for name in trials}, flagged)


@contextmanager
def _pool(most: int) -> Iterator[Executor]:
    try:
        with processes.pool(min(processes.cores(), most)) as pool:
            yield pool
    except BrokenProcessPool as error:
        raise InputError("A training process was killed. Run the same command again to go on.") from error
