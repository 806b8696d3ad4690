"""Derive a word's rhyming sounds from its spelling and the place of its stress.

A *stressed word* has U+0301 after the vowel on which its rhyme begins. Sounds that poets let pass for each other, such
as open and closed `e`, are written alike.
"""

import unicodedata
from collections.abc import Sequence

import regex

from scoring.srn._endings import RUSSIAN_VOWELS
from scoring.srn.training._phonetics import Sound

STRESS = "\u0301"

# From spelling to one letter a sound, in order. A capital is a sound that has no letter of its own.
_SPELLINGS = {
    "es": [
        ("ch", "C"), ("ll", "L"), ("ph", "f"), ("(?<=^[ei])[cp](?=t)|(?<=^i)g(?=n)|h", ""), ("qu(?=[ei])", "k"),
        ("c(?=[ei])|ç", "z"), ("[cq]", "k"),
        ("g(?=[ei])", "j"), ("gu(?=[ei])", "g"), ("ü", "u"), ("v", "b"), ("y(?![aeiou])", "i"), ("rr", "R"),
        ("ss", "s"), ("m(?=[bp])", "n"),
    ],
    "it": [
        ("ph", "f"), ("[cp]t", "tt"), ("[jy]", "i"), ("x", "ss"), ("mn", "nn"), ("cq", "q"), ("q", "k"),
        ("sci(?=[aeou])|sc(?=[ei])", "S"), ("gli(?=[aeou])|gl(?=i)", "L"), ("n?gni(?=[aeou])|n?gn", "N"),
        ("cci(?=[aeou])|cc(?=[ei])", "CC"), ("ci(?=[aeou])|c(?=[ei])", "C"), ("ggi(?=[aeou])|gg(?=[ei])", "GG"),
        ("gi(?=[aeou])|g(?=[ei])", "G"), ("h", ""), ("c", "k"), ("zz", "z"), ("m(?=[bp])", "n"),
        ("(?<=[^aeiou]|..)ii$", "i"),
    ],
    "pt": [
        ("ch", "x"), ("lh", "L"), ("nh", "N"), ("ph", "f"), ("h", ""), ("y", "i"), ("(?<=[aeiouãõ])s(?=[aeiou])", "z"),
        ("qu(?=[ei])", "k"), ("g(?=[ei])", "j"), ("gu(?=[ei])", "g"), ("ü", "u"), ("[cp](?=[tç])", ""),
        ("(?<=^i)g(?=n)", ""), ("[sx]?c(?=[ei])|s?ç|ss", "s"), ("[cq]", "k"), ("z$", "s"), ("rr", "R"),
        (r"([^aeiou])\1", r"\1"), ("m(?![aeiou])", "n"), ("^eo(?=s?$)", "eu"), ("^ae(?=s?$)", "ai"),
    ],
    "ru": [
        ("(?<=[ое])(?<!мно|стро|убо|доро|поло|отло)г(?=о(?:ся)?$)", "в"), ("ть?ся$", "ца"), ("[тд]с|[тд]ц", "ц"),
        ("(?<=[сз])[тд](?=[нл])", ""),
        ("лнц", "нц"), ("[сзж]ч", "щ"), (r"([^аеёиоуыэюя])\1", r"\1"), ("(?<=^|[аеёиоуыэюяьъ])(?=[еёюя])", "й"),
        ("[ьъ]", ""),
        *((f"{voiced}(?=$|[пткфсшцчх])", voiceless) for voiced, voiceless in zip("дбгвзж", "тпкфсш", strict=True)),
        ("[ая]", "a"), ("[еэ]", "e"), ("[иы]", "i"), ("[оё]", "o"), ("[ую]", "u"),
    ],
}  # fmt: skip
_RULES = {code: [(regex.compile(old), new) for old, new in rules] for code, rules in _SPELLINGS.items()}
_PLAIN = str.maketrans("áàâäéèêëíìîïóòôöúùû", "aaaaeeeeiiiioooouuu", "' -")
_VOWEL = regex.compile("[aeiouãõ]")

