"""Judge a network without labels: a line's true ending should suit its neighbours better than a stranger's does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.srn.training._batches import RHYME
from scoring.srn.unlabelled._ear import Ear
from scoring.srn.unlabelled._verse import Indexes

_STRANGERS = 24
_NO_PARTNER = -30.0
# A gain must be this many standard errors, which chance gives once in twenty times.
_CLEAR = 1.645
# Unrhymed verse stays below this, although neighbouring lines share some grammatical endings.
_LEAST_RHYME = 0.2


class Evidence(NamedTuple):
    """For each line: the share of strangers that its ending beats, whether it rhymes, and the share of them that do.

    A stranger is the ending of a line from another poem, put in this line's place.
    """

    beaten: NDArray[np.floating]
    rhymes: NDArray[np.bool_]
    strangers_rhyme: NDArray[np.floating]
    stanza: Indexes

    @property
    def true_rhymes(self) -> NDArray[np.floating]:
        """Return for each line whether it rhymes, less the chance that it would in any case."""
        return self.rhymes - self.strangers_rhyme

    def is_clearly_better(self, old: "Evidence") -> bool:
        """Tell whether it gains beyond chance in strangers beaten and true rhymes together, and loses no rhymes."""
        gains = np.bincount(self.stanza, self.beaten + self.true_rhymes - old.beaten - old.true_rhymes)
        is_clear = gains.mean() > _CLEAR * gains.std() / np.sqrt(max(len(gains) - 1, 1))
        return bool(is_clear and self.true_rhymes.mean() >= max(old.true_rhymes.mean(), _LEAST_RHYME))


def gather(ear: Ear) -> Evidence:
    verse, random = ear.verse, np.random.default_rng(0)
    lines = np.arange(len(verse.rows))
    real = _best_logits(ear, verse.rows)
    planted = np.array([_best_logits(ear, verse.rows[verse.stranger_of(lines, random)]) for _ in range(_STRANGERS)])
    beaten = (1 + np.sign(real - planted).mean(0)) / 2
    return Evidence(beaten, real > 0, (planted > 0).mean(0), verse.layout.stanza.numpy())


def _best_logits(ear: Ear, rows: Indexes) -> NDArray[np.floating]:
    """Return how well each line rhymes with its best neighbour, if it alone has the ending given in `rows`."""
    verse = ear.verse
    line, neighbour = np.concatenate([verse.above, verse.below]), np.concatenate([verse.below, verse.above])
    logits = ear.logits(rows[line], verse.rows[neighbour])[:, RHYME].numpy()
    logits[rows[line] == verse.rows[neighbour]] = _NO_PARTNER
    best = np.full(len(rows), _NO_PARTNER)
    np.maximum.at(best, line, logits)
    return best
