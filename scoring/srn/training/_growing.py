"""Copy a trained submodel, with room for new languages and their letters."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from scoring.srn._endings import Alphabet, is_latin
from scoring.srn._submodel import Submodel

# How far a new letter starts from its likeness, as a share of an ordinary letter's size.
_APART = 0.4


def grown(
    old: Submodel, languages: Sequence[str], endings: Iterable[str], *, like: str | None = None, scans: bool = False
) -> Submodel:
    """Return the copy. A new language starts as the language `like`, or else as "unknown".

    With `scans`, the copy has a `StressNetwork` even if `old` has none.
    """
    alphabet = old.alphabet.extended(endings)
    all_languages = list(dict.fromkeys([*old.languages, *languages]))
    submodel = Submodel(
        alphabet, all_languages, old.network.lstm.hidden_size, old.decoder.prior, scans=scans or old.scans
    )
    if old.network.stress:
        submodel.network.add_stress()
    weights = submodel.state_dict() | old.state_dict()
    rows = [0, *(old.index(language) or old.index(like or "") for language in all_languages)]
    for name in ("network.languages.weight", "network.habits.weight", "calibration"):
        weights[name] = weights[name][rows]
    weights["network.letters.weight"] = _letter_vectors(weights["network.letters.weight"], old.alphabet, alphabet)
    submodel.load_state_dict(weights)
    submodel.metres = dict(old.metres)
    return submodel


def _letter_vectors(known: Tensor, old: Alphabet, new: Alphabet) -> Tensor:
    """Return the vectors of all letters. A new one starts near the way in which the old network read it.

    Letters can share that reading (ο and ω, a and á) and would be slow to come apart. So each accent, and each
    letter of another script, moves them in a direction of its own.
    """
    directions: dict[str, Tensor] = defaultdict(lambda: _APART * known.std() * torch.randn(known.shape[1]))
    vectors = list(known)
    for letter in new.letters[len(old.letters) :]:
        likeness = [number for number in old.encode([letter])[0].tolist() if number] or [old.letters.index("'") + 1]
        parts = unicodedata.normalize("NFD", letter)
        own = parts[1:] if len(parts) > 1 and is_latin(letter) else parts
        vectors.append(known[likeness].mean(0) + sum(directions[part] for part in own))
    return torch.stack(vectors)
