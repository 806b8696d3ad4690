"""Sort blocks into verse, prose and short lines, and rank the short lines by how much they stand out."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from statistics import median
from typing import TypeVar

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import BREAK, Block, Role, indent_of
from corpora.formats.book.regroup import is_scheme
from corpora.verse import end_word

# Ranks, from a little more space than stanzas have up to the headings, whose levels come on top.
SPACED, WIDE, BOLD, LARGE, HEADED = 1, 2, 3, 4, 5
_FACT_ROLES = {"author": Role.AUTHOR, "date": Role.DATE, "language": Role.LANGUAGE, "title": Role.HEADING}
_T = TypeVar("_T", bound=Hashable)


def commonest(values: Iterable[_T], default: _T) -> _T:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


def sort(blocks: Sequence[Block]) -> None:
    """Give each block the role that it has by its own words and look. Any short line is a heading for the present."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        block.role = block.role or _own_role(block, following)
    _mark_wrapped_prose(blocks)
    _rank(blocks)
    _mark_long_titles(blocks)
    for before, block in pairwise(blocks):
        marked = before.role is Role.SCHEME or (before.role is Role.PART and wording.is_marker(before.text))
        if marked and block.role is Role.HEADING and not block.rank and block.gap <= before.gap - 1:
            block.role = Role.VERSE


def _own_role(block: Block, following: Block | None) -> Role:
    text, hint = block.text, block.look.hint
    if hint in (Role.AUTHOR, Role.SUBTITLE, Role.NOTE) and wording.is_date(text):
        return Role.DATE
    if hint is Role.AUTHOR:
        return hint if names.byline(text) or names.is_name(text) else Role.NOTE
    if hint is Role.SUBTITLE and not block.poem and (names.score(text) or names.byline(text)):
        # Writers use this style for whatever stands under a title.
        hint = None
    if hint and hint is not Role.VERSE:
        return hint
    if len(block.lines) > 1 and not block.look.level:
        if not end_word(text):
            return Role.ORNAMENT
        return Role.PROSE if not hint and wording.is_prose(block.texts) and not _hangs(block) else Role.VERSE
    if len(text) > wording.LONGEST_VERSE and not block.look.level:
        return hint or Role.PROSE
    if is_scheme(text, len(following.lines) if following else 0):
        return Role.SCHEME
    if fact := wording.FACT.fullmatch(text):
        return next(role for name, role in _FACT_ROLES.items() if fact[name])
    if wording.is_number(text):
        return Role.HEADING
    if wording.is_date(text) and not (names.has_life(text) and names.score(text)):
        return Role.DATE
    if not end_word(text):
        return Role.ORNAMENT
    if wording.is_marker(text):
        return Role.PART
    return Role.AUTHOR if names.byline(text) else Role.HEADING


def _hangs(block: Block) -> bool:
    """Tell whether these are long verses: several begin at the margin in capitals, and their ends are indented."""
    outer = [
        text
        for line, text in zip(block.lines, block.texts, strict=True)
        if indent_of(line) == indent_of(block.lines[0])
    ]
    return 1 < len(outer) < len(block.lines) and not any(text[0].islower() for text in outer)


def _mark_wrapped_prose(blocks: Sequence[Block]) -> None:
    """Short or ragged paragraphs of prose are known by the margins of the book's other prose."""
    wrapped = [block for block in blocks if block.role is Role.PROSE and len(block.lines) > 2]
    if not wrapped:
        return
    margin = median(max(map(len, block.lines)) for block in wrapped)
    indent = commonest((block.indent for block in wrapped), 0)
    for block in blocks:
        if block.role is not Role.VERSE or block.look.hint or block.indent != indent or len(block.lines) < 2:
            continue
        breaks = list(zip(block.lines, block.texts[1:], strict=False))
        filled = sum(len(line) + 1 + len(below.split()[0]) > margin - 6 for line, below in breaks)
        running = sum(below[0].islower() or not line.rstrip().endswith(tuple(",;:.!?")) for line, below in breaks)
        small = any(below[0].islower() for _, below in breaks)
        rhymed = len(breaks) < 4 and wording.has_rhyme(block.texts)
        if filled >= 0.75 * len(breaks) and running >= 0.5 * len(breaks) and small and not rhymed and not _hangs(block):
            block.role = Role.PROSE


