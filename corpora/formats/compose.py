"""Group paragraphs into poems, for plain text, web pages and Word files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from corpora.formats import editorial
from corpora.formats import paragraphs as looks
from corpora.formats.base import Document, ReadError, ReadOptions
from corpora.formats.decoding import tidy
from corpora.formats.paragraphs import Paragraph
from corpora.formats.raw_poems import DOUBTFUL_VERSE, Block, RawPoem, build_poems, check_size, year_in
from corpora.formats.regroup import regroup, without_letters
from corpora.verse import Problem, end_word
from corpora.verse.sounds import rhymes

_SUBTITLE = re.compile(
    r"\(.*\)|(?:[Ff]or|[Ff]ür|[Pp]our|to|an|à|after|nach) [A-ZÄÖÜÉ].{0,40}|[AÀ] M(?:\.|me|lle|adame|onsieur) .*"
)
_CLOSING = re.compile(r"(?i)\W*(?:the end|finis|fin|ende)\W*")
_GOES_ON = re.compile(r"(?:And|But|Or|Nor|Yet|Then|Till|Und|Doch|Aber|Denn|Dann|Oder|Et|Mais|Puis|Car) ")
_SONNET = 14
# So many blank lines part poems, not stanzas.
_WIDE_GAP = 3


@dataclass(slots=True)
class _Composer:
    """`facts` is what the file says of all its poems; `marked` that the format names its own headings."""

    facts: RawPoem
    marked: bool
    keep_all: bool
    raw_poems: list[RawPoem] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)
    section: str = ""
    cycle: str = ""
    skipping: bool = False

    @property
    def poem(self) -> RawPoem:
        return self.raw_poems[-1]

    @property
    def before_verse(self) -> bool:
        return len(self.raw_poems) == 1 and not self.poem.blocks

    def begin(self, title: str | None) -> None:
        if self.raw_poems and not self.poem.blocks:
            self.poem.title = title
        else:
            self.raw_poems.append(replace(self.facts, blocks=[], title=title, problems=[], extra={}))

    def credit(self, author: str) -> None:
        self.poem.year = self.poem.year or (None if re.search(r"\d{4} ?[-–] ?\d", author) else year_in(author))
        self.poem.author = re.sub(r"[ ,]*\(?\d{4}.*", "", author)
        if self.poem.author.casefold() == (self.facts.author or "").casefold():
            self.poem.author = self.facts.author
        elif len(self.raw_poems) == 1 and not self.facts.author:
            self.facts.author = self.poem.author

    def heading(self, text: str, *, numbers_are_poems: bool) -> None:
        text = editorial.unemphasised(text)
        if self.skipping and text.casefold().strip(".") in ("page", "seite"):
            return
        self.skipping = editorial.APPARATUS.fullmatch(text) is not None
        known = text.casefold() == (self.facts.author or "").casefold()
        if self.skipping or known:
            return
        if not self.poem.blocks and self.poem.title and (author := looks.byline(text)):
            self.credit(author)
        elif looks.is_number(text):
            if numbers_are_poems:
                self.begin(f"{self.cycle} {text}".strip())
        elif looks.is_part(text):
            self.section = text
        else:
            title, by, author = text.rpartition(" by ")
            named = by and len(author.split()) > 1 and looks.is_name(author) and title.endswith((",", '"', "”"))
            self.cycle = title.strip(',"“”') if named else text
            self.begin(self.cycle or None)
            if named:
                self.credit(author)
            if dated := re.search(r"\((1\d{3}|20\d\d)\)$", text):
                self.poem.year = int(dated[1])

    def note(self, line: str) -> bool:
        """Take a line that tells about the poem rather than belonging to it."""
        if fact := looks.FACT.fullmatch(line):
            if fact[1]:
                self.begin(fact[5])
            elif fact[2]:
                if self.poem.blocks:
                    self.begin(None)
                self.credit(fact[5])
            elif fact[3]:
                self.poem.year = year_in(fact[5])
            else:
                self.poem.language = fact[5]
        elif author := looks.byline(line, signed=bool(self.poem.blocks) or not self.poem.title):
            self.credit(author)
        elif looks.is_date(line):
            self.poem.year = year_in(line)
        elif self.poem.title and not self.poem.blocks and _SUBTITLE.fullmatch(line) and not looks.is_marker(line):
            self.poem.extra["subtitle"] = line
        elif looks.is_marker(line):
            self.section = looks.section_of(line)
        else:
            return _CLOSING.fullmatch(line) is not None and (line.isupper() or looks.is_capitalised(line))
        return True

    def verse(self, paragraph: Paragraph, scheme: str | None = None, *, doubtful: bool = False) -> None:
        lines = paragraph.lines
        aside = self.skipping or (not paragraph.verse and looks.is_prose(lines))
        if aside and not self.keep_all:
            self.left_out.append(lines[0])
            return
        block = Block(lines, scheme, paragraph.at, extra={"section": self.section} if self.section else {})
        if aside or doubtful or (not paragraph.verse and looks.may_be_prose(lines)):
            block.problems.append(Problem(DOUBTFUL_VERSE, "This may be a heading, a note or prose rather than verse."))
        self.poem.blocks.append(block)
        self.section = ""


def compose(document: Document, paragraphs: Sequence[Paragraph], facts: RawPoem, options: ReadOptions) -> Document:
    for paragraph in paragraphs:
        check_size(
            document.name, paragraph.lines[:1] if looks.is_prose(paragraph.lines[:1]) else paragraph.lines, paragraph.at
        )
    paragraphs, notes = editorial.without_notes(paragraphs) if options.repair else (paragraphs, [])
    parts = regroup(paragraphs)
    composer = _Composer(facts, any(part.heading for part in parts), keep_all=not options.repair, left_out=notes)
    stanzas = [part.lines for part in parts if len(part.lines) > 1]
    shouting = 2 * sum(lines[-1].isupper() for lines in stanzas) >= len(stanzas)
    composer.begin(facts.title)
    numbers_are_poems = _numbers_are_poems(parts)
    spacious = sum(part.gap > 1 and len(part.lines) == 1 for part in parts[1:]) > 1
    for i, part in enumerate(parts):
        lines, scheme = without_letters(part.lines)
        part, last = replace(part, lines=lines), i == len(parts) - 1
        if part.heading and not (looks.is_marker(lines[0]) or looks.FACT.fullmatch(lines[0])):
            composer.heading(" ".join(lines), numbers_are_poems=numbers_are_poems)
        elif len(lines) == 1:
            _single(composer, parts, i, numbers_are_poems=numbers_are_poems, spacious=spacious)
        elif (not (shouting or scheme or last) and _display(composer, part)) or _front_matter(
            composer, part, last=last
        ):
            continue
        elif spacious and not (scheme or composer.marked) and _is_long_title(part, parts[i + 1 : i + 2]):
            composer.unsure.append(lines[0])
            composer.heading(" ".join(lines), numbers_are_poems=False)
        else:
            composer.verse(part, scheme)
    if composer.left_out:
        if not any(raw_poem.blocks for raw_poem in composer.raw_poems):
            raise ReadError(document.name, "Only prose was found; switch repairs off to read it as verse.")
        document.warnings.append(_listed("Blocks left out as not verse", composer.left_out))
    if composer.unsure:
        document.warnings.append(_listed("Lines taken for titles that may be verse", composer.unsure))
    return build_poems(document, composer.raw_poems, options)


def _listed(what: str, lines: Sequence[str]) -> str:
    starts = "; ".join(f"“{line[:40]}”" for line in lines[:3])
    return f"{what}: {len(lines):,}, beginning with {starts}."


def _display(composer: _Composer, part: Paragraph) -> bool:
    """Lines in capitals, among verse that is not: a publisher's imprint, or a long title."""
    if composer.keep_all or part.verse or not editorial.is_capitals_block(part.lines):
        return False
    if composer.before_verse and composer.poem.title and len(part.lines) > 2 and looks.is_date(part.lines[-1]):
        composer.poem.year = composer.facts.year = year_in(part.lines[-1])
        composer.left_out.append(part.lines[0])
    elif composer.before_verse and composer.marked:
        composer.left_out.append(part.lines[0])
    elif composer.before_verse or (part.gap > 1 and not composer.marked and len(part.lines) <= 3):
        composer.heading(" ".join(part.lines), numbers_are_poems=False)
    else:
        return False
    return True


