"""Learn how a book sets its titles, and find where each poem starts and which line is its title."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Look, Role, Section, sections_of
from corpora.formats.book.kinds import BOLD, HEADED, WIDE, commonest

# A poem seldom has more parts with titles, and a cycle often has more poems.
_MOST_PARTS = 4


@dataclass(frozen=True, slots=True)
class Pattern:
    """How the book sets a poem's title, and how many poems show it."""

    rank: int = 0
    appearance: tuple[Look, bool, bool] | None = None
    poems: int = 0


def worded(labels: Sequence[Block]) -> list[Block]:
    """Return the labels that may be titles, which `IV` and `Canto IV` are not."""
    return [label for label in labels if not wording.is_number(label.text) and not wording.is_part(label.text)]


def learn(sections: Sequence[Section]) -> Pattern:
    """Learn from the labels that stand alone above verse, since those can only be titles."""
    heads = [(i, labels) for i, section in enumerate(sections[:-1]) if (labels := section.labels)]
    heads = [
        (i, labels)
        for i, labels in heads
        if worded(labels[-1:]) and not any(wording.is_number(b.text) for b in labels[-2:])
    ]
    titles = [(i, labels[0]) for i, labels in heads if len(labels) == 1]
    # The space above a book's first title shows nothing.
    if not any(i or title.rank > WIDE for i, title in titles):
        titles += [(i, max(labels, key=lambda label: label.rank)) for i, labels in heads if i]
    ranks = sorted((title.rank for i, title in titles if i or title.rank > WIDE), reverse=True)
    rank = commonest(ranks, 0)
    alike = [title for i, title in titles if title.rank == rank or (not i and title.rank <= WIDE >= rank)]
    return Pattern(rank, commonest((title.appearance for title in alike), None), len(alike))


def follow_markup(blocks: Sequence[Block]) -> None:
    """Where the markup encloses a poem, its first heading is its title and the others head its parts."""
    before: Block | None = None
    for poem, group in groupby(blocks, lambda block: block.poem):
        run = list(group)
        if poem and any(block.role in (Role.VERSE, Role.HEADING) for block in run):
            labels = [block for block in run if block.role is Role.HEADING]
            for label in labels:
                spoken = not label.rank and not wording.is_number(label.text) and not wording.is_capitalised(label.text)
                label.role = Role.VERSE if spoken else Role.PART
            top = [block for block in takewhile(lambda block: block.role is not Role.VERSE, run) if block.rank > WIDE]
            top = [block for block in top if block.role in (Role.PART, Role.DATE)]
            if not top and before and before.role is Role.HEADING:
                top = [before]
            if len(top) > 1 and wording.is_number(top[0].text) and worded(top[1:2]):
                top[0].role, top[1].role = Role.NUMBER, Role.TITLE
            elif top:
                top[0].role = Role.TITLE
            (before if before and before.role is Role.TITLE else run[0]).starts = True
        before = run[-1]


def mark(blocks: Sequence[Block]) -> None:
    """Give the labels that are left their roles. Those above a title stay headings."""
    _restore_titles(blocks)
    _mark_named_parts(sections_of(blocks))
    sections = [section for section in sections_of(blocks)[:-1] if not section.stanzas[0].poem]
    pattern = learn([*sections, Section()])
    for i, section in enumerate(sections):
        numbers = [block for block in section.top if block.role is Role.NUMBER]
        if numbers:
            _title_under_number(section, numbers[-1])
        elif labels := worded(section.labels):
            title = _title_among(labels, section, pattern, first=not i)
            _start(section, _with_parts(title, labels, sections[i + 1 : i + _MOST_PARTS + 1], pattern))
        for label in section.labels:
            if wording.is_part(label.text) and not numbers:
                label.role = Role.PART
    _mark_untitled(blocks, pattern)


def _restore_titles(blocks: Sequence[Block]) -> None:
    """A title may read like a date, a marker or a byline, as `1914`, `Envoi` and `By Dover Beach` do."""
    pattern = learn(sections_of(blocks))
    for above, block, below in zip(blocks, blocks[1:], blocks[2:], strict=False):
        # Figures have no capitals.
        shown = 2 if block.role is Role.DATE else 3
        like_titles = block.rank == pattern.rank > 0 and block.appearance[:shown] == (pattern.appearance or ())[:shown]
        alone = above.role not in (Role.HEADING, Role.TITLE, Role.NUMBER, Role.FRAME) and below.role is Role.VERSE
        lyrics = block.rank < WIDE and wording.is_marker(block.text)
        worded_so = wording.is_marker(block.text) or wording.is_date(block.text) or names.byline(block.text)
        if like_titles and alone and worded_so and not lyrics and not block.poem and below.rank < block.rank:
            block.role = Role.HEADING


def _mark_named_parts(sections: Sequence[Section]) -> None:
    """The line under `Part II` names that part, unless further titles follow before the next part."""
    named = False
    for section, following in pairwise(sections):
        labels = section.labels
        next_part = any(wording.is_part(label.text) for label in following.labels[:1])
        if len(labels) > 1 and wording.is_part(labels[-2].text) and worded(labels[-1:]):
            ends = not following.stanzas or not worded(following.labels) or following.labels[0].rank > labels[-1].rank
            named = next_part or (named and ends)
            if named:
                labels[-1].role = Role.PART
        else:
            named = False


