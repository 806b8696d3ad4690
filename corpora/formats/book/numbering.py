"""Decide what each series of numbers in a book counts: stanzas, parts of a poem, poems, or groups of poems."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median, median_low

from corpora.formats.book import wording
from corpora.formats.book.blocks import Block, Role, Section, sections_of
from corpora.formats.book.kinds import SPACED, WIDE, commonest
from corpora.formats.book.titles import Pattern, learn, worded

_NUMBERED = re.compile(rf"((?:N[or]\.? ?)?(?:\d{{1,3}}|{wording.ROMAN})(?:[.):]|(?= )))[ —–-]*(\S.*)")
_SONNET = 14
# A poem seldom has more numbered parts, and a cycle often has more poems.
_MOST_PARTS = 12


@dataclass(slots=True)
class _Number:
    """`title` is the label right under it, and `last` says that no other number stands between it and the verse."""

    block: Block
    value: int
    section: Section
    title: Block | None
    last: bool


@dataclass(slots=True, eq=False)
class _Series:
    """`parent` is the label above the first number, and `outer` the series within which this one runs."""

    numbers: list[_Number] = field(default_factory=list)
    parent: Block | None = None
    outer: "_Series | None" = None

    @property
    def rank(self) -> int:
        """The first number stands close under its heading, so the others show how the series is set."""
        return median_low(number.block.rank for number in self.numbers[1:] or self.numbers)

    @property
    def titled(self) -> bool:
        return 4 * sum(number.title is not None for number in self.numbers) >= len(self.numbers)

    @property
    def lengths(self) -> list[int]:
        return [sum(len(stanza.lines) for stanza in number.section.stanzas) for number in self.numbers]

    @property
    def single(self) -> bool:
        """Whether the numbers mostly stand right over one stanza each, which is shorter than a sonnet."""
        numbers = self.numbers
        if self.titled or not all(number.last for number in numbers) or median(self.lengths) >= _SONNET:
            return False
        return sum(len(number.section.stanzas) == 1 for number in numbers) >= 0.8 * len(numbers)

    @property
    def manner(self) -> object:
        first = self.numbers[0].block
        return first.look, _is_arabic(first.text), self.rank

    def give(self, role: Role) -> None:
        for number in self.numbers:
            number.block.role = role
            if number.title and role is Role.PART and number.title.rank <= number.block.rank:
                number.title.role = role


def set_apart(blocks: Sequence[Block]) -> list[Block]:
    """Divide headings such as `2. The Ferry` in two, where the number is one of a series and so no initial or day."""
    found = {block: _NUMBERED.fullmatch(block.text) for block in blocks if block.role is Role.HEADING}
    numerals = [match[1] if match else block.text for block, match in found.items()]
    known = {(_is_arabic(text), wording.number_of(text)) for text in numerals}
    # "I" is a word too.
    inline = {match[1] for match in found.values() if match}
    pieces = []
    for block in blocks:
        match = found.get(block)
        value = wording.number_of(match[1]) if match else None
        in_series = match and value and any((_is_arabic(match[1]), value + step) in known for step in (-1, 1))
        if match and in_series and not match[2][0].islower() and (match[1] != "I" or "II" in inline):
            look = replace(block.look, italic=block.italic)
            title = replace(block, lines=[match[2]], look=look, gap=0, rank=block.rank if block.rank > WIDE else 0)
            pieces += [replace(block, lines=[match[1]], look=look), title]
        else:
            pieces.append(block)
    return pieces


def _is_arabic(text: str) -> bool:
    return any(map(str.isdecimal, text))


def mark(blocks: Sequence[Block]) -> None:
    sections = sections_of(blocks)
    pattern = learn(sections)
    all_series = _series(sections)
    of_stanzas = [series for series in all_series if _counts_stanzas(series, pattern, sections[0])]
    for series in [*of_stanzas, *_alike_stanzas(all_series, of_stanzas)]:
        series.give(Role.PART)
    # Without the stanzas' numbers, more titles and numbers stand right above verse.
    sections = sections_of(blocks)
    pattern, all_series = learn(sections), _series(sections)
    cycles = sum(series.parent is not None for series in all_series)
    for series in all_series:
        if 2 * sum(number.last for number in series.numbers) < len(series.numbers):
            continue
        if series.outer and series.outer.numbers[0].block.role is Role.NUMBER:
            series.give(Role.PART)
        elif _counts_parts(series, pattern, cycles):
            series.give(Role.PART)
            series.numbers[0].block.unsure = True
        else:
            series.give(Role.NUMBER)


def _series(sections: Sequence[Section]) -> list[_Series]:
    """Return the book's series of numbers, in the order in which they begin."""
    found: list[_Series] = []
    running: list[_Series] = []
    for section in sections[:-1]:
        labels = section.labels if not section.stanzas[0].poem else []
        places = [(i, value) for i, label in enumerate(labels) if (value := wording.number_of(label.text)) is not None]
        for i, value in places:
            title = next(iter(worded(labels[i + 1 : i + 2])), None)
            number = _Number(labels[i], value, section, title, i == places[-1][0])
            series = _continued(running, number)
            if series:
                for inner in running[running.index(series) + 1 :]:
                    inner.outer = inner.outer or series
                del running[running.index(series) + 1 :]
            else:
                outer = running[-1] if i != places[0][0] else None
                series = _Series(parent=next(reversed(worded(labels[max(i - 5, 0) : i])), None), outer=outer)
                if series.parent and not outer:
                    running = [other for other in running if not _is_alike(other, number)]
                running = [*running[-2:], series]
                found.append(series)
            series.numbers.append(number)
    return found


