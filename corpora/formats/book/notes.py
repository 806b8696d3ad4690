"""Find what an edition sets among its poems: footnotes, captions, sources and epigraphs."""

import re
from collections.abc import Sequence

from corpora.formats.book import names, wording
from corpora.formats.book.blocks import Block, Role
from corpora.formats.book.kinds import WIDE, is_sure_verse

_CAPTION = re.compile(r"\[(?:Footnote|Illustration|Sidenote|Fußnote|Anmerkung|Abbildung|Note|Picture|Transcriber)\b")
_SOURCE = re.compile(r"(?i)\(?(?:quelle|source|aus|from|fuente) ?: .*(?:\d{4}|www\.|https?:)|(?:https?://|www\.)\S+$")
_NOTE_MARK = re.compile(
    r"(?:[\[({](?:\d{1,3}|[A-Za-z*†])[\])}]|[*†‡]{1,3}\)?|[¹²³⁴-⁹⁰]+|\d{1,3}[.)]|[1-4](?= [A-Z].*: ))"
    r"(?=:? ?[\w\"“„‘'«»(])"
)
_NAMED_AT_END = re.compile(r"[.!?][\"”’»«]? ?(?:--|[—–]) ?(\w[^—–]{2,50})$")
_MARK_IN_LINE = re.compile(r"[\[({]\w{1,3}[\])}]|[*†‡¹²³]+$")
_QUOTES = tuple("\"“”„«»‘’'")
_LONGEST_NOTE = 12
_LONGEST_EPIGRAPH = 8


def mark_notes(blocks: Sequence[Block]) -> None:
    marks: set[str] = set()
    for i, block in enumerate(blocks):
        if _CAPTION.match(block.text):
            for part in blocks[i : i + _bracketed(blocks[i : i + _LONGEST_NOTE])]:
                part.role = Role.NOTE
        elif block.role in (Role.VERSE, Role.HEADING):
            above_verse = any(other.role is Role.VERSE for other in blocks[i + 1 : i + 2])
            footnote = i > 0 and _is_footnote(block, marks, above_verse=above_verse)
            if not block.look.level and (footnote or _is_remark(block)):
                block.role = Role.NOTE
            else:
                marks.update(mark for line in block.texts for mark in _MARK_IN_LINE.findall(line[1:]))


def _is_footnote(block: Block, marks: set[str], *, above_verse: bool) -> bool:
    """Tell whether the block begins with a mark that a line above has too, or with one and a sentence of prose."""
    found = _NOTE_MARK.match(block.text)
    if not found or wording.is_number(block.text) or wording.has_rhyme(block.texts):
        return False
    if found[0] in marks:
        return True
    if len(block.lines) > 1:
        runs_on = len(block.lines) == 2 and block.texts[1][0].islower()
        several = found[0][-1] != "." and all(_NOTE_MARK.match(text) and text.endswith(".") for text in block.texts)
        return (runs_on or several) and wording.is_sentence(block.text)
    like_title = above_verse and (found[0][0].isdecimal() or len(block.text.split()) < 6)
    return wording.is_sentence(block.text) and block.rank < WIDE and not like_title


def _is_remark(block: Block) -> bool:
    """Tell whether this is a source, a dedication, an editor's lines in brackets, or a list of questions."""
    first, *rest = block.texts
    if _SOURCE.match(block.text[:300]) or re.match(r"(?i)(?:note|anm(?:erkung|\.)) ?: ", first):
        return not wording.has_rhyme(block.texts)
    if 0 < len(rest) < 4 and wording.DEDICATED.search(block.text) and len(block.text) < 80:
        return not wording.has_rhyme(block.texts)
    if re.fullmatch(r"\[[^\]]*\]\.?", block.text):
        # An editor may have supplied a stanza or a title.
        return bool(rest) and not is_sure_verse(block)
    return bool(rest) and bool(re.fullmatch(r"\w+:", first)) and all(re.match(r"\d+[.)] ", text) for text in rest)


