"""Gather each language's words with their stress, and how often to show them to the network."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from random import Random
from typing import NamedTuple

import regex

from corpora.verse import InputError, Poem
from scoring.srn._endings import READING, WIDTH, spell
from scoring.srn.further._rules import (
    sound_of,
    stress_by_spelling,
    stressed,
    transcribe,
    unaccented,
)
from scoring.srn.further._russian import Shares, stresses
from scoring.srn.training._examples import plain_words
from scoring.srn.training._phonetics import Sound, espeak

_LISTED = {"es": 40_000, "it": 15_000, "pt": 60_000, "ru": 350_000}
# A word list also holds abbreviations and foreign words.
_NATIVE = {
    "es": regex.compile("[a-jl-vx-záéíóúüñçï' -]*(?:[aeiouáéíóú][dlnrszy]?|oj)"),
    "it": regex.compile("[a-jl-vxzàèéìíïòóùúü' -]*[aeiouàèéìíïòóùú][jlmnr]?"),
    "pt": regex.compile("[a-jl-vxzáâãçéêíóôõúü' -]*(?:[aeiouáâãéêíóôú][lmrsz]?|ns)"),
    "ru": regex.compile("[а-яё -]+"),
}
_ITALIAN_VOWEL = regex.compile("[aeiouàèéìíïòóùúü]")
_ESPEAK_VOWELS = str.maketrans("ɛɔɪʊjw", "eoiuiu")
_PORTUGUESE_INFINITIVE = {"ar": "á", "er": "ê", "ir": "i"}
_PHRASE_SHARE = 0.03
# A rarer way to stress a word is learnt only by the model of stress.
_USUAL_SHARE = 0.25
_NEAR = 4


class Dictionary(NamedTuple):
    """`sounds` and `counts` are by stressed word. `readings` has each word's sounds: several, if its stress varies."""

    sounds: dict[str, Sound]
    counts: dict[str, float]
    readings: dict[str, list[Sound]]
    # Where a model of stress is needed: the stressed words for it to learn, with their weights.
    stresses: Mapping[str, float] = {}


def dictionary(language: str, poems: Sequence[Poem], random: Random) -> Dictionary:
    """Return the words of the language's word list and of its poems."""
    counts = _listed(language)
    for poem in poems:
        # Counting RIFMA's end words would teach the network the very words that the decoder is fitted on.
        if language == "ru":
            counts.update(word for line in poem.lines for word in list(plain_words(line))[:-1])
            counts.update(dict.fromkeys(READING.poem_endings(poem, language, whole=True), 0))
        else:
            counts.update(READING.poem_endings(poem, language, whole=True))
    counts.update(dict.fromkeys(_phrases(counts, language, random), 1))
    words = sorted(word for word in counts if _NATIVE[language].fullmatch(word))
    shares = _stresses(words, language, counts, poems)
    found = Dictionary({}, {}, defaultdict(list), _weighted(shares, counts) if language == "ru" else {})
    for word in words:
        for form, share in shares.get(word, {}).items():
            if share >= _USUAL_SHARE:
                found.sounds[form] = sound_of(form, language)
                found.counts[form] = found.counts.get(form, 0) + counts[word] * share
                found.readings[word[-WIDTH:]].append(found.sounds[form])
    return found._replace(readings={word: list(dict.fromkeys(sounds)) for word, sounds in found.readings.items()})


def _stresses(
    words: Sequence[str], language: str, counts: Mapping[str, float], poems: Sequence[Poem]
) -> Mapping[str, Shares]:
    """Return the ways in which each word can be stressed."""
    if language == "ru":
        return stresses(words, counts, poems)
    if language == "it":
        return {word: {form: 1} for word, form in _italian(words, poems).items()}
    return {word: {form: 1} for word in words if (form := stress_by_spelling(word, language))}


def _weighted(shares: Mapping[str, Shares], counts: Counter[str]) -> dict[str, float]:
    """Return each stressed form's weight in teaching: more for a common word, and for its usual stress."""
    weights: dict[str, float] = defaultdict(float)
    for word, forms in shares.items():
        for form, share in forms.items():
            weights[form] = max(weights[form], share * min(1 + 4 * counts[word], 16) ** 0.5)
    return weights


