"""Labels from unlabelled poems: where nearly all stanzas share a scheme, the rest have it too, in imperfect rhymes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from corpora.verse import Poem, Scheme
from scoring.srn._endings import stanza_endings
from scoring.srn._lexicon import Lexicon
from scoring.srn._submodel import Submodel
from scoring.srn.training._batches import Passage

# The endings of a poem's stanzas of one length.
Strophes = list[list[str]]

_FEWEST, _MOST = 4, 24
_LENGTHS = range(4, 11)
_IMPOSSIBLE, _DOUBTFUL = -5.0, 1.0
# Stanzas that the network gets right already teach little.
_EASY_ONE_IN = 4


def strophes(poem: Poem, language: str) -> list[Strophes]:
    by_length = defaultdict(list)
    for stanza in poem.stanzas:
        endings = stanza_endings(stanza, language)
        if len(endings) in _LENGTHS and all(endings) and not stanza.broken_lines:
            by_length[len(endings)].append(endings)
    return [stanzas[:_MOST] for stanzas in by_length.values() if len(stanzas) >= _FEWEST]


def _shared_scheme(logits: Tensor) -> Scheme | None:
    """From [stanza, line, line]."""
    share = logits.sigmoid().mean(0).fill_diagonal_(1)
    scheme = Scheme((share > 0.5).int().argmax(1).tolist())
    clear = torch.where(_links(scheme), share > 0.7, share < 0.3).all()
    return scheme if clear and len(set(scheme.groups)) < len(scheme) else None


def _links(scheme: Scheme) -> Tensor:
    groups = torch.tensor(scheme.groups)
    return groups[:, None] == groups


def mine(submodel: Submodel, poems: Sequence[Strophes], language: str) -> Iterator[Passage]:
    index = submodel.index(language)
    sounds = Lexicon(submodel, index).sounds([ending for poem in poems for stanza in poem for ending in stanza])
    for poem, rows in zip(poems, torch.split(sounds.rows, [len(poem) * len(poem[0]) for poem in poems]), strict=True):
        vectors = sounds.vectors[rows.view(len(poem), -1)]
        logits = submodel.compare(vectors[:, :, None], vectors[:, None], index)[..., 0]
        if scheme := _shared_scheme(logits):
            weakest, stray = logits[:, _links(scheme)].amin(1), (logits * ~_links(scheme) > _DOUBTFUL).flatten(1).any(1)
            for n, (endings, logit, other) in enumerate(zip(poem, weakest.tolist(), stray.tolist(), strict=True)):
                if logit > _IMPOSSIBLE and not other and (logit < _DOUBTFUL or n % _EASY_ONE_IN == 0):
                    yield Passage(endings, scheme)
