"""Remove Project Gutenberg's header, credits and licence from a book."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corpora.formats.base import Document
from corpora.formats.paragraphs import Paragraph
from corpora.formats.raw_poems import RawPoem

_START = re.compile(r"\*+ ?(START OF (THE|THIS) PROJECT GUTENBERG|END\*? ?THE SMALL PRINT)", re.IGNORECASE)
_END = re.compile(r"\W*END OF (THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDIT = re.compile(
    r"\W*(Produced by|E-?text (was )?(prepared|produced)|This e-?(text|book) was|Transcribed (from|by)|Transcriber.?s"
    r"|Credits:|Note: Project Gutenberg)",
    re.IGNORECASE,
)
LICENCE = "Project Gutenberg License, https://www.gutenberg.org/license"


def unwrap(document: Document, paragraphs: Sequence[Paragraph], facts: RawPoem) -> list[Paragraph]:
    """The book without header, credits and licence, whose facts go to the document and to `facts`."""
    places = [(i, n, line.strip()) for i, item in enumerate(paragraphs) for n, line in enumerate(item.lines)]
    start = next((k for k, (_, _, line) in enumerate(places) if _START.match(line)), None)
    end = next((k for k, (_, _, line) in enumerate(places) if k > (start or 0) and _END.match(line)), None)
    kept = list(paragraphs)
    if end is not None:
        i, n, _ = places[end]
        kept[i:] = [replace(kept[i], lines=kept[i].lines[:n])] if n else []
    if start is not None:
        i, n, line = places[start]
        # A long title carries the starred line over into the next.
        rest = kept[i].lines[n + (1 if line.endswith("*") else 2) :] if i < len(kept) else []
        kept[: i + 1] = [replace(kept[i], lines=rest)] if rest else []
        header = "\n".join(line for _, _, line in places[:start])
        facts.title = _field(header, "Title") or facts.title
        facts.author = _field(header, "Author") or facts.author
        facts.language = _field(header, "Language") or facts.language
    if start is None and end is None:
        return kept
    document.licence = LICENCE
    return [item for i, item in enumerate(kept) if not _is_credit(item, late=i > len(kept) / 2)]


def _is_credit(paragraph: Paragraph, *, late: bool) -> bool:
    """A heading over the notes at the end stays, so that they are known for notes."""
    first = paragraph.lines[0].strip()
    if late and len(paragraph.lines) == 1 and re.fullmatch(r"(?i)\W*transcriber.?s notes?\W*", first):
        return False
    return _CREDIT.match(first) is not None or first.lower() == "by"


def _field(header: str, name: str) -> str | None:
    found = re.search(rf"(?m)^{name} ?: *(.+)", header)
    return found[1] if found else None