def _is_alike(series: _Series, number: _Number) -> bool:
    return _is_arabic(series.numbers[-1].block.text) == _is_arabic(number.block.text)


def _continued(running: Sequence[_Series], number: _Number) -> _Series | None:
    """Return the series that this number continues. A misprint or a gap in the count does not end a series."""
    alike = [series for series in reversed(running) if _is_alike(series, number)]
    next_in = [series for series in alike if series.numbers[-1].value + 1 == number.value]
    if not next_in and number.value <= 1:
        return None
    return min(next_in or alike, key=lambda series: series.numbers[-1].block.rank != number.block.rank, default=None)


def _alike_stanzas(all_series: Sequence[_Series], of_stanzas: Sequence[_Series]) -> list[_Series]:
    """Return the series that have one stanza to a number and are set as several are that count stanzas."""
    manners = Counter(series.manner for series in of_stanzas)
    return [series for series in all_series if series.parent and series.single and manners[series.manner] > 2]


def _counts_stanzas(series: _Series, pattern: Pattern, first: Section) -> bool:
    """Tell whether the numbers each stand over one short stanza, or are those of pages."""
    numbers, lengths = series.numbers, series.lengths
    if series.titled or not all(number.last for number in numbers):
        return False
    if not series.rank and numbers[0].value > 1 and numbers[0].section is not first and not series.parent:
        return pattern.poems > 0
    if not series.single:
        return False
    if series.rank < max(pattern.rank, SPACED) or series.outer:
        return True
    uneven = lengths.count(commonest(lengths, 0)) < 0.6 * len(lengths)
    like_titles = series.rank == WIDE or (series.rank > WIDE and pattern.poems > 0)
    numbers[0].block.unsure = not (like_titles or uneven or not series.parent)
    return numbers[0].block.unsure


def _counts_parts(series: _Series, pattern: Pattern, cycles: int) -> bool:
    """Tell whether the numbers stand under a poem's title, in a book whose poems mostly have titles."""
    if not series.parent or series.titled or len(series.numbers) > _MOST_PARTS or median(series.lengths) == _SONNET:
        return False
    below_titles = series.rank < pattern.rank or series.rank == pattern.rank == 0
    return pattern.poems >= cycles and below_titles and series.parent.rank <= pattern.rank
