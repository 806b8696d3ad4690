"""Take the last letters of a line, and encode them as numbers for the network."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray

from corpora.verse import Poem, Stanza, fold
from corpora.verse.language import normalise
from corpora.verse.words import OLD_RUSSIAN, without_stress_marks, words

WIDTH = 10
BASIC_LETTERS = ascii_lowercase + "'- "
RUSSIAN_VOWELS = "аеёиоуыэюя"
# An ending writes a Russian vowel on a beat of the metre as a capital. This is added to the vowel's number.
ON_BEAT = 1 << 16
# A vowel with an edition's stress accent has a stand-in from Unicode's private use area, and this added to its number.
ACCENTED = 2 * ON_BEAT
ACCENTED_VOWELS = {vowel: chr(0xE000 + n) for n, vowel in enumerate(RUSSIAN_VOWELS)}

# Words that can lean on the one before them, as in "know it : poet".
_FIRST_LEANING = {
    "de": "es s er ich sie ihn du wir mich dich sich man",
    "en": "it t me him her them em us you ye thee is one not",
    "fr": "je ce le",
}
_LEANING = _FIRST_LEANING | {
    "cs": "se si mi ti mu ho mě tě je jí ji jej nás vás nám vám jim jich to tu ty ten ta tam jsem jsi jsme jste jsou "
    "bych by snad jen již už zas a i já on dál sám",
    "es": "me te se le lo la les los las nos os",
    "it": "mi ti si ci vi ne lo la li le gli",
    "pt": "me te se lhe lhes nos vos o a os as",
    "ru": "ли ль же ж бы б я ты он мы вы то ка их им ей",
}
# Hebrew cantillation, Arabic's stretching stroke, and Greek breathings.
_UNHEARD = regex.compile(r"[\u0591-\u05af\u0640]|(?<=\p{Greek}\p{M}*)[\u0313\u0314]")
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek}\p{M}*)[\u0300\u0342]")
_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_LATIN_TWINS = str.maketrans("aeiopcyx", "аеіорсух")
# Italian writes a stressed last vowel with an apostrophe (udi', citta'), which can also close a quotation.
_CUT_SHORT = regex.compile(r"\p{L}['’´`]\P{L}*$")
_QUOTE = regex.compile(r"(?<!\p{L})['‘](?!(?:l|n|[nm][^aeiou]\p{L}*)\b)\p{L}")
_ITALIAN_ACCENTS = str.maketrans("aeiou", "àèìòù")
_PLAIN_VOWELS = str.maketrans(RUSSIAN_VOWELS.upper() + "".join(ACCENTED_VOWELS.values()), 2 * RUSSIAN_VOWELS)
_HANGUL = regex.compile(r"\p{Hangul}+")
# Persian and the scripts of India write these inside words.
_JOINERS = regex.compile("[\u200c\u200d]")


@lru_cache(maxsize=256)
def language_code(language: str | None) -> str:
    """`de-AT` is `de`; no language is ""."""
    return normalise(language) or ""


@lru_cache(maxsize=1 << 17)
def spell(word: str) -> str:
    """Return the word folded, without marks that are not heard, and with Hangul's syllables as their letters."""
    folded = fold(word)
    if max(folded, default="") < "\u0300":
        return folded
    letters = unicodedata.normalize("NFD", folded)
    if _CYRILLIC.search(letters):
        # Scanners and typists put Latin letters for the Cyrillic ones that look the same.
        letters = letters.translate(_LATIN_TWINS)
    letters = unicodedata.normalize("NFC", _GREEK_ACCENT.sub("\u0301", _UNHEARD.sub("", letters)))
    letters = without_stress_marks(letters)
    return _HANGUL.sub(lambda found: unicodedata.normalize("NFD", found[0]), letters)


def _in_language(line: str, end_word: str, language: str) -> str:
    """Return the line's last word as `spell` does, and with its language's own folds."""
    if _JOINERS.search(line):
        end_word = "".join(words(_JOINERS.sub("", line))[-1:])
    word = spell(end_word)
    if language == "ru":
        return word.translate(OLD_RUSSIAN).removesuffix("ъ")
    if language == "it" and word.endswith(tuple("aeiou")) and _CUT_SHORT.search(line) and not _QUOTE.search(line):
        return word[:-1] + word[-1].translate(_ITALIAN_ACCENTS)
    return word


