"""Runs the model on poems for the check: the active one, or an audit's if the active one was trained on the poem."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.models.review import HeldOut, Item
from annotator.review.records import PoemRecord, UnitRecord
from corpora import store
from corpora.verse.comparing import Pair, links
from scoring import versions
from scoring.srn.faults import ModelScores

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion, Tagger


@dataclass(frozen=True)
class Prediction:
    poem: PoemRecord
    judge: Item.Judge
    version: str
    suggestion: "PoemSuggestion"

    def hearings(self) -> Iterator[tuple[UnitRecord, ModelScores | None]]:
        """Yield each unit with the model's scores for it, or with None if the model cannot score it."""
        unknown_language = bool(self.suggestion.warning)
        for number, (record, span) in enumerate(self.poem.spans()):
            yield record, None if unknown_language else ModelScores(self.suggestion, number, span.start)
        if self.poem.whole:
            fits = len(self.poem.whole.unit.lines) == len(self.suggestion.scheme)
            yield self.poem.whole, ModelScores(self.suggestion) if fits and not unknown_language else None

    def marked_rhymes(self) -> Iterator[Pair]:
        """Yield the pairs that the check is sure to ask the model about, by their lines in the whole poem."""
        for record, hearing in self.hearings():
            if hearing:
                marked = {pair for vote in record.votes for pair in links(vote.scheme.groups)}
                yield from ((hearing.start + i, hearing.start + j) for i, j in marked)


def predict(poems: Sequence[PoemRecord]) -> Iterator[Prediction]:
    """Yield the model's suggestion for each poem. It loads torch, so it is for workers and commands only.

    Stored suggestions would save little: most of the work is reading the end words, which scores for pairs need too.
    """
    if not poems:
        return
    from scoring.srn.suggestion import score_ahead  # it imports torch

    active = versions.active_tagger()
    held_out = HeldOut.objects.filter(poem__in=[poem.text.poem.pk for poem in poems])
    folds = dict(held_out.values_list("poem", "fold__sha256"))
    batches = defaultdict(list)
    for poem in poems:
        plain, fold = poem.text.plain(), folds.get(poem.text.poem.pk, "")
        kind = Item.Judge.UNSEEN
        if active.info.has_seen(plain):
            kind = Item.Judge.AUDIT if fold else Item.Judge.SEEN
        assonance = any(vote.marks_assonance for record in poem.records for vote in record.votes)
        batches[fold if kind is Item.Judge.AUDIT else "", assonance].append((poem, kind, plain))
    for (fold, assonance), entries in batches.items():
        tagger = _fold_tagger(store.path(fold)) if fold else active
        suggestions = tagger.tag_many([plain for _, _, plain in entries], assonance=assonance)
        found = [
            Prediction(poem, kind, tagger.info.version, suggestion)
            for (poem, kind, _), suggestion in zip(entries, suggestions, strict=True)
        ]
        score_ahead((each.suggestion, pair) for each in found for pair in each.marked_rhymes())
        yield from found


@lru_cache(maxsize=8)
def _fold_tagger(path: Path) -> "Tagger":
    from scoring.srn import Tagger  # torch takes longer to import than Celery lets a worker start

    return Tagger.load(path)
