"""Build poems from what a reader found: tidy and repair the lines, and set schemes, language and ids."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from corpora.formats import limits
from corpora.formats.base import Document, ReadError, ReadOptions
from corpora.formats.decoding import tidy
from corpora.verse import (
    Poem,
    Problem,
    Scheme,
    SchemeError,
    Stanza,
    YearOf,
    dates,
    end_word,
    fingerprint,
    language,
    source_notation,
)
from corpora.verse.broken import broken_lines
from corpora.verse.poem import BROKEN_LINE, UNUSABLE_SCHEME
from corpora.verse.repair import repair
from corpora.verse.sounds import rhymes
from corpora.verse.syllable_marks import syllable_mark

DOUBLED_POEM = "doubled_poem"
DOUBTFUL_VERSE = "doubtful_verse"
_UNDECODED = "undecoded"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_FAULTS = {
    DOUBLED_POEM: "Poems that stand twice in the file",
    UNUSABLE_SCHEME: "Schemes that cannot be used",
    DOUBTFUL_VERSE: "Blocks that may not be verse",
    BROKEN_LINE: "Lines cut off in mid-word",
    _UNDECODED: "Lines with a character that could not be decoded",
}


@dataclass(slots=True)
class Block:
    """A stanza as the file has it. `at` is its line in the file; a `pattern` repeats with new letters to the end.

    A scheme that `may_repeat` is a pattern if it is too short and no repair makes it fit.
    """

    lines: list[str]
    scheme: str | None = None
    at: int | None = None
    pattern: bool = False
    end_words: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    may_repeat: bool = False


@dataclass(slots=True)
class RawPoem:
    """A poem as the file has it. `scheme` covers all its lines; `date` counts only while `year` stands for it."""

    blocks: list[Block] = field(default_factory=list)
    id: str = ""
    title: str | None = None
    author: str | None = None
    year: int | None = None
    language: str | None = None
    scheme: str | None = None
    problems: list[Problem] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    year_of: YearOf | None = None
    date: str | None = None
    author_fields: frozenset[str] = frozenset()

    def set_date(self, date: dates.Date | None, year_of: YearOf | None) -> None:
        if date:
            self.year, self.date, self.year_of = date.year, date.words or None, year_of


def year_in(text: str | None) -> int | None:
    found = re.search(r"(?<!\d)(1\d{3}|20\d\d)(?!\d)", text or "") or re.fullmatch(r"\s*(\d{3,4})\s*", text or "")
    return int(found[1]) if found else None


def check_size(name: str, lines: Sequence[str], at: int | None) -> None:
    if len(lines) > limits.STANZA_LINES:
        raise ReadError(name, f"A stanza has {len(lines):,} lines; the limit is {limits.STANZA_LINES:,}.", at)
    if (longest := max(map(len, lines), default=0)) > limits.LINE_CHARACTERS:
        raise ReadError(name, f"A line has {longest:,} characters; the limit is {limits.LINE_CHARACTERS:,}.", at)


def misfit(scheme: str, letters: int, lines: int) -> Problem:
    return Problem(UNUSABLE_SCHEME, f"The scheme “{scheme[:60]}” has {letters} letters for {lines} lines.")


def build_poems(document: Document, raw_poems: Sequence[RawPoem], options: ReadOptions) -> Document:
    """Give the document its poems. A notation that the document already names is the file's own word."""
    blocks = [block for raw_poem in raw_poems for block in raw_poem.blocks]
    for block in blocks:
        block.lines = [tidy(line) for line in block.lines]
        block.scheme = _tidy_scheme(block)
        block.pattern = block.pattern or (block.scheme or "").endswith("*")
        check_size(document.name, block.lines, block.at)
    if options.repair and (divided := sum(map(_join_syllables, raw_poems))):
        document.warnings.append(f"Poems from which marks between syllables were removed: {divided:,}.")
    document.notation = options.notation or document.notation or _guess_notation(document, blocks)
    worded = [
        raw_poem for raw_poem in raw_poems if any(end_word(line) for block in raw_poem.blocks for line in block.lines)
    ]
    if not worded:
        raise ReadError(document.name, "No verse was found in this file.")
    _set_languages(worded, options)
    poems = [_poem(raw_poem, document.notation or "tei", options) for raw_poem in worded]
    for number, poem in enumerate(poems, 1):
        poem.id = poem.id or f"{document.name}#{number}"
    document.poems = poems
    document.warnings += _warnings(poems)
    return document


