"""Find how Russian words are stressed, and how often in each way where there are several."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import regex
import torch
from torch import Tensor

from corpora.verse import InputError, Poem
from scoring.srn._scansion import PLACES, scan, vowels, with_beats
from scoring.srn.further._rules import STRESS, stressed
from scoring.srn.training._phonetics import data_file

# The share of each of a word's stressed forms.
Shares = dict[str, float]
Wiktionary = Mapping[str, list[dict[str, Any]]]

_PARTICLES = ("ли", "ль", "же", "ж", "бы", "б", "ка")
# The count of a word that the word list lacks.
_RARE = 0.01
# Where ё is meant, at least this share of writers put its dots.
_DOTTED_SHARE = 0.02
# How many lines of verse the dictionary's shares count as.
_DICTIONARY_LINES = 2


class _DataOnly(pickle.Unpickler):
    """Reads lists, dictionaries and text, and runs no code."""

    def find_class(self, module: str, name: str) -> Any:
        raise InputError("The dictionary of the package tsnorm holds more than data, so it is not read.")


def wiktionary() -> Wiktionary:
    """Return Wiktionary's Russian word forms and names, by their spelling in small letters and without ё."""
    with data_file("tsnorm", "dictionary/wordforms.dat").open("rb") as file:
        entries = _DataOnly(file).load()
    found: dict[str, list[dict[str, Any]]] = {}
    for word, listed in entries.items():
        found.setdefault(word.lower().replace("ё", "е"), []).extend(listed)
    return found


def stressed_forms(word: str, entries: Wiktionary, counts: Mapping[str, float]) -> Shares:
    """Return the ways to stress a word or a phrase with a clitic. A form of a common word gets a greater share."""
    if phrase := regex.fullmatch(r"(.+)( .+|-то|-ка)", word):
        return _of_phrase(phrase[1], phrase[2], entries, counts)
    if "ё" in word:
        return {stressed(word, word.rindex("ё")): 1}
    weights: Shares = defaultdict(float)
    for entry in entries.get(word) or entries.get(_in_prose(word), []):
        spelt, place = entry["word_form"].lower(), (entry["stress_pos"] or [None])[-1]
        if len(spelt) == len(word) and place in vowels(word):
            form = stressed(word[:place] + spelt[place] + word[place + 1 :], place)
            # These entries repeat others, and do not name the word that they are a form of.
            is_repeat = "canonical" in entry["form_tags"] or "dated" in entry["form_tags"]
            weights[form] += _RARE if is_repeat else _RARE + counts.get(entry["lemma"].lower(), 0)
    dotted = _DOTTED_SHARE * counts.get(word, 0)
    written = {form: weight for form, weight in weights.items() if counts.get(form.replace(STRESS, ""), 0) >= dotted}
    return _as_shares(written or weights or {stressed(word, n): 1 for n in vowels(word) if len(vowels(word)) == 1})


def _in_prose(word: str) -> str:
    """Undo what verse does to a word: it shortens -ие to -ье, and lengthens -ой to -ою."""
    return regex.sub("ою$", "ой", regex.sub("ь(?=[еяю]м?$)", "и", word))


def _of_phrase(host: str, last: str, entries: Wiktionary, counts: Mapping[str, float]) -> Shares:
    leaning = {form + last: share for form, share in stressed_forms(host, entries, counts).items()}
    if last[1:] in _PARTICLES or last == "-то":
        return leaning
    # A pronoun leans only on a stressed syllable: люблю я, поцелуя.
    leaning = {form: share for form, share in leaning.items() if place_of(form) == 1}
    own = {f"{host} {form}": share for form, share in stressed_forms(last[1:], entries, counts).items()}
    return _as_shares(own | leaning)


def _as_shares(weights: Mapping[str, float]) -> Shares:
    total = sum(weights.values())
    return {form: weight / total for form, weight in weights.items()}


def place_of(form: str) -> int:
    """Return how many syllables follow the stress."""
    return len(vowels(form.partition(STRESS)[2]))


def stresses(words: Iterable[str], counts: Mapping[str, float], poems: Sequence[Poem]) -> dict[str, Shares]:
    """Return the forms of these words, with shares that the poems' metre corrects."""
    entries = wiktionary()
    shares = {word: forms for word in words if (forms := stressed_forms(word, entries, counts))}
    return shares | in_verse(shares, poems)


def in_verse(shares: Mapping[str, Shares], poems: Sequence[Poem]) -> dict[str, Shares]:
    """Return new shares for the poems' words that have several forms, by how often each falls on a beat."""
    weights: dict[str, Shares] = {}
    for line in scan(poems, partial(_guess, shares)):
        for word, marked in zip(line.words, with_beats(line), strict=True):
            forms = shares.get(word, {})
            on_beat = {form: share for form, share in forms.items() if marked[form.index(STRESS) - 1].isupper()}
            if on_beat and len(on_beat) < len(forms):
                found = weights.setdefault(word, {form: _DICTIONARY_LINES * share for form, share in forms.items()})
                for form, share in _as_shares(on_beat).items():
                    found[form] += share
    return {word: _as_shares(found) for word, found in weights.items()}


def _guess(shares: Mapping[str, Shares], words: Sequence[str]) -> Tensor:
    """Return the dictionary's chances for each [word, place]. A word that it lacks has none."""
    chances = torch.zeros(len(words), PLACES)
    for row, word in enumerate(words):
        for form, share in shares.get(word, {}).items():
            chances[row, min(place_of(form), PLACES - 1)] += share
    return chances
