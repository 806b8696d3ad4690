"""Make blocks of a word processor's paragraphs, which are parted by empty ones or by the space between them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from corpora.formats.book.blocks import LOWEST_LEVEL, Block, Look, Role, blocks_of
from corpora.formats.book.hints import hint_of

POINTS_A_CHARACTER = 6


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`before` and `after` are the spacing in points, which is dropped beside the same style where `close` is set."""

    text: str = ""
    look: Look = field(default_factory=Look)
    before: float = 0
    after: float = 0
    close: bool = False
    new_page: bool = False


def blocks_of_paragraphs(paragraphs: Sequence[Paragraph]) -> list[Block]:
    spaced, blocks, gap = _spaced(paragraphs), [], 0
    for i, paragraph in enumerate(paragraphs):
        gap = max(gap, int(i in spaced), 2 * paragraph.new_page)
        lines = paragraph.text.split("\n")
        found = list(blocks_of(lines, _with_hint(paragraph.look), gap=gap))
        blocks += found
        gap = next(k for k, line in enumerate(reversed(lines)) if line.strip()) if found else gap + len(lines)
    return blocks


def _with_hint(look: Look) -> Look:
    """Add what the style's name says. The document's title ranks above its headings."""
    hint = hint_of(look.style)
    if look.level:
        return replace(look, level=min(look.level + 1, LOWEST_LEVEL))
    if hint is Role.TITLE:
        return replace(look, level=1 if look.style == "title" else LOWEST_LEVEL)
    return replace(look, hint=hint)


def _space(above: Paragraph, below: Paragraph) -> float:
    same = above.look.style == below.look.style
    return max(0 if same and above.close else above.after, 0 if same and below.close else below.before)


def _spaced(paragraphs: Sequence[Paragraph]) -> set[int]:
    """Return the paragraphs that have more space above them than is usual among the lines around them."""
    wide: set[int] = set()
    for _, run in groupby(
        range(len(paragraphs)), lambda i: bool(paragraphs[i].look.level) or not paragraphs[i].text.strip()
    ):
        spaces = {b: _space(paragraphs[a], paragraphs[b]) for a, b in pairwise(run)}
        counts = Counter(spaces.values())
        usual = max(sorted(counts), key=counts.__getitem__, default=0)
        wide.update(i for i, space in spaces.items() if space > usual)
    return wide
