"""Find a book's front and back matter: title pages, contents, prefaces and essays, notes and indexes."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from corpora.formats import not_verse
from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Role
from corpora.formats.book.kinds import WIDE, is_sure_verse

_CONTENTS = re.compile(
    r"(?i)\W*(?:(?:table of )?contents(?: of .*)?|inhalt(?:s-?verzeichnis)?|table(?: des matières)?|sommaire|[ií]ndice"
    r"|inhoud|obsah|содержание|оглавление|list of (?:illustrations|poems|titles))\W*"
)
_INDEX = re.compile(r"(?i)\W*(?:alphabetical )?(?:index|register)")
_BACK = re.compile(
    r"(?i)\W*(?:(?:alphabetical )?index(?: (?:of|to) .*)?|register|references|bibliography|glossa(?:ry|r|ire)"
    r"|(?:[\w’']+[’']s |end|foot|explanatory )?notes(?: (?:to|on) the .*)?|footnote|fu(?:ß|ss)noten|notas"
    r"|anmerkungen(?: zur .*)?|erläuterungen|einzelnachweise|variant(?:s|es|en)|transcriber.?s.? notes?|errata"
    r"|corrections(?: to .*)?|[ck]olo(?:ph|f)[oó]n|imprint|impressum|advertisements"
    r"|(?:books |works )?by the same (?:author|writer)"
    r"|poznámky|примечания|комментарии|du même auteur|à propos de cette .*|about th(?:e|is) (?:author|poe[mt]))\W*"
)
_PREFACE = re.compile(
    r"(?i)\W*(?:\S+ )?(?:pr[eé]fa[cz]\w+|introduc\w+|foreword|afterword|dedication|note|memoir|summary|argument"
    r"|advertisement|acknowledge?ments?|appendix|vorwort|vorrede|einleitung|nachwort|widmung|avant-propos|pr[óo]logo"
    r"|předmluva|úvod|предисловие)\b.{0,40}"
)
_CLOSING = re.compile(
    r"(?i)\W*(?:the end|finis|fin|fine|ende|konec|конец|end of (?:vol|book|part|the \w+ (?:vol|book|part)).*)\W*"
)
_HELPER = re.compile(
    r"(?i)\W*(?:(?:edited|selected|illustrated|translated|arranged|introduction|with an? \w+)(?: [\w,]+){0,4} by"
    r"|(?:herausgegeben|übersetzt|übertragen|ausgewählt) von|(?:traduit|édité|préface) (?:par|de)|author of)\b"
)
_PAGE = re.compile(r"(?:\s\s|\t|\.\s?\.|,)\s*\d{1,4}\.?$")
_ITEM = re.compile(r"[-*•+] |\(?\w[.)] |[\w-]+: \S")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_LONGEST_IMPRINT = 6
_IN_HEADS = (Role.HEADING, Role.AUTHOR, Role.DATE, Role.SUBTITLE, Role.EPIGRAPH, Role.PART, Role.SCHEME)


def _entry(line: str) -> str:
    """Return a title or a first line as a table of contents would match it, without its numbers."""
    line = re.sub(rf"^\W*{wording.ROMAN}\b\.?", "", line[:200])
    return " ".join(re.findall(r"[^\W\d_]+", line.casefold())[:5])


def mark_contents(blocks: Sequence[Block]) -> None:
    """A table of contents lists lines that come again further down, or has a heading that says what it is."""
    titles = {_entry(block.text): i for i, block in enumerate(blocks) if block.role is Role.HEADING}
    entries = {_entry(block.texts[0]): i for i, block in enumerate(blocks) if block.role is Role.VERSE} | titles
    inside = False
    for i, block in enumerate(blocks):
        if block.role is Role.HEADING and _CONTENTS.fullmatch(block.text):
            block.role, inside = Role.MATTER, True
        elif block.role is Role.HEADING and inside:
            listed = entries.get(_entry(block.text), 0) > i or _PAGE.search(block.lines[0][-20:])
            if listed and block.rank < WIDE and not any(map(is_sure_verse, blocks[i + 1 : i + 2])):
                block.role = Role.MATTER
        elif block.role is Role.VERSE and not block.poem:
            goes_on = inside and blocks[i - 1].role is Role.MATTER and not is_sure_verse(block)
            if goes_on or _has_pages(block) or _is_listing(block, i, entries if inside else titles, headed=inside):
                block.role = Role.MATTER
            else:
                inside = False
        elif block.role is Role.PROSE:
            inside = False


def _has_pages(block: Block) -> bool:
    """Tell whether the lines end in page numbers, which unlike line numbers are on most lines and do not count up."""
    pages = [int(re.sub(r"\D", "", found[0])) for line in block.lines if (found := _PAGE.search(line[-20:]))]
    counted = len(pages) > 1 and pages == list(range(pages[0], pages[0] + len(pages)))
    return len(pages) > max(1, 0.6 * len(block.lines)) and not counted


def _is_listing(block: Block, at: int, places: Mapping[str, int], *, headed: bool) -> bool:
    """Tell whether the block lists what stands further down. Under a heading that says so, less will do."""
    entries = {_entry(text) for text in block.texts} - {"", "page", "seite"}
    listed = sum(places.get(entry, 0) > at for entry in entries)
    if headed and listed and sum(map(wording.is_sentence, block.texts)) < len(block.lines) / 5:
        return True
    return listed > max(len(entries) / 2, 1) and (headed or not any(text.endswith((",", ";")) for text in block.texts))


def mark_back_matter(blocks: Sequence[Block]) -> None:
    """Notes and indexes reach from their heading to the next poem whose title is not one of their own headings."""
    heading: Block | None = None
    openings: set[str] = set()
    titles: set[object] = set()
    for i, block in enumerate(blocks):
        if block.poem:
            heading = None
        elif block.role is Role.HEADING:
            below = next((other for other in blocks[i + 1 : i + 6] if other.role not in _IN_HEADS), None)
            # An index of first lines, and a note that quotes its poem, only repeat what stands above.
            over_poem = below is not None and is_sure_verse(below) and _entry(below.texts[0]) not in openings
            is_title = over_poem and below is blocks[i + 1] and not heading and not _INDEX.match(block.text)
            if _heads_matter(block) and not is_title:
                heading = block if not heading or block.rank > heading.rank else heading
            elif over_poem and (block.rank or not wording.is_sentence(block.text)):
                like_titles = not titles or (block.appearance, block.rank) in titles
                if not heading or like_titles or block.rank >= heading.rank:
                    heading = None
                    titles.add((block.appearance, block.rank))
        if heading:
            block.role = Role.MATTER
        elif block.role is Role.VERSE:
            openings.add(_entry(block.texts[0]))


def _heads_matter(block: Block) -> bool:
    return bool(_BACK.fullmatch(block.text) or (_CLOSING.fullmatch(block.text) and wording.is_capitalised(block.text)))


def mark_imprints(blocks: Sequence[Block]) -> None:
    """Find the lines that name an editor, and before and after the poems those that name a publisher."""
    sure = [i for i, block in enumerate(blocks) if is_sure_verse(block)]
    for i, block in enumerate(blocks):
        if block.role not in (Role.VERSE, Role.HEADING) or block.poem or is_sure_verse(block):
            continue
        is_title = block.role is Role.HEADING and any(map(is_sure_verse, blocks[i + 1 : i + 2]))
        if _HELPER.match(block.text):
            block.role = Role.MATTER
        elif not sure or sure[0] <= i <= sure[-1] or is_title:
            continue
        elif wording.IMPRINT.search(block.text) or (len(block.lines) > 1 and wording.is_date(block.texts[-1])):
            block.role = Role.IMPRINT
        elif i > sure[-1] and 1 < len(block.lines) <= _LONGEST_IMPRINT and _YEAR.search(block.text):
            block.role, block.unsure = Role.IMPRINT, True
        elif block.text.isupper() and len(block.lines) > 2:
            block.role = Role.MATTER


def mark_essays(blocks: Sequence[Block]) -> None:
    """Under a heading that has mostly prose, the verse is quoted, and the short lines belong to the prose."""
    chapters: list[list[Block]] = [[]]
    for i, block in enumerate(blocks):
        over_verse = any(other.role is Role.VERSE for other in blocks[i + 1 : i + 2])
        styled = over_verse or block.text.isupper() or wording.is_number(block.text)
        heads = block.role is Role.HEADING and (block.rank or (styled and not wording.is_sentence(block.text)))
        if heads or block.rank >= WIDE:
            chapters.append([])
        chapters[-1].append(block)
    seen: set[str] = set()
    for chapter in chapters:
        if prose := [i for i, block in enumerate(chapter) if block.role is Role.PROSE]:
            _mark_essay(chapter, prose, seen)
        seen.update(_entry(text) for block in chapter if block.role is Role.VERSE for text in block.texts)


def _mark_essay(chapter: Sequence[Block], prose: Sequence[int], seen: set[str]) -> None:
    """`prose` is where the chapter has prose, and `seen` the lines of the poems before it."""
    sizes = {role: sum(len(block.text) for block in chapter if block.role is role) for role in (Role.PROSE, Role.VERSE)}
    essay = sizes[Role.PROSE] > sizes[Role.VERSE]
    opens_with_verse = any(map(is_sure_verse, chapter[: prose[0]]))
    preface = chapter[0].role is Role.HEADING and _PREFACE.fullmatch(chapter[0].text) and not opens_with_verse
    for is_verse, run in groupby(range(prose[0], len(chapter)), lambda i: chapter[i].role is Role.VERSE):
        places = list(run)
        if not is_verse or chapter[places[0]].poem:
            continue
        repeated = all(_entry(text) in seen for i in places for text in chapter[i].texts)
        introduced = chapter[places[0] - 1].text.endswith((":", ",", "—", "--"))
        enclosed = places[-1] < prose[-1]
        quoted = introduced or enclosed if preface else enclosed and (introduced or len(places) == 1)
        for i in places if repeated or (essay and quoted) else []:
            chapter[i].role, chapter[i].unsure = Role.QUOTATION, not repeated and not preface
    poem = next((i for i in range(prose[0], len(chapter)) if is_sure_verse(chapter[i])), None)
    # The lines right above a poem may be its title, and a name under a poem's note may be its poet's.
    end = len(chapter) if poem is None and essay else max(i for i in prose if i < (poem or len(chapter)))
    scraps = (Role.HEADING, Role.VERSE, Role.DATE, *(() if opens_with_verse else (Role.AUTHOR,)))
    for block in chapter[prose[0] : end]:
        if block.role in scraps and not block.poem and not (opens_with_verse and names.score(block.text)):
            block.role = Role.PROSE
    if preface and not chapter[0].poem:
        chapter[0].role = Role.MATTER


def mark_prose_document(blocks: Sequence[Block]) -> None:
    """In a file that is much prose and has few stanzas among its other blocks, those are lists, tables and captions."""
    sizes = {role: sum(len(block.text) for block in blocks if block.role is role) for role in (Role.PROSE, Role.VERSE)}
    if 2 * sizes[Role.PROSE] <= sizes[Role.VERSE]:
        return
    verse = [block for block in blocks if block.role is Role.VERSE]
    rhymed = {block for block in verse if block.look.hint or wording.is_rhymed(block.texts)}
    stanzas = {block for block in verse if _has_shape_of_stanza(block)} | rhymed
    if 2 * sum(len(block.text) for block in stanzas) < sizes[Role.VERSE]:
        for block in verse:
            block.role = Role.VERSE if rhymed and block in stanzas and len(block.lines) > 3 else Role.PROSE
    elif not rhymed and sizes[Role.PROSE] > 2 * sizes[Role.VERSE]:
        for block in verse:
            block.unsure = True


def _has_shape_of_stanza(block: Block) -> bool:
    lines = block.texts
    listed = 2 * sum(_ITEM.match(line) is not None for line in lines) >= len(lines)
    return not (listed or block.text.isupper() or wording.may_be_prose(lines) or not_verse.are_codes(lines))


def mark_outskirts(blocks: Sequence[Block]) -> None:
    """Leave out unrhymed scraps that prose or an imprint parts from the poems, or that lie outside the marked verse."""
    verse = [block for block in blocks if block.role is Role.VERSE]
    sure = [i for i, block in enumerate(blocks) if is_sure_verse(block)]
    if not sure:
        return
    walls = [i for i, block in enumerate(blocks) if block.role in (Role.PROSE, Role.MATTER, Role.IMPRINT)]
    bylines = [i for i, block in enumerate(blocks) if block.role is Role.AUTHOR and block.text[:1].isalpha()]
    apart = [i for i, (a, b) in enumerate(pairwise(blocks), 1) if a.role is b.role is Role.VERSE and b.rank == WIDE]
    front = max((i for i in [*walls, *bylines[:1]] if i < sure[0]), default=0)
    back = min((i for i in [*walls, *apart] if i > sure[-1]), default=len(blocks))
    hinted = sum(len(block.lines) for block in verse if block.look.hint) * 2 >= sum(len(block.lines) for block in verse)
    for i, block in enumerate(blocks):
        if block.role is Role.VERSE and not block.poem and not block.look.hint:
            scrap = not front <= i < back and 2 * len(sure) >= len(verse) and not is_sure_verse(block)
            if scrap or (hinted and not wording.has_rhyme(block.texts)):
                block.role = Role.MATTER