def _title_under_number(section: Section, number: Block) -> None:
    number.starts = True
    below = section.top[section.top.index(number) + 1 :]
    for label in worded([block for block in below if block.role is Role.HEADING])[:1]:
        longest = max(map(len, section.stanzas[0].texts))
        brief = wording.could_be_title(label.text) and len(label.text) < 0.75 * longest
        if label.text.rstrip(")").endswith(":"):
            break
        if label.rank or label.italic or not label.gap or brief or not wording.is_sentence(label.text):
            label.role = Role.TITLE
    if not any(block.role is Role.TITLE for block in below) and below and below[0].role is Role.DATE:
        # A year may be a title.
        below[0].role = Role.TITLE if below[0].text.rstrip(".").isdecimal() else Role.DATE
    _mark_under_title(below, section)


def _title_among(labels: Sequence[Block], section: Section, pattern: Pattern, *, first: bool) -> Block:
    """Return the poem's title: what is above it heads a book or a cycle, and what is below it is a subtitle."""
    places = {block: i for i, block in enumerate(section.top)}
    title = labels[0]
    for above, label in pairwise(labels):
        between = section.top[places[above] + 1 : places[label]]
        parted = any(block.role in (Role.PROSE, Role.MATTER, Role.IMPRINT, Role.AUTHOR) for block in between)
        like_titles = label.appearance == pattern.appearance
        if wording.is_sentence(label.text) and not label.rank and not like_titles:
            continue
        if parted and (like_titles or label.rank >= pattern.rank > 0 or not wording.is_subtitle(label.text)):
            title = label
        elif title.rank > pattern.rank and pattern.poems and (like_titles or label.rank >= pattern.rank > 0):
            title = title if label.rank < max(pattern.rank, 1) and wording.is_subtitle(label.text) else label
        elif wording.is_subtitle(label.text) or (label.italic and not title.italic):
            title = label if label.rank >= max(title.rank, WIDE) and (like_titles or not pattern.poems) else title
        elif pattern.poems:
            title = label if like_titles and (label.rank >= min(title.rank, pattern.rank) or first) else title
        elif label.rank >= max(title.rank, 1) or label.rank >= HEADED:
            title = label
    return title


def _with_parts(title: Block, labels: Sequence[Block], following: Sequence[Section], pattern: Pattern) -> Block:
    """Mark the few lesser headings under a title as its parts, or else as poems, and return the first poem's title."""
    lesser = list(takewhile(lambda item: len(item.labels) == 1 and 0 < item.labels[0].rank < title.rank, following))
    lesser = [section for section in lesser if worded(section.labels)]
    if not lesser:
        return title
    look = lesser[0].labels[0].appearance
    child = labels[-1] if labels[-1] is not title and labels[-1].appearance == look else None
    if child and title.rank == pattern.rank and wording.is_subtitle(child.text):
        child = None
    usual = title.rank == pattern.rank and (pattern.poems > 1 or not child or child.rank < HEADED <= title.rank)
    if usual and len(lesser) < _MOST_PARTS and (child or (look != title.appearance and title.rank >= BOLD)):
        for part in [*([child] if child else []), *(section.labels[0] for section in lesser)]:
            part.role, part.unsure = Role.PART, True
        return title
    return child or title


def _start(section: Section, title: Block) -> None:
    if title.rank <= WIDE and not wording.could_be_title(title.text) and not title.text.isupper():
        title.role = Role.VERSE if title is section.top[-1] else Role.NOTE
        return
    title.role, title.starts = Role.TITLE, True
    _mark_under_title(section.top[section.top.index(title) + 1 :], section)


def _mark_under_title(blocks: Sequence[Block], section: Section) -> None:
    for block in blocks:
        if block.role is not Role.HEADING:
            continue
        plain = block.rank <= WIDE and not block.italic and block.look == section.stanzas[0].look
        if not worded([block]) or block.text.rstrip(")").endswith(":"):
            block.role = Role.PART
        elif plain and wording.is_sentence(block.text) and not wording.is_subtitle(block.text):
            block.role, block.unsure = Role.VERSE, True
        else:
            block.role = Role.SUBTITLE


def _mark_untitled(blocks: Sequence[Block], pattern: Pattern) -> None:
    """A poem without a title starts after one that the markup encloses, or after a gap such as parts the poems."""
    above: Block | None = None
    for before, block in zip([None, *blocks], blocks, strict=False):
        if block.starts or block.role is Role.PART:
            above = None
        if block.role is Role.VERSE:
            parted = (block.rank == WIDE and pattern.rank <= WIDE) or (
                before and _stands_for_title(before, block, pattern)
            )
            if above and not block.poem and (above.poem or parted):
                block.starts, block.unsure = True, False
            above = block


def _stands_for_title(stars: Block, stanza: Block, pattern: Pattern) -> bool:
    """Tell whether these are three stars that are set as a title is, rather than midway between two stanzas."""
    set_so = stars.rank >= pattern.rank and (stars.rank >= BOLD or stars.gap > max(stanza.gap, 1))
    return set_so and stars.texts[0].replace(" ", "") == "***"
