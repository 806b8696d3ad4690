"""Build poems from a book's blocks and their roles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from corpora.formats import raw_poems
from corpora.formats.base import Document, Passage, ReadError, ReadOptions
from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Book, Role
from corpora.formats.book.credits import book_author
from corpora.formats.raw_poems import DOUBTFUL_VERSE, RawPoem, build_poems, check_size, year_in
from corpora.verse import Poem, Problem, YearOf

_LEFT_OUT = (Role.PROSE, Role.NOTE, Role.EPIGRAPH, Role.QUOTATION, Role.MATTER, Role.IMPRINT)
_LETTERED = re.compile(r"(.*?\S)(?:(?:\t| {2,})\s*[(\[]?| [(\[])([A-Za-z-]|[a-z][\d'])[)\]]?")
# Under this key a stanza carries its block's id through `build_poems`, which may drop stanzas and poems.
_BLOCK = "_block"
_DOUBTS = {
    Role.TITLE: "Lines taken for titles that may be verse",
    Role.AUTHOR: "Lines taken for poets' names that may be something else",
    Role.GROUP_AUTHOR: "Lines taken for poets' names that may be something else",
    Role.PART: "Headings taken for parts of a poem that may begin poems of their own",
    Role.EPIGRAPH: "Verse left out as an epigraph or a quotation that may belong to a poem",
    Role.QUOTATION: "Verse left out as an epigraph or a quotation that may belong to a poem",
}


@dataclass(slots=True)
class _Draft:
    """A poem's blocks, with the heading and the poet's name that it stands under."""

    blocks: list[Block] = field(default_factory=list)
    heading: Block | None = None
    poet: str | None = None

    def first(self, role: Role) -> str | None:
        return next((_value(block) for block in self.blocks if block.role is role), None)


def build(document: Document, book: Book, options: ReadOptions) -> Document:
    """Give the document the book's poems, and warnings of what was left out or is unsure."""
    kept = (Role.VERSE,) if options.repair else (Role.VERSE, *_LEFT_OUT)
    every_draft = _drafts(book.blocks)
    drafts = [draft for draft in every_draft if any(block.role in kept for block in draft.blocks)]
    left_out = [block for block in book.blocks if block.role in _LEFT_OUT and block.role not in kept]
    if left_out and not drafts:
        for block in left_out:
            check_size(document.name, block.lines, block.at)
        raise ReadError(document.name, "Only prose was found; switch repairs off to read it as verse.")
    document.licence = book.licence
    document.warnings += _warnings(book, left_out)
    facts = _facts(book, drafts)
    titled = {draft.heading for draft in drafts if draft.first(Role.NUMBER) and draft.first(Role.TITLE)}
    poems = []
    for draft in drafts:
        poem = replace(facts, blocks=_stanzas(draft.blocks, kept), problems=[], extra=dict(facts.extra))
        cycle = draft.heading.text if draft.heading and draft.heading not in titled else ""
        _name(poem, draft, "" if cycle.casefold() == (book.facts.title or "").casefold() else cycle)
        _date(poem, draft)
        _spread_scheme(poem)
        poem.language = draft.first(Role.LANGUAGE) or poem.language
        poems.append(poem)
    build_poems(document, poems, options)
    document.author = facts.author
    document.passages = _passages(every_draft, list(document.poems), facts.author)
    return document