def _numbers_are_poems(parts: Sequence[Paragraph]) -> bool:
    """Tell whether numbers begin poems. Those that each stand over one short block count stanzas."""
    sections: list[list[int]] = []
    counting = False
    for part in parts:
        if len(part.lines) == 1 or part.heading:
            if counting := looks.is_number(tidy(part.lines[0])):
                sections.append([])
        elif counting:
            sections[-1].append(len(part.lines))
    sections = [section for section in sections if section]
    return bool(sections) and (median(map(len, sections)) > 1 or median(map(sum, sections)) >= _SONNET)


def _front_matter(composer: _Composer, part: Paragraph, *, last: bool) -> bool:
    """A title with its author, subtitle or date on the next line."""
    lines = part.lines
    if last or len(lines) > 3 or composer.marked or (composer.poem.blocks and part.gap < 2) or part.verse:
        return False
    if re.fullmatch(r"\S+ \(\d{4}\)", lines[1]) and looks.is_name(lines[0]) and " " in lines[0]:
        # The author stands over a title with its year.
        lines = [lines[1], lines[0], *lines[2:]]
    named = looks.is_name(lines[1]) and len(lines[1].split()) > 1 and not lines[1].isupper()
    dated = [line for line in lines[1:] if looks.is_date(line)]
    plain = not any(line.endswith(tuple(",;:!?")) for line in lines) and len(lines[0]) < 60
    shouted = all(line.isupper() for line in lines) and part.gap > 1
    if not plain or not (shouted or len(dated) + named == len(lines) - 1):
        return False
    composer.heading(" ".join(lines) if shouted else lines[0], numbers_are_poems=False)
    if named:
        composer.credit(lines[1])
    composer.poem.year = year_in("".join(dated)) or composer.poem.year
    return True


