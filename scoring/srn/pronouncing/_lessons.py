"""Choose the words that a language's network learns, with their weights and a label for each letter."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex

from corpora.verse import InputError, Poem, fold
from scoring.kinds import language_of, letters
from scoring.kinds.sounds import STRESS
from scoring.srn._pairtable import read_labelled
from scoring.srn.further import _dictionaries, _rules
from scoring.srn.pronouncing import _lexicons
from scoring.srn.training._spelling import _variants

_LISTED = {"de": 50_000, "en": 60_000, "fr": 80_000}
_MOST = 75_000
# The commonest words are never held out: users need them right.
_ALWAYS_TAUGHT = 4_000
_LONGEST = 20

# What verse does to a word: a change of its spelling, and the change of its sounds that goes with it.
_POETIC = {
    "de": [
        ("e$", "", "(?<=[^bdɡvz]) ə$", ""), ("be$", "b", "b ə$", "p"), ("de$", "d", "d ə$", "t"),
        ("ge$", "g", "ɡ ə$", "k"), ("se$", "s", "z ə$", "s"), ("(?<=[hiu])en$", "n", " ə n$", " n"),
        ("(?<=[hiu])en$", "'n", " ə n$", " n"), ("ig(?=e[mnrs]?$)", "g", " ɪ(?= ɡ ə)", ""),
        ("ig(?=e[mnrs]?$)", "'g", " ɪ(?= ɡ ə)", ""), ("(?<=[^bdegst])t$", "et", "(?<!ə [lr]) t$", " ə t"),
        ("bt$", "bet", "p t$", "b ə t"), ("(?<!n)gt$", "get", "k t$", "ɡ ə t"), ("(?<=[^e])t$", "t's", "t$", "t s"),
        ("(?<=[^aeiou])e(?=[nr]e[mnrs]?$)", "", " ə(?= [nr] ə(?: .)?$)", ""),
    ],
    "en": [
        ("ed$", "'d", "(?<![əɪ]) ([dt])$", r" \1"), ("ied$", "y'd", "d$", "d"),
        ("(?<=[vw])e(?=[nr]s?$)", "'", " ə(?= [nr](?: z)?$)", ""),
        ("(?<=[^aeiou])e(?=r(?:ing|y|ous)$)", "'", " ə(?= r [^r]+$)", ""), ("(?<=..)ing$", "eth", "ɪ ŋ$", "ə θ"),
        ("(?<=..)ing$", "est", "ɪ ŋ$", "ə s t"), ("(?<=...)or(?=s?$|ed$)", "our", "ə r", "ə r"),
    ],
}  # fmt: skip


# How often each word is used, and 0 for any other.
Counts = defaultdict[str, float]


class Lesson(NamedTuple):
    word: str
    labels: list[str]
    uses: float


class Words(NamedTuple):
    """A language's words with their sounds and counts. `held_out` are for measuring, `validation` for choosing."""

    sounds: _lexicons.Lexicon
    counts: Counts
    held_out: set[str]
    validation: set[str]


def poems_in(files: Sequence[Path], language: str) -> list[Poem]:
    poems = (poem for document in read_labelled(files, None)[0] for poem in document.poems)
    return [poem for poem in poems if language_of(poem) == language]


def gather(language: str, poems: Sequence[Poem]) -> Words:
    """Return the dictionary's words that the poems or the word list use. A hash holds out 4%, and 1% for validation."""
    if language == "it":
        sounds, counts = _italian(poems)
    else:
        counts = _counts(language, poems)
        sounds = _lexicon(language, poems, counts)
    ranked = sorted((word for word in sounds if word in counts), key=lambda word: (-counts[word], word))[:_MOST]
    buckets = {word: zlib.crc32(word.encode()) % 100 for word in ranked[_ALWAYS_TAUGHT:]}
    held_out, validation = ({word for word, n in buckets.items() if n in part} for part in (range(4), [4]))
    return Words({word: sounds[word] for word in ranked}, counts, held_out, validation)