# The syllables' vowels, found from the word's end. Each match starts at the vowel that would bear the stress.
_SYLLABLES = {
    "es": r"[aeo](?:[iu]|y(?![aeiou]))?|(?<![qg])u(?=y$)|[iu](?![aeiou])|(?<![aeiou])y$",
    "pt": r"[ãõ][eo]?|[aeo][iu](?!nh|[mnrlz](?![aeiou]))|iu(?=s?$)|(?<![qg])ui(?!nh|[mnrlz](?![aeiou]))|[aeioy]"
    r"|(?<![qg])u|u(?![aeio])",
}
_NUCLEI = {code: regex.compile(pattern, regex.REVERSE) for code, pattern in _SYLLABLES.items()}
_ACCENT = regex.compile("[áéíóúâêô]", regex.REVERSE)
_WEAK_ENDING = {"es": regex.compile("[aeiou][ns]?$"), "pt": regex.compile("(?:[aeo]s?|[ae]m|ens)$")}
_SOFT_END = regex.compile(f"(?:[чщ]|[бвгдзклмнпрстфх](?<!ть?с)[ьеёиюя])[{RUSSIAN_VOWELS}ьй]*$")
_CLITICS = regex.compile("(?:[ -](?:[mts]e|l[aeo]s?|lhes?|n?[ao]s?|vos))+$")


def stressed(word: str, place: int) -> str:
    """Return the word with the stress on its letter number `place`."""
    return word[: place + 1] + STRESS + word[place + 1 :]


def stress_by_spelling(word: str, language: str) -> str | None:
    """Return a Spanish or Portuguese word with its stress, or None if it has no vowel."""
    host = _CLITICS.sub("", word)
    if accent := _ACCENT.search(host):
        return stressed(word, accent.start())
    places = [found.start() for found in _NUCLEI[language].finditer(host)]
    if not places:
        return None
    weak = _WEAK_ENDING[language].search(host) and host[places[0]] not in "ãõ"
    return stressed(word, places[:2][-1] if weak else places[0])


def transcribe(letters: str, language: str) -> str:
    """Return the sounds of these letters, one character each."""
    sounds = letters.translate(_PLAIN)
    for pattern, sound in _RULES[language]:
        sounds = pattern.sub(sound, sounds)
    return sounds


def sound_of(word: str, language: str) -> Sound:
    """Return the sound of a stressed word. Its consonants start with the one before the stress only in Russian."""
    place = word.index(STRESS) - 1
    plain = word.replace(STRESS, "")
    if language == "ru":
        return _russian(plain, after=sum(letter in RUSSIAN_VOWELS for letter in plain[place + 1 :]))
    tail = transcribe(plain[place:], language)
    vowels = _assonance(tail, language)
    consonants = tuple(_VOWEL.sub("", tail))
    return Sound(tuple(tail), vowels, consonants, vowels[-1], _parts(tail, vowels, vowels[-1]))


def _assonance(tail: str, language: str) -> tuple[str, ...]:
    """Return the vowels that count in assonance: the stressed one and that of the last syllable."""
    # The second half of a falling diphthong is no syllable.
    rest = _VOWEL.findall(regex.sub("(?<=[aeou])[iu]|(?<=[ãõ])[eo]|(?<=i)u$", "", tail)[1:])
    if not rest:
        return (tail[0],)
    # In a Spanish or Portuguese last syllable, i passes for e and u for o: fácil, valle; Venus, cielo.
    return tail[0], {"i": "e", "u": "o"}.get(rest[-1], rest[-1]) if language in ("es", "pt") else rest[-1]


def _russian(word: str, after: int) -> Sound:
    """Return the sound of a word that has `after` syllables after the stress."""
    sounds = transcribe(word, "ru")
    place = [found.start() for found in _VOWEL.finditer(sounds)][-after - 1]
    support = sounds[:place][-1:]
    # Unstressed vowels are reduced.
    tail = sounds[place] + sounds[place + 1 :].replace("o", "a").replace("e", "i")
    vowels = (tail[0], *"ə" * after)
    # An open last syllable rhymes only together with its consonant: вода and беда, but not рука.
    rhyme = support + tail if len(tail) == 1 else tail
    consonants, soft = (support, *_VOWEL.sub("", tail)), bool(_SOFT_END.search(word))
    return Sound(tuple(rhyme), vowels, consonants, _VOWEL.findall(tail)[-1], _parts(tail, vowels, support), soft)


def _parts(tail: str, vowels: Sequence[str], other: str) -> tuple[str, ...]:
    """Return what the network learns to tell about a word, in the order of `Sound.parts`."""
    after, end = [*tail[1:], "", ""], ["", "", *regex.split(_VOWEL, tail)[-1]]
    return vowels[0], other, str(min(len(_VOWEL.findall(tail)), 3)), after[0], after[1], end[-1], end[-2]


def unaccented(word: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word))
