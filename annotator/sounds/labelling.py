"""Give the poems that are being counted their cadences and kinds. For workers only."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.functional import lazy

from annotator.counts import counting
from annotator.counts.categories import Band
from annotator.counts.counting import Count
from annotator.counts.measures import BAND
from annotator.sounds import corrections, estimates, hearing, measures
from scoring import kinds

# Raise it when `hearing` or the stored values change.
RULES = 1


def _rules() -> str:
    return f"kinds {RULES} {kinds.version()}"


# Lazy, since the version reads the weights, which most commands do not need.
@counting.labeller(lazy(_rules, str)())
def label(counts: Sequence[Count]) -> None:
    by_language = defaultdict(list)
    for each in counts:
        if far := each.sums[BAND.name, str(Band.FAR_APART)]:
            each.sums[measures.FAR_PAIRS.name, ""] = far
        if each.record.pairs:
            by_language[kinds.language_of(each.poem)].append(each)
    for language, own in by_language.items():
        sounds = _sounds(own, language) if language else {}
        for each in own:
            hearing.hear(each.poem, sounds, [(pair.first, pair.second) for pair in each.record.pairs]).put(each)


def _sounds(counts: Sequence[Count], language: str) -> dict[str, str]:
    """Return the sounds that these poems of one corpus need, and note in each which words it has."""
    needed: set[str] = set()
    for each in counts:
        words = kinds.words_to_pronounce(each.poem)
        each.sums[measures.WORDS.name, measures.words_value(language, words)] = 1
        needed |= words
    corpus_id = counts[0].loaded.text.poem.corpus_id
    return estimates.pronounce(language, needed) | corrections.sounds_by_word(corpus_id, language)
