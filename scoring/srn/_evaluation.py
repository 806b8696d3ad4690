"""Measure a model on labelled poems and pairs, and list where it differs from the labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from corpora.verse import Label, Scheme, notation
from scoring.srn import metrics
from scoring.srn._endings import language_code

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion, Tagger
    from scoring.srn.tagger import PoemLike

Row = dict[str, Any]


@dataclass
class _Tally:
    exact: list[tuple[int, int]] = field(default_factory=list)
    links: list[tuple[int, int]] = field(default_factory=list)
    confidences: list[tuple[float, bool]] = field(default_factory=list)
    pairs: list[tuple[Label, Label]] = field(default_factory=list)

    def figures(self) -> Iterator[tuple[str, int, Row]]:
        if self.confidences:
            yield "exact schemes", len(self.confidences), asdict(metrics.ratio(*zip(*self.exact, strict=True)))
            yield "calibration error", len(self.confidences), {"value": metrics.calibration_error(self.confidences)}
        if any(total for _, total in self.links):
            yield "whole-poem link F1", len(self.links), asdict(metrics.ratio(*zip(*self.links, strict=True)))
        if accuracy := metrics.balanced_accuracy(self.pairs, {Label.RHYME}):
            yield "pair accuracy", sum(true is not Label.ASSONANCE for true, _ in self.pairs), asdict(accuracy)
        if found := [got is Label.ASSONANCE for true, got in self.pairs if true is Label.ASSONANCE]:
            if accuracy := metrics.balanced_accuracy(self.pairs, {Label.RHYME, Label.ASSONANCE}):
                yield "rhyme or assonance", len(self.pairs), asdict(accuracy)
            yield "assonances found", len(found), asdict(metrics.share(sum(found), len(found)))


class Evaluation:
    def __init__(self, tagger: "Tagger", *, assonance: bool) -> None:
        self._tagger, self._assonance = tagger, assonance
        self._tallies: dict[str, _Tally] = defaultdict(_Tally)
        self.errors: list[Row] = []
        self.seen_poems = 0

    def figures(self) -> list[Row]:
        return [
            {"language": language or None, "figure": name, "count": count, **values}
            for language, tally in sorted(self._tallies.items())
            for name, count, values in tally.figures()
        ]

    def add_poems(self, poems: Iterable["PoemLike"]) -> None:
        for suggestion in self._tagger.tag_many(poems, assonance=self._assonance):
            poem = suggestion.poem
            tally, results = self._tallies[language_code(poem.language)], list(self._stanzas(suggestion))
            tally.confidences += results
            tally.exact.append((sum(right for _, right in results), len(results)))
            if poem.scheme:
                tally.links.append(metrics.link_counts(poem.scheme.groups, suggestion.scheme.groups))
            if results:
                self.seen_poems += self._tagger.info.has_seen(poem)

    def _stanzas(self, suggestion: "PoemSuggestion") -> Iterator[tuple[float, bool]]:
        poem = suggestion.poem
        for n, (stanza, span, found) in enumerate(zip(poem.stanzas, poem.spans(), suggestion.stanzas, strict=True)):
            gold: Scheme | None = stanza.scheme or (poem.scheme and poem.scheme.select(span))
            if not gold:
                continue
            gold = gold if self._assonance else gold.without_assonance()
            if gold != found.scheme:
                place, words = f"{poem.id or poem.title or 'poem'}, stanza {n + 1}", stanza.end_words
                self._error(place, words, notation.write(gold), notation.write(found.scheme), found.confidence)
            yield found.confidence, gold == found.scheme

    def add_pairs(self, name: str, pairs: Sequence[tuple[str, str, str, Label]]) -> None:
        scores = self._tagger.score_pairs(pair[:3] for pair in pairs)
        for (first, second, language, label), score in zip(pairs, scores, strict=True):
            self._tallies[language_code(language)].pairs.append((label, score.label))
            # A table that marks no assonance calls it "none".
            if score.label is not label and (score.label, label) != (Label.ASSONANCE, Label.NONE):
                chance = max(score.p_rhyme, score.p_assonance, 1 - score.p_rhyme - score.p_assonance)
                self._error(name, [first, second], label, score.label, chance)

    def _error(self, place: str, words: list[str], gold: str, suggested: str, confidence: float) -> None:
        row = {"place": place, "words": words, "gold": gold, "suggested": suggested}
        self.errors.append(row | {"confidence": round(confidence, 4)})