def _lexicon(language: str, poems: Sequence[Poem], counts: Counts) -> _lexicons.Lexicon:
    if language == "de":
        printed = Counter(word.replace("ſ", "s") for poem in poems for word in poem.end_words)
        return _lexicons.german(counts, printed)
    return _lexicons.english() if language == "en" else _lexicons.french()


def _counts(language: str, poems: Sequence[Poem]) -> Counts:
    """Count the poems' end words, and add those of 300,000 words of today's prose."""
    try:
        frequencies = import_module("wordfreq").get_frequency_dict(language)
    except ModuleNotFoundError:
        raise InputError("The word lists are missing: run “pip install wordfreq”.") from None
    commonest = sorted(frequencies, key=lambda word: (-frequencies[word], word))[: _LISTED[language]]
    counts = defaultdict(float, {word: 3e5 * frequencies[word] for word in commonest})
    for poem in poems:
        for word in poem.end_words:
            counts[fold(word).rpartition("-")[2]] += 1
    return counts


def _italian(poems: Sequence[Poem]) -> tuple[_lexicons.Lexicon, Counts]:
    """Return the words as their letters, of which one is stressed: by gruut, or else by eSpeak NG and the rhymes."""
    stressed = _dictionaries.dictionary("it", poems, Random(0)).counts
    places = {form.replace(_rules.STRESS, ""): form.index(_rules.STRESS) - 1 for form in stressed}
    counts = defaultdict(float, {form.replace(_rules.STRESS, ""): count for form, count in stressed.items()})
    for word, listed in _lexicons.italian().items():
        counts[word] += 0.1
        sounds = listed.split()
        # In rhyme, verse uses the commoner of two stresses, and the poems show which that is.
        if counts[word] < 5 and STRESS in listed:
            found = zip(letters.places(word, sounds), sounds, strict=True)
            places[word] = next(place for place, sound in found if STRESS in sound)
    spelt = {
        word: " ".join([*word[:place], STRESS + word[place], *word[place + 1 :]]) for word, place in places.items()
    }
    return {word: text for word, text in spelt.items() if word.isalpha()}, counts


def lessons(language: str, words: Words) -> list[Lesson]:
    """Return the words that are not held out, with their poetic forms and old spellings."""
    kept_back = words.held_out | words.validation
    taught = {word: (sounds, words.counts[word]) for word, sounds in words.sounds.items() if word not in kept_back}
    # Twice, since an old print may have two changes in one word.
    sources = taught if language != "it" else {}
    for _ in range(2):
        derived: dict[str, tuple[str, float]] = {}
        for form, sounds, count in _other_forms(language, sources, words.counts):
            if form not in words.sounds and form not in taught:
                derived.setdefault(form, (sounds, count))
        taught |= derived
        sources = derived
    return [
        Lesson(word, labels_of(word, sounds, language), count)
        for word, (sounds, count) in taught.items()
        if 0 < len(word) <= _LONGEST
    ]


def _other_forms(
    language: str, words: Mapping[str, tuple[str, float]], counts: Counts
) -> Iterator[tuple[str, str, float]]:
    """Yield the forms that poems use, and a few more of common words where the poems are too few to tell."""
    rules = [
        (regex.compile(old), new, regex.compile(heard), said) for old, new, heard, said in _POETIC.get(language, ())
    ]
    for word, (sounds, count) in words.items():
        for form in _variants(word, language) if count >= 1 else ():
            if counts[form] >= 1:
                yield form, sounds, min(counts[form], 3 * count)
        for old, new, heard, said in rules:
            if old.search(word) and heard.search(sounds):
                form = old.sub(new, word)
                if counts[form] >= 1 or (language == "en" and count >= 3):
                    yield form, heard.sub(said, sounds), max(counts[form], 0.2)


def labels_of(word: str, sounds: str, language: str) -> list[str]:
    """Return each letter's sounds. In Italian the label is only the stress: rules give the rest."""
    listed = sounds.split()
    if language == "it":
        return [STRESS if STRESS in letter else "" for letter in listed]
    labels = [""] * len(word)
    for place, sound in zip(letters.places(word, listed), listed, strict=True):
        labels[place] = f"{labels[place]} {sound}".lstrip()
    return labels
