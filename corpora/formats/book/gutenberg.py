"""Find Project Gutenberg's header, credits and licence around a book."""

import re

from corpora.formats.book.blocks import Block, Book, Role

_START = re.compile(r"\** ?(START OF (THE|THIS) PROJECT GUTENBERG|END\*? ?THE SMALL PRINT)", re.IGNORECASE)
_END = re.compile(
    r"\W*(END|ENDE|FIN|FINE|FIM|EINDE) (\w+[ '’]){1,4}(PRO[JGY]\w+[ -]GUTENBERG|GUTENBERG[ -]PRO)", re.IGNORECASE
)
_CREDIT = re.compile(
    r"\W*(Produced by|E-?text (was )?(prepared|produced|scanned)|This (e-?(text|book)|file) (was|is)"
    r"|Transcribed (from|by)|Credits:|(Scanned|Prepared|Typed) (and \w+ )?by"
    r"|.*(Pro[jy]e[ck]?t Gutenberg|Gutenberg[ -]Proje[ck]t|Distributed Proofread))",
    re.IGNORECASE,
)
LICENCE = "Project Gutenberg License, https://www.gutenberg.org/license"


def mark_frame(book: Book) -> None:
    """Give the frame its role, and the book the title, author and language that the header names."""
    book.blocks = [piece for block in book.blocks for piece in _cut_at_marks(block)]
    blocks = book.blocks
    starts = [i for i, block in enumerate(blocks) if _START.match(block.texts[0])]
    # The oldest books have the small print at the end, after the book's own start.
    start = next((i for i in starts if "START" in blocks[i].texts[0].upper()), starts[0] if starts else -1)
    end = next((i for i in range(start + 1, len(blocks)) if _END.match(blocks[i].texts[0])), len(blocks))
    if start < 0 and end == len(blocks):
        return
    book.licence = LICENCE
    for i, block in enumerate(blocks):
        if not start < i < end or _CREDIT.match(block.text[:300]):
            block.role = Role.FRAME
    header = "\n".join(text for block in blocks[: start + 1] for text in block.texts)
    book.facts.title = _field(header, "Title") or book.facts.title
    book.facts.author = _field(header, "Author") or book.facts.author
    book.facts.language = _field(header, "Language") or book.facts.language


def _cut_at_marks(block: Block) -> list[Block]:
    """Return the block in pieces, so that the lines that start and end the book each begin one."""
    cuts: set[int] = set()
    for i, text in enumerate(block.texts):
        if _START.match(text):
            # A long title carries the starred line over into the next.
            cuts |= {i, min(i + (1 if text.endswith("*") else 2), len(block.lines))}
        elif _END.match(text):
            cuts.add(i)
    return block.cut(cuts)


def _field(header: str, name: str) -> str | None:
    found = re.search(rf"(?m)^{name} ?: *(.+)", header)
    return found[1] if found else None
