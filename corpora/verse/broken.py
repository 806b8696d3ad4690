"""Lines that stop in the middle of a word."""

from collections.abc import Sequence

import regex

from corpora.verse.poem import BROKEN_LINE, Problem

HYPHENS = "-‐‑⸗¬=\u00ad"
_ENDINGS = (*HYPHENS, " ")
_CUT = regex.compile(rf"[\p{{L}}\p{{M}}][{HYPHENS}]\s*$", regex.REVERSE)
_CONJUNCTION = regex.compile(r"(?:[uv]nd|oder)\b")
# Texts in these languages often have a bare hyphen for a dash.
_HYPHEN_AS_DASH = ("en", "fr")


def is_cut(line: str) -> bool:
    """Whether the line ends with a hyphen on a word."""
    return line.endswith(_ENDINGS) and _CUT.match(line) is not None


def broken_lines(lines: Sequence[str], language: str | None) -> list[Problem]:
    return [
        Problem(BROKEN_LINE, "The line is cut off in the middle of a word.", i)
        for i, line in enumerate(lines)
        if line.endswith(_ENDINGS) and is_cut(line) and not _is_dash(lines, i, language)
    ]


def _is_dash(lines: Sequence[str], i: int, language: str | None) -> bool:
    if language not in _HYPHEN_AS_DASH or not lines[i].rstrip().endswith("-"):
        return False
    goes_on = i + 1 < len(lines) and lines[i + 1][:1].islower() and not lines[i][:1].islower()
    return not goes_on


def rejoin(head: str, tail: str) -> str:
    """Put together two pieces of one verse. A hyphen between them stays only where it belongs to the word."""
    if not is_cut(head):
        return f"{head} {tail}"
    head = head.rstrip()
    if _CONJUNCTION.match(tail):
        return f"{head} {tail}"
    compound = tail[:1].isupper() and not (head[-3:-1].isupper() and tail[:2].isupper())
    return head[:-1] + ("-" if compound else "") + tail
