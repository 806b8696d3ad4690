"""Find the short lines that stand within a poem: its speakers, the labels of its parts, and stanzas of one line."""

import re
from collections.abc import Sequence
from statistics import median

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Role, Section, sections_of
from corpora.formats.book.kinds import HEADED, SPACED, WIDE
from corpora.formats.book.titles import learn, worded
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

_GOES_ON = re.compile(r"(?:And|But|Or|Nor|Yet|Then|Till|Und|Doch|Aber|Denn|Dann|Oder|Et|Mais|Puis|Car) ")
_DIALOGUE = re.compile(r"(?i)(?:di[aá]log(?:ue|o)?|gespräch|[eé][ckg]log(?:ue|e|a)|duett?o?|rozhovor|разговор)\b")
_PRONOUN = re.compile(r"(?i)(?:s?he|er|sie|lui|elle|él|ella|lei|ona?|она?)\.?")
# A speaker speaks again within so many turns.
_TURNS = 4


def mark_speakers(blocks: Sequence[Block]) -> None:
    """Speakers take turns: among the labels that stand alone above stanzas, one comes again after another."""
    sections = sections_of(blocks)
    pattern = learn(sections)
    for title, chain in _chains(sections):
        speakers = [label.text.casefold().strip(".:") for label in chain]
        speaking: set[int] = set()
        for i, speaker in enumerate(speakers):
            if speaker in speakers[i + 2 : i + _TURNS + 1] and speakers[i + 1] != speaker:
                speaking.update(range(i, speakers.index(speaker, i + 2) + 1))
        like_titles = chain[0].rank >= pattern.rank
        mostly = 2 * len(speaking) > max(len(chain), pattern.poems if like_titles else 0)
        for i, label in enumerate(chain):
            # Titles repeat now and then too, and one who speaks once may be the next poem's title.
            once = mostly and label.look.level not in (1, 2) and len(label.text.split()) == 1
            if once or (i in speaking and (mostly or not label.rank)):
                label.role = Role.PART
            elif _is_dialogue(title, chain):
                label.role, label.unsure = Role.PART, not i


def _is_dialogue(title: Block | None, chain: Sequence[Block]) -> bool:
    """Tell whether the labels under a title are speakers even if none speaks twice."""
    first = chain[0]
    if not title or not 1 < len(chain) <= _TURNS or (title.rank <= first.rank and title.appearance == first.appearance):
        return False
    lesser = not first.look.level and (title.look.level > 1 or (first.italic and not title.italic))
    stopped = first.text.endswith(".") and not title.text.endswith(".")
    worded_so = first.text.endswith(":") or _DIALOGUE.search(title.text) or _PRONOUN.fullmatch(first.text)
    announced = all(label.text.casefold().strip(".") in title.text.casefold() for label in chain)
    collection = names.FORM.search(title.text) or names.score(title.text)
    pair = len(chain) == 2 and not collection and all(len(label.text.split()) == 1 for label in chain)
    return ((stopped or pair) and lesser) or announced or bool(worded_so)


def _chains(sections: Sequence[Section]) -> list[tuple[Block | None, list[Block]]]:
    """Return the runs of labels that may be speakers, short and set alike, each with the label right above it."""
    chains: list[tuple[Block | None, list[Block]]] = []
    before = None
    for section in sections[:-1]:
        if not section.labels or not _may_speak(section.labels[-1]):
            before = None
            continue
        *above, label = section.labels
        if above or not before or _manner(label) != _manner(before):
            chains.append((max(above, key=lambda block: block.rank, default=None), []))
        chains[-1][1].append(label)
        before = label
    return chains


def _manner(label: Block) -> object:
    return label.appearance, label.text.endswith((".", ":"))


def _may_speak(label: Block) -> bool:
    text = label.text.strip(".:")
    named = len(text.split()) <= 4 and wording.is_capitalised(text) and names.score(label.text) < names.SURE
    return named and label.rank != WIDE and bool(worded([label])) and not names.FORM.fullmatch(text)


