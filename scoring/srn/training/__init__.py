"""Train a model from scratch, or fine-tune one, on poems with schemes."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from corpora.verse import InputError, Label, Poem
from scoring.srn import _fingerprints
from scoring.srn._endings import Alphabet
from scoring.srn._model import Model
from scoring.srn._prior import Prior
from scoring.srn._submodel import Submodel
from scoring.srn.modelfile import Labels, ModelInfo, read_info
from scoring.srn.training._examples import Corpus
from scoring.srn.training._growing import grown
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
    labels = dict.fromkeys(corpus.languages, Labels.PEOPLE)
    model = Model([submodel], dict.fromkeys(corpus.languages, 0), _fingerprints.collect(corpus.poems), labels)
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
    labels: Labels = Labels.PEOPLE,
    like: str | None = None,
    rate: float = 0.001,
) -> ModelInfo:
    """Like `train`, but starting from the model `base`. Its answers for all other languages stay exactly the same.

    `labels` says where the schemes come from; only poems with people's count as seen. A new language starts from
    the language `like`, or else from the first network that can read its script. `rate` is the peak learning rate.
    """
    _check(out, epochs)
    model, info = Model.load(base)
    corpus = Corpus(poems, pairs, vocabulary=pronounce, scanner=model.submodel(like or "ru"))
    if not corpus.languages:
        raise InputError("Fine-tuning needs to know the poems' language.")
    torch.manual_seed(seed)
    submodels = {}
    for code in corpus.languages:
        endings = corpus.examples[code].endings
        submodels[code] = grown(model.nearest(like or code, endings), [code], endings, like=like)
    settings = Settings(seed, epochs, rate, pronounce, f"{info.version} {like}")
    runs = [
        Run(submodel, corpus, [code], replace(settings, is_familiar=bool(model.languages.get(code))), out)
        for code, submodel in submodels.items()
    ]
    if labels is Labels.PEOPLE:
        model.fingerprints = _fingerprints.collect(corpus.poems, model.fingerprints)
    complete(runs, progress, lambda: model.with_submodels(submodels, labels).save(out))
    return read_info(out)


def _check(out: Path, epochs: int) -> None:
    if epochs < 1:
        raise InputError("Training needs at least one epoch.")
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"The model cannot be written to {out}: name a file in a folder that you can write to.")
