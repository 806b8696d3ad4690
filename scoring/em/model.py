"""Fit the EM model, in which a stanza's scheme is hidden and each word depends on the earlier ones of its group."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.verse import Scheme
from scoring.em.forms import Forms, Inventory
from scoring.em.starts import Floats, Ints, Start

ITERATIONS = 100
# The start keeps the weight of so many observed rhymes a word. It alone speaks for a pair that training never met.
_START_WEIGHT = 1.0
_START_WEIGHT_LEAVING_OUT = 10.0
_UNSEEN_SCHEME = 0.01
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Posterior:
    """The log-probability of each scheme that a stanza of its length may have."""

    schemes: Sequence[Scheme]
    log_chances: Floats

    @property
    def best(self) -> Scheme:
        return self.schemes[int(self.log_chances.argmax())]


@dataclass
class _Block:
    """The stanzas of one length. `pairs` is [stanza, pair of lines], and indexes the table."""

    places: list[int]
    forms: Forms
    words: Ints
    pairs: Ints
    # 1 for a stanza that is learnt from, 0 for one that is only decoded.
    weights: Floats
    prior: Floats
    # What each stanza has added to the counts: for its pairs of lines, and for its lines as first of a group.
    linked: Floats
    leading: Floats


class Model:
    """Learns from the `train` stanzas, which are lists of folded end words, and decodes those and the `others`.

    In plain EM a stanza is evidence for its own rhymes, so two rare words that meet once come to rhyme.
    With `leave_one_out`, which is not Reddy and Knight's, only the other stanzas' counts speak.
    """

    def __init__(
        self,
        train: Sequence[Sequence[str]],
        others: Sequence[Sequence[str]] = (),
        *,
        schemes: Iterable[Scheme],
        start: Start,
        leave_one_out: bool = False,
    ) -> None:
        self._leave_one_out = leave_one_out
        self._weight = _START_WEIGHT_LEAVING_OUT if leave_one_out else _START_WEIGHT
        numbers: dict[str, int] = {}
        stanzas = [[numbers.setdefault(word, len(numbers)) for word in stanza] for stanza in [*train, *others]]
        self._size = max(1, len(numbers))
        self._blocks = _blocks(stanzas, len(train), Inventory(schemes), self._size)
        keys = np.unique(np.concatenate([np.zeros(0, np.int64), *(block.pairs.ravel() for block in self._blocks)]))
        for block in self._blocks:
            block.pairs = np.searchsorted(keys, block.pairs)
        self._first, self._second = np.divmod(keys, self._size)
        self._start, self._start_totals = start(list(numbers) or [""], self._first, self._second)
        self._rhymes, self._leads = np.zeros(len(keys)), np.zeros(self._size)
        self._likelihood, self.converged = -np.inf, False

    def fit(self, iterations: int = ITERATIONS) -> "Model":
        """Run up to this many more iterations."""
        for _ in range(iterations):
            if self.converged:
                break
            before, self._likelihood = self._likelihood, self._iterate()
            self.converged = abs(self._likelihood - before) <= _TOLERANCE * abs(self._likelihood)
        return self

    def posteriors(self) -> list[Posterior]:
        """For the training stanzas, then the others."""
        found: dict[int, Posterior] = {}
        totals = self._totals()
        for block in self._blocks:
            chances, _ = self._expect(block, totals)
            found |= {n: Posterior(block.forms.schemes, row) for n, row in zip(block.places, chances, strict=True)}
        return [found[n] for n in range(len(found))]

    def _totals(self) -> Floats:
        """Each word's rhymes. The table is symmetric, and a word with itself is one cell."""
        mirrored = self._rhymes * (self._first != self._second)
        totals = np.bincount(self._first, self._rhymes, self._size) + np.bincount(self._second, mirrored, self._size)
        return totals.astype(float)

    def _expect(self, block: _Block, totals: Floats) -> tuple[Floats, Floats]:
        """Log-posteriors [stanza, scheme], and each stanza's log-likelihood."""
        given = block.words[:, block.forms.above]
        rhymes, of_given, leads = self._rhymes[block.pairs], totals[given], self._leads[block.words]
        if self._leave_one_out:
            own = block.linked, block.forms.by_line(block.linked)[:, block.forms.above], block.leading
            rhymes, of_given, leads = ((a - b).clip(0) for a, b in zip((rhymes, of_given, leads), own, strict=True))
        plain = (leads + 1) / (self._leads.sum() + self._size)
        at_first = self._start[block.pairs] / self._start_totals[given]
        if self._leave_one_out:
            # A common word is common as a rhyme too. Otherwise rare words would rhyme more readily than they occur.
            at_first *= self._size * plain[:, block.forms.below]
        follows = (rhymes + self._weight * at_first) / (of_given + self._weight)
        joint = np.log(follows) @ block.forms.links.T + np.log(plain) @ block.forms.leads.T + np.log(block.prior)
        top = joint.max(1, keepdims=True)
        likelihoods = top + np.log(np.exp(joint - top).sum(1, keepdims=True))
        return joint - likelihoods, likelihoods[:, 0]

    def _iterate(self) -> float:
        rhymes, leads, totals = np.zeros_like(self._rhymes), np.zeros_like(self._leads), self._totals()
        likelihood = 0.0
        for block in self._blocks:
            log_chances, likelihoods = self._expect(block, totals)
            chances = np.exp(log_chances) * block.weights[:, None]
            block.linked, block.leading = chances @ block.forms.links, chances @ block.forms.leads
            np.add.at(rhymes, block.pairs.ravel(), block.linked.ravel())
            np.add.at(leads, block.words.ravel(), block.leading.ravel())
            counts = chances.sum(0) + _UNSEEN_SCHEME
            block.prior = counts / counts.sum()
            likelihood += float(likelihoods @ block.weights)
        self._rhymes, self._leads = rhymes, leads
        return likelihood


def _blocks(stanzas: Sequence[list[int]], train: int, inventory: Inventory, size: int) -> list[_Block]:
    by_length = defaultdict(list)
    for n, stanza in enumerate(stanzas):
        by_length[len(stanza)].append(n)
    blocks = []
    for length, places in by_length.items():
        forms, words = Forms.of(inventory.schemes(length)), np.array([stanzas[n] for n in places], np.int64)
        above, below = words[:, forms.above], words[:, forms.below]
        keys = np.minimum(above, below) * size + np.maximum(above, below)
        weights = (np.array(places) < train).astype(float)
        prior = np.full(len(forms.schemes), 1 / len(forms.schemes))
        blocks.append(_Block(places, forms, words, keys, weights, prior, np.zeros(keys.shape), np.zeros(words.shape)))
    return blocks