def _rank(blocks: Sequence[Block]) -> None:
    verse = [block for block in blocks if block.role is Role.VERSE]
    gaps = [b.gap for a, b in pairwise(blocks) if a.role is b.role is Role.VERSE and 0 < b.gap < BREAK]
    stanza_gap = commonest(sorted(gaps), 1)
    bold = commonest((block.look.bold for block in verse), False)
    align = commonest((block.look.align for block in verse), "")
    size = commonest((block.look.size for block in verse), 0)
    for i, block in enumerate(blocks):
        look, short = block.look, len(block.lines) <= 3 and len(block.text) <= wording.LONGEST_VERSE
        fact = wording.FACT.fullmatch(block.text) if short else None
        if look.level or (fact and fact["title"]):
            block.rank = HEADED + 10 - (look.level or 10)
        elif short and look.size > size and (size or look.size > 12):
            block.rank = LARGE
        elif short and look.bold and not bold:
            block.rank = BOLD
        else:
            centred = short and look.align == "center" != align
            after_ornament = i > 0 and blocks[i - 1].role is Role.ORNAMENT
            stopped = block.text.endswith(".") and wording.is_sentence(block.text)
            ruled = after_ornament and block.role is Role.HEADING and not stopped
            block.rank = max(min(block.gap - stanza_gap, WIDE), int(centred or ruled))


def _mark_long_titles(blocks: Sequence[Block]) -> None:
    """Find the titles of several lines, which pass for stanzas."""
    verse = [block for block in blocks if block.role is Role.VERSE]
    shouting = 2 * sum(block.texts[-1].isupper() for block in verse) >= len(verse) > 1
    stopped = 2 * sum(wording.is_sentence(block.texts[-1]) for block in verse) > len(verse)
    for i, (block, below) in enumerate(pairwise(blocks)):
        if block.role is not Role.VERSE or len(block.lines) > 3 or not wording.could_be_title(block.texts[-1]):
            continue
        after_number = i > 0 and wording.is_number(blocks[i - 1].text)
        opens = block.rank or after_number or (i == 0 and wording.is_capitalised(block.text))
        if not (opens or block.text.isupper()) or wording.has_rhyme(block.texts):
            continue
        italic = after_number and not below.italic and (block.italic or block.texts[-1].endswith("_"))
        if block.text.isupper():
            block.role = Role.VERSE if shouting or block.text[-1] in "!?" else Role.HEADING
        elif block.rank >= BOLD or italic or (block.rank > 0 and wording.number_of(below.text) == 1):
            block.role = Role.HEADING
        elif _is_unlike(block, below, stopped=stopped):
            block.role, block.unsure = Role.HEADING, True


def _is_unlike(block: Block, stanza: Block, *, stopped: bool) -> bool:
    """Tell whether a few lines are unlike the stanza under them. `stopped` says that stanzas end with a stop."""
    if stanza.role is not Role.VERSE or stanza.rank >= WIDE or len(stanza.lines) == len(block.lines):
        return False
    short = block.rank == WIDE and min(map(len, block.texts)) < 0.6 * min(map(len, stanza.texts))
    unstopped = stopped and len(block.lines) == 2 and re.search(r"[\w)]$", block.text) is not None
    return short or unstopped or wording.is_capitalised(block.text)


def is_sure_verse(block: Block) -> bool:
    """Tell whether a block is verse, and more than a few unrhymed lines or a list, such as front matter has."""
    if block.role is not Role.VERSE:
        return False
    if sum(re.search(r"\D\d\d", text) is not None for text in block.texts) > 0.6 * len(block.lines):
        return False
    if wording.has_rhyme(block.texts):
        return True
    plain = wording.is_capitalised(block.text) or wording.IMPRINT.search(block.text) or re.search(r"\d{4}", block.text)
    return not plain and (len(block.lines) > 3 or block.look.hint is Role.VERSE)
