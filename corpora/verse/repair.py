"""Mend what printing did to a stanza's lines, and undo it."""

from collections.abc import Sequence

from corpora.verse.poem import Repair
from corpora.verse.scheme import Scheme
from corpora.verse.words import end_word


def repair(lines: Sequence[str], scheme: Scheme | None = None) -> tuple[list[str], list[Repair]]:
    """The mended lines, and what was done, in order. The source's scheme is evidence of how many verses there are."""
    if scheme and len(scheme) == len(lines):
        return list(lines), []
    kept: list[str] = []
    repairs = []
    for line in lines:
        if end_word(line):
            kept.append(line)
        else:
            repairs.append(Repair("wordless_line", len(kept), (line,), ()))
    return kept, repairs
