"""What the model suggests for a poem."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from torch import Tensor

from corpora.verse import Poem, Scheme, SchemeError, notation
from corpora.verse.comparing import Pair
from scoring.srn import _assonance, _joins, _suspicion
from scoring.srn._decoder import IMPOSSIBLE
from scoring.srn._lexicon import Sounds
from scoring.srn._steps import to_groups
from scoring.srn.pairs import PairScore, _chance, _from_logits
from scoring.tagged import TaggedPoem

__all__ = ["PoemSuggestion", "StanzaSuggestion", "score_ahead"]

# No figure can be calibrated for a language that the model has not met, so confidence stays below this.
_UNKNOWN_CONFIDENCE = 0.3
# A model that taught itself a language is as sure of its own errors as of the rest.
_UNMEASURED_CONFIDENCE = 0.9
_WORTH_WRITING = 0.01


def _scheme(steps: bytes) -> Scheme:
    return _short_scheme(steps) if len(steps) <= 16 else Scheme(to_groups(steps))


@lru_cache(maxsize=1 << 14)
def _short_scheme(steps: bytes) -> Scheme:
    return Scheme(to_groups(steps))


@dataclass(frozen=True)
class _Decoded:
    """Some poems of one language, decoded together. `steps` has one byte a line for each beam."""

    steps: Sequence[bytes]
    scores: Sequence[Sequence[float]]
    # Where another process has decoded the poems, this does the work again, once.
    evidence: Callable[[], tuple[Sounds, Tensor]]

    @property
    def sounds(self) -> Sounds:
        return self.evidence()[0]

    @property
    def band(self) -> Tensor:
        return self.evidence()[1]

    def runners_up(self, stanza: int, lines: slice, trust: float) -> Iterator[tuple[Scheme, float]]:
        for steps, score in zip(self.steps[1:], self.scores[stanza][1:], strict=True):
            if score > IMPOSSIBLE / 2:
                yield _scheme(steps[lines]), trust * math.exp(score)


@dataclass(slots=True)
class StanzaSuggestion:
    """`confidence` is the chance that the whole scheme is right."""

    scheme: Scheme
    confidence: float
    _runners_up: Callable[[], Iterator[tuple[Scheme, float]]] = field(repr=False, compare=False)

    @property
    def alternatives(self) -> list[tuple[Scheme, float]]:
        """Up to four next best schemes with their chances, best first. They differ in their rhymes."""
        return list(self._runners_up())

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {**self.scheme.to_json(), "confidence": round(self.confidence, 4)}
        if self.confidence <= 1 - _WORTH_WRITING:
            likely = [(scheme, chance) for scheme, chance in self._runners_up() if chance >= _WORTH_WRITING]
            if likely:
                data["alternatives"] = [scheme.to_json() | {"confidence": round(p, 4)} for scheme, p in likely]
        return data


class PoemSuggestion:
    """Made by `Tagger`. `scheme` and `confidence` are for the whole poem, with its rhymes across stanzas.

    `warning` says that the language is only guessed, and `note` that it was learnt without labels.
    """

    finds_rhymes_across_stanzas = True

    def __init__(
        self,
        poem: Poem,
        decoded: _Decoded,
        *,
        first_line: int,
        first_stanza: int,
        cross_rhymes: Sequence[_joins.CrossRhyme],
        warning: str | None,
        note: str | None,
        assonance: bool,
    ) -> None:
        self.poem, self.warning, self.note = poem, warning, note
        self._decoded, self._first_line, self._spans = decoded, first_line, list(poem.spans())
        self._pairs: dict[Pair, PairScore] = {}
        self._trust = _UNKNOWN_CONFIDENCE if warning else _UNMEASURED_CONFIDENCE if note else 1.0
        self.stanzas = [self._stanza(first_stanza + n, span) for n, span in enumerate(self._spans)]
        self._lines = range(first_line, first_line + sum(map(len, self._spans)))
        groups = to_groups(decoded.steps[0][first_line : self._lines.stop])
        self._joins = list(_joins.weigh_cross_rhymes(poem, groups, cross_rhymes)) if cross_rhymes else []
        if self._joins:
            groups = _joins.join_groups(groups, self._joins)
        self.scheme = Scheme(groups, self._add_assonance(groups) if assonance else None)
        chances = [stanza.confidence / self._trust for stanza in self.stanzas]
        self.confidence = self._trust * math.prod(chances + [_chance(abs(join.logit)) for join in self._joins])

    def _stanza(self, number: int, span: range) -> StanzaSuggestion:
        decoded, lines = self._decoded, slice(self._first_line + span.start, self._first_line + span.stop)
        confidence = self._trust * math.exp(decoded.scores[number][0])
        runners_up = partial(decoded.runners_up, number, lines, self._trust)
        return StanzaSuggestion(_scheme(decoded.steps[0][lines]), confidence, runners_up)

    def _add_assonance(self, groups: Sequence[int]) -> list[int]:
        wide, chances = _assonance.widen(self._sounds, groups, self._spans)
        for stanza, span, chance in zip(self.stanzas, self._spans, chances, strict=True):
            stanza.scheme = Scheme(stanza.scheme.groups, wide[span.start : span.stop])
            stanza.confidence *= chance
        return wide

    @property
    def _sounds(self) -> Sounds:
        return self._decoded.sounds.part(self._lines)

    def __repr__(self) -> str:
        return f"<PoemSuggestion {' / '.join(notation.write(stanza.scheme) for stanza in self.stanzas)}>"

    def _repr_html_(self) -> str:
        """Show the verse with its letters and colours in a notebook."""
        return TaggedPoem.of(self).as_html()

    def pair(self, i: int, j: int) -> PairScore:
        """The score of two lines' end words. Lines count from 0 through the whole poem."""
        if (i, j) in self._pairs:
            return self._pairs[i, j]
        return _from_logits(*self._sounds.logits([i], [j])[0].tolist(), guess=bool(self.warning))

    def suspicion(self, scheme: Scheme, *, stanza: int | None = None) -> float:
        """Nats below the best scheme, for a scheme of one stanza or, with None, of the whole poem."""
        best = self.scheme if stanza is None else self.stanzas[stanza].scheme
        if len(scheme) != len(best):
            raise SchemeError(f"The scheme has {len(scheme)} letters for {len(best)} lines.")
        if scheme == best:
            return 0.0
        if stanza is not None:
            sounds = self._sounds.part(self._spans[stanza])
            return self._in_stanza(scheme, stanza) + _suspicion.of_assonance(scheme, best, [range(len(best))], sounds)
        return (
            sum(self._in_stanza(scheme.select(span), n) for n, span in enumerate(self._spans))
            + _suspicion.across_stanzas(scheme, best, self._joins, self._spans, self._sounds)
            + _suspicion.of_assonance(scheme, best, self._spans, self._sounds)
        )

    def _in_stanza(self, scheme: Scheme, stanza: int) -> float:
        span = self._spans[stanza]
        band = self._decoded.band[self._first_line + span.start : self._first_line + span.stop]
        return _suspicion.in_stanza(scheme, self.stanzas[stanza].scheme, band, self._sounds.part(span))

    def to_json(self) -> dict[str, Any]:
        """The whole poem's part; each stanza has its own."""
        data: dict[str, Any] = {"poem_groups": list(self.scheme.groups), "confidence": round(self.confidence, 4)}
        if self.scheme.assonance_groups:
            data["assonance_groups"] = list(self.scheme.assonance_groups)
        return data | {key: text for key, text in (("warning", self.warning), ("note", self.note)) if text}


def score_ahead(wanted: Iterable[tuple[PoemSuggestion, Pair]]) -> None:
    """Score pairs of lines in many poems at once, so that `PoemSuggestion.pair` has them ready.

    One call of the network takes about as long for a thousand pairs as for one.
    """
    decoded_together = defaultdict(list)
    for suggestion, pair in wanted:
        decoded_together[id(suggestion._decoded)].append((suggestion, pair))
    for asked in decoded_together.values():
        first = [suggestion._lines[i] for suggestion, (i, _) in asked]
        second = [suggestion._lines[j] for suggestion, (_, j) in asked]
        logits = asked[0][0]._decoded.sounds.logits(first, second).tolist()
        for (suggestion, pair), found in zip(asked, logits, strict=True):
            suggestion._pairs[pair] = _from_logits(*found, guess=bool(suggestion.warning))
