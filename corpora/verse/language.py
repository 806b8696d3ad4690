"""Normalise language codes, and guess a poem's language."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

from corpora.verse.words import OLD_RUSSIAN, fold_text, without_stress_marks

_NAMES = {
    "de": "deu ger german deutsch allemand",
    "en": "eng english englisch anglais",
    "fr": "fra fre french français francais französisch",
    "es": "spa spanish español espanol castellano spanisch espagnol",
    "it": "ita italian italiano italienisch italien",
    "pt": "por portuguese português portugues portugiesisch portugais",
    "nl": "nld dut dutch nederlands niederländisch",
    "cs": "ces cze cz czech čeština česky tschechisch tchèque",
    "pl": "pol polish polski polnisch",
    "ru": "rus russian русский russisch russe",
    "uk": "ukr ukrainian українська",
    "hu": "hun hungarian magyar ungarisch",
    "sv": "swe swedish svenska",
    "da": "dan danish dansk",
    "no": "nor nob nb norwegian norsk",
    "fi": "fin finnish suomi",
    "la": "lat latin latein",
    "el": "ell gre greek",
    "ro": "ron rum romanian română",
    "ca": "cat catalan català",
    "sl": "slv slovene slovenian",
    "sk": "slk slo slovak",
    "tr": "tur turkish türkçe",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}
# Poems in German, French, Spanish and Portuguese can pass for these close relatives.
_NEVER_GUESSED = {"lb", "wa", "oc", "an", "gl"}
# Russian in its spelling before 1918 can pass for Bulgarian or Ukrainian.
_OLD_HARD_SIGN = re.compile(r"ъ\b")
_FEWEST_CHARACTERS = 20
_LEAST_CONFIDENCE = 0.5
_FAVOUR = 10


def normalise(name: str | None) -> str | None:
    """`deu`, `de-DE` and `German` are `de`. Another well-formed code stays; anything else is None."""
    first = re.split(r"[-_\s,;:.(]", (name or "").strip().lower())[0]
    if first in _CODES:
        return _CODES[first]
    return first if re.fullmatch("[a-z]{2,3}", first) and first not in ("und", "zxx", "mul", "mis") else None


def guess(lines: Iterable[str]) -> str | None:
    """Return the language of these lines, or None when unsure."""
    text = _sample(lines)
    if len(text) < _FEWEST_CHARACTERS:
        return None
    code, confidence = _identifier().classify(text)
    return code if confidence >= _LEAST_CONFIDENCE else None


def likeliest(lines: Iterable[str], *, among: Iterable[str], favoured: str) -> str:
    """Choose one of these languages even for a few words. `favoured` wins unless another is far likelier."""
    chances = dict(_identifier().rank(_sample(lines)))
    return max(among, key=lambda code: chances.get(code, 0) * (_FAVOUR if code == favoured else 1))


def _sample(lines: Iterable[str]) -> str:
    text = without_stress_marks(fold_text(" ".join(islice(lines, 40))))
    return _OLD_HARD_SIGN.sub("", text).translate(OLD_RUSSIAN) if _OLD_HARD_SIGN.search(text) else text


@cache
def _identifier() -> Any:
    """Load py3langid's model on first use, since that takes most of a second and about 100 MB."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its codes of three letters are mostly those of dialects.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2 and code not in _NEVER_GUESSED])
    return identifier
