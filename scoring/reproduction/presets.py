"""The paper's models, and the variations on type11 that make its figures."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scoring.reproduction.sources import DTR, ENGLISH, FRENCH, HIPHOP


@dataclass(frozen=True)
class Preset:
    """`rhymes` says how many to take from each corpus, or None for all; `ratio` is non-rhymes to a rhyme."""

    name: str
    rhymes: Mapping[str, int | None]
    layers: int
    units: int
    ratio: float = 1
    epochs: int = 100
    repeats: bool = False
    audited: bool = False
    # The share of labels that is flipped, in training and validation alike.
    noise: float = 0
    # Of the contrastive loss. The paper leaves it open.
    margin: float = 0.3
    # The share of the pairs labelled as rhymes that are none, in training and validation alike.
    # A checkpoint is named after the repr and the data. The data shows this share, and released names must stay.
    false_rhymes: float = field(default=0, repr=False)


TYPE11 = Preset("type11", {DTR: None}, 4, 30)
_THREE_LANGUAGES = {DTR: 10_000, ENGLISH: 10_000, FRENCH: 10_000}

PAPER = [
    Preset("token23", {DTR: None}, 3, 50, ratio=1.5, repeats=True),
    Preset("type23", {DTR: None}, 3, 50, ratio=1.5),
    Preset("type23-5000", {DTR: 2_000}, 3, 50, ratio=1.5),
    Preset("english-10000", {ENGLISH: 10_000}, 3, 50),
    Preset("english-30000", {ENGLISH: 30_000}, 3, 50),
    Preset("french", {FRENCH: 12_000}, 3, 50),
    Preset("type14", {DTR: None}, 3, 50, ratio=4),
    TYPE11,
    Preset("clean11", {DTR: None}, 4, 50, audited=True),
    Preset("4indep", _THREE_LANGUAGES, 4, 50, epochs=50),
    Preset("4indeph", _THREE_LANGUAGES | {HIPHOP: 2_000}, 4, 50, epochs=50),
]
CURVE = [*(replace(TYPE11, name=f"type11-{2 * n}", rhymes={DTR: n}) for n in (250, 500, 1000, 2500, 5000)), TYPE11]
LAYERS = [TYPE11 if n == 4 else replace(TYPE11, name=f"type11-{n}-layers", layers=n) for n in (3, 4, 5)]
# The loss jumps at any other margin, and wrong labels push many pairs to just that point.
NOISE = [replace(TYPE11, name=f"type11-noise-{n}", noise=n / 100, margin=0) for n in (0, 5, 10, 20, 30, 40, 50)]
CLEAN = NOISE[0]
FALSE_RHYMES = [CLEAN, *(replace(CLEAN, name=f"type11-false-rhymes-{n}", false_rhymes=n / 100) for n in (16, 30))]
WITH_MARGIN = replace(TYPE11, name="type11-false-rhymes-16-margin", false_rhymes=0.16)
PRESETS = {preset.name: preset for preset in (*PAPER, *CURVE, *LAYERS, *FALSE_RHYMES, WITH_MARGIN, *NOISE)}
