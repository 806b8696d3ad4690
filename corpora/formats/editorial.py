"""Recognise what an edition adds to its poems: notes, captions, sources and title pages."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from corpora.formats.paragraphs import Paragraph
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

APPARATUS = re.compile(
    r"(?i)\W*(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|index(?: of .*)?|footnotes?|fußnoten"
    r"|anmerkungen|references|bibliography|transcriber.?s notes?|list of illustrations|errata|glossary)\W*"
)
_BRACKETED = re.compile(r"\s*\[(?:Footnote|Illustration|Sidenote|Fußnote|Anmerkung|Abbildung|Note)\b")
_SOURCE = re.compile(
    r"(?i)\s*\(?(?:(?:quelle|source|aus|from|fuente) ?: .*(?:\d{4}|www\.|https?:)|printed (?:by|in) .*,)"
)
_LONGEST_NOTE = 12


def without_notes(paragraphs: Sequence[Paragraph]) -> tuple[list[Paragraph], list[str]]:
    """The paragraphs but for notes, captions and tables of contents, and the first line of each of those."""
    titles = {_entry(item.lines[0]): i for i, item in enumerate(paragraphs) if len(item.lines) == 1}
    kept, notes, end = [], [], 0
    for i, item in enumerate(paragraphs):
        if i < end:
            continue
        end = i + (_note_length(paragraphs[i : i + _LONGEST_NOTE]) or _is_contents(item, i, titles))
        if end > i:
            notes.append(item.lines[0].strip())
        else:
            kept.append(item)
    return kept, notes


def _entry(line: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", line[:200].casefold()))


def _is_contents(paragraph: Paragraph, at: int, titles: Mapping[str, int]) -> bool:
    """Tell whether this is a table of contents: most of its lines come again further down, each on its own."""
    if paragraph.verse or len(paragraph.lines) < 2:
        return False
    entries = {_entry(line) for line in paragraph.lines} - {"", "page", "seite"}
    listed = sum(titles.get(entry, 0) > at for entry in entries)
    return listed > max(len(entries) / 2, 1) and not any(line.rstrip().endswith((",", ";")) for line in paragraph.lines)


def _note_length(paragraphs: Sequence[Paragraph]) -> int:
    """Return how many paragraphs the note that begins here takes up, or 0 if none begins."""
    first = paragraphs[0].lines
    if not _BRACKETED.match(first[0]):
        return int(len(first) == 1 and _SOURCE.match(first[0][:300]) is not None)
    depth = 0
    for count, item in enumerate(paragraphs, 1):
        depth += sum(line.count("[") - line.count("]") for line in item.lines)
        if depth <= 0:
            # Verse may follow a caption with no blank line between them.
            return count if item.lines[-1].rstrip(" ._").endswith("]") else 0
    return 0


def is_capitals_block(lines: Sequence[str]) -> bool:
    """A few lines in capitals that do not rhyme, as titles and title pages have them."""
    if len(lines) > 8 or not " ".join(lines).isupper() or any(line.endswith(("!", "?", ";")) for line in lines):
        return False
    return not has_rhyme(lines)


def has_rhyme(lines: Sequence[str]) -> bool:
    return any(rhymes(a, b) for a, b in combinations(map(end_word, lines), 2))


def unemphasised(line: str) -> str:
    """Without the underscores or stars that stand for italics around the whole line."""
    found = re.fullmatch(r"([_*=])([^_*=]+)\1(\.?)", line)
    return found[2].strip() + found[3] if found and end_word(line) else line
