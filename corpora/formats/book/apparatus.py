"""Find what an edition adds to its poems: title pages, contents, prefaces, notes, epigraphs and quotations."""

import re
from collections.abc import Sequence
from itertools import groupby

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Role
from corpora.formats.book.kinds import HEADED, WIDE

_CONTENTS = re.compile(
    r"(?i)\W*(?:(?:table of )?contents(?: of .*)?|inhalt(?:s-?verzeichnis)?|table(?: des matières)?|sommaire|[ií]ndice"
    r"|inhoud|list of (?:illustrations|poems|titles))\W*"
)
_BACK = re.compile(
    r"(?i)\W*(?:(?:alphabetical )?index(?: (?:of|to) .*)?|(?:[\w’']+[’']s |end|foot|explanatory )?notes(?: (?:to|on) the .*)?"
    r"|footnote|fu(?:ß|ss)noten|anmerkungen(?: zur .*)?|erläuterungen|register|einzelnachweise|notas|references|bibliography"
    r"|transcriber.?s.? notes?|errata|corrections(?: to .*)?|glossa(?:ry|r|ire)|colophon|impressum|variant(?:s|es|en)"
    r"|advertisements|(?:books |works )?by the same (?:author|writer)|du même auteur|about th(?:e|is) (?:author|poe[mt]))\W*"
)
_PREFACE = re.compile(
    r"(?i)\W*(?:\S+ )?(?:pr[eé]fa[cz]\w+|introduc\w+|foreword|afterword|dedication|note|memoir|summary|argument"
    r"|advertisement|acknowledge?ments?|appendix|vorwort|vorrede|einleitung|nachwort|widmung|avant-propos|pr[óo]logo)\b.{0,40}"
)
_CLOSING = re.compile(r"(?i)\W*(?:the end|finis|fin|fine|ende|end of (?:vol|book|part|the \w+ (?:vol|book|part)).*)\W*")
_CAPTION = re.compile(r"\[(?:Footnote|Illustration|Sidenote|Fußnote|Anmerkung|Abbildung|Note|Picture|Transcriber)\b")
_SOURCE = re.compile(r"(?i)\(?(?:quelle|source|aus|from|fuente) ?: .*(?:\d{4}|www\.|https?:)|(?:https?://|www\.)\S+$")
_HELPER = re.compile(
    r"(?i)\W*(?:(?:edited|selected|illustrated|translated|arranged|introduction|with an? \w+)(?: [\w,]+){0,4} by"
    r"|(?:herausgegeben|übersetzt|übertragen|ausgewählt) von|(?:traduit|édité|préface) (?:par|de)|author of)\b"
)
_IMPRINT = re.compile(
    r"(?i)\b(?:copyright|all rights reserved|(?:printed|published) (?:by|in|for|at)|reprinted|(?:\w+ )edition|publishers?"
    r"|verlag|druck von|auflage|alle rechte|imprimerie|librairie|[ée]diteurs?|tous droits|isbn)\b|©|& (?:co|sons)\b"
)
_NOTE_MARK = re.compile(
    r"(?:[\[({](?:\d{1,3}|[A-Za-z*†])[\])}]|[*†‡]{1,3}\)?|[¹²³⁴-⁹⁰]+|\d{1,3}[.)])(?=:? ?[\w\"“„‘'«»(])"
)
_PAGE = re.compile(r"(?:\s\s|\t|\.\s?\.|,)\s*\d{1,4}\.?$")
_NAMED_AT_END = re.compile(r"[.!?][\"”’»«]? ?(?:--|[—–]) ?(\w[^—–]{2,50})$")
_INDEX = re.compile(r"(?i)\W*(?:alphabetical )?(?:index|register)")
_IN_HEADS = (Role.HEADING, Role.AUTHOR, Role.DATE, Role.SUBTITLE, Role.EPIGRAPH, Role.PART, Role.SCHEME)
_LONGEST_NOTE = 12
_LONGEST_EPIGRAPH = 8


def mark(blocks: Sequence[Block]) -> None:
    blocks = [block for block in blocks if block.role not in (Role.FRAME, Role.ORNAMENT)]
    _mark_notes(blocks)
    _mark_contents(blocks)
    _mark_back_matter(blocks)
    _mark_imprints(blocks)
    _mark_epigraphs(blocks)
    _mark_essays(blocks)
    _mark_outskirts(blocks)


def _is_sure_verse(block: Block) -> bool:
    """Tell whether a block is more than a few unrhymed lines, such as a title page has."""
    if block.role is not Role.VERSE or sum(re.search(r"\D\d\d", text) is not None for text in block.texts) > 0.6 * len(
        block.lines
    ):
        return False
    plain = wording.is_capitalised(block.text) or _IMPRINT.search(block.text) or re.search(r"\d{4}", block.text)
    return wording.has_rhyme(block.texts) or (not plain and (len(block.lines) > 3 or block.look.hint is Role.VERSE))


