"""Rhymes across stanzas: join rhyme groups where the poem's form, not chance, makes them sound alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from corpora.verse import Poem
from scoring.srn._lexicon import Sounds
from scoring.srn._links import Layout

# In lines: into the next stanza, and over a whole stanza.
_REACH = 14
_LEAP = 6
_FAINTEST = -1.0
_PUNCTUATION = " .,;:!?/-–—…'\"„“”‘’«»()"


class CrossRhyme(NamedTuple):
    """The last line of a group and the first of a later stanza's group, with their rhyme logit."""

    above: int
    below: int
    sound: float


class Join(NamedTuple):
    """`lone` says that one of the two lines has no rhyme in its own stanza."""

    above: int
    below: int
    logit: float
    lone: bool


def find_cross_rhymes(sounds: Sounds, layout: Layout, steps: Tensor) -> dict[int, list[CrossRhyme]]:
    """By poem, with lines counted from the poem's start."""
    lines = torch.arange(len(steps))
    last = torch.ones(len(steps), dtype=torch.bool)
    last[(lines - steps)[steps > 0]] = False
    heads = lines[(steps == 0) & (layout.place < _REACH)]
    distances = torch.arange(1, _REACH + 1)
    tails = (heads[:, None] - distances).clamp(min=0)
    apart = layout.stanza[heads, None] - layout.stanza[tails]
    near = (apart == 1) | ((apart > 1) & (distances <= _LEAP))
    wanted = near & last[tails] & (layout.poem[heads, None] == layout.poem[tails]) & (heads[:, None] >= distances)
    above, below = tails[wanted], heads[:, None].expand_as(tails)[wanted]
    sound = sounds.logits(above, below)[:, 0]
    above, below, sound = (values[sound > _FAINTEST] for values in (above, below, sound))
    poems = layout.poem[below]
    start = torch.searchsorted(layout.poem, poems)
    cross_rhymes = defaultdict(list)
    for poem, *cross_rhyme in zip(
        *(part.tolist() for part in (poems, above - start, below - start, sound)), strict=True
    ):
        cross_rhymes[poem].append(CrossRhyme(*cross_rhyme))
    return cross_rhymes


def weigh_cross_rhymes(poem: Poem, groups: Sequence[int], cross_rhymes: Sequence[CrossRhyme]) -> Iterator[Join]:
    """`groups` are the stanzas' own rhyme groups, numbered apart."""
    spans, lines, size = list(poem.spans()), poem.lines, Counter(groups)
    stanza = [n for n, span in enumerate(spans) for _ in span]
    widths = [len(set(groups[span.start : span.stop])) for span in spans]
    lone_lines = Counter(stanza[line] for line, group in enumerate(groups) if size[group] == 1)
    rhymed = 1 - lone_lines.total() / len(groups)

    def position(cross_rhyme: CrossRhyme) -> tuple[int, int]:
        return spans[stanza[cross_rhyme.above]].stop - cross_rhyme.above, cross_rhyme.below - cross_rhyme.above

    clear = [cross_rhyme for cross_rhyme in cross_rhymes if cross_rhyme.sound > 1]
    between = Counter((stanza[cross_rhyme.above], stanza[cross_rhyme.below]) for cross_rhyme in clear)
    positions = Counter(map(position, clear))
    for cross_rhyme in cross_rhymes:
        first, second, itself = stanza[cross_rhyme.above], stanza[cross_rhyme.below], cross_rhyme.sound > 1
        lone = [stanza[line] for line in cross_rhyme[:2] if size[groups[line]] == 1]
        # The two stanzas share their other rhymes too, as a sonnet's quatrains do.
        shared = (between[first, second] - itself) / max(1, min(widths[first], widths[second]) - 1)
        # Other stanzas are linked in the same place, as in terza rima.
        recurs = min(1, (positions[position(cross_rhyme)] - itself) / max(2, len(spans) - 2))
        # In a rhymed poem, a stanza's only unrhymed line is waiting for its partner.
        waiting = sum(rhymed / lone_lines[n] for n in lone)
        refrain = _is_refrain(lines[cross_rhyme.above], lines[cross_rhyme.below])
        # Sound alone is not enough. The weights follow a logistic regression on the Chicago corpus's whole poems.
        form = 4.5 * min(shared, 1) + 4 * recurs + 2.2 * waiting + 2 * refrain
        distance = (0.8 - 0.5 * recurs) * (cross_rhyme.below - cross_rhyme.above) + 2.5 * (second - first - 1)
        logit = 1.3 * min(cross_rhyme.sound, 4) + form - distance - 5.4
        yield Join(cross_rhyme.above, cross_rhyme.below, logit, bool(lone))


def _is_refrain(first: str, second: str) -> bool:
    return first.strip(_PUNCTUATION).lower() == second.strip(_PUNCTUATION).lower()


def join_groups(groups: Sequence[int], joins: Sequence[Join]) -> list[int]:
    """Make the likely joins, best first. A group has one neighbour each way, so a stanza's groups stay apart."""
    earlier: dict[int, int] = {}
    continued = set()
    for join in sorted(joins, key=lambda join: -join.logit):
        if join.logit > 0 and groups[join.below] not in earlier and groups[join.above] not in continued:
            earlier[groups[join.below]] = groups[join.above]
            continued.add(groups[join.above])
    first: dict[int, int] = {}
    for group in groups:
        first.setdefault(group, first[earlier[group]] if group in earlier else group)
    return [first[group] for group in groups]
