"""Holds poems out of training, and compares two models on them. Plain data in and out."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from annotator.gold.reading import BASIS
from annotator.models import READ_BASES, Basis
from corpora.verse import Poem, Stanza, fingerprint
from scoring.srn import metrics

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion, Tagger

MIN_POEMS, MIN_STANZAS = 5, 20
_RESAMPLES = 2000


class Obstacle(StrEnum):
    """Why two models cannot be compared. Reports store these values."""

    SMALL = "small"  # the release is too small, whatever its gold
    SEEN = "seen"  # the old model has learnt from too many of its poems
    IMPORTED = "imported"  # there would be enough if imported gold counted
    ASSISTED = "assisted"  # too much of the gold comes from annotators who saw a suggestion
    UNREAD = "unread"  # too much of the gold is suggestions that nobody has read
    REPEATED = "repeated"  # the held-out poems share text with those that were learnt from


class Links(NamedTuple):
    """How a scheme for a whole poem meets the gold: the numerator and the denominator of F1 over rhyme pairs."""

    shared: int
    marked: int


class Outcome(NamedTuple):
    """One poem: for each stanza that was tested, whether the old model and the new one had it right.

    `whole` has the two models' links, if the poem has gold as a whole.
    """

    language: str
    right: list[tuple[bool, bool]]
    whole: tuple[Links, Links] | None = None


def _sound_lines(stanza: Stanza) -> list[int]:
    broken = stanza.broken_lines
    return [line for line, word in enumerate(stanza.end_words) if word and line not in broken]


def _tested_lines(stanza: Stanza, trusted: Collection[str]) -> list[int]:
    """Return the lines on which a stanza can test a model, or none."""
    lines = _sound_lines(stanza)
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
    if hold_out(poems, percent, READ_BASES, seen, seed=seed)[1]:
        return Obstacle.ASSISTED
    if hold_out(poems, percent, READ_BASES, lambda _poem: False, seed=seed)[1]:
        return Obstacle.SEEN
    if hold_out(poems, percent, Basis.values, lambda _poem: False, seed=seed)[1]:
        return Obstacle.UNREAD
    return Obstacle.SMALL


def compare(old: "Tagger", new: "Tagger", poems: Iterable[Poem], trusted: Collection[str]) -> list[dict[str, Any]]:
    """Return figures on the poems that neither model has seen: for all, then by language if there are several."""
    unseen = [poem for poem in poems if not (old.info.has_seen(poem) or new.info.has_seen(poem))]
    outcomes = [
        _outcome(poem, before, after, trusted)
        for poem, before, after in zip(unseen, old.tag_many(unseen), new.tag_many(unseen), strict=True)
    ]
    languages = sorted({outcome.language for outcome in outcomes})
    rows = [{"language": None, **figures(outcomes)}]
    for language in languages if len(languages) > 1 else []:
        rows.append({"language": language, **figures([each for each in outcomes if each.language == language])})
    return rows


def _outcome(poem: Poem, before: "PoemSuggestion", after: "PoemSuggestion", trusted: Collection[str]) -> Outcome:
    right = []
    for stanza, old, new in zip(poem.stanzas, before.stanzas, after.stanzas, strict=True):
        if stanza.scheme and (lines := _tested_lines(stanza, trusted)):
            gold = stanza.scheme.select(lines).groups
            right.append((old.scheme.select(lines).groups == gold, new.scheme.select(lines).groups == gold))
    if not poem.scheme or poem.extra.get(BASIS) not in trusted:
        return Outcome(poem.language or "", right)
    spans = zip(poem.stanzas, poem.spans(), strict=True)
    lines = [span[line] for stanza, span in spans for line in _sound_lines(stanza)]
    gold = poem.scheme.select(lines).groups
    links = [Links(*metrics.link_counts(gold, found.scheme.select(lines).groups)) for found in (before, after)]
    return Outcome(poem.language or "", right, (links[0], links[1]))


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
        "verdict": _verdict(gain),
        "whole": _whole_figures([outcome.whole for outcome in outcomes if outcome.whole]),
    }


def _verdict(gain: metrics.Estimate) -> str:
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"


def _whole_figures(poems: Sequence[tuple[Links, Links]]) -> dict[str, Any]:
    """Return each model's F1 over the rhyme pairs of whole poems, and how many poems it has exactly right."""
    # By poem, model, and numerator or denominator.
    counts = np.array(poems).reshape(-1, 2, 2)
    if len(poems) < MIN_POEMS or not counts[..., 1].sum(0).all():
        return {"poems": len(poems), "verdict": "too_few"}

    def difference(drawn: Any) -> float:
        shared, marked = drawn.sum(0).T
        old, new = shared / np.maximum(marked, 1)
        return float(new - old)

    random = np.random.default_rng(0)
    resampled = [difference(random.choice(counts, len(counts))) for _ in range(_RESAMPLES)]
    gain = metrics.Estimate(difference(counts), *np.quantile(resampled, [0.025, 0.975]).tolist())
    old, new = (
        asdict(metrics.ratio(shared, marked)) | {"exact": int((shared == marked).sum())}
        for shared, marked in counts.transpose(1, 2, 0)
    )
    return {"poems": len(poems), "old": old, "new": new, "gain": asdict(gain), "verdict": _verdict(gain)}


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
