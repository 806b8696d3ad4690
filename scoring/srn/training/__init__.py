"""Train a model from scratch, or fine-tune one, on poems with schemes."""

import os
from collections.abc import Iterable
from pathlib import Path

import torch
from anyascii import anyascii

from corpora.verse import InputError, Label, Poem
from scoring.srn import _fingerprints
from scoring.srn._endings import Alphabet, is_latin
from scoring.srn._model import Model
from scoring.srn._prior import Prior
from scoring.srn._submodel import Submodel
from scoring.srn.modelfile import ModelInfo, read_info
from scoring.srn.training._examples import Corpus
from scoring.srn.training._run import Progress, Run, Settings, complete

__all__ = ["fine_tune", "train"]

_HIDDEN = 128


def train(
    poems: Iterable[Poem],
    out: Path,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    pairs: Iterable[tuple[str, str, str, Label]] = (),
    epochs: int = 10,
    pronounce: bool = False,
) -> ModelInfo:
    """Write a new model to `out`.

    `progress(done, total)` is called at every step, and cancels the run by raising. `pairs` are (word1, word2,
    language, label). `pronounce` adds pronunciations of the poems' words; poems without schemes give only those.
    After a kill, the same call resumes.
    """
    _check(out, epochs)
    corpus = Corpus(poems, pairs, vocabulary=pronounce)
    languages = [language for language in corpus.examples if language]
    alphabet = Alphabet().extended(ending for part in corpus.examples.values() for ending in part.endings)
    torch.manual_seed(seed)
    submodel = Submodel(alphabet, languages, _HIDDEN, Prior({}))
    if pronounce or any(part.has_assonance for part in corpus.examples.values()):
        submodel.calibration[:, 1] = torch.tensor([0.0, 1, 0])
    run = Run(submodel, corpus, list(corpus.examples), Settings(seed, epochs, 0.004, pronounce), out)
    model = Model([submodel], dict.fromkeys(corpus.languages, 0), _fingerprints.collect(corpus.poems))
    complete([run], progress, lambda: model.save(out))
    return read_info(out)


def fine_tune(
    base: Path,
    poems: Iterable[Poem],
    out: Path,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    pairs: Iterable[tuple[str, str, str, Label]] = (),
    epochs: int = 10,
    pronounce: bool = False,
) -> ModelInfo:
    """Like `train`, but starting from the model `base`. Its answers for all other languages stay exactly the same."""
    _check(out, epochs)
    model, info = Model.load(base)
    corpus = Corpus(poems, pairs, vocabulary=pronounce)
    if not corpus.languages:
        raise InputError("Fine-tuning needs to know the poems' language.")
    torch.manual_seed(seed)
    submodels = {code: _grown(model.submodel(code), code, corpus.examples[code].endings) for code in corpus.languages}
    settings = Settings(seed, epochs, 0.001, pronounce, info.version)
    runs = [Run(submodel, corpus, [code], settings, out) for code, submodel in submodels.items()]
    model.fingerprints = _fingerprints.collect(corpus.poems, model.fingerprints)
    complete(runs, progress, lambda: model.with_submodels(submodels).save(out))
    return read_info(out)


def _check(out: Path, epochs: int) -> None:
    if epochs < 1:
        raise InputError("Training needs at least one epoch.")
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"The model cannot be written to {out}: name a file in a folder that you can write to.")


def _grown(old: Submodel, language: str, endings: list[str]) -> Submodel:
    """A copy with room for a new language, which starts as "unknown", and for new letters, which start as Latin."""
    alphabet = old.alphabet.extended(endings)
    all_languages = list(dict.fromkeys([*old.languages, language]))
    submodel = Submodel(alphabet, all_languages, old.network.lstm.hidden_size, old.decoder.prior)
    weights = old.state_dict()
    for name in ("network.languages.weight", "network.habits.weight", "calibration"):
        weights[name] = weights[name][[0, *map(old.index, all_languages)]]
    likenesses = [letter if letter in old.alphabet.letters else anyascii(letter)[:1] for letter in alphabet.letters]
    rows = old.alphabet.encode([letter or "'" for letter in likenesses])[:, -1]
    weights["network.letters.weight"] = weights["network.letters.weight"][[0, *rows.tolist()]]
    submodel.load_state_dict(weights)
    with torch.no_grad():
        for row, letter in enumerate(alphabet.letters, 1):
            # Letters of another script can share a transliteration (ο and ω), and would be slow to come apart.
            if letter not in old.alphabet.letters and not is_latin(letter):
                submodel.network.letters.weight[row] += 0.7 * torch.randn_like(submodel.network.letters.weight[row])
    return submodel