def mark_lone_lines(blocks: Sequence[Block]) -> None:
    """Decide what a line is that stands alone after verse with no more space than a stanza has.

    It can be a title only in a book whose titles mostly do not stand out.
    """
    sections = sections_of(blocks)
    if len(sections) == 1:
        _without_stanzas(sections[0])
        return
    strong = sum(_weight(section, first=not i) for i, section in enumerate(sections[:-1]))
    weak = [labels[0] for section in sections[1:-1] if (labels := section.labels) and not _weight(section, first=False)]
    even = sum(not wording.is_sentence(label.text) or strong == 0 for label in weak) > strong
    title = min(reversed(sections[0].labels), key=lambda label: wording.is_subtitle(label.text), default=None)
    for i in range(1, len(sections)):
        above, section = sections[i - 1], sections[i]
        labels = section.labels
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            if _stands_out(label) or label.poem:
                title = label
                break
            trailing = (
                following.rank > label.rank or (wording.number_of(following.text) or 0) > 1
                if following
                else not section.stanzas
            )
            if trailing and following and names.score(label.text):
                # It may name the next poem's poet.
                break
            opens_cycle = following is not None and wording.number_of(following.text) == 1
            if not trailing and (opens_cycle or even) and _is_title(label, title, above, sections[i : i + 5]):
                title, label.unsure = label, not wording.is_capitalised(label.text)
                break
            label.role = _role_within(label, above.stanzas[-1], trailing=trailing)


def _without_stanzas(section: Section) -> None:
    """A file that has nothing but lone lines is verse, unless it has prose."""
    if not any(block.role is Role.PROSE for block in section.top[:5]):
        for label in section.labels:
            label.role = Role.HEADING if label.look.level else Role.VERSE


def _stands_out(label: Block) -> bool:
    if not worded([label]):
        return True
    if label.rank == SPACED:
        return wording.could_be_title(label.text) or label.text.isupper()
    return label.rank > SPACED


def _weight(section: Section, *, first: bool) -> int:
    """Return how strongly a section shows that titles stand out. The space at a book's start shows nothing."""
    labels = section.labels
    texts = worded(labels)
    if texts and texts[-1].rank >= HEADED:
        return 2
    numbered = bool(texts) and wording.is_number(labels[0].text)
    return int(not first and (numbered or any(label.rank and _stands_out(label) for label in labels)))


def _is_title(label: Block, title: Block | None, above: Section, below: Sequence[Section]) -> bool:
    """Tell a title from a verse by its words, and by its likeness to the title before."""
    line, stanza = label.text, above.stanzas[-1].texts
    if not wording.could_be_title(line) or stanza[-1].endswith((",", ";", ":")) or line.endswith(":"):
        return False
    if line.isupper() or (wording.is_capitalised(line) and line[-1] not in "!?"):
        return not (
            title and title.text.isupper() and not wording.is_number(title.text) and label.italic and not line.isupper()
        )
    if not title or (title.text.isupper() and not wording.is_number(title.text)) or _GOES_ON.match(line):
        return False
    if any(block.text == line for section in [above, *below[1:]] for block in section.top):
        return False
    brief = len(line.split()) <= 6 and line[-1] not in ".!?"
    if line.endswith(".") and title.text.endswith("."):
        # Where titles have a stop, only its length tells one from a verse.
        brief = len(line) < 0.8 * median(map(len, stanza))
    word = end_word(line)
    near = [end_word(other) for other in (*stanza[-2:], below[0].stanzas[0].texts[0])] if below[0].stanzas else []
    rhymed = any(rhymes(word, other) and word.lower() != other.lower() for other in near)
    return brief and line[0].isupper() and not rhymed


def _role_within(label: Block, stanza: Block, *, trailing: bool) -> Role:
    """Return the role of a line that belongs to the poem above it."""
    text = label.text
    short = len(text.split()) <= 5
    styled = (text.isupper() and not stanza.text.isupper()) or (short and wording.is_capitalised(text))
    aside = (label.italic and not stanza.italic and (short or trailing)) or (short and text.rstrip(")").endswith(":"))
    if (styled and text[-1] not in "!?,") or aside:
        return Role.NOTE if trailing else Role.PART
    unlike = label.look.hint != stanza.look.hint or (trailing and label.look.style != stanza.look.style)
    return Role.NOTE if unlike or (trailing and len(text) > 1.6 * max(map(len, stanza.texts))) else Role.VERSE
