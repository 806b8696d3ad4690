"""Build the Spanish sets from the Golden Age sonnets. The test set is labelled by a rule on the spelling."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from corpora import formats
from corpora.sets.pairs import plain_word
from corpora.verse import Poem, Scheme, Stanza

FILES = r".+_\d+\.xml"
# As the files' names have them.
TEST_POETS = (
    "DiegoRamirezPagan", "FcodeBorjaYAragonPrincipeEsquilache", "FernandoDeHerrera", "FranciscoDeAldana", "JuanBoscan",
    "LuisMartinDeLaPlaza", "PedroSotoDeRojas", "TrilloYFigueroa",
)  # fmt: skip
_STANZA_LENGTHS = [4, 4, 3, 3]
_OCTAVE = (0, 1, 1, 0, 0, 1, 1, 0)
# Letters that sound alike, in the order in which they are replaced.
_SPELLINGS = (
    ("qu(?=[eéií])", "k"), ("g(?=[eéií])", "j"), ("gu(?=[eéií])", "g"), ("c(?=[eéií])|ç", "z"), ("v", "b"),
    ("y(?![aeiouáéíóú])", "i"), ("(?<!c)h", ""), ("ü", "u"),
)  # fmt: skip
# The vowel that would bear each syllable's stress.
_SYLLABLE = re.compile("[aeo][iu]?|[iu](?![aeiou])")
_NO_ACCENTS = str.maketrans("áéíóúï", "aeioui")


def read(file: formats.SourceFile) -> list[Poem]:
    """Return the file's poem. Its author is the file's name without the last number."""
    document = formats.read(file, formats.ReadOptions(language="es", format="tei", repair=False))
    stanzas = [Stanza(stanza.lines) for poem in document.poems for stanza in poem.stanzas]
    return [Poem(stanzas, id=file.name, author=file.name.rpartition("_")[0], language="es")]


def split(poems: Iterable[Poem]) -> tuple[list[Poem], list[Poem]]:
    """Return the training poems without labels, and those of the test poets' sonnets that the rule can label."""
    train, test = [], []
    for poem in poems:
        if poem.author not in TEST_POETS:
            train.append(poem)
        elif scheme := _sonnet_scheme(poem):
            places = zip(poem.stanzas, poem.spans(), strict=True)
            stanzas = [replace(stanza, scheme=scheme.select(span)) for stanza, span in places]
            test.append(replace(poem, stanzas=stanzas, scheme=scheme))
    return train, test


def _sonnet_scheme(poem: Poem) -> Scheme | None:
    """Return the scheme by spelling if it is a sonnet's: abbaabba, and then new rhymes that leave no line alone."""
    if [len(stanza.lines) for stanza in poem.stanzas] != _STANZA_LENGTHS:
        return None
    scheme = Scheme(map(rhyming_part, poem.end_words))
    octave, sestet = scheme.groups[:8], Counter(scheme.groups[8:])
    closes = octave == _OCTAVE and min(sestet.values()) > 1 and sestet.keys().isdisjoint(octave)
    return scheme if closes else None


def rhyming_part(word: str) -> str:
    """Return a word's letters from its stressed vowel on, with one spelling for each sound."""
    word = plain_word(word)
    stresses_last_but_one = re.search("[aeiouns]$", word)
    for old, new in _SPELLINGS:
        word = re.sub(old, new, word)
    if accent := re.search("[áéíóúï][^áéíóúï]*$", word):
        return accent[0].translate(_NO_ACCENTS)
    starts = [found.start() for found in _SYLLABLE.finditer(word)] or [0]
    return word[starts[-2:][0] if stresses_last_but_one else starts[-1] :]
