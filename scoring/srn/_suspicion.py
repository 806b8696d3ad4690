"""Measure how far an annotator's scheme falls below the model's best, in nats."""

from collections.abc import Sequence

import torch
from torch import Tensor

from corpora.verse import Label, Scheme
from scoring.srn._assonance import near_logits
from scoring.srn._joins import Join
from scoring.srn._lexicon import Sounds
from scoring.srn._links import WINDOW
from scoring.srn._prior import within_window
from scoring.srn._steps import Steps, to_groups, to_steps


def _mismatch(sounds: Sounds, links: Sequence[tuple[int, int]], *, vowels: bool = False) -> list[float]:
    """For each link, how clearly its two lines do not sound alike; 0 if they do."""
    if not links:
        return []
    logits = sounds.logits([i for i, _ in links], [j for _, j in links])
    return (-(logits.amax(1) if vowels else logits[:, 0])).clamp(min=0).tolist()


def _lettered_like(best: Steps, steps: Steps, sounds: Sounds) -> Steps:
    """Whether two complete rhymes of one sound get one letter or two is a habit, so follow `best` in it."""

    def links_two_rhymes(scheme: Steps) -> set[int]:
        continued = {line - step for line, step in enumerate(scheme) if step}
        return {line for line in continued if scheme[line] > 1 and scheme[line - scheme[line]]}

    ours, theirs = links_two_rhymes(best), sorted(links_two_rhymes(steps))
    discord = _mismatch(sounds, [(line - steps[line], line) for line in theirs])
    sounding = {line for line, cost in zip(theirs, discord, strict=True) if not cost}
    continued = {line - step for line, step in enumerate(steps) if step}
    habit = {line for line in continued if (line in sounding or not steps[line]) and (line in ours or not best[line])}
    return to_steps(to_groups([best[line] if line in habit else step for line, step in enumerate(steps)]))


@torch.no_grad()
def in_stanza(scheme: Scheme, best: Scheme, band: Tensor, sounds: Sounds) -> float:
    """For the rhymes alone. `band` and `sounds` are the stanza's own."""
    if scheme.groups == best.groups:
        return 0.0
    steps, best_steps = to_steps(scheme.groups), to_steps(best.groups)
    readings = [best_steps, steps, _lettered_like(best_steps, steps, sounds)]
    decoder = sounds.submodel.decoder
    path = decoder.path([within_window(reading) for reading in readings])
    scores = decoder.follow(band.repeat(len(readings), 1, 1), path).view(len(readings), -1).sum(1).tolist()
    for n, reading in enumerate(readings):
        scores[n] -= sum(_mismatch(sounds, [(line - step, line) for line, step in enumerate(reading) if step > WINDOW]))
    return max(0.0, float(scores[0] - max(scores[1:])))


def across_stanzas(
    scheme: Scheme, best: Scheme, joins: Sequence[Join], spans: Sequence[range], sounds: Sounds
) -> float:
    """Links that do not sound, and lines left without the partner that they have in another stanza."""
    steps = to_steps(scheme.groups)
    links = [(line - steps[line], line) for span in spans for line in span if line - steps[line] < span.start]
    marked = _mismatch(sounds, [link for link in links if best.label(*link) is not Label.RHYME])
    made = [join for join in joins if join.lone and best.label(join.above, join.below) is Label.RHYME]
    missed = [max(0, join.logit) for join in made if scheme.label(join.above, join.below) is not Label.RHYME]
    return sum(marked) + sum(missed)


def of_assonance(scheme: Scheme, best: Scheme, spans: Sequence[range], sounds: Sounds) -> float:
    """Marked assonances that do not sound, and unmarked ones that `best` has."""
    links = [(line - step, line) for line, step in enumerate(to_steps(scheme.wide_groups)) if step]
    marked = [link for link in links if scheme.label(*link) is Label.ASSONANCE and best.label(*link) is Label.NONE]
    missed = [
        max(0, logit)
        for span in (spans if best.assonance_groups else ())
        for link, logit in near_logits(sounds, best.groups, span).items()
        if best.label(*link) is Label.ASSONANCE and scheme.label(*link) is Label.NONE
    ]
    return sum(_mismatch(sounds, marked, vowels=True)) + sum(missed)
