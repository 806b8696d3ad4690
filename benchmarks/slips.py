"""Simulate a slip in typing a scheme."""

from random import Random

from corpora.verse import Scheme


def mistyped(scheme: Scheme, random: Random) -> Scheme:
    """Return another scheme, with two neighbouring letters swapped or one letter wrong. It needs two lines or more."""
    meant, result = scheme.groups, scheme
    while result.groups == meant:
        left = random.randrange(len(meant) - 1)
        if random.random() < 0.5:
            changes = {left: meant[left + 1], left + 1: meant[left]}
        else:
            letter = random.randrange(len(set(meant)) + 1)
            changes = {random.randrange(len(meant)): letter}
        result = Scheme(changes.get(line, group) for line, group in enumerate(meant))
    return result
