"""Find the words at a line's end whose sounds its rhyme needs."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from corpora.verse import Poem
from scoring.kinds.sounds import LANGUAGES
from scoring.srn._endings import READING, _in_language, language_code, printed_stress

ACUTE = "\u0301"
_LONGEST = 40
# The size of each cache in this package. Larger ones cost a worker hundreds of megabytes, and save little time.
CACHED_WORDS = 1 << 14
# A Czech preposition takes the stress from the word after it.
PREPOSITIONS = frozenset({
    "na", "do", "za", "po", "o", "u", "od", "ode", "ve", "ze", "ke", "ku", "se", "při", "před", "nad", "pod", "bez",
    "přes", "pro",
})  # fmt: skip
# After a hyphen, these have no stress of their own: vê-la, tká-li.
_ENCLITIC = {"pt": regex.compile("[ln][ao]s?"), "cs": regex.compile("li")}

_HYPHENS = "-‐‑⸗"
_APOSTROPHES = "'’ʼ‘´`"
_PIECE = r"\p{L}[\p{L}\p{M}]*(?:\[\p{L}{1,3}\][\p{L}\p{M}]*)?"
_PART = regex.compile(rf"{_PIECE}(?:[{_APOSTROPHES}\u00ad]{_PIECE})*", regex.REVERSE)
_DIGIT = regex.compile(r"\d")
# A number that touches the word or stands in brackets points to a note, and is not spoken.
_NOTE_MARK = regex.compile(r"(?:[^\s\d-]*\d{1,3}|\D*[\[(]\d{1,3}[\])])\D*")
_LATIN, _CYRILLIC = regex.compile(r"[\p{Latin}\p{M}']+"), regex.compile(r"[а-яё'\u0301]+")
_ELISION = regex.compile(r"(.+)'(?=[^']*[aeiouyàâéèêëìîïòôùûœ])")


class Word(NamedTuple):
    """`key` is the form under which its sounds are kept. `elided` is what French or Italian put before it: l', qu'."""

    key: str
    printed: str
    elided: str = ""


class LineEnd(NamedTuple):
    """`before` is given where the rhyme may begin in it: `know it`. `is_joined` says that a hyphen links the two."""

    last: Word
    before: Word | None = None
    is_joined: bool = False


def language_of(poem: Poem) -> str | None:
    """Return the poem's language as one of `LANGUAGES`, or None."""
    code = language_code(poem.language)
    return code if code in LANGUAGES else None


def word_key(word: str, language: str) -> str | None:
    """Return the form under which a printed word's sounds are kept, or None if it cannot be pronounced."""
    end = line_end(word, word, language)
    return end.last.key if end else None


def words_to_pronounce(poem: Poem) -> set[str]:
    """Return the keys of the words whose sounds `describe` needs. There are none in an unknown language."""
    language = language_of(poem)
    ends = line_ends(poem, language) if language else ()
    return {word.key for end in ends if end for word in (end.last, end.before) if word}


def line_ends(poem: Poem, language: str) -> Iterator[LineEnd | None]:
    for stanza in poem.stanzas:
        broken = stanza.broken_lines if stanza.problems else ()
        for number, (line, end_word) in enumerate(zip(stanza.lines, stanza.end_words, strict=True)):
            yield None if number in broken else line_end(line, end_word, language)


def line_end(line: str, end_word: str, language: str) -> LineEnd | None:
    """Return None for a line that ends in digits, in another script or in no word."""
    start = line.rfind(end_word)
    if start < 0 or not end_word:
        return None
    rest = line[start + len(end_word) :]
    if line[start - 1 : start].isdigit() or (rest and _DIGIT.search(rest) and not _NOTE_MARK.fullmatch(rest)):
        return None
    # Italian can write a last accent as an apostrophe, and only the whole line tells that from a quotation mark.
    is_accented = language == "it" and _in_language(line, end_word, language) != _in_language("", end_word, language)
    end, may_lean = _last_word(end_word, language, is_accented)
    if end is None or not (may_lean or language == "cs"):
        return end
    stop = start + len(end_word) - len(end.last.printed)
    found = _PART.search(line, 0, stop)
    before = _last_word(found[0], language, False)[0] if found else None
    if not found or not before or _DIGIT.search(line, found.end(), stop):
        return end
    is_joined = line[stop - 1] in _HYPHENS
    return LineEnd(end.last, before.last, is_joined) if may_lean or before.last.key in PREPOSITIONS else end


@lru_cache(maxsize=CACHED_WORDS)
def _last_word(text: str, language: str, is_accented: bool) -> tuple[LineEnd | None, bool]:
    """Return the last part of a word with hyphens, and whether it can lean on the word before it."""
    found = _PART.search(text)
    if not found:
        return None, False
    printed, elided = found[0], ""
    key = _in_language(printed + "'" * is_accented, printed, language)
    if language in ("fr", "it") and (elision := _ELISION.match(key)):
        printed = regex.split(f"[{_APOSTROPHES}]", printed, maxsplit=elision[0].count("'"))[-1]
        key, elided = key[elision.end() :], elision[1]
    if language == "ru" and (index := printed_stress(printed)):
        after = len(key) + index + 1
        key = key[:after] + ACUTE + key[after:]
    if len(key) > _LONGEST or not (_CYRILLIC if language == "ru" else _LATIN).fullmatch(key):
        return None, False
    is_enclitic = language in _ENCLITIC and len(printed) < len(text) and _ENCLITIC[language].fullmatch(key)
    return LineEnd(Word(key, printed, elided)), key in READING.leaning(language) or bool(is_enclitic)