def _bracketed(blocks: Sequence[Block]) -> int:
    """Return how many blocks it takes to close the bracket that opens the first, or 0."""
    depth = 0
    for count, block in enumerate(blocks, 1):
        depth += block.text.count("[") - block.text.count("]")
        if depth <= 0:
            # Verse may follow a caption with no blank line between them.
            return count if block.text.rstrip(" .").endswith("]") else 0
    return 0


def mark_epigraphs(blocks: Sequence[Block]) -> None:
    """An epigraph is a short block under a title that names its source, or is set unlike the verse below it."""
    blocks = [block for block in blocks if block.role is not Role.NOTE]
    verse = [i for i, block in enumerate(blocks) if block.role is Role.VERSE]
    signed = bool(verse) and any(map(_is_attribution, blocks[verse[-1] + 1 : verse[-1] + 2]))
    for i in range(1, len(blocks) - 1):
        above, block, below = blocks[i - 1 : i + 2]
        if above.role not in (Role.HEADING, Role.AUTHOR, Role.SUBTITLE, Role.MATTER) or not _may_be_epigraph(block):
            continue
        # The next title or speaker is set like the one above; a source is not.
        set_alike = (below.appearance, below.indent) == (above.appearance, above.indent) and below.text[:1].isalpha()
        if set_alike and below.role is Role.HEADING and below.gap >= min(above.gap, 2):
            continue
        on_title_page = len(verse) > 5 and i == verse[0] and not signed and _is_attribution(below)
        if _ends_with_source(block) and below.role is Role.VERSE:
            block.role = Role.EPIGRAPH
        elif on_title_page or any(_is_source(block, below, after, signed=signed) for after in blocks[i + 2 : i + 3]):
            block.role = below.role = Role.EPIGRAPH
        elif block.role is below.role is Role.VERSE and _is_set_apart(block, below):
            block.role, block.unsure = Role.EPIGRAPH, True


def _is_set_apart(block: Block, stanza: Block) -> bool:
    unlike = block.indent >= stanza.indent + 8 or (block.italic and not stanza.italic)
    to_the_right = block.look.align == "right" != stanza.look.align
    return stanza.rank < WIDE and (to_the_right or (unlike and len(block.lines) < len(stanza.lines)))


def _is_quoted(block: Block) -> bool:
    return block.text.startswith(_QUOTES) and block.text.rstrip(".").endswith(_QUOTES)


def _may_be_epigraph(block: Block) -> bool:
    if block.look.level or len(block.lines) > _LONGEST_EPIGRAPH:
        return False
    line = block.role is Role.HEADING and block.rank < WIDE and (_is_quoted(block) or wording.is_sentence(block.text))
    return line or block.role in (Role.VERSE, Role.PROSE)


def _ends_with_source(block: Block) -> bool:
    found = _NAMED_AT_END.search(block.text[-80:])
    return found is not None and len(block.text.split()) > 3 and names.is_name(found[1])


def _is_attribution(block: Block) -> bool:
    dashed = block.text.startswith(names.DASHES) and len(block.lines) == 1 and wording.is_capitalised(block.text[:30])
    named = dashed or names.score(block.text) == names.SURE
    return named and block.role in (Role.AUTHOR, Role.HEADING) and not block.look.level


def _is_source(block: Block, line: Block, after: Block, *, signed: bool) -> bool:
    """Tell whether the line names where the block is from, and the poem itself begins after it."""
    part = wording.number_of(after.text) == 1 or wording.is_part(after.text)
    if not part and (after.role is not Role.VERSE or after.rank >= WIDE):
        return False
    moved = not part and (block.indent > after.indent + 3 or block.look.align == "right" != after.look.align)
    if moved or _is_quoted(block) or (block.italic and not after.italic):
        label = line.role is Role.HEADING and line.rank < WIDE and wording.is_capitalised(line.text)
        return _is_attribution(line) or (label and not wording.is_number(line.text) and not wording.is_part(line.text))
    # Where poems are signed, this is one more.
    return _is_attribution(line) and not signed
