"""Poems out of paragraphs, for plain text, web pages and Word files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from corpora.formats import paragraphs as looks
from corpora.formats.base import Document, ReadError, ReadOptions
from corpora.formats.decoding import tidy
from corpora.formats.drafts import DOUBTFUL_VERSE, Block, Draft, check_size, finish, year_in
from corpora.formats.paragraphs import Paragraph
from corpora.formats.regroup import regroup, without_letters
from corpora.verse import Problem

_APPARATUS = re.compile(
    r"(?i)\W*(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|index(?: of .*)?|footnotes|fußnoten"
    r"|anmerkungen|references|bibliography|transcriber.?s notes?|list of illustrations)\W*"
)
_SUBTITLE = re.compile(r"\(.*\)|(?:[Ff]or|[Ff]ür|[Pp]our|to|an|à|after|nach) [A-ZÄÖÜÉ].{0,40}")
_CLOSING = re.compile(r"(?i)\W*(?:the end|finis|fin|ende)\W*")
_SONNET = 14


@dataclass(slots=True)
class _Composer:
    """`facts` is what the file says of all its poems; `marked` that the format names its own headings."""

    facts: Draft
    marked: bool
    keep_all: bool
    drafts: list[Draft] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    section: str = ""
    cycle: str = ""
    skipping: bool = False

    @property
    def poem(self) -> Draft:
        return self.drafts[-1]

    def begin(self, title: str | None) -> None:
        if self.drafts and not self.poem.blocks:
            self.poem.title = title
        else:
            self.drafts.append(replace(self.facts, blocks=[], title=title, problems=[], extra={}))

    def credit(self, author: str) -> None:
        self.poem.year = self.poem.year or (None if re.search(r"\d{4} ?[-–] ?\d", author) else year_in(author))
        self.poem.author = re.sub(r"[ ,]*\(?\d{4}.*", "", author)
        if len(self.drafts) == 1 and not self.facts.author:
            self.facts.author = self.poem.author

    def heading(self, text: str, *, numbers_are_poems: bool) -> None:
        self.skipping = _APPARATUS.fullmatch(text) is not None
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
            self.section = line.strip("[]():")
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


def compose(document: Document, paragraphs: Sequence[Paragraph], facts: Draft, options: ReadOptions) -> Document:
    for paragraph in paragraphs:
        check_size(
            document.name, paragraph.lines[:1] if looks.is_prose(paragraph.lines[:1]) else paragraph.lines, paragraph.at
        )
    parts = regroup(paragraphs)
    composer = _Composer(facts, any(part.heading for part in parts), keep_all=not options.repair)
    composer.begin(facts.title)
    numbers_are_poems = _numbers_are_poems(parts)
    spacious = sum(part.gap > 1 and len(part.lines) == 1 for part in parts[1:]) > 1
    for i, part in enumerate(parts):
        lines, scheme = without_letters(part.lines)
        part = replace(part, lines=lines)
        if part.heading and not (looks.is_marker(lines[0]) or looks.FACT.fullmatch(lines[0])):
            composer.heading(" ".join(lines), numbers_are_poems=numbers_are_poems)
        elif len(lines) == 1:
            _single(composer, parts, i, numbers_are_poems=numbers_are_poems, spacious=spacious)
        elif not _front_matter(composer, part, last=i == len(parts) - 1):
            composer.verse(part, scheme)
    if composer.left_out:
        if not any(draft.blocks for draft in composer.drafts):
            raise ReadError(document.name, "Only prose was found; switch repairs off to read it as verse.")
        starts = "; ".join(f"“{line[:40]}”" for line in composer.left_out[:3])
        document.warnings.append(f"Blocks left out as not verse: {len(composer.left_out):,}, beginning with {starts}.")
    return finish(document, composer.drafts, options)


def _numbers_are_poems(parts: Sequence[Paragraph]) -> bool:
    """Numbers that each stand over one short block count stanzas."""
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


def _single(
    composer: _Composer, parts: Sequence[Paragraph], i: int, *, numbers_are_poems: bool, spacious: bool
) -> None:
    """A line on its own: a title, a fact, a speaker's label, or a stanza of one line."""
    part, poem = parts[i], composer.poem
    line = tidy(part.lines[0])
    if looks.is_number(line) or looks.is_part(line):
        composer.heading(line, numbers_are_poems=numbers_are_poems)
    elif composer.note(line):
        return
    elif i and looks.is_marker(parts[i - 1].lines[0]):
        composer.verse(part)
    elif _is_author(line, composer):
        composer.credit(line)
    elif i + 1 < len(parts) and not (composer.marked and poem.title) and _is_title(parts, i, poem, spacious=spacious):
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
    article = line.split()[0].lower() in ("the", "a", "an", "der", "die", "das", "ein", "eine", "le", "la", "to", "im")
    return (
        len(composer.drafts) == 1
        and len(line.split()) > 1
        and looks.is_name(line)
        and not article
        and not line.isupper()
    )


def _is_title(parts: Sequence[Paragraph], i: int, poem: Draft, *, spacious: bool) -> bool:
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
    styled = line.isupper() or (looks.is_capitalised(line) and line[-1] not in "!?:")
    repeated = any(block.lines == [line] for block in poem.blocks)
    return finished and not repeated and len(parts[i + 1].lines) > 0 and (styled or (brief and bool(poem.title)))