def _is_list(block: Block) -> bool:
    """Tell whether the lines end in page numbers, which unlike line numbers are on most lines and do not count up."""
    pages = [int(re.sub(r"\D", "", found[0])) for line in block.lines if (found := _PAGE.search(line[-20:]))]
    counted = len(pages) > 1 and pages == list(range(pages[0], pages[0] + len(pages)))
    return len(pages) > max(1, 0.6 * len(block.lines)) and not counted


def _mark_notes(blocks: Sequence[Block]) -> None:
    marks: set[str] = set()
    for i, block in enumerate(blocks):
        text, following = block.text, blocks[i + 1 : i + 2]
        if _CAPTION.match(text):
            for part in blocks[i : i + _bracketed(blocks[i : i + _LONGEST_NOTE])]:
                part.role = Role.NOTE
        elif block.look.level or block.role not in (Role.VERSE, Role.HEADING):
            continue
        elif (_SOURCE.match(text[:300]) and not wording.has_rhyme(block.texts)) or _is_enumeration(block):
            block.role = Role.NOTE
        elif text.startswith("[") and text.rstrip(".").endswith("]") and "]" not in text[:-2]:
            # An editor may have supplied a verse or a title in brackets.
            if len(block.lines) > 1 and not _is_sure_verse(block):
                block.role = Role.NOTE
        elif (found := _NOTE_MARK.match(text)) and not wording.is_number(text):
            like_title = found[0][0].isdecimal() or len(text.split()) < 6
            above_verse = like_title and len(block.lines) == 1 and any(other.role is Role.VERSE for other in following)
            remark = wording.is_sentence(text) and not block.rank >= WIDE and not above_verse
            cited = found[0] in marks and not wording.has_rhyme(block.texts)
            if cited or (
                i and remark and (len(block.lines) == 1 or (len(block.lines) == 2 and block.texts[1][0].islower()))
            ):
                block.role = Role.NOTE
        if block.role in (Role.VERSE, Role.HEADING):
            marks.update(
                mark for line in block.texts for mark in re.findall(r"[\[({]\w{1,3}[\])}]|[*†‡¹²³]+$", line[1:])
            )


def _is_enumeration(block: Block) -> bool:
    """Tell whether this is a word with a colon over numbered lines, such as a teacher's questions."""
    first, *rest = block.texts
    return bool(rest) and re.fullmatch(r"\w+:", first) is not None and all(re.match(r"\d+[.)] ", text) for text in rest)


def _bracketed(blocks: Sequence[Block]) -> int:
    """Return how many blocks it takes to close the bracket that opens the first, or 0."""
    depth = 0
    for count, block in enumerate(blocks, 1):
        depth += block.text.count("[") - block.text.count("]")
        if depth <= 0:
            # Verse may follow a caption with no blank line between them.
            return count if block.text.rstrip(" .").endswith("]") else 0
    return 0


def _entry(line: str) -> str:
    """Return a title or a first line as a table of contents would match it, without its numbers."""
    line = re.sub(rf"^\W*{wording.ROMAN}\b\.?", "", line[:200])
    return " ".join(re.findall(r"[^\W\d_]+", line.casefold())[:5])


def _mark_contents(blocks: Sequence[Block]) -> None:
    """A table of contents lists lines that come again further down, or has a heading that says what it is."""
    titles = {_entry(block.text): i for i, block in enumerate(blocks) if block.role is Role.HEADING}
    openings = {_entry(block.texts[0]): i for i, block in enumerate(blocks) if block.role is Role.VERSE}
    inside = False
    for i, block in enumerate(blocks):
        if block.role is Role.HEADING and _CONTENTS.fullmatch(block.text):
            block.role, inside = Role.MATTER, True
        elif block.role is Role.HEADING and inside:
            over_verse = any(_is_sure_verse(other) for other in blocks[i + 1 : i + 2])
            listed = max(titles.get(_entry(block.text), 0), openings.get(_entry(block.text), 0)) > i
            if not over_verse and block.rank < WIDE and (listed or _PAGE.search(block.lines[0][-20:])):
                block.role = Role.MATTER
        elif block.role is Role.VERSE and not block.poem:
            entries = {_entry(text) for text in block.texts} - {"", "page", "seite"}
            listed = sum(titles.get(entry, 0) > i or (inside and openings.get(entry, 0) > i) for entry in entries)
            running = not inside and any(text.endswith((",", ";")) for text in block.texts)
            bare = inside and sum(map(wording.is_sentence, block.texts)) < len(block.lines) / 5
            headed = inside and blocks[i - 1].role is Role.MATTER and not _is_sure_verse(block)
            if (listed > max(len(entries) / 2, 1) and not running) or _is_list(block) or headed or (bare and listed):
                block.role = Role.MATTER
            else:
                inside = False
        elif block.role is Role.PROSE:
            inside = False


