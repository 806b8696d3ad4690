"""Estimate today's pronunciation of words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import regex
import torch

from corpora.verse import InputError, Poem, Scheme
from scoring.kinds import LANGUAGES, PoemKinds, describe, language_of, notation, words_to_pronounce
from scoring.kinds.notation import Reading
from scoring.kinds.sounds import STRESS
from scoring.kinds.words import ACUTE
from scoring.srn import modelfile
from scoring.srn._endings import RUSSIAN_VOWELS, WIDTH, Alphabet
from scoring.srn._stress import OTHER, WAYS, Stress
from scoring.srn._submodel import one_thread
from scoring.srn.further._rules import stress_by_spelling, stressed
from scoring.srn.pronouncing import _spellings
from scoring.srn.pronouncing._network import Labelled, Network
from scoring.srn.pronouncing._rules import english_ways, french_ending, transcribe

FORMAT = 1
_BATCH = 512
_POEMS_AT_ONCE = 1_000
_MOST_KEPT = 300_000
# The chance of a stress that verse allows, or that an old print has left without its accent.
_POSSIBLE = 0.03
_FAINT = 0.004
_ITALIAN_VOWEL = regex.compile("[aeiouyàèéìíïòóùúüj]")
# Where an old Spanish or Portuguese print may have dropped an accent: alegria, corazon, gloria.
_UNWRITTEN_ACCENT = {
    "es": regex.compile("i(?=[ao][ns]?$)|o(?=n$)"),
    "pt": regex.compile("[aeiou](?=[^aeiou]+i[aeo]s?$)|e(?=m$)"),
}


class Pronouncer:
    """German, English and French have a network each, and Italian one for its stress. The rest is rules."""

    def __init__(self, networks: Mapping[str, Network]) -> None:
        self._networks = networks
        self._met: dict[str | None, dict[str, str]] = defaultdict(dict)

    @classmethod
    def load(cls, path: Path | str | None = None) -> Self:
        """Open a pronouncer's file, by default the shipped one."""
        file = Path(path or modelfile.SHIPPED_PRONOUNCER)
        _, description, arrays = modelfile.read_checked(file, modelfile.FORMAT)
        if description["format"] != FORMAT or "networks" not in description:
            raise InputError(f"{file.name} is not a pronouncer that this Abbacus can read.")
        networks = {code: Network.from_description(data).eval() for code, data in description["networks"].items()}
        for code, network in networks.items():
            network.load_state_dict({name: torch.tensor(arrays[f"{code}.{name}"]) for name in network.state_dict()})
        return cls(networks)

    def save(self, path: Path) -> None:
        description = {"format": FORMAT, "networks": {code: each.describe() for code, each in self._networks.items()}}
        arrays = {
            f"{code}.{name}": tensor.numpy().astype(np.float16)
            for code, network in self._networks.items()
            for name, tensor in network.state_dict().items()
        }
        modelfile.write_checked(path, description, arrays)

    def pronounce(self, words: Iterable[str], language: str | None) -> dict[str, str]:
        """Return the text to store for each key from `words_to_pronounce`: "" where nothing can be said."""
        found = dict.fromkeys(words, "")
        if language is None or language not in LANGUAGES:
            return found
        spelt = {word: _spellings.modernised(word, language) for word in found if word}
        distinct = sorted(set(spelt.values()))
        with torch.inference_mode(), one_thread():
            readings = zip(distinct, self._readings(distinct, language), strict=True)
            texts = {word: notation.write(_distinct(each)) for word, each in readings}
        listed = _spellings.LISTED.get(language, {})
        texts |= {word: notation.parse_sounds(listed[word], language) for word in listed.keys() & texts}
        return found | {word: texts[modern] for word, modern in spelt.items()}

    def describe(self, poem: Poem, scheme: Scheme | None = None) -> PoemKinds:
        """Pronounce a poem's end words, and return what `scoring.kinds.describe` makes of them."""
        return next(self.describe_many([(poem, scheme)]))

    def describe_many(self, poems: Iterable[tuple[Poem, Scheme | None]]) -> Iterator[PoemKinds]:
        """Describe each poem with its scheme, in order. It reads ahead, and pronounces a word only once."""
        remaining = iter(poems)
        while chunk := list(islice(remaining, _POEMS_AT_ONCE)):
            needed = defaultdict(set)
            for poem, _ in chunk:
                needed[language_of(poem)].update(words_to_pronounce(poem))
            for language, words in needed.items():
                met = self._met[language]
                if len(met) > _MOST_KEPT:
                    met.clear()
                met.update(self.pronounce(words.difference(met), language))
            yield from [describe(poem, self._met[language_of(poem)], scheme) for poem, scheme in chunk]

    def _readings(self, words: Sequence[str], language: str) -> Iterable[Iterable[Reading]]:
        if language in ("de", "en"):
            return self._by_network(words, language)
        if language == "fr":
            return self._french(words)
        if language == "cs":
            return ([Reading(transcribe(word, language))] for word in words)
        by_model = {"it": self._italian, "ru": self._russian}.get(language)
        stresses = by_model(words) if by_model else (_by_spelling(word, language) for word in words)
        return ([Reading(transcribe(form, language), chance) for form, chance in forms] for forms in stresses)

    def _labelled(self, words: Sequence[str], language: str) -> list[list[Labelled]]:
        found = self._networks[language].label(words)
        return [found[word] for word in words]

    def _by_network(self, words: Sequence[str], language: str) -> Iterator[list[Reading]]:
        letters = self._networks[language].alphabet.letters
        spelt = [_spellings.in_letters(word, letters) for word in words]
        for word, ways in zip(spelt, self._labelled(spelt, language), strict=True):
            if regex.fullmatch("[^aeiouyäöüœàâéèêëîïôùû]*", word):
                # An abbreviation cannot be said, but the s of "geht 's" can.
                yield [Reading((word,))] if word in ("s", "t") else []
            else:
                yield [each for labels, chance in ways for each in _from_labels(labels, chance, word, language)]

    def _french(self, words: Sequence[str]) -> Iterator[list[Reading]]:
        twins = [_spellings.french_twins(word) for word in words]
        twin_readings = self._by_network([spelt for each in twins for spelt, _ in each], "fr")
        for readings, others in zip(self._by_network(words, "fr"), twins, strict=True):
            yield readings + [Reading(each.sounds, chance) for _, chance in others for each in next(twin_readings)]

    def _italian(self, words: Sequence[str]) -> Iterator[list[tuple[str, float]]]:
        letters = self._networks["it"].alphabet.letters
        spelt = [_spellings.in_letters(word.replace("'", ""), letters) for word in words]
        for word, ways in zip(spelt, self._labelled(spelt, "it"), strict=True):
            vowels = [found.start() for found in _ITALIAN_VOWEL.finditer(word)]
            places = [(labels.index(STRESS), chance) for labels, chance in ways if STRESS in labels]
            if accent := regex.search("(?r)[àèéìíòóùú]", word):
                places = [(accent.start(), 1)]
            else:
                # Verse may move the stress to the last syllable but one: umìle, ocèano.
                places += [(place, _POSSIBLE) for place in vowels[-2:][:1]]
            yield [(stressed(word, place), chance) for place, chance in places if place in vowels]

    @cached_property
    def _russian_stress(self) -> tuple[Stress, Alphabet]:
        """Return the stress model that the shipped rhyme model has for Russian, with its letters."""
        _, description, arrays = modelfile.read_checked(modelfile.SHIPPED_MODEL, modelfile.FORMAT)
        number = description["languages"]["ru"]
        prefix = f"{number}.network.stress."
        stress = Stress(arrays[prefix + "marks"].shape[1])
        stress.load_state_dict({name: torch.tensor(arrays[prefix + name]) for name in stress.state_dict()})
        return stress, Alphabet(description["experts"][number]["letters"])

    def _russian(self, words: Sequence[str]) -> Iterator[list[tuple[str, float]]]:
        stress, alphabet = self._russian_stress
        for start in range(0, len(words), _BATCH):
            batch = words[start : start + _BATCH]
            chances = stress.chances(*stress.candidates(torch.from_numpy(alphabet.encode(batch))))
            yield from map(_russian_forms, batch, chances.flatten(1).tolist())


