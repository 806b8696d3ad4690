"""Compute the features for linking each line to each of the lines just above it.

A *band* is a tensor [line, WINDOW]: column `d - 1` concerns the line and the one `d` lines above it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

WINDOW = 10
FEATURES = 28 + WINDOW
DISTANCES = torch.arange(1, WINDOW + 1)
# Other links that hint at a pattern, as (lines further down, change of distance).
_NEIGHBOURS = ((-1, 0), (1, 0), (-2, 0), (2, 0), (1, 1), (1, 2), (-1, -2))


@dataclass(frozen=True)
class Layout:
    """Where each line of a run of poems stands."""

    poem: Tensor
    stanza: Tensor
    place: Tensor
    length: Tensor

    @classmethod
    def of(cls, poems: Sequence[Sequence[int]]) -> "Layout":
        """From each poem's stanza lengths."""
        lengths = torch.tensor([length for poem in poems for length in poem], dtype=torch.long)
        owners = torch.tensor([n for n, poem in enumerate(poems) for _ in poem], dtype=torch.long)
        stanza = torch.repeat_interleave(lengths)
        starts = lengths.cumsum(0) - lengths
        return cls(owners[stanza], stanza, torch.arange(len(stanza)) - starts[stanza], lengths[stanza])

    @property
    def inside(self) -> Tensor:
        """The band that says whether both lines are in one stanza."""
        return self.place[:, None] >= DISTANCES


def _others_mean(values: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """The mean of the other rows with each row's key, and from 0 to 1 how much there is to go by."""
    _, groups, counts = torch.unique(keys, return_inverse=True, return_counts=True)
    sums = values.new_zeros(len(counts), values.shape[1]).index_add_(0, groups, values)
    others = (counts[groups] - 1)[:, None]
    return (sums[groups] - values) / others.clamp(min=1), others / (others + 1.5)


def _best_partners(chances: Tensor) -> Tensor:
    """Each line's two best chances of a rhyme, above or below."""
    padded = functional.pad(chances, (0, 0, 0, WINDOW))
    below = torch.stack([padded[d : d + len(chances), d - 1] for d in range(1, WINDOW + 1)], 1)
    best, second = torch.zeros(2, len(chances))
    for column in torch.cat([chances, below], 1).T.contiguous():
        best, second = torch.maximum(best, column), torch.maximum(second, torch.minimum(best, column))
    return torch.stack([best, second], 1)


def _line_features(layout: Layout, best: Tensor) -> Tensor:
    rhymed = best[:, :1]
    in_poem, poem_weight = _others_mean(rhymed, layout.poem)
    in_stanza, stanza_weight = _others_mean(rhymed, layout.stanza)
    left = layout.length - layout.place - 1
    shape = [left == 0, left == 1, layout.place % 2, layout.length % 2, layout.length.clamp(max=32).log() - 1.5]
    return torch.cat([(1 - in_poem) * poem_weight, (1 - in_stanza) * stanza_weight, torch.stack(shape, 1)], 1)


def link_features(logits: Tensor, same: Tensor, layout: Layout) -> Tensor:
    """One row for each true cell of `layout.inside`. `logits` is a band of (rhyme, vowels), `same` of equal words."""
    inside = layout.inside
    line, column = inside.nonzero(as_tuple=True)
    above = line - column - 1
    chances = logits[..., 0].sigmoid() * inside
    chance, best = chances[line, column], _best_partners(chances)
    # Lines that stand in the same place in the poem's stanzas of the same length.
    longest = int(layout.length.max()) + 1
    siblings, weight = _others_mean(chances, (layout.poem * longest + layout.length) * longest + layout.place)
    sibling, weight = siblings[line, column], weight[line, 0]
    padded = functional.pad(chances, (2, 2, 2, 2))
    flat, cell = padded.flatten(), (line + 2) * padded.shape[1] + column + 2
    columns = [
        *(logits[line, column].clamp(-12, 12) / 4).T,
        chance,
        same[line, column].float(),
        *(torch.where(best[end, 0] == chance, best[end, 1], best[end, 0]) for end in (line, above)),
        *(flat[cell + down * padded.shape[1] + wider] for down, wider in _NEIGHBOURS),
        padded[line + 3, 2],
        chances[above, 0],
        padded[above + 3, 2],
        (layout.place[above] == 0).float(),
        weight,
        sibling * weight,
        sibling**3 * weight,
        (1 - sibling) ** 3 * weight,
    ]
    features = torch.empty(FEATURES, len(line))
    of_lines = (values[line] for values in _line_features(layout, best).T)
    for row, values in zip(features, chain(columns, of_lines, (column == d for d in range(WINDOW))), strict=True):
        row.copy_(values)
    return features.T