def _mark_back_matter(blocks: Sequence[Block]) -> None:
    """Notes and indexes reach from their heading to the next poem whose title is not one of their own headings."""
    heading: Block | None = None
    seen: set[str] = set()
    for i, block in enumerate(blocks):
        if block.poem:
            heading = None
        elif block.role is Role.HEADING:
            below = next((other for other in blocks[i + 1 : i + 6] if other.role not in _IN_HEADS), None)
            # An index of first lines, and a note that quotes its poem, only repeat what stands above.
            new_poem = below is not None and _is_sure_verse(below) and _entry(below.texts[0]) not in seen
            titles_it = new_poem and below is blocks[i + 1] and not heading and not _INDEX.match(block.text)
            closing = _CLOSING.fullmatch(block.text) and wording.is_capitalised(block.text)
            if (_BACK.fullmatch(block.text) or closing) and not titles_it:
                heading = block if not heading or block.rank > heading.rank else heading
            elif heading and new_poem and (block.rank >= min(heading.rank, WIDE) or i < len(blocks) / 2):
                listed = _INDEX.match(heading.text) and wording.is_sentence(block.text)
                heading = heading if listed or (HEADED < heading.rank > block.rank and i > len(blocks) / 2) else None
        if heading:
            block.role = Role.MATTER
        elif block.role is Role.VERSE:
            seen.add(_entry(block.texts[0]))


def _mark_imprints(blocks: Sequence[Block]) -> None:
    sure = [i for i, block in enumerate(blocks) if _is_sure_verse(block)]
    for i, block in enumerate(blocks):
        if block.role not in (Role.VERSE, Role.HEADING) or block.poem or _is_sure_verse(block):
            continue
        over_verse = block.role is Role.HEADING and any(map(_is_sure_verse, blocks[i + 1 : i + 2]))
        outside = bool(sure) and not sure[0] <= i <= sure[-1]
        shouted = block.text.isupper() and len(block.lines) > 2 and outside
        if _HELPER.match(block.text):
            block.role = Role.MATTER
        elif (
            outside
            and not over_verse
            and (_IMPRINT.search(block.text) or (len(block.lines) > 1 and wording.is_date(block.texts[-1])))
        ):
            block.role = Role.IMPRINT
        elif shouted and not over_verse:
            block.role = Role.MATTER


def _is_attribution(block: Block) -> bool:
    """Tell whether this line names the source of the lines above it."""
    dashed = block.text.startswith(names.DASHES) and len(block.lines) == 1 and wording.is_capitalised(block.text[:30])
    return (
        block.role in (Role.AUTHOR, Role.HEADING)
        and (dashed or names.score(block.text) == names.SURE)
        and not block.look.level
    )


def _mark_epigraphs(blocks: Sequence[Block]) -> None:
    """An epigraph is a short block under a title that names its source, or is set unlike the verse below it."""
    verse = [i for i, block in enumerate(blocks) if block.role is Role.VERSE]
    signed = bool(verse) and any(map(_is_attribution, blocks[verse[-1] + 1 : verse[-1] + 2]))
    for i in range(1, len(blocks) - 1):
        above, block, below = blocks[i - 1 : i + 2]
        if (
            above.role not in (Role.HEADING, Role.AUTHOR, Role.SUBTITLE, Role.MATTER)
            or len(block.lines) > _LONGEST_EPIGRAPH
        ):
            continue
        if block.role not in (Role.VERSE, Role.HEADING, Role.PROSE) or block.look.level or block.poem:
            continue
        named = _NAMED_AT_END.search(block.text[-80:]) if len(block.text.split()) > 3 and block.rank < WIDE else None
        if named and names.is_name(named[1]) and below.role is Role.VERSE:
            block.role = Role.EPIGRAPH
            continue
        quoted = block.text[0] in "\"“„«»‘'" and block.text.rstrip(".")[-1:] in "\"”“»«’'"
        if block.role is Role.HEADING and not quoted and not wording.is_sentence(block.text):
            continue
        after = blocks[i + 2] if i + 2 < len(blocks) else None
        goes_on = after is not None and (
            (after.role is Role.VERSE and after.rank < WIDE)
            or wording.number_of(after.text) == 1
            or wording.is_part(after.text)
        )
        set_apart = quoted or block.italic or (after is not None and block.indent > after.indent + 3)
        label = below.role is Role.HEADING and below.rank < WIDE and wording.is_capitalised(below.text)
        source = _is_attribution(below) or (set_apart and label and not wording.is_number(below.text))
        on_title_page = len(verse) > 5 and i == verse[0] and not signed and _is_attribution(below)
        if source and (goes_on or on_title_page):
            block.role = below.role = Role.EPIGRAPH
        elif block.role is Role.VERSE and below.role is Role.VERSE and below.rank < WIDE:
            unlike = len(block.lines) < len(below.lines) and block.indent >= below.indent + 8
            if unlike or (block.italic and not below.italic and len(block.lines) < len(below.lines)):
                block.role, block.unsure = Role.EPIGRAPH, True


