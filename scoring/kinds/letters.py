"""Find which letter of a word stands for each of its sounds."""

from collections.abc import Sequence
from functools import cache

from anyascii import anyascii

from scoring.kinds.sounds import MARKS, is_vowel

# By a sound's first sign, the letters that often spell it in any of the languages, transliterated.
_USUAL_LETTERS = {
    "a": "aiy", "ɐ": "ao", "ɑ": "aoe", "æ": "a", "e": "ea", "ɛ": "ea", "ə": "eaoiu", "ɜ": "eiuo", "i": "iye",
    "ɪ": "iye", "ɨ": "yi", "o": "oa", "ɔ": "oae", "ø": "oe", "œ": "oeu", "u": "uo", "ʊ": "uo", "ʌ": "uo", "y": "uy",
    "ʏ": "uy", "b": "bv", "p": "pb", "d": "djg", "t": "tdzc", "ɡ": "gx", "k": "kcqgx", "f": "fvpg", "v": "vwf",
    "s": "sczxt", "z": "zsx", "ʃ": "sct", "ʒ": "jgsz", "θ": "tzc", "ð": "t", "ç": "cg", "x": "cjgk", "ŋ": "n",
    "ɲ": "ng", "j": "jiyl", "w": "wuo", "ɥ": "u", "ʁ": "r", "ɾ": "r", "ʎ": "lg", "ʝ": "y", "ɦ": "h", "ɟ": "d",
    "c": "t", "ʂ": "sz", "ʐ": "z", "ɕ": "s",
}  # fmt: skip
_CYRILLIC_VOWELS = str.maketrans("яюёй", "auoj")
# The cost of a second sound on one letter.
_SHARED = 7


@cache
def plain(letter: str) -> str:
    """Return the nearest of the letters a to z, or a sign that is no letter."""
    return anyascii(letter.translate(_CYRILLIC_VOWELS))[:1].lower() or "'"


@cache
def _cost(letter: str, sound: str) -> int:
    sign, letter = sound.lstrip(MARKS)[0], plain(letter)
    if letter in _USUAL_LETTERS.get(sign, sign):
        return 0
    if is_vowel(sound):
        return 3 if letter in "aeiouy" else 14
    return 12 if letter in "aeiouy'" else 8


def places(word: str, sounds: Sequence[str]) -> list[int]:
    """Return the index of each sound's letter, for the cheapest match in order. A tie goes to the earlier letter."""
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())] * len(word)
    for number, sound in enumerate(sounds):
        # The cheapest match of the sounds before this one that ends before the present letter.
        earlier = (10_000 if number else 0, best[0][1])
        for place, letter in enumerate(word):
            same = best[place]
            cost, path = earlier if earlier[0] <= same[0] + _SHARED else (same[0] + _SHARED, same[1])
            best[place] = (cost + _cost(letter, sound), (*path, place))
            if same[0] < earlier[0]:
                earlier = same
    return list(min(best)[1])
