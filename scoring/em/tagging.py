"""Suggest schemes for poems of any language, by learning from those poems alone."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from corpora.verse import Poem, Scheme, Stanza, fold
from scoring.em.model import Model, Posterior
from scoring.em.starts import Start, endings
from scoring.srn.modelfile import SHIPPED_MODEL, read_schemes
from scoring.tagged import TaggedPoem

_WARNING = "EM learnt from these poems alone. Expect mistakes, most of all in a small corpus and in free verse."
# EM is nearly always sure, and without labels nothing can calibrate it. So this is the most that it may claim.
_TRUST = 0.3
# In nats.
_MOST_SUSPICION = 50.0


@dataclass(frozen=True)
class StanzaGuess:
    posterior: Posterior
    scheme: Scheme

    @property
    def confidence(self) -> float:
        return _TRUST * math.exp(self.posterior.log_chances.max())

    def suspicion(self, scheme: Scheme) -> float:
        schemes, chances = self.posterior.schemes, self.posterior.log_chances
        if (plain := scheme.without_assonance()) not in schemes:
            return _MOST_SUSPICION
        return min(_MOST_SUSPICION, float(chances.max() - chances[schemes.index(plain)]))

    def to_json(self) -> dict[str, Any]:
        return {**self.scheme.to_json(), "confidence": round(self.confidence, 4)}


@dataclass(frozen=True)
class PoemGuess:
    """Used like the network's `PoemSuggestion`. It finds no rhymes across stanzas."""

    poem: Poem
    stanzas: list[StanzaGuess]
    warning: str = _WARNING
    note: str | None = None
    finds_rhymes_across_stanzas = False

    @property
    def scheme(self) -> Scheme:
        return Scheme((n, group) for n, stanza in enumerate(self.stanzas) for group in stanza.scheme.groups)

    @property
    def confidence(self) -> float:
        return _TRUST * math.prod(stanza.confidence / _TRUST for stanza in self.stanzas)

    def _repr_html_(self) -> str:
        """Show the verse with its letters and colours in a notebook."""
        return TaggedPoem.of(self).as_html()

    def suspicion(self, scheme: Scheme, *, stanza: int | None = None) -> float:
        if stanza is not None:
            return self.stanzas[stanza].suspicion(scheme)
        parts = zip(self.stanzas, self.poem.spans(), strict=True)
        return sum(guess.suspicion(scheme.select(span)) for guess, span in parts)

    def to_json(self) -> dict[str, Any]:
        confidence = round(self.confidence, 4)
        return {"poem_groups": list(self.scheme.groups), "confidence": confidence, "warning": self.warning}


def stanza_words(stanza: Stanza) -> list[str]:
    return [fold(word) for word in stanza.end_words]


def tag(poems: Iterable[Poem], start: Start = endings) -> Iterator[PoemGuess]:
    """Reads all poems before it answers, and ignores their schemes. Reddy and Knight's starts get their plain EM."""
    poems = list(poems)
    stanzas = [stanza_words(stanza) for poem in poems for stanza in poem.stanzas]
    model = Model(
        stanzas, schemes=read_schemes(SHIPPED_MODEL, first_only=True), start=start, leave_one_out=start is endings
    )
    posteriors = iter(model.fit().posteriors())
    for poem in poems:
        found = zip(poem.stanzas, islice(posteriors, len(poem.stanzas)), strict=True)
        yield PoemGuess(poem, [_guess(stanza, posterior) for stanza, posterior in found])


def _guess(stanza: Stanza, posterior: Posterior) -> StanzaGuess:
    """A line without words rhymes with nothing."""
    scheme = posterior.best
    if not all(stanza.end_words):
        scheme = Scheme(scheme.groups[n] if word else -1 - n for n, word in enumerate(stanza.end_words))
    return StanzaGuess(posterior, scheme)