def _mark_essays(blocks: Sequence[Block]) -> None:
    """Under a heading that has mostly prose, the verse is quoted, and the short lines belong to the prose."""
    chapters: list[list[Block]] = [[]]
    for i, block in enumerate(blocks):
        over_verse = any(other.role is Role.VERSE for other in blocks[i + 1 : i + 2])
        titled = not wording.is_sentence(block.text) and (
            over_verse or block.text.isupper() or wording.is_number(block.text)
        )
        if (block.role is Role.HEADING and titled) or (block.rank and block.role is Role.HEADING) or block.rank >= WIDE:
            chapters.append([])
        chapters[-1].append(block)
    seen: set[str] = set()
    for chapter in chapters:
        _mark_essay(chapter, seen)
        seen.update(_entry(text) for block in chapter if block.role is Role.VERSE for text in block.texts)


def _mark_essay(chapter: Sequence[Block], seen: set[str]) -> None:
    prose = [i for i, block in enumerate(chapter) if block.role is Role.PROSE]
    if not prose:
        return
    sizes = {role: sum(len(block.text) for block in chapter if block.role is role) for role in (Role.PROSE, Role.VERSE)}
    essay = sizes[Role.PROSE] > sizes[Role.VERSE]
    opens_with_verse = any(_is_sure_verse(block) for block in chapter[: prose[0]])
    preface = chapter[0].role is Role.HEADING and _PREFACE.fullmatch(chapter[0].text) and not opens_with_verse
    for is_verse, run in groupby(range(prose[0], len(chapter)), lambda i: chapter[i].role is Role.VERSE):
        places = list(run)
        if not is_verse or chapter[places[0]].poem:
            continue
        stanzas = [chapter[i] for i in places]
        repeated = all(_entry(text) in seen for block in stanzas for text in block.texts)
        introduced = chapter[places[0] - 1].text.endswith((":", ":—", ":--", ",", "—", "--"))
        enclosed = places[-1] < prose[-1] and (introduced or len(stanzas) == 1)
        if repeated or (essay and (enclosed or (preface and (introduced or places[-1] < prose[-1])))):
            for block in stanzas:
                block.role, block.unsure = Role.QUOTATION, not repeated and not preface
    later = [i for i in range(prose[0], len(chapter)) if _is_sure_verse(chapter[i])]
    # The lines right above a poem may be its title.
    end = max((i for i in prose if i < later[0]), default=0) if later else len(chapter)
    for block in chapter[prose[0] : end]:
        if block.role in (Role.HEADING, Role.VERSE, Role.DATE, Role.AUTHOR) and not block.poem:
            if block.role is Role.AUTHOR and opens_with_verse:
                continue
            block.role = Role.PROSE
    if preface and not chapter[0].poem:
        chapter[0].role = Role.MATTER


def _mark_outskirts(blocks: Sequence[Block]) -> None:
    """Leave out unrhymed scraps that prose or an imprint parts from the poems, or that lie outside the marked verse."""
    sure = [i for i, block in enumerate(blocks) if _is_sure_verse(block)]
    if not sure:
        return
    walls = [i for i, block in enumerate(blocks) if block.role in (Role.PROSE, Role.MATTER, Role.IMPRINT)]
    bylines = [i for i, block in enumerate(blocks) if block.role is Role.AUTHOR and block.text[0].isalpha()]
    front = max((i for i in [*walls, *bylines[:1]] if i < sure[0]), default=0)
    apart = [
        i
        for i, block in enumerate(blocks)
        if block.role is Role.VERSE and block.rank == WIDE and blocks[i - 1].role is Role.VERSE
    ]
    back = min((i for i in [*walls, *apart] if i > sure[-1]), default=len(blocks))
    verse = [block for block in blocks if block.role is Role.VERSE]
    rhymed_book = 2 * len(sure) >= len(verse)
    hinted = sum(len(block.lines) for block in verse if block.look.hint) * 2 >= sum(len(block.lines) for block in verse)
    for i, block in enumerate(blocks):
        if block.role is Role.VERSE and not block.poem and not block.look.hint:
            scrap = not front <= i < back and rhymed_book and not _is_sure_verse(block)
            if scrap or (hinted and not wording.has_rhyme(block.texts)):
                block.role = Role.MATTER