@lru_cache(maxsize=1 << 17)
def printed_stress(word: str) -> int | None:
    """Return which letter of a Russian word has an edition's stress accent, as a negative index into its ending.

    An accent before a hyphen does not count, since the part after it may carry the rhyme.
    """
    before, accent, after = unicodedata.normalize("NFD", fold(word)).rpartition("\u0301")
    if not accent or "-" in after:
        return None
    spelt = _in_language(word, word, "ru")
    index = len(spell(before)) - 1
    return index - len(spelt) if index in range(len(spelt)) and spelt[index] in RUSSIAN_VOWELS else None


class Reading:
    """How lines become endings. A network must be read to as it was in training, so its file names the `number`."""

    def __init__(self, number: int, leaning: Mapping[str, str]) -> None:
        self.number, self.spell = number, spell if number > 1 else fold
        self._leaning = {language: frozenset(listed.split()) for language, listed in leaning.items()}

    def leaning(self, language: str) -> frozenset[str]:
        return self._leaning.get(language, frozenset())

    def line_ending(self, line: str, end_word: str, language: str, *, whole: bool = False) -> str:
        """Return the last letters of the line's last word, after any word that it leans on. `whole` keeps them all."""
        word = _in_language(line, end_word, language) if self.number > 1 else fold(end_word)
        if word in self.leaning(language):
            before = words(line)[-2:-1]
            hosts = [_in_language(host, host, language) if self.number > 1 else fold(host) for host in before]
            word = " ".join([*hosts, word])
        return word if whole else word[-WIDTH:]

    def stanza_endings(self, stanza: Stanza, language: str, *, whole: bool = False) -> list[str]:
        leaning, plain = self.leaning(language), language != "it" and not whole
        # Most words are Latin and lean on nothing. They skip `line_ending`, for speed.
        return [
            word[-WIDTH:]
            if plain and word < "\u0370" and word not in leaning
            else self.line_ending(line, source, language, whole=whole)
            for line, source, word in zip(
                stanza.lines, stanza.end_words, map(self.spell, stanza.end_words), strict=True
            )
        ]

    def poem_endings(self, poem: Poem, language: str, *, whole: bool = False) -> list[str]:
        return [ending for stanza in poem.stanzas for ending in self.stanza_endings(stanza, language, whole=whole)]

    def phrase_ending(self, phrase: str, language: str) -> str:
        """Return the ending of a word or phrase from a table of pairs."""
        found = words(phrase)
        return self.line_ending(phrase, found[-1], language) if found else ""


READINGS = {1: Reading(1, _FIRST_LEANING), 2: Reading(2, _LEANING)}
# All training reads in the latest way.
READING = READINGS[2]
stanza_endings, phrase_ending = READING.stanza_endings, READING.phrase_ending


class Alphabet:
    """Numbers letters from 1; 0 is padding. A letter that it lacks is read as its transliteration."""

    def __init__(self, letters: str = BASIC_LETTERS) -> None:
        self.letters = letters
        self._table = _Numbers({ord(letter): chr(number) for number, letter in enumerate(letters, 1)})
        for vowel in set(RUSSIAN_VOWELS).intersection(letters):
            number = ord(self._table[ord(vowel)])
            self._table[ord(vowel.upper())] = chr(ON_BEAT + number)
            self._table[ord(ACCENTED_VOWELS[vowel])] = chr(ACCENTED + number)

    def extended(self, endings: Iterable[str]) -> "Alphabet":
        """With the letters that these endings use often enough to be learnt."""
        counts = Counter("".join(endings).translate(_PLAIN_VOWELS))
        new = sorted(letter for letter, count in counts.items() if count >= 5 and letter not in self.letters)
        return Alphabet(self.letters + "".join(new))

    def encode(self, endings: Sequence[str], width: int = WIDTH) -> NDArray[np.int64]:
        """One row of `width` numbers an ending, padded on the left."""
        text = "".join([ending.translate(self._table)[-width:].rjust(width, "\0") for ending in endings])
        return np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.int64).reshape(-1, width)

    def can_read(self, endings: Iterable[str]) -> bool:
        """Whether most of the letters are known, if only without their accents."""
        text = "".join(endings).lower()
        if text.isascii():
            return True
        strange = sum(text.count(letter) for letter in set(text).difference(self.letters) if not is_latin(letter))
        return strange * 4 <= len(text)


def is_latin(letter: str) -> bool:
    return letter < "\u0370" or "\u1e00" <= letter < "\u1f00" or not letter.isalpha()


class _Numbers(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = "".join(self[ord(letter)] for letter in anyascii(chr(code)).lower() if letter in ascii_lowercase)
        return self[code]