def _tidy_scheme(block: Block) -> str | None:
    """Return the scheme in ordinary letters, and without a full stop that can stand for no line."""
    scheme = tidy(block.scheme or "").translate(_FULL_WIDTH)
    if scheme.endswith(".") and len(source_notation.labels(scheme)) == len(block.lines) + 1:
        scheme = scheme[:-1]
    return scheme or None


def _join_syllables(raw_poem: RawPoem) -> bool:
    """Remove the marks from a poem that is divided into syllables or feet, and say whether it was."""
    if not (mark := syllable_mark([line for block in raw_poem.blocks for line in block.lines])):
        return False
    for block in raw_poem.blocks:
        block.lines = [tidy(mark.sub("", line)) for line in block.lines]
    return True


def _guess_notation(document: Document, blocks: Sequence[Block]) -> str | None:
    labelled = [(block.scheme, [end_word(line) for line in block.lines]) for block in blocks if block.scheme]
    guess = source_notation.guess_notation(labelled) if labelled else None
    if guess == "assonance":
        document.warnings.append("Capitals in the schemes were read as assonance; choose another notation if not.")
    return guess


def _set_languages(raw_poems: Sequence[RawPoem], options: ReadOptions) -> None:
    for raw_poem in raw_poems:
        lines = (line for block in raw_poem.blocks for line in block.lines)
        raw_poem.language = options.language or language.normalise(raw_poem.language) or language.guess(lines)
    # A poem too short to tell takes the language of the others, if they agree.
    if len(known := {raw_poem.language for raw_poem in raw_poems} - {None}) == 1:
        for raw_poem in raw_poems:
            raw_poem.language = next(iter(known))


def _poem(raw_poem: RawPoem, notation: str, options: ReadOptions) -> Poem:
    stanzas = [_stanza(block, notation, raw_poem.language, options.repair) for block in raw_poem.blocks]
    title, author = (
        None if (text := tidy(raw or "")) in ("", "N.A.") else text for raw in (raw_poem.title, raw_poem.author)
    )
    stanzas = [stanza for stanza in stanzas if stanza.lines] or [Stanza(b.lines) for b in raw_poem.blocks if b.lines]
    poem = Poem(
        stanzas,
        tidy(raw_poem.id),
        title,
        author,
        raw_poem.year,
        raw_poem.language,
        problems=raw_poem.problems,
        extra=raw_poem.extra,
        year_of=None if raw_poem.year is None else raw_poem.year_of,
        author_fields=raw_poem.author_fields,
    )
    if raw_poem.date and (date := dates.find(raw_poem.date)) and date.year == poem.year:
        poem.date = date.words or None
    _set_poem_scheme(poem, raw_poem, notation)
    _drop_second_copy(poem, options.repair)
    return poem


def _stanza(block: Block, notation: str, language: str | None, mend: bool) -> Stanza:
    scheme, problems = None, list(block.problems)
    if block.scheme:
        try:
            scheme = source_notation.parse(block.scheme, notation)
        except SchemeError as error:
            problems.append(Problem(UNUSABLE_SCHEME, str(error)))
    lines, repairs = repair(block.lines, None if block.pattern else scheme) if mend else (block.lines, [])
    if scheme and len(lines) % len(scheme) == 0 and (block.pattern or (block.may_repeat and _repeats(scheme, lines))):
        scheme = _repeated(scheme, len(lines))
    if scheme and len(scheme) != len(lines):
        problems.append(misfit(block.scheme or "", len(scheme), len(lines)))
        scheme = None
    given = dict(zip(block.lines, block.end_words, strict=False))
    ends = [given.get(line) or end_word(line) for line in lines]
    return Stanza(lines, ends, scheme, block.scheme, problems + broken_lines(lines, language), repairs, block.extra)


