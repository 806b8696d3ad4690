"""Write and read a word's sounds: as short text to store, as IPA to show, and as a scholar types them.

Stored text has spaces between the sounds and a stress mark before the vowel: `l ˈʌ v`. Where a word can be said in
several ways, `|` stands between them, the likeliest first, and `@` before each one's chance. "" means unknown.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex

from corpora.verse import InputError
from scoring.kinds.sounds import LANGUAGES, MARKS, SECONDARY, STRESS, inventory, is_vowel

MAX_TYPED = 200
_WORTH_SHOWING = 0.05

_TYPED = str.maketrans(
    dict.fromkeys("'’‘ʹ´`", STRESS) | {",": SECONDARY, ":": "ː", "g": "ɡ", "ε": "ɛ", "ǝ": "ə", "ә": "ə"}
    | {"ʦ": "ts", "ʧ": "tʃ", "ʤ": "dʒ"} | dict.fromkeys("/[]()ʔ‿\u0361\u035c")
)  # fmt: skip
# How dictionaries write what the inventory writes otherwise.
_OTHER_SIGNS = {
    "de": [
        ("ɐ̯|[ʁʀɾ]", "r"), ("ɐ", "ər"), ("ŋ[̩̍]|(?<=[bp])m̩", "ən"), ("(.)̩", r"ə\1"), ("ɔ[ɪʏyiø]|oi", "ɔʏ"),
        ("a[ɪi]̯?", "aɪ"), ("a[ʊu]̯?", "aʊ"), ("[iɪ]̯", "j"), ("[uʊ]̯", "v"), ("χ", "x"), ("ɑ", "a"),
    ],
    "en": [
        ("ɹ", "r"), ("ɚ", "ər"), ("ɝː?", "ɜːr"), ("(.)̩", r"ə\1"), ("əʊ|ou", "oʊ"), ("ai", "aɪ"), ("au", "aʊ"),
        ("ei", "eɪ"), ("[ɒɑ]ː?", "ɑ"), ("([iuɜ]|ɔ(?!ɪ))ː?", r"\1ː"), ("e(?!ɪ)", "ɛ"), ("a(?![ɪʊ])", "æ"),
    ],
    "fr": [("[rʀ]", "ʁ"), ("ã", "ɑ̃"), ("ɑ(?!̃)", "a"), ("ː", "")],
    "cs": [("e", "ɛ"), ("i(?!ː)", "ɪ"), ("h", "ɦ"), ("̊", ""), ("ŋ", "n")],
    "es": [("β", "b"), ("ð", "d"), ("ɣ", "ɡ"), ("i̯", "j"), ("u̯", "w"), ("ŋ", "n"), ("̞", "")],
    "it": [("(?<=[aeiouɛɔ])ː", ""), ("(.)ː", r"\1\1"), ("ŋ", "n")],
    "pt": [("ã", "ɐ̃"), ("ɐ(?!̃)", "a"), ("(?<=[jw])̃", ""), ("r", "ɾ"), ("ʀ", "ʁ")],
    "ru": [("ɫ", "l"), ("ʃ", "ʂ"), ("ʒ", "ʐ"), ("ɕ(?<!tɕ)ː?", "ɕː"), ("[ʊʉ]", "u"), ("ɵ", "o"), ("æ", "a"), ("ɛ", "e")],
}  # fmt: skip
_RULES = {code: [(regex.compile(old), new) for old, new in rules] for code, rules in _OTHER_SIGNS.items()}
# The consonants that can begin a syllable together, at the end of a run of them.
_ONSETS = {
    "de": "(?:ʃ )?[pt] r|(?:ʃ p|p f|[pbkɡfʃ]) [lr]|d r|[kɡʃ] n|ʃ [mptv]|k v|t s(?: v)?|p f",
    "en": "(?:s )?(?:[ptk] r|[pk] l|k w)|[bdɡfθʃ] r|[bɡfs] l|[tds] w|s [ptkmn]|[pbkfvmh] j",
}
_ANY_ONSET = "(?:(?:[pbtdkɡfv] )?[rɾʁ]ʲ? |[pbkɡf] lʲ? |[^ jwɥ]+ )?[jwɥ]|[pbtdkɡfv] [rɾʁ]ʲ?|[pbkɡf] lʲ?"


class Reading(NamedTuple):
    """One way to say a word."""

    sounds: tuple[str, ...]
    chance: float = 1.0


def write(readings: Iterable[Reading]) -> str:
    """Return the text to store."""
    ordered = sorted(readings, key=lambda reading: -reading.chance)
    if len(ordered) == 1:
        return " ".join(ordered[0].sounds)
    return "|".join(f"{' '.join(reading.sounds)}@{reading.chance:.2g}" for reading in ordered)


def read(text: str) -> list[Reading]:
    """Return the readings in stored text."""
    parts = (part.partition("@") for part in text.split("|") if part)
    return [Reading(tuple(sounds.split()), float(chance or 1)) for sounds, _, chance in parts]


@cache
def _onset_pattern(language: str) -> regex.Pattern[str]:
    return regex.compile(f"(?:^| )({_ONSETS.get(language, _ANY_ONSET)}|[^ ]+)$")


def onset(sounds: Sequence[str], vowel: int, language: str) -> Sequence[str]:
    """Return the consonants that begin the syllable of the vowel at this index."""
    start = vowel
    while start and not is_vowel(sounds[start - 1]):
        start -= 1
    found = _onset_pattern(language).search(" ".join(sounds[start:vowel])) if start else None
    return tuple(found[1].split()) if found else sounds[start:vowel]


def show_sounds(text: str, language: str) -> str:
    """Return stored text, without its faint readings, as IPA that `parse_sounds` reads back: `ˈeːvɪçkaɪt`."""
    return " | ".join(_as_ipa(reading.sounds, language) for reading in read(text) if reading.chance >= _WORTH_SHOWING)


def _as_ipa(sounds: Sequence[str], language: str) -> str:
    signs = [sound.lstrip(MARKS) for sound in sounds]
    marks = {n - len(onset(sounds, n, language)): sound[0] for n, sound in enumerate(sounds) if sound[0] in MARKS}
    text = ""
    for n, sign in enumerate(signs):
        # A dot keeps two sounds from being read as one.
        merges = n > 0 and split_signs(signs[n - 1] + sign, language) != [signs[n - 1], sign]
        text += marks.get(n, "." if merges else "") + sign
    return text


@cache
def _signs_pattern(language: str) -> regex.Pattern[str]:
    signs = sorted((sound.ipa for sound in inventory(language)), key=len, reverse=True)
    return regex.compile(rf"(?:{'|'.join(signs)})(?![\p{{M}}ːʲ])|\P{{M}}[\p{{M}}ːʲ]*|.")


def split_signs(typed: str, language: str) -> list[str]:
    """Return the sounds and stress marks in IPA, as the inventory writes them. Unknown signs stay as they are."""
    text = unicodedata.normalize("NFC", "".join(typed.split())).translate(_TYPED)
    for old, new in _RULES[language]:
        text = old.sub(new, text)
    return [sign for sign in _signs_pattern(language).findall(text.replace("\u032f", "")) if sign not in ".-"]


def marks_on_vowels(signs: Iterable[str]) -> list[str]:
    """Return the sounds, with each stress mark moved to the next vowel."""
    sounds, mark = [], ""
    for sign in signs:
        if sign in MARKS:
            mark = sign
        elif is_vowel(sign):
            sounds.append(mark + sign)
            mark = ""
        else:
            sounds.append(sign)
    return sounds


def with_fixed_stress(sounds: Sequence[str], language: str) -> tuple[str, ...]:
    """Return the sounds with a stress where only one place is possible: in French, Czech and words of one syllable."""
    vowels = [n for n, sound in enumerate(sounds) if is_vowel(sound)]
    if language == "fr":
        vowels = [n for n in vowels if sounds[n] != "ə"][-1:] or vowels[-1:]
    if any(STRESS in sound for sound in sounds) or not (len(vowels) == 1 or (vowels and language == "cs")):
        return tuple(sounds)
    return tuple(STRESS + sound.lstrip(MARKS) if n == vowels[0] else sound for n, sound in enumerate(sounds))


def parse_sounds(typed: str, language: str) -> str:
    """Return the text to store for IPA that a person typed, such as `/'li:bə/`. `|` separates ways to say the word."""
    if language not in LANGUAGES:
        raise InputError(f"The sounds of the language “{language}” are not known.")
    if len(typed) > MAX_TYPED:
        raise InputError(f"A word's sounds can have at most {MAX_TYPED} characters.")
    ways = dict.fromkeys(_parse_one(part, language) for part in typed.split("|"))
    return write(Reading(sounds, 1 / number) for number, sounds in enumerate(ways, 1))


def _parse_one(typed: str, language: str) -> tuple[str, ...]:
    signs = split_signs(typed, language)
    known = {*MARKS, *(sound.ipa for sound in inventory(language))}
    if unknown := [sign for sign in signs if sign not in known]:
        raise InputError(f"“{unknown[0]}” is not among this language's sounds.")
    sounds = with_fixed_stress(marks_on_vowels(signs), language)
    if not any(map(is_vowel, sounds)):
        raise InputError("Give the word's sounds, with at least one vowel.")
    if not any(STRESS in sound for sound in sounds):
        raise InputError("Put ˈ or ' before the stressed syllable.")
    return sounds
