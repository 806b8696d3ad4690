"""Say what kind of rhyme it is: rhyming parts, cadences and kinds. No torch and no Django; see docs/kinds.md.

There are three steps, so that a word's sounds can be stored and corrected between them:

    words = words_to_pronounce(poem)
    sounds = Pronouncer.load().pronounce(words, language_of(poem))  # from scoring.srn.pronouncing, with torch
    found = describe(poem, sounds, scheme)
"""

from scoring.kinds.comparing import Kind
from scoring.kinds.describing import LineRhyme, Pair, PoemKinds, describe, describe_lines
from scoring.kinds.endings import Cadence
from scoring.kinds.notation import parse_sounds, show_sounds
from scoring.kinds.sounds import LANGUAGES, Sound, inventory
from scoring.kinds.versions import version
from scoring.kinds.words import language_of, word_key, words_to_pronounce

__all__ = [
    "LANGUAGES",
    "Cadence",
    "Kind",
    "LineRhyme",
    "Pair",
    "PoemKinds",
    "Sound",
    "describe",
    "describe_lines",
    "inventory",
    "language_of",
    "parse_sounds",
    "show_sounds",
    "version",
    "word_key",
    "words_to_pronounce",
]
