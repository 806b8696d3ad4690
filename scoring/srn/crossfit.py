"""Cross-fitting: each poem is judged by a model that was trained on the other folds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from corpora.verse import Poem, fingerprint
from scoring.srn.modelfile import ModelInfo

FOLDS = 3
_MOST_LINES = 60_000
_EPOCHS = 6


def fold_of(poem_fingerprint: str) -> int:
    return int(poem_fingerprint, 16) % FOLDS


def examples(poems: Sequence[tuple[Poem, int | None]], fold: int) -> Iterator[Poem]:
    """From (poem, its fold): the other folds' labelled stanzas, less those that share a line with this fold."""
    hidden = {fingerprint([line]) for poem, own in poems if own == fold for line in poem.lines}
    others, lines = [poem for poem, own in poems if own != fold], 0
    for poem in Random(fold).sample(others, len(others)):
        stanzas = [
            replace(stanza, scheme=scheme)
            for stanza, span in zip(poem.stanzas, poem.spans(), strict=True)
            if (scheme := stanza.scheme or (poem.scheme and poem.scheme.select(span)))
            and hidden.isdisjoint(fingerprint([line]) for line in stanza.lines)
        ]
        if stanzas and lines < _MOST_LINES:
            lines += sum(len(stanza.lines) for stanza in stanzas)
            yield Poem(stanzas, language=poem.language)


def train(
    poems: Sequence[Poem], fold: int, out: Path, *, progress: Callable[[int, int], None] | None = None
) -> ModelInfo:
    from scoring.srn import training  # torch takes longer to import than Celery lets a worker start

    return training.train(poems, out, seed=fold, epochs=_EPOCHS, progress=progress)