def _passages(drafts: Sequence[_Draft], poems: Sequence[Poem], book_poet: str | None) -> list[list[Passage]]:
    """Return each poem's blocks as passages. Blocks that are in no poem go with the next one, or else the last."""
    places = {
        stanza.extra.pop(_BLOCK, None): (poem, number) for poem in poems for number, stanza in enumerate(poem.stanzas)
    }
    looks: dict[object, int] = {}
    found: dict[int, list[Passage]] = {}
    waiting: list[Passage] = []
    for draft in drafts:
        own = []
        for block in draft.blocks:
            # Plain text shows by indentation what other files show by a style.
            look = looks.setdefault((block.appearance, min(block.indent, 12) // 4), len(looks))
            role = Role.NOTE if block.role in (None, Role.VERSE) else block.role
            passage = Passage(block.texts, str(role), look=look, rank=block.rank, unsure=block.unsure)
            if id(block) in places:
                poem, passage.stanza = places[id(block)]
                passage.role, passage.lines = Role.VERSE, poem.stanzas[passage.stanza].lines
            elif block.role is Role.GROUP_AUTHOR:
                passage.value = _known_as(_value(block), book_poet)
            own.append(passage)
        waiting += own
        if any(passage.stanza is not None for passage in own):
            own[0].starts = True
            _credit(own, poem)
            found[id(poem)], waiting = waiting, []
    passages = [found.get(id(poem), []) for poem in poems]
    passages[-1] += waiting
    return passages


def _credit(passages: Sequence[Passage], poem: Poem) -> None:
    """Note the poem's title and author on the passages that they were taken from."""
    first = {passage.role: passage for passage in reversed(passages)}
    if title := first.get(Role.TITLE) or first.get(Role.NUMBER):
        title.value = poem.title or ""
    if author := first.get(Role.AUTHOR):
        author.value = poem.author or ""


def _drafts(blocks: Sequence[Block]) -> list[_Draft]:
    drafts, heading, poet = [_Draft()], None, None
    for block in blocks:
        if block.starts:
            drafts.append(_Draft([], heading, poet))
        if block.role is Role.HEADING and not wording.is_number(block.text):
            heading = block
        elif block.role is Role.GROUP_AUTHOR:
            poet = _value(block)
        drafts[-1].blocks.append(block)
    return drafts


def _value(block: Block) -> str:
    fact = wording.FACT.fullmatch(block.text)
    return fact["value"] if fact else block.text


def _facts(book: Book, drafts: Sequence[_Draft]) -> RawPoem:
    """Return what holds for every poem that does not say otherwise."""
    facts = replace(book.facts, author=book_author(book))
    if len(drafts) > 1:
        facts.title = None
        if 2 * sum(draft.first(Role.AUTHOR) is not None for draft in drafts) > len(drafts):
            # The name on an anthology is its editor's.
            poets = {poet_in(name).casefold() for draft in drafts if (name := draft.first(Role.AUTHOR))}
            facts.author = facts.author if len(poets) == 1 else None
    for block in book.blocks:
        if block.role is Role.VERSE:
            break
        if block.role is Role.LANGUAGE:
            facts.language = _value(block)
        elif block.role is Role.IMPRINT and not facts.year and len(set(re.findall(r"\d{4}", block.text))) == 1:
            facts.year, facts.year_of = year_in(block.text), YearOf.EDITION
    return facts


def _name(poem: RawPoem, draft: _Draft, cycle: str) -> None:
    """Set the title and the author. A poem that has only a number is called after its cycle."""
    title, number = draft.first(Role.TITLE), draft.first(Role.NUMBER)
    poet = draft.first(Role.AUTHOR) or draft.poet
    title = title and re.sub(r"(?<=\S) ?[(\[](?:\d|[A-Z*])[)\]]$|\*$", "", title)
    poem.title = title or (f"{cycle} {number}".strip() if number else poem.title)
    if poet:
        poem.author = _known_as(poet, poem.author)
    if subtitle := draft.first(Role.SUBTITLE):
        poem.extra["subtitle"] = subtitle


def _known_as(line: str, book_poet: str | None) -> str:
    """Return the name in the line, in the book's spelling if it is the book's poet."""
    name = poet_in(line)
    return book_poet if book_poet and name.casefold().rstrip(".") == book_poet.casefold() else name


def poet_in(line: str) -> str:
    """Return the name in a byline or a signature, without its dates."""
    return re.sub(r"[ ,]*[(\[]?(?:c\. ?|\* ?)?\d{4}.*", "", names.byline(line) or re.sub(r"^\((.*)\)$", r"\1", line))


def _date(poem: RawPoem, draft: _Draft) -> None:
    """Set the year from a dateline, the title or the byline. The years of a life are not a poem's."""
    dates = [block.text for block in draft.blocks if block.role is Role.DATE]
    in_title = re.findall(r"\(\d{4}\)$", poem.title or "")
    in_byline = re.findall(r"(?:\(|, )\d{4}\)?\.?$", draft.first(Role.AUTHOR) or "")
    for text in (*dates, *in_title, *in_byline):
        if not names.has_life(text) and (year := year_in(text)):
            dateline = re.search(r"[^\W\d_]", text) and not wording.FACT.fullmatch(text)
            written = YearOf.WRITING if wording.WRITTEN.match(text) or dateline else None
            poem.year, poem.year_of = year, YearOf.FIRST_PRINT if wording.FIRST_PRINTED.match(text) else written
            return


def _stanzas(blocks: Sequence[Block], kept: Sequence[Role]) -> list[raw_poems.Block]:
    stanzas: list[raw_poems.Block] = []
    section, scheme = "", None
    for block in blocks:
        if block.role is Role.PART and not wording.is_number(block.text):
            section = wording.section_of(block.text)
        elif block.role is Role.SCHEME:
            scheme = wording.scheme_letters(block.text)
            if stanzas and not block.gap and not stanzas[-1].scheme and len(stanzas[-1].lines) == len(scheme):
                stanzas[-1].scheme, scheme = scheme, None
        elif block.role in kept:
            lines, letters = _without_letters(block)
            stanza = raw_poems.Block(lines, letters or scheme, block.at, extra={"section": section} if section else {})
            stanza.extra[_BLOCK] = id(block)
            if block.role is not Role.VERSE or block.unsure or (not block.look.hint and wording.may_be_prose(lines)):
                stanza.problems.append(
                    Problem(DOUBTFUL_VERSE, "This may be a heading, a note or prose rather than verse.")
                )
            stanzas.append(stanza)
            section, scheme = "", None
    return stanzas


def _without_letters(block: Block) -> tuple[list[str], str | None]:
    """Lines with a rhyme letter typed after each are an annotated stanza."""
    found = [_LETTERED.fullmatch(line.strip()) if len(line) < 300 else None for line in block.lines]
    if len(found) > 1 and all(found):
        return [item[1] for item in found if item], " ".join(item[2] for item in found if item)
    return block.texts, None


def _spread_scheme(poem: RawPoem) -> None:
    """A scheme above the first stanza that has a letter for each of the poem's lines is the whole poem's."""
    first, *rest = poem.blocks
    letters = first.scheme or ""
    lines = sum(len(stanza.lines) for stanza in poem.blocks)
    if rest and letters.isalpha() and len(letters) == lines and not any(stanza.scheme for stanza in rest):
        poem.scheme = letters
        for stanza in poem.blocks:
            stanza.scheme, letters = letters[: len(stanza.lines)], letters[len(stanza.lines) :]


def _warnings(book: Book, left_out: Sequence[Block]) -> list[str]:
    found = {"Blocks left out as not verse": list(left_out)}
    for block in book.blocks:
        if block.unsure and block.role in _DOUBTS:
            found.setdefault(_DOUBTS[block.role], []).append(block)
    warnings = [_listed(what, blocks) for what, blocks in found.items() if blocks]
    if book.columns_left_out:
        warnings.append(f"Columns of a table beside the verse, left out: {book.columns_left_out}.")
    return warnings


def _listed(what: str, blocks: Sequence[Block]) -> str:
    starts = "; ".join(f"“{block.texts[0][:40]}”" for block in blocks[:3])
    return f"{what}: {len(blocks):,}, beginning with {starts}."
