"""Puts counts, lists and figures into English, for the texts in a release."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from iso639 import Lang, is_language

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# Only where they take effect, so that the text can be pasted as it is.
_MARKDOWN_SIGNS = re.compile(r"[\\`*<>|~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|(?<!\S)#|&(?=#?\w+;)")


def count(number: int, noun: str, plural: str = "") -> str:
    """Return “one poem”, “two poems” or “1,200 poems”."""
    return f"{spelt(number)} {noun if number == 1 else plural or noun + 's'}"


def spelt(number: int) -> str:
    return _SMALL[number] if number < len(_SMALL) else f"{number:,}"


def units(number: int, scope: str = "") -> str:
    """Count stanzas or whole poems. Without a scope, they may be either."""
    if not scope:
        return count(number, "stanza or whole poem", "stanzas or whole poems")
    return count(number, "whole poem" if scope == "poem" else "stanza")


def some(part: int, whole: int = 0) -> str:
    """Return a part of something that has been counted, to stand before “of”: “none”, “three”, “all”."""
    if part == whole and whole > 1:
        return "both" if whole == 2 else "all"
    return spelt(part) if part else "none"


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def quoted(text: str) -> str:
    return f"“{' '.join(text.split()).rstrip('.')}”"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def percent(share: float) -> str:
    """Return a percentage, with as many decimals as it needs not to pass for none or all."""
    digits = next((n for n in (1, 2) if 0 < round(100 * share, n) < 100), 3) if 0 < share < 1 else 0
    return f"{100 * share:.{digits}f}%"


def rate(found: Mapping[str, Any]) -> str:
    """Return a rate with its interval. It has none if the sample was the whole."""
    if found["low"] == found["high"]:
        return percent(found["rate"])
    return f"{percent(found['rate'])}, 95% CI {percent(found['low'])} to {percent(found['high'])}"


def language(code: str) -> str:
    return re.sub(r" \(.*\)", "", Lang(code).name) if is_language(code) else code


def markdown(text: str) -> str:
    """Return the text on one line, with the signs escaped that Markdown would act on."""
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))
