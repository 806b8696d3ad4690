"""Holds poems out of training, and compares two models on them. Plain data in and out."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from annotator.gold.reading import BASIS
from annotator.models import Basis
from corpora.verse import Poem, Scheme, Stanza, fingerprint
from scoring.srn import metrics

if TYPE_CHECKING:
    from scoring.srn import Tagger

MIN_POEMS, MIN_STANZAS = 5, 20
_RESAMPLES = 2000


class Obstacle(StrEnum):
    """Why two models cannot be compared. Reports store these values."""

    SMALL = "small"  # the release is too small, whatever its gold
    SEEN = "seen"  # the old model has learnt from too many of its poems
    IMPORTED = "imported"  # there would be enough if imported gold counted
    ASSISTED = "assisted"  # too much of the gold comes from annotators who saw a suggestion
    REPEATED = "repeated"  # the held-out poems share text with those that were learnt from


class Outcome(NamedTuple):
    """One poem: for each stanza that was tested, whether the old model and the new one had it right."""

    language: str
    right: list[tuple[bool, bool]]


def _tested_lines(stanza: Stanza, trusted: Collection[str]) -> list[int]:
    """Return the lines on which a stanza can test a model, or none."""
    broken = stanza.broken_lines
    lines = [line for line, word in enumerate(stanza.end_words) if word and line not in broken]
    return lines if stanza.scheme and stanza.extra.get(BASIS) in trusted and len(lines) > 1 else []


def is_enough(poems: int, stanzas: int) -> bool:
    return poems >= MIN_POEMS and stanzas >= MIN_STANZAS


def hold_out(
    poems: Sequence[Poem], percent: int, trusted: Collection[str], seen: Callable[[Poem], bool], *, seed: int = 0
) -> tuple[list[Poem], list[Poem]]:
    """Return the poems to train on, and those to test on: `percent` of all, or up to half if a comparison needs them.

    The text and the seed decide the order, so later releases hold out much the same poems. If too few poems can test a
    model, all are trained on.
    """
    prints = [fingerprint(poem.lines) for poem in poems]
    distinct = dict(zip(prints, poems, strict=True))
    held: dict[str, Poem] = {}
    stanzas = 0
    for key in sorted(distinct, key=lambda key: hashlib.sha256(f"{key}{seed or ''}".encode()).digest()):
        has_share = len(held) >= len(distinct) * percent / 100
        if (has_share and is_enough(len(held), stanzas)) or len(held) >= len(distinct) / 2:
            break
        count = count_tested([distinct[key]], trusted)
        if count and not seen(distinct[key]):
            held[key] = distinct[key]
            stanzas += count
    if not is_enough(len(held), stanzas):
        return list(poems), []
    return [poem for key, poem in zip(prints, poems, strict=True) if key not in held], list(held.values())


def count_tested(poems: Iterable[Poem], trusted: Collection[str]) -> int:
    """Return the number of stanzas that can test a model."""
    return sum(bool(_tested_lines(stanza, trusted)) for poem in poems for stanza in poem.stanzas)


def obstacle(
    poems: Sequence[Poem], percent: int, trusted: Collection[str], seen: Callable[[Poem], bool], *, seed: int = 0
) -> Obstacle:
    """Return why `hold_out` finds too few poems to test on, by trying it under easier conditions."""
    if hold_out(poems, percent, [*trusted, Basis.IMPORTED], seen, seed=seed)[1]:
        return Obstacle.IMPORTED
    if hold_out(poems, percent, Basis.values, seen, seed=seed)[1]:
        return Obstacle.ASSISTED
    if hold_out(poems, percent, Basis.values, lambda _poem: False, seed=seed)[1]:
        return Obstacle.SEEN
    return Obstacle.SMALL


def compare(old: "Tagger", new: "Tagger", poems: Iterable[Poem], trusted: Collection[str]) -> list[dict[str, Any]]:
    """Return figures on the poems that neither model has seen: for all, then by language if there are several."""
    unseen = [poem for poem in poems if not (old.info.has_seen(poem) or new.info.has_seen(poem))]
    outcomes = [
        _outcome(poem, [[stanza.scheme for stanza in found.stanzas] for found in both], trusted)
        for poem, *both in zip(unseen, old.tag_many(unseen), new.tag_many(unseen), strict=True)
    ]
    languages = sorted({outcome.language for outcome in outcomes})
    rows = [{"language": None, **figures(outcomes)}]
    for language in languages if len(languages) > 1 else []:
        rows.append({"language": language, **figures([each for each in outcomes if each.language == language])})
    return rows


def _outcome(poem: Poem, suggested: list[list[Scheme]], trusted: Collection[str]) -> Outcome:
    right = []
    for stanza, old, new in zip(poem.stanzas, *suggested, strict=True):
        if stanza.scheme and (lines := _tested_lines(stanza, trusted)):
            gold = stanza.scheme.select(lines).groups
            right.append((old.select(lines).groups == gold, new.select(lines).groups == gold))
    return Outcome(poem.language or "", right)


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Return each model's share of exact schemes with 95% intervals, or the verdict `too_few`."""
    tested = [outcome.right for outcome in outcomes if outcome.right]
    counts = Counter(pair for right in tested for pair in right)
    sizes = {"poems": len(tested), "stanzas": counts.total()}
    if not is_enough(**sizes):
        return {**sizes, "verdict": "too_few"}
    totals, old, new = np.array([(len(right), *np.sum(right, axis=0)) for right in tested]).T
    gain = _gain(new - old, totals, counts[False, True], counts[True, False])
    return {
        **sizes,
        "old": asdict(metrics.ratio(old, totals)) | {"wrong": int((totals - old).sum())},
        "new": asdict(metrics.ratio(new, totals)) | {"wrong": int((totals - new).sum())},
        "gain": asdict(gain),
        "mended": counts[False, True],
        "spoilt": counts[True, False],
        "verdict": "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear",
    }


def _gain(gains: Any, totals: Any, mended: int, spoilt: int) -> metrics.Estimate:
    """Estimate the new model's gain by resampling whole poems, since a poem's stanzas fail together.

    Agresti and Min's interval for paired shares is the least width: resampling finds no doubt where few differ.
    """
    random = np.random.default_rng(0)
    draws = (random.integers(len(totals), size=len(totals)) for _ in range(_RESAMPLES))
    low, high = np.quantile([gains[draw].sum() / totals[draw].sum() for draw in draws], [0.025, 0.975]).tolist()
    stanzas = int(totals.sum())
    size, difference = stanzas + 2, mended - spoilt
    margin = 1.96 * (mended + spoilt + 1 - difference**2 / size) ** 0.5 / size
    low, high = min(low, difference / size - margin), max(high, difference / size + margin)
    return metrics.Estimate(difference / stanzas, max(-1.0, low), min(1.0, high))
