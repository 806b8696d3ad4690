"""Join rhyme groups that share their vowels."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from scoring.srn._lexicon import Sounds
from scoring.srn.pairs import _chance

# Vowels are not heard to agree from further off.
_NEAR = 4
# The network's logit supposes that every second pair is an assonance.
_RARITY = 1.5


def near_logits(sounds: Sounds, groups: Sequence[int], span: range) -> dict[tuple[int, int], float]:
    """For the near lines of a stanza that do not rhyme: the logit that they share their vowels."""
    pairs = [(i, j) for j in span for i in range(max(span.start, j - _NEAR), j) if groups[i] != groups[j]]
    logits = sounds.logits([i for i, _ in pairs], [j for _, j in pairs])[:, 1] - _RARITY
    return dict(zip(pairs, logits.tolist(), strict=True))


def widen(sounds: Sounds, groups: Sequence[int], spans: Sequence[range]) -> tuple[list[int], list[float]]:
    """Return each line's assonance group, and for each stanza the chance that its share of them is right."""
    evidence = [_by_groups(near_logits(sounds, groups, span), groups) for span in spans]
    wide = {group: group for group in groups}
    members = {group: [group] for group in groups}
    line_of = {group: line for line, group in enumerate(groups)}
    for logit, pair in sorted(((logit, pair) for part in evidence for pair, logit in part.items()), reverse=True):
        if logit <= 0:
            break
        kept, merged = sorted((wide[group] for group in pair), key=lambda group: -len(members[group]))
        # Comparing the two sides' first groups keeps a chain of near misses from drifting to another vowel.
        if kept != merged and sounds.logits([line_of[kept]], [line_of[merged]])[0, 1] > 0:
            wide.update(dict.fromkeys(members[merged], kept))
            members[kept] += members.pop(merged)
    chances = [1.0] * len(spans)
    for n, part in enumerate(evidence):
        for (first, second), logit in part.items():
            chances[n] *= _chance(logit if wide[first] == wide[second] else -logit)
    return [wide[group] for group in groups], chances


def _by_groups(logits: dict[tuple[int, int], float], groups: Sequence[int]) -> dict[tuple[int, int], float]:
    found = defaultdict(list)
    for (i, j), logit in logits.items():
        found[min(groups[i], groups[j]), max(groups[i], groups[j])].append(logit)
    return {pair: fmean(values) for pair, values in found.items()}
