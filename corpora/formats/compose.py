"""Poems out of paragraphs, for plain text, web pages and Word files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from corpora.formats import paragraphs as looks
from corpora.formats.base import Document, ReadError, ReadOptions
from corpora.formats.decoding import tidy
from corpora.formats.drafts import DOUBTFUL_VERSE, Block, Draft, check_size, finish, year_in
from corpora.formats.paragraphs import Paragraph
from corpora.verse import Problem, end_word

_FACT = re.compile(
    r"(?i)(?:(title|titel|titre)|(author|autor|auteur|artist|poet)|(year|jahr|date)|(language|sprache)) ?: ?(.+)"
)
_APPARATUS = re.compile(
    r"(?i)\W*(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|index(?: of .*)?|footnotes|fußnoten"
    r"|anmerkungen|references|bibliography|transcriber.?s notes?|list of illustrations)\W*"
)
_SUBTITLE = re.compile(r"\(.*\)|(?:[Ff]or|[Ff]ür|[Pp]our|to|an|à|after|nach) [A-ZÄÖÜÉ].{0,40}")
_CLOSING = re.compile(r"(?i)\W*(?:the end|finis|fin|ende)\W*")
_DATE = re.compile(r"\W*(?:[^\W\d]+\.?,? |\d{1,2}\.? ){0,3}(?:1\d{3}|20\d\d)(?:[-–/]\d{2,4})?\W*")
_LETTERED = re.compile(r"(.*?\S)(?:(?:\t| {2,})\s*[(\[]?| [(\[])([A-Za-z-]|[a-z]\d)[)\]]?")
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
        if fact := _FACT.fullmatch(line):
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
        elif _DATE.fullmatch(line):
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
    parts = [part for paragraph in _single_spaced(paragraphs) for part in _divided(paragraph)]
    composer = _Composer(facts, any(part.heading for part in parts), keep_all=not options.repair)
    composer.begin(facts.title)
    numbers_are_poems = _numbers_are_poems(parts)
    spacious = sum(part.gap > 1 and len(part.lines) == 1 for part in parts[1:]) > 1
    for i, part in enumerate(parts):
        lines, scheme = _without_letters(part.lines)
        part = replace(part, lines=lines)
        if part.heading and not (looks.is_marker(lines[0]) or _FACT.fullmatch(lines[0])):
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


def _single_spaced(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Where every line is followed by a blank one, only the wider gaps part stanzas."""
    plain = [item for item in paragraphs if not item.heading]
    singles = sum(len(item.lines) == 1 and len(item.lines[0]) <= 160 for item in plain)
    if singles < 4 or singles < 0.9 * len(plain):
        return list(paragraphs)
    least = min(item.gap for item in plain[1:])
    merged: list[Paragraph] = []
    for item in paragraphs:
        if merged and item.gap <= least and not item.heading and not merged[-1].heading:
            merged[-1].lines += item.lines
        else:
            merged.append(replace(item, lines=list(item.lines), gap=max(item.gap // (least + 1), 1)))
    return merged


def _divided(paragraph: Paragraph) -> Iterator[Paragraph]:
    """Set apart what stands among the lines with no blank line around it: markers, numbers, a title in capitals."""
    lines = [line for line in paragraph.lines if tidy(line)]
    texts = [tidy(line) for line in lines]
    start = 0
    for i, text in enumerate([] if paragraph.heading else texts):
        top = i == start and i + 1 < len(texts)
        shouted = top and i == 0 and text.isupper() and not any(other.isupper() for other in texts[1:])
        titled = shouted and len(texts) > 2 and len(text) > 2 and looks.could_be_title(text) and text[-1] not in "!?:"
        credited = top and i == 0 and looks.could_be_title(text) and looks.byline(texts[1]) and texts[1][0] in "bBv"
        signed = 0 < i == len(texts) - 1 and text[0] in "—–~-" and looks.byline(text)
        follows = top and (looks.is_number(text) or looks.is_part(text) or _FACT.fullmatch(text))
        if looks.is_marker(text) or titled or credited or signed or follows or (i == start == 1 and looks.byline(text)):
            if i > start:
                yield replace(paragraph, lines=lines[start:i], gap=1 if start else paragraph.gap)
            yield replace(paragraph, lines=[text], gap=1 if i else paragraph.gap)
            start = i + 1
    if any(end_word(text) or looks.is_number(text) or _DATE.fullmatch(text) for text in texts[start:]):
        rest = texts[start:] if len(texts) - start == 1 else lines[start:]
        yield replace(paragraph, lines=rest, gap=1 if start else paragraph.gap)


def _without_letters(lines: Sequence[str]) -> tuple[list[str], str | None]:
    """Lines with a rhyme letter typed after each are an annotated stanza."""
    found = [_LETTERED.fullmatch(line.strip()) if len(line) < 300 else None for line in lines]
    if len(lines) > 1 and all(found):
        return [tidy(item[1]) for item in found if item], " ".join(item[2] for item in found if item)
    return [tidy(line) for line in lines], None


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
    dated = [line for line in lines[1:] if _DATE.fullmatch(line)]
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
    elif not poem.blocks and poem.title and _is_author(line, poem.title, composer):
        composer.credit(line)
    elif i + 1 < len(parts) and not (composer.marked and poem.title) and _is_title(parts, i, poem, spacious=spacious):
        composer.heading(line, numbers_are_poems=numbers_are_poems)
    elif line.isupper() and len(line) < 40 and i + 1 < len(parts) and line[-1] not in "!?," and not composer.keep_all:
        composer.section = line
    else:
        outside = (not poem.blocks and len(parts) > 1) or (i + 1 == len(parts) > 1 and looks.is_name(line))
        composer.verse(replace(part, lines=[line]), doubtful=outside)


def _is_author(line: str, title: str, composer: _Composer) -> bool:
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
