"""Finds the pairs that the model doubts in a scheme, weighs them, and proposes a correction."""

from dataclasses import dataclass

from annotator.review.records import UnitRecord
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Pair, joined, links, shared
from scoring.srn.faults import Fault, UnitScores, find_faults

# In nats. Beyond it the network's certainty says nothing more.
_SURE = 9.0


@dataclass(frozen=True)
class FaultyScheme:
    """A scheme that the model doubts. `faults` gives each pair's fault, and how clear it is in nats."""

    scheme: Scheme
    faults: dict[Pair, tuple[Fault, float]]
    weight: float
    corrected: Scheme


def examine(record: UnitRecord, hearing: UnitScores, scheme: Scheme, *, assonance: bool) -> FaultyScheme | None:
    """Return the scheme's faults, or None without any. Pairs with a broken line or a verdict are left out."""
    found = find_faults(hearing, scheme, assonance=assonance)
    faults = {
        pair: (fault, min(max(nats, 0.0), _SURE))
        for pair, fault, nats in found
        if all(map(record.folded_word, pair)) and pair not in record.verdicts
    }
    if not faults:
        return None
    weight = _weight(faults, hearing.suspicion(scheme))
    if not all(map(record.folded_word, range(len(scheme)))):
        weight /= 2  # The fault may lie in the text, and not with the annotator.
    return FaultyScheme(scheme, faults, weight, _corrected(scheme, hearing.best, faults, assonance=assonance))


def _weight(faults: dict[Pair, tuple[Fault, float]], suspicion: float) -> float:
    """Add the clearest false pair to the clearest missed one, so that length adds nothing and a slip shows twice.

    One pair counts only as far as the whole scheme is suspect. Evidence both ways counts even against the poem's form.
    """
    missed = [nats for fault, nats in faults.values() if fault in (Fault.MISSED_RHYME, Fault.MISSED_ASSONANCE)]
    false = [nats for fault, nats in faults.values() if fault not in (Fault.MISSED_RHYME, Fault.MISSED_ASSONANCE)]
    clearest = max(missed, default=0.0), max(false, default=0.0)
    return max(min(sum(clearest), suspicion), 2 * min(clearest)) + suspicion / (suspicion + _SURE)


def _corrected(scheme: Scheme, best: Scheme, faults: dict[Pair, tuple[Fault, float]], *, assonance: bool) -> Scheme:
    """Follow the model in the faulty pairs, and the annotator in the rest."""

    def pairs_with(*kinds: Fault) -> list[Pair]:
        return [pair for pair, (fault, _) in faults.items() if fault in kinds]

    kept = [pair for pair in links(scheme.groups) if pair not in faults]
    groups = joined(shared(scheme, best).groups, kept + pairs_with(Fault.MISSED_RHYME))
    vowels = [p for p in links(scheme.wide_groups) if p not in faults and scheme.label(*p) is Label.ASSONANCE]
    heard = pairs_with(Fault.ONLY_ASSONANCE, Fault.MISSED_ASSONANCE) if assonance else []
    return Scheme(groups, joined(groups, vowels + heard))
