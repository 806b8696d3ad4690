"""End words, and the folded form that the model and search use."""

import re
import unicodedata
from functools import lru_cache

import regex

# Marks count as part of a word: `\w` alone would split `ſchoͤn` at U+0364.
# So do letters that an editor supplied (`lieb[e]n`), and accents typed for an apostrophe (`geh´n`).
_PIECE = r"\p{L}[\p{L}\p{M}]*(?:\[\p{L}{1,3}\][\p{L}\p{M}]*)?"
_WORD = rf"{_PIECE}(?:['’ʼ‘´`\-‐‑\u00ad⸗]{_PIECE})*"
_WORDS = regex.compile(_WORD)
_LAST_WORD = regex.compile(_WORD, regex.REVERSE)
_OLD_UMLAUT = regex.compile("([aou])\u0364")
_CYRILLIC_STRESS = regex.compile("(?<=[аеиоуыэюяієѣѵ]\u0308?)[\u0300\u0301]", regex.IGNORECASE)
# The letters that Russian lost in 1918, with today's.
OLD_RUSSIAN = str.maketrans("ѣіѳѵ", "еифи")
_FOLDED = dict.fromkeys("’ʼ‘´`", "'") | dict.fromkeys("‐‑⸗", "-") | {"\u00ad": "", "ꝛ": "r", "\u0364": "e"}
# Far faster than `str.translate`, which looks every letter up.
_TO_FOLD = re.compile(f"[{''.join(_FOLDED)}]")


def words(line: str) -> list[str]:
    return _WORDS.findall(line)


def end_word(line: str) -> str:
    """The last word in its source spelling, or "" for a line without words."""
    found = _LAST_WORD.search(line)
    return found.group() if found else ""


def fold_text(text: str) -> str:
    """Lower case, `ſ` as `s`, `oͤ` as `ö`, one kind of apostrophe and hyphen. Accents stay."""
    text = text.casefold()
    if not text.isascii():
        if "\u0364" in text:
            text = _OLD_UMLAUT.sub("\\1\u0308", text)
        text = unicodedata.normalize("NFKC", _TO_FOLD.sub(lambda found: _FOLDED[found[0]], text))
    return text


def without_stress_marks(text: str) -> str:
    """Return the text without the accents that editions put over stressed Cyrillic vowels. `ё` and `й` stay.

    The folds keep these accents, because stored fingerprints and decisions were made with them.
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _CYRILLIC_STRESS.sub("", unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    """`fold_text` for single words, which repeat. An editor's brackets go too."""
    return fold_text(word).replace("`", "'").replace("[", "").replace("]", "")