def _is_long_title(part: Paragraph, following: Sequence[Paragraph]) -> bool:
    """Two or three unrhymed lines where a poem begins, of which one is much shorter than the verse under them."""
    if part.gap < _WIDE_GAP or not following or following[0].gap >= part.gap or len(part.lines) > 3:
        return False
    under = following[0].lines
    short = min(map(len, part.lines)) < 0.6 * min(map(len, under))
    unlike = len(under) > 1 and len(under) != len(part.lines)
    return short and unlike and looks.could_be_title(part.lines[-1]) and not editorial.has_rhyme(part.lines)


def _single(
    composer: _Composer, parts: Sequence[Paragraph], i: int, *, numbers_are_poems: bool, spacious: bool
) -> None:
    """A line on its own: a title, a fact, a speaker's label, or a stanza of one line."""
    part, poem = parts[i], composer.poem
    line = tidy(part.lines[0])
    plain = editorial.unemphasised(line)
    apparatus = editorial.APPARATUS.fullmatch(line) and (line.isupper() or line.endswith(":") or part.gap > 1)
    if looks.is_number(line) or looks.is_part(line) or (apparatus and not part.verse):
        composer.heading(line, numbers_are_poems=numbers_are_poems or part.gap >= _WIDE_GAP)
    elif composer.note(plain):
        return
    elif plain != line and poem.title and not poem.blocks and part.gap < 2 and len(line) < 60:
        poem.extra["subtitle"] = plain
    elif i and looks.is_marker(parts[i - 1].lines[0]):
        composer.verse(part)
    elif _is_author(line, composer):
        composer.credit(line)
    elif i + 1 < len(parts) and not (composer.marked and poem.title) and _is_title(parts, i, poem, spacious=spacious):
        if poem.blocks and part.gap < 2 and not line.isupper() and not looks.is_capitalised(line):
            composer.unsure.append(line)
        composer.heading(line, numbers_are_poems=numbers_are_poems)
    elif line.isupper() and len(line) < 40 and i + 1 < len(parts) and line[-1] not in "!?," and not composer.keep_all:
        composer.section = line
    else:
        outside = (not poem.blocks and len(parts) > 1) or (i + 1 == len(parts) > 1 and looks.is_name(line))
        composer.verse(replace(part, lines=[line]), doubtful=outside and not part.verse)


def _is_author(line: str, composer: _Composer) -> bool:
    """A name with the years of a life, or one under the first title."""
    if looks.is_name(line) and re.search(r"\(\d{4} ?[-–] ?\d{4}\)$", line):
        return True
    if composer.poem.blocks or not composer.poem.title:
        return False
    known = composer.facts.author
    if known:
        return line.casefold() == known.casefold()
    article = re.match("(?i)(?:the|a|an|der|die|das|eine?|le|la|les|to|im|am|à|au|on|in|for) ", line)
    return (
        len(composer.raw_poems) == 1
        and len(line.split()) > 1
        and looks.is_name(line)
        and not article
        and not line.isupper()
    )


def _is_title(parts: Sequence[Paragraph], i: int, poem: RawPoem, *, spacious: bool) -> bool:
    part = parts[i]
    line = tidy(part.lines[0])
    if not looks.could_be_title(line):
        return False
    if not poem.blocks:
        return i == 0 or not poem.title or part.gap > 1 or line.isupper() or looks.is_capitalised(line)
    if spacious or part.gap > max(parts[i - 1].gap, 1):
        return part.gap > 1
    # With even spacing, only a poem that has a title makes one likely for the next.
    finished = not poem.blocks[-1].lines[-1].endswith((",", ";", ":"))
    brief = len(line.split()) <= 6 and line[0].isupper() and line[-1] not in ".!?:"
    if line.endswith(".") and (poem.title or "").endswith("."):
        # Where titles have a stop, only its length tells one from a verse.
        brief = line[0].isupper() and len(line) < 0.8 * median(map(len, poem.blocks[-1].lines))
    styled = line.isupper() or (looks.is_capitalised(line) and line[-1] not in "!?:")
    repeated = any(block.lines == [line] for block in poem.blocks)
    return finished and not repeated and (styled or (brief and _is_like_title(parts, i, poem)))


def _is_like_title(parts: Sequence[Paragraph], i: int, poem: RawPoem) -> bool:
    """Of a short line in sentence case: not if the last title was in capitals, or if it goes on, returns or rhymes."""
    line = tidy(parts[i].lines[0])
    if not poem.title or (poem.title.isupper() and not looks.is_number(poem.title)) or _GOES_ON.match(line):
        return False
    if any(part.lines == parts[i].lines for part in parts[i + 1 : i + 9]):
        return False
    word = end_word(line)
    near = [end_word(other) for other in (*poem.blocks[-1].lines[-2:], *parts[i + 1].lines[:1])]
    return not any(rhymes(word, other) and word.lower() != other.lower() for other in near)
