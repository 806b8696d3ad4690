"""Find the mark by which a poem's words were divided into syllables or feet."""

import re
from collections.abc import Sequence

from corpora.verse.sounds import syllables

_BAR = re.compile("[|¦·‧]+")
_BAR_IN_WORD = re.compile(r"[^\W\d][|¦·‧][^\W\d]")
_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")


def syllable_mark(lines: Sequence[str]) -> re.Pattern[str] | None:
    """Return the pattern of the marks, or None for a poem whose bars and hyphens are its own."""
    text = "\n".join(lines)
    if len(_BAR_IN_WORD.findall(text)) >= len(lines) / 2:
        bars = [len(_BAR.findall(line)) for line in lines]
        # One bar in each line is a caesura.
        return _BAR if max(bars, default=0) > 1 and 2 * bars.count(0) <= len(lines) else None
    if len(lines) < 4 or text.count("-") < 1.5 * len(lines):
        return None
    hyphenated = [piece for word in text.split() if _HYPHEN.search(word) for piece in word.split("-")]
    everywhere = sum(bool(_HYPHEN.search(line)) for line in lines) >= 0.75 * len(lines)
    # Compounds have longer pieces, and a refrain such as "tra-la-la" has few different ones.
    short = sum(syllables(piece) > 1 for piece in hyphenated) < 0.2 * len(hyphenated)
    varied = len(set(hyphenated)) > min(len(hyphenated) / 2, 30)
    return _HYPHEN if everywhere and short and varied else None
