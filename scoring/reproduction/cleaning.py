"""Find the rhymes that the audit doubts, which the preset clean11 leaves out as the paper's authors did theirs."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.verse import Label, Poem, fingerprint
from scoring.reproduction.pairs import Words, line_pairs, word_pair
from scoring.srn import PoemSuggestion, Tagger, crossfit
from scoring.srn.faults import ModelScores, find_faults


def flagged_rhymes(poems: Sequence[Poem], fold: int, folder: Path) -> set[Words]:
    """Those in this fold's poems, by a model trained on the other folds."""
    folded = [(poem, crossfit.fold_of(fingerprint(poem.lines))) for poem in poems]
    examples = list(crossfit.examples(folded, fold))
    path = folder / f"audit-{fold}-{hashlib.sha256(repr(examples).encode()).hexdigest()[:12]}.safetensors"
    if not path.exists():
        crossfit.train(examples, fold, path)
    suggestions = Tagger.load(path).tag_many(poem for poem, own in folded if own == fold)
    return {words for suggestion in suggestions for words in _doubted(suggestion)}


def _doubted(suggestion: PoemSuggestion) -> Iterator[Words]:
    poem = suggestion.poem
    for n, (stanza, span) in enumerate(zip(poem.stanzas, poem.spans(), strict=True)):
        if stanza.scheme:
            faults = find_faults(ModelScores(suggestion, n, span.start), stanza.scheme, assonance=False)
            for i, j in {pair for pair, _, _ in faults}.intersection(line_pairs(stanza)):
                if stanza.scheme.label(i, j) is Label.RHYME:
                    yield word_pair(stanza.end_words[i], stanza.end_words[j])