def _listed(language: str) -> Counter[str]:
    """Return wordfreq's commonest words, each with how often it would stand among 400,000 words."""
    try:
        frequencies = import_module("wordfreq").get_frequency_dict(language)
    except ModuleNotFoundError:
        raise InputError("The word lists are missing: run “pip install wordfreq”.") from None
    commonest = sorted(frequencies, key=lambda word: (-frequencies[word], word))[: _LISTED[language]]
    proper: dict[str, float] = defaultdict(float)
    for word in commonest if language != "ru" else ():
        proper[unaccented(word)] = max(proper[unaccented(word)], frequencies[word])
    # A word that is much commoner with an accent has been typed carelessly, and would get the wrong stress.
    return Counter({spell(word): 4e5 * frequencies[word] for word in commonest if frequencies[word] * 5 > proper[word]})


def _phrases(counts: Mapping[str, float], language: str, random: Random) -> Iterator[str]:
    """Yield words with a clitic or an elision, which word lists lack."""
    words = sorted(word for word in counts if word.isalpha())
    odds = [min(counts[word], 10) + 0.01 for word in words]
    for word in random.choices(words, odds, k=int(_PHRASE_SHARE * len(words))):
        if language == "ru":
            yield f"{word} {random.choice(sorted(READING.leaning(language)))}"
        elif language == "it" and word[0] in "aeiou":
            yield random.choice(["l'", "d'", "s'", "m'", "ch'", "dell'", "un'"]) + word
    for word in words if language == "pt" else ():
        if word[-2:] in _PORTUGUESE_INFINITIVE and counts[word] > 1:
            yield word[:-2] + _PORTUGUESE_INFINITIVE[word[-2:]] + random.choice(["-lo", "-la", "-los", "-las"])
        if word.endswith(("ar", "er", "ir", "ou", "ava", "ando", "endo")) and counts[word] > 1:
            yield word + random.choice(["-se", "-se", "-me", "-te", "-lhe", "-nos"])
    for word in words if language == "ru" else ():
        # Verse shortens -ие to -ье, and lengthens -ой to -ою.
        if regex.search("[нт]и(?:[еяю]|ем|й)$", word) and counts[word] > 0.3 and not word.endswith("ий"):
            yield regex.sub("и(?=[еяю]м?$)", "ь", word)
        if word.endswith("ой") and counts[word] > 2:
            yield word[:-1] + "ю"


def _italian(words: Sequence[str], poems: Sequence[Poem]) -> dict[str, str]:
    """Return the words with eSpeak NG's stress, unless the poems rhyme them from their last vowel but one."""
    hosts = {word: regex.sub(r"^.*'(?=.*[aeiouàèéìòù])| .*", "", word).replace("'", "") for word in words}
    heard = dict(espeak(sorted(set(hosts.values())), "it", secondary=False))
    neighbours = defaultdict(list)
    for poem in poems:
        endings = READING.poem_endings(poem, "it", whole=True)
        sounds = [transcribe(ending, "it") for ending in endings]
        for line, ending in enumerate(endings):
            near = range(max(0, line - _NEAR), min(len(endings), line + _NEAR + 1))
            neighbours[ending].append([sounds[other] for other in near if endings[other] != ending])

    def support(word: str, place: int) -> int:
        tail = transcribe(word[place:], "it")
        return sum(any(other.endswith(tail) for other in others) for others in neighbours[word])

    found = {}
    for word in words:
        places = [vowel.start() for vowel in _ITALIAN_VOWEL.finditer(word.partition(" ")[0])]
        if not places:
            continue
        # A word that verse has cut short (amor, canzon) ends in its stressed syllable.
        if word.endswith(("l", "n", "r")):
            found[word] = stressed(word, places[-1])
            continue
        usual = places[-1] if word[places[-1]] in "àèéìòù" else places[-2:][0]
        place = _as_heard(word.partition(" ")[0], places, heard.get(hosts[word], []), usual)
        found[word] = stressed(word, usual if support(word, usual) > 2 * support(word, place) else place)
    return found


def _as_heard(word: str, places: Sequence[int], phones: Sequence[str], default: int) -> int:
    """Return the place from which the word has the vowels that eSpeak NG says from its stress on."""
    heard = regex.sub("[^aeiou]", "", "".join(phones).rpartition("ˈ")[2].translate(_ESPEAK_VOWELS))
    fitting = (
        place for place in reversed(places) if regex.sub("[^aeiou]", "", transcribe(word[place:], "it")) == heard
    )
    return next(fitting, default)