def _repeats(pattern: Scheme, lines: Sequence[str]) -> bool:
    """Tell a pattern from a scheme that is short because verses were broken in print, which leaves uneven lines."""
    if len(lines) <= len(pattern):
        return False
    ends, pairs = [end_word(line) for line in lines], []
    partners: dict[int, str] = {}
    for word, group in zip(ends, _repeated(pattern, len(lines)).groups, strict=True):
        if group in partners:
            pairs.append(rhymes(partners[group], word))
        partners[group] = word
    even = min(map(len, lines)) > 0.6 * max(map(len, lines))
    return (bool(pairs) and sum(pairs) >= (0.25 if even else 0.7) * len(pairs)) or (even and pattern.groups == (0, 0))


def _repeated(pattern: Scheme, lines: int) -> Scheme:
    places = [divmod(i, len(pattern)) for i in range(lines)]
    return Scheme([(n, pattern.groups[i]) for n, i in places], [(n, pattern.wide_groups[i]) for n, i in places])


def _set_poem_scheme(poem: Poem, raw_poem: RawPoem, notation: str) -> None:
    text = raw_poem.scheme
    if not text and all(stanza.scheme for stanza in poem.stanzas):
        schemes = [stanza.source_scheme or "" for stanza in poem.stanzas]
        ends = [stanza.end_words for stanza in poem.stanzas]
        runs_on = source_notation.run_through(schemes) or source_notation.keep_their_rhymes(schemes, ends)
        text = " ".join(schemes) if runs_on else None
    label_poem(poem, text, notation)


def label_poem(poem: Poem, text: str | None, notation: str) -> None:
    """Give the poem the scheme that these letters spell, or else a problem."""
    if not text:
        return
    try:
        scheme = source_notation.parse(text, notation)
    except SchemeError as error:
        poem.problems.append(Problem(UNUSABLE_SCHEME, f"The whole poem's scheme is unusable: {error}"))
        return
    set_poem_scheme(poem, scheme, text)


def set_poem_scheme(poem: Poem, scheme: Scheme, text: str) -> None:
    """Give the poem a scheme that fits it, or else a problem."""
    if len(scheme) == len(poem.lines):
        poem.scheme = scheme
    else:
        poem.problems.append(misfit(text, len(scheme), len(poem.lines)))


def _drop_second_copy(poem: Poem, mend: bool) -> None:
    """Drop the second copy of a poem that stands twice in a row."""
    half, odd = divmod(len(poem.stanzas), 2)
    first, second = poem.stanzas[:half], poem.stanzas[half:]
    # A short song may well be sung twice.
    if odd or sum(len(stanza.lines) for stanza in first) < 8 or [s.lines for s in first] != [s.lines for s in second]:
        return
    if mend and not poem.scheme and [s.scheme for s in first] == [s.scheme for s in second]:
        poem.stanzas = first
        poem.problems.append(Problem(DOUBLED_POEM, "The file has this poem twice in a row; one copy was kept."))
    else:
        poem.problems.append(Problem(DOUBLED_POEM, "The poem's second half repeats its first."))


def _warnings(poems: Sequence[Poem]) -> list[str]:
    seen: dict[str, Poem] = {}
    for poem in poems:
        if (first := seen.setdefault(fingerprint(poem.lines), poem)) is not poem:
            poem.problems.append(Problem(DOUBLED_POEM, f"The same text is in the file already, as {first.id}."))
    stanzas = [stanza for poem in poems for stanza in poem.stanzas]
    faults = Counter(problem.code for poem in poems for problem in poem.problems)
    faults.update(problem.code for stanza in stanzas for problem in stanza.problems)
    faults[_UNDECODED] = sum("\ufffd" in line for stanza in stanzas for line in stanza.lines)
    return summary(faults)


def summary(faults: Mapping[str, int]) -> list[str]:
    """A warning for each kind of problem, given the count for each code."""
    return [f"{what}: {faults[code]:,}." for code, what in _FAULTS.items() if faults.get(code)]
