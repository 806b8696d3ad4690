"""Which model judges a poem: the active one, unless it was trained on the poem and an audit made one that was not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.models.review import HeldOut, Item
from annotator.review.records import Case, PoemCases
from corpora import store
from scoring import versions
from scoring.srn.hearing import Hearing, ModelHearing

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion, Tagger


@dataclass(frozen=True)
class Judgement:
    poem: PoemCases
    judge: Item.Judge
    version: str
    suggestion: "PoemSuggestion"

    def hearings(self) -> Iterator[tuple[Case, Hearing | None]]:
        deaf = bool(self.suggestion.warning)
        for number, (case, span) in enumerate(self.poem.spans()):
            yield case, None if deaf else ModelHearing(self.suggestion, number, span.start)
        if self.poem.whole:
            fits = len(self.poem.whole.unit.lines) == len(self.suggestion.scheme)
            yield self.poem.whole, ModelHearing(self.suggestion) if fits and not deaf else None


def judge(poems: Sequence[PoemCases]) -> Iterator[Judgement]:
    """For workers and commands only."""
    if not poems:
        return
    active = versions.active_tagger()
    held_out = HeldOut.objects.filter(poem__in=[poem.text.poem.pk for poem in poems])
    folds = dict(held_out.values_list("poem", "fold__sha256"))
    benches = defaultdict(list)
    for poem in poems:
        plain, fold = poem.text.plain(), folds.get(poem.text.poem.pk, "")
        kind = Item.Judge.UNSEEN if not active.info.has_seen(plain) else Item.Judge.AUDIT if fold else Item.Judge.SEEN
        assonance = any(voice.marks_assonance for case in poem.cases for voice in case.voices)
        benches[fold if kind is Item.Judge.AUDIT else "", assonance].append((poem, kind, plain))
    for (fold, assonance), entries in benches.items():
        tagger = _fold_tagger(store.path(fold)) if fold else active
        suggestions = tagger.tag_many([plain for _, _, plain in entries], assonance=assonance)
        for (poem, kind, _), suggestion in zip(entries, suggestions, strict=True):
            yield Judgement(poem, kind, tagger.info.version, suggestion)


@lru_cache(maxsize=8)
def _fold_tagger(path: Path) -> "Tagger":
    from scoring.srn import Tagger  # torch takes longer to import than Celery lets a worker start

    return Tagger.load(path)