def _russian_forms(word: str, chances: Sequence[float]) -> list[tuple[str, float]]:
    """Return the word's stressed forms. `chances` is by letter of its ending and by way."""
    if ACUTE in word or not any(letter in RUSSIAN_VOWELS for letter in word):
        return [(word, 1)]
    if "ё" in word:
        return [(stressed(word, word.rindex("ё")), 1)]
    forms = []
    for index, chance in enumerate(chances):
        place = index // len(WAYS) + len(word) - WIDTH
        if chance >= _FAINT and place >= 0:
            spelt = word[:place] + "ё" + word[place + 1 :] if index % len(WAYS) == OTHER else word
            forms.append((stressed(spelt, place), chance))
    return forms


def _by_spelling(word: str, language: str) -> list[tuple[str, float]]:
    word = word.translate(str.maketrans("àèìòù", "áéíóú", "'"))
    form = stress_by_spelling(word, language)
    others = () if regex.search("[áéíóúâêôãõ]", word) else _UNWRITTEN_ACCENT[language].finditer(word)
    return [(form, 1.0), *((stressed(word, found.start()), _POSSIBLE) for found in others)] if form else []


def _from_labels(labels: Sequence[str], chance: float, word: str, language: str) -> list[Reading]:
    """Return the readings that the network's labels give: none if they have no vowel."""
    said = " ".join(labels).split()
    sounds = notation.with_fixed_stress(french_ending(said, word) if language == "fr" else said, language)
    if not any(STRESS in sound for sound in sounds):
        return []
    ways = english_ways(sounds, word) if language == "en" else [sounds]
    return [Reading(way, chance / number) for number, way in enumerate(ways, 1)]


def _distinct(readings: Iterable[Reading]) -> list[Reading]:
    chances: dict[tuple[str, ...], float] = {}
    for sounds, chance in readings:
        if sounds:
            chances[sounds] = max(chance, chances.get(sounds, 0))
    return [Reading(*entry) for entry in chances.items()]
