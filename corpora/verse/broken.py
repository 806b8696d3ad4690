"""Find and rejoin lines that stop in the middle of a word."""

from collections.abc import Sequence

import regex

from corpora.verse.poem import BROKEN_LINE, Problem

HYPHENS = "-‐‑⸗¬=\u00ad"
# What stands for letters or words that the source has lost.
GAP = "[…]"
_GAP_AT_END = regex.compile(r"\[…\][\p{L}\p{M}'’]*\P{L}*$")
_ENDINGS = (*HYPHENS, " ")
_CUT = regex.compile(rf"[\p{{L}}\p{{M}}][{HYPHENS}]\s*$", regex.REVERSE)
_CONJUNCTION = regex.compile(r"(?:[uv]nd|oder)\b")
# Texts in these languages often have a bare hyphen for a dash.
_HYPHEN_AS_DASH = ("en", "fr")
_STRAY_END = regex.compile(r"[(\[] ?\p{L}[\p{L}\p{M}]*[.,;:!?/ ]*")


def is_cut(line: str) -> bool:
    """Whether the line ends with a hyphen on a word."""
    return line.endswith(_ENDINGS) and _CUT.match(line) is not None


def broken_lines(lines: Sequence[str], language: str | None) -> list[Problem]:
    found: dict[int, str] = {}
    for i, line in enumerate(lines):
        if line.endswith(_ENDINGS) and is_cut(line) and not _is_dash(lines, i, language):
            found[i] = "The line is cut off in the middle of a word."
        elif GAP in line and _GAP_AT_END.search(line):
            found[i] = "The line's last word is missing or incomplete in the source."
        elif line and line[0] in "([" and _is_stray_end(lines, i):
            found[i] = "This is the end of another line, printed after a bracket."
            for n in _unfinished_beside(lines, i)[:1]:
                found.setdefault(n, "The line's end seems to be printed beside it, after a bracket.")
    return [Problem(BROKEN_LINE, found[i], i) for i in sorted(found)] if found else []


def _is_stray_end(lines: Sequence[str], i: int) -> bool:
    """One word after a bracket that is never closed."""
    return _STRAY_END.fullmatch(lines[i]) is not None and not any(
        line.count(")") > line.count("(") or line.count("]") > line.count("[") for line in lines[i + 1 :]
    )


def _unfinished_beside(lines: Sequence[str], i: int) -> list[int]:
    beside = [n for n in (i + 1, i - 1) if 0 <= n < len(lines)]
    return [n for n in beside if is_cut(lines[n])] or [n for n in beside if lines[n][-1:].isalpha()]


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
