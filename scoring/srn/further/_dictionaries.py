"""Gather each language's words with their stress, and how often to show them to the network."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import permutations
from random import Random
from typing import Any, NamedTuple

import regex

from corpora.verse import InputError, Poem
from scoring.srn._endings import READING, WIDTH, spell
from scoring.srn.further._rules import (
    RUSSIAN_VOWELS,
    STRESS,
    sound_of,
    stress_by_spelling,
    stressed,
    transcribe,
    unaccented,
)
from scoring.srn.training._examples import plain_words
from scoring.srn.training._phonetics import Sound, data_file, espeak

_LISTED = {"es": 40_000, "it": 15_000, "pt": 60_000, "ru": 350_000}
# A word list also holds abbreviations and foreign words.
_NATIVE = {
    "es": regex.compile("[a-jl-vx-záéíóúüñçï' -]*(?:[aeiouáéíóú][dlnrszy]?|oj)"),
    "it": regex.compile("[a-jl-vxzàèéìíïòóùúü' -]*[aeiouàèéìíïòóùú][jlmnr]?"),
    "pt": regex.compile("[a-jl-vxzáâãçéêíóôõúü' -]*(?:[aeiouáâãéêíóôú][lmrsz]?|ns)"),
    "ru": regex.compile("[а-яё -]+"),
}
_RUSSIAN_VOWEL = regex.compile(f"[{RUSSIAN_VOWELS}]")
_RUSSIAN_PARTICLES = ("ли", "ль", "же", "ж", "бы", "б", "ка")
_ITALIAN_VOWEL = regex.compile("[aeiouàèéìíïòóùúü]")
_ESPEAK_VOWELS = str.maketrans("ɛɔɪʊjw", "eoiuiu")
_PORTUGUESE_INFINITIVE = {"ar": "á", "er": "ê", "ir": "i"}
_PHRASE_SHARE = 0.03
_DOTTED_SHARE = 0.02
_NEAR = 4


class Dictionary(NamedTuple):
    """`sounds` and `counts` are by stressed word. `readings` has each word's sounds: several, if its stress varies."""

    sounds: dict[str, Sound]
    counts: dict[str, float]
    readings: dict[str, list[Sound]]


def dictionary(language: str, poems: Sequence[Poem], random: Random) -> Dictionary:
    """Return the words of the language's word list and of its poems."""
    counts = _listed(language)
    for poem in poems:
        # Counting RIFMA's end words would teach the network the very words that the decoder is fitted on.
        if language == "ru":
            counts.update(word for line in poem.lines for word in list(plain_words(line))[:-1])
            counts.update(dict.fromkeys(_endings(poem, language), 0))
        else:
            counts.update(_endings(poem, language))
    counts.update(dict.fromkeys(_phrases(counts, language, random), 1))
    words = sorted(word for word in counts if _NATIVE[language].fullmatch(word))
    found = Dictionary({}, {}, defaultdict(list))
    partners = _partners(poems, language)
    for word, forms in _stresses(words, language, poems):
        sounds = {form: sound_of(form, language) for form in forms}
        for form in _usual(word, sounds, partners.get(word, []), counts):
            found.sounds[form] = sounds[form]
            found.counts[form] = found.counts.get(form, 0) + counts[word] / len(forms)
            found.readings[word[-WIDTH:]].append(sounds[form])
    return found._replace(readings={word: list(dict.fromkeys(sounds)) for word, sounds in found.readings.items()})


def _partners(poems: Sequence[Poem], language: str) -> dict[str, list[str]]:
    """Return, for each end word, those that people have marked as rhyming with it."""
    partners = defaultdict(list)
    for stanza in (stanza for poem in poems for stanza in poem.stanzas):
        endings = READING.stanza_endings(stanza, language, whole=True) if stanza.scheme else []
        for first, second in permutations(range(len(endings)), 2):
            if stanza.scheme and stanza.scheme.groups[first] == stanza.scheme.groups[second]:
                partners[endings[first]].append(endings[second])
    return partners


