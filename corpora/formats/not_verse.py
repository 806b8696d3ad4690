"""Recognise files and columns that hold something other than verse."""

import re
from collections.abc import Sequence
from statistics import median

from corpora.formats.base import ReadError
from corpora.verse import end_word
from corpora.verse.sounds import rhymes

# What programs have and verse has not: operators, braces, calls, and names that are joined from several words.
_CODE = (
    r".*(?:\w ?[-+*|:!<>=]?=[=>]? ?[\w\"'\[{($-]|[{}]$|^[)\]}]+[;,]?$|[a-z](?:_[a-z]|\.[a-z]{3}|\([\w\"')$&*]*[),])"
    r"|\b[a-z]{2,}[A-Z][a-z]|[A-Z]_[A-Z]|\w::\w|\w->\w|<-|\$[A-Za-z{(]|&&| --?[a-z]+ \S*[/.$]\w|\w/\w+/\w)"
    r"|(?:import|package|using|use|require) \S+$|from \S+ import |#(?:include|define|if|endif)|[a-z-]+: ?\S+;$"
    r"|(?:SELECT|INSERT INTO|(?:CREATE|DROP|ALTER) TABLE|FROM|WHERE) .*[a-z_(*]|\w+ (?:INTEGER|TEXT|VARCHAR)"
)
# What the file is, and a mark that settles it.
_SIGNED = {
    "a Humdrum file, which encodes music": r"(?m)^\*\*[a-z]\w*(?:\t\*\*\w+|[ \t]*\n[*!=\d])",
    "music in ABC notation": r"(?m)^X: ?\d+\s*\n(?:[A-Za-z%]:?.*\n){0,20}?K: ?[A-G]",
    "a LilyPond score": r'(?m)^\\version "\d',
    "a program's source code": r"\A(?:#! ?/|<\?php)",
    "a Praat TextGrid": r'\AFile type = "ooTextFile',
    "a calendar or an address book": r"\ABEGIN:V(?:CALENDAR|CARD)",
    "a bibliography": r"(?m)^(?:@[A-Za-z]+ ?\{[^\s,]+,\s*\w+\s*=|TY  - [A-Z]+\s*$)",
    "a treebank in CoNLL format, with a word on each row": r"(?m)^1(?:\t[^\t\n]+){5}\t\d+(?:\t[^\t\n]+){3}\n2\t",
    "a list of changes between files": r"(?m)^--- \S.*\n\+\+\+ \S.*\n@@ ",
    "RDF data": r"(?m)^@prefix \w*: <",
}
# What the file is, and what most of its lines then look like.
_TYPICAL = {
    "a program's log": r"\W?\d{4}-\d\d-\d\d[T ]\d\d:\d\d|[\d.]{7,15} \S+ \S+ \[|[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d ",
    "a file of settings": r"[\w.-]+ ?= ?\S|(?:- )?[a-z_][\w.-]*:(?: \S+| [\"'\[].*)?$",
    "a program's source code": _CODE,
    "a list of addresses or files": r"(?:https?://|\.{0,2}/\w|[A-Z]:\\|[\w.-]+@[\w-]+\.)\S*$",
    "a sequence of codes, not of words": r"[A-Za-z0-9+/=]{50,}$",
    "a table of numbers": r"[-+]?\d[\dA-Fe.:%,;|\s+-]*$",
}
_COMMENT = ("# ", "##", "//")
_LONG_COMMENT = re.compile(r'(?ms)^ */\*.*?(?:\*/|\Z)|^ *""".*?(?:"""|\Z)|^=(?:head|pod).*?(?:^=cut|\Z)')
_LONGEST_USUAL_LINE = 120


def refuse_signed(name: str, start: str) -> None:
    """Raise ReadError if the start of a file has the mark of a format that does not hold poems."""
    for what, pattern in _SIGNED.items():
        if re.search(pattern, start[:20_000]):
            raise _refusal(name, what)


def refuse_by_lines(name: str, start: str) -> None:
    """Raise ReadError if most lines of a plain text are those of code or data."""
    text = _LONG_COMMENT.sub("", start[:60_000])
    lines = [line[:200] for line in map(str.strip, text.split("\n")[:1000]) if line and not line.startswith(_COMMENT)]
    for what, pattern in _TYPICAL.items():
        matching = sum(re.match(pattern, line) is not None for line in lines)
        # Many lines of code have no sign of it, such as those that continue another.
        if matching > 2 and matching > (0.3 if pattern is _CODE else 0.7) * len(lines):
            raise _refusal(name, what)


def _refusal(name: str, what: str) -> ReadError:
    return ReadError(name, f"This is {what}, not verse. If it is verse after all, choose the format “text”.")


def is_prose(cells: Sequence[str]) -> bool:
    """Tell whether the lines in these cells are paragraphs."""
    lines = [line for cell in cells for line in re.split(r"[\r\n|]|\\n|<br| //? ", cell) if line.strip()]
    return bool(lines) and median(map(len, lines)) > _LONGEST_USUAL_LINE


def reads_as_verse(cells: Sequence[str]) -> bool:
    """Tell verse by its own signs: line breaks, rhymes, or sentences that run on from line to line."""
    broken = [re.split(r"\s*(?:[\r\n]|\\n|<br ?/?>| //? |\|)\s*", cell.strip()) for cell in cells]
    lines = [line for parts in broken for line in parts if line]
    if not lines or are_codes(lines):
        return False
    ends = [end_word(line).lower() for line in lines]
    rhymed = sum(any(rhymes(a, b) and a != b for b in ends[i + 1 : i + 4]) for i, a in enumerate(ends))
    running = sum(line.rstrip("\"”’'»«").endswith(tuple(",;:/—–，；")) for line in lines)
    closed = sum(line.endswith(tuple(".!?。")) for line in lines)
    mixed = 0.05 * len(lines) <= closed <= 0.7 * len(lines) and median(len(line.split()) for line in lines) > 3
    return len(lines) >= 2 * len(cells) or rhymed >= 0.25 * len(lines) or running >= 0.15 * len(lines) or mixed


def are_codes(lines: Sequence[str]) -> bool:
    """Tell whether many lines have numbers, source code, links or hashtags."""
    numbers = sum(bool(re.search(r"\d\d|[=_{]", line)) for line in lines)
    codes = sum(bool(re.match(_CODE, line[:200]) or re.search(r"(?:^| )[@#]\w|https?:", line)) for line in lines)
    return 3 * numbers > 2 * len(lines) or 4 * codes > len(lines)


def are_sentences(cells: Sequence[str]) -> bool:
    """Tell whether nearly every cell ends with a full stop, as reviews and messages do and lines of verse do not."""
    return len(cells) > 2 and sum(cell.endswith(tuple(".!?")) for cell in cells) > 0.8 * len(cells)
