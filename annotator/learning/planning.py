"""Divides a release into poems to learn from and poems to test on, and tells beforehand whether that will work."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

from annotator.learning import comparison
from annotator.learning.comparison import Obstacle
from annotator.models import Basis
from annotator.models.releases import FineTuning, Release
from annotator.releases import archive
from corpora.verse import InputError, Poem
from scoring import versions
from scoring.models import ModelVersion
from scoring.srn import modelfile

HELD_PERCENT = 20
# Gold that no suggestion can have swayed, or that a curator has judged.
TRUSTED = (Basis.CURATOR, Basis.AGREED, Basis.SINGLE)


@dataclass(frozen=True, kw_only=True)
class HoldOutOptions:
    """Which poems test the new model. `seed` draws others.

    With `trust_imported`, the curator vouches that imported gold was made without the model's suggestions.
    """

    held_percent: int = HELD_PERCENT
    trust_imported: bool = False
    seed: int = 0

    @property
    def trusted(self) -> list[Basis]:
        return [*TRUSTED, Basis.IMPORTED] if self.trust_imported else [*TRUSTED]


class Division(NamedTuple):
    """With an `obstacle`, all poems are learnt from."""

    learnt: list[Poem]
    tested: list[Poem]
    obstacle: Obstacle | None


class Forecast(NamedTuple):
    """The sizes of a Division."""

    learnt_poems: int
    tested_poems: int
    tested_stanzas: int
    obstacle: Obstacle | None


def divide(release: Release, base: modelfile.ModelInfo, options: HoldOutOptions) -> Division:
    poems = [poem for poem in archive.gold_set(release).poems() if poem.language]
    conditions = options.held_percent, options.trusted, base.has_seen
    learnt, held = comparison.hold_out(poems, *conditions, seed=options.seed)
    if not held:
        return Division(poems, [], comparison.obstacle(poems, *conditions, seed=options.seed))
    will_have_seen = modelfile.recogniser(learnt)
    tested = [poem for poem in held if not will_have_seen(poem)]
    if not comparison.is_enough(len(tested), comparison.count_tested(tested, options.trusted)):
        return Division(poems, [], Obstacle.REPEATED)
    return Division(learnt, tested, None)


def forecast(release: Release, base: ModelVersion | None, options: HoldOutOptions) -> Forecast:
    """Return what a fine-tuning of `base` would learn from and be tested on. It does not load the model."""
    return _forecast(release, release.sha256, base, versions.info_of(base).version, options)


@lru_cache(maxsize=64)
def _forecast(
    release: Release, _sha256: str, base: ModelVersion | None, _version: str, options: HoldOutOptions
) -> Forecast:
    """Cached, since it reads the whole release. The checksum and the version are in the key, as ids can recur."""
    learnt, tested, obstacle = divide(release, versions.info_of(base), options)
    return Forecast(len(learnt), len(tested), comparison.count_tested(tested, options.trusted), obstacle)


def past_obstacle(made: FineTuning, base: ModelVersion | None) -> str | None:
    """Return why a fine-tuning had no comparison. Where its report does not say, work it out if the files allow."""
    stored: str | None = made.report.get("obstacle")
    had_too_few = all(row["verdict"] == "too_few" for row in made.report["comparison"])
    if stored or not made.release or not had_too_few:
        return stored
    names = {field.name for field in fields(HoldOutOptions)}
    options = HoldOutOptions(**{name: value for name, value in made.report.items() if name in names})
    try:
        return forecast(made.release, base, options).obstacle
    except InputError:
        return None