def _usual(word: str, sounds: Mapping[str, Sound], partners: Sequence[str], counts: Counter[str]) -> list[str]:
    """Return a Russian word's stressed forms without the rare ones, which the dictionary does not tell apart."""
    if len(sounds) < 2:
        return list(sounds)
    # Where ё is meant, some writers put its dots.
    forms = [form for form in sounds if counts[form.replace(STRESS, "")] >= _DOTTED_SHARE * counts[word]] or list(
        sounds
    )
    support = {form: sum(_could_be(other, sounds[form]) for other in partners) for form in forms}
    return [form for form in forms if 3 * (support[form] + 1) > max(support.values()) + 1]


def _could_be(word: str, sound: Sound) -> bool:
    """Return whether some stress would make a Russian word rhyme exactly with the sound."""
    spellings = {word, word.replace("е", "ё")}
    places = [(spelt, vowel.start()) for spelt in spellings for vowel in _RUSSIAN_VOWEL.finditer(spelt)]
    return any(sound_of(stressed(*place), "ru").rhyme == sound.rhyme for place in places)


def _endings(poem: Poem, language: str) -> list[str]:
    return [ending for stanza in poem.stanzas for ending in READING.stanza_endings(stanza, language, whole=True)]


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


def _stresses(words: Sequence[str], language: str, poems: Sequence[Poem]) -> Iterable[tuple[str, list[str]]]:
    """Return each word with the ways in which it can be stressed."""
    if language == "ru":
        wiktionary = _wiktionary()
        return ((word, _russian(word, wiktionary)) for word in words)
    if language == "it":
        return ((word, [form]) for word, form in _italian(words, poems).items())
    return ((word, [form]) for word in words if (form := stress_by_spelling(word, language)))


class _DataOnly(pickle.Unpickler):
    """Reads lists, dictionaries and text, and runs no code."""

    def find_class(self, module: str, name: str) -> Any:
        raise InputError("The dictionary of the package tsnorm holds more than data, so it is not read.")


def _wiktionary() -> Mapping[str, list[dict[str, Any]]]:
    """Return Wiktionary's Russian word forms, by their spelling without ё."""
    with data_file("tsnorm", "dictionary/wordforms.dat").open("rb") as file:
        forms: Mapping[str, list[dict[str, Any]]] = _DataOnly(file).load()
    return forms


def _russian(word: str, wiktionary: Mapping[str, list[dict[str, Any]]]) -> list[str]:
    if phrase := regex.fullmatch(r"(.+)( .+|-то|-ка)", word):
        host, last = phrase.groups()
        leaning = [form + last for form in _russian(host, wiktionary)]
        if last[1:] in _RUSSIAN_PARTICLES or last == "-то":
            return leaning
        # A pronoun leans only on a stressed syllable: люблю я, поцелуя.
        leaning = [form for form in leaning if len(_RUSSIAN_VOWEL.findall(form.partition(STRESS)[2])) == 1]
        return [f"{host} {form}" for form in _russian(last[1:], wiktionary)] + leaning
    if "ё" in word:
        return [stressed(word, word.rindex("ё"))]
    places = [found.start() for found in _RUSSIAN_VOWEL.finditer(word)]
    forms: set[str] = set()
    for usual in dict.fromkeys([word, regex.sub("ь(?=[еяю]м?$)", "и", word), regex.sub("ою$", "ой", word)]):
        for entry in wiktionary.get(usual, ()) if not forms else ():
            spelt = entry["word_form"].lower()
            if entry["stress_pos"] and len(spelt) == len(word) and (place := entry["stress_pos"][-1]) in places:
                forms.add(stressed(word[:place] + spelt[place] + word[place + 1 :], place))
    return sorted(forms) or [stressed(word, place) for place in places if len(places) == 1]


def _italian(words: Sequence[str], poems: Sequence[Poem]) -> dict[str, str]:
    """Return the words with eSpeak NG's stress, unless the poems rhyme them from their last vowel but one."""
    hosts = {word: regex.sub(r"^.*'(?=.*[aeiouàèéìòù])| .*", "", word).replace("'", "") for word in words}
    heard = dict(espeak(sorted(set(hosts.values())), "it", secondary=False))
    neighbours = defaultdict(list)
    for poem in poems:
        endings = _endings(poem, "it")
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
