"""Add Czech, Spanish, Italian, Portuguese and Russian to a model: the second stage of building the shipped one."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from corpora.verse import InputError, Poem
from scoring.srn import _fingerprints, processes
from scoring.srn._endings import language_code
from scoring.srn._model import Model
from scoring.srn.further._lessons import PLANS, lesson, run_for
from scoring.srn.modelfile import Labels, ModelInfo, read_info
from scoring.srn.training import _check
from scoring.srn.training._run import complete
from scoring.srn.unlabelled._trials import Trials
from scoring.srn.unlabelled._verse import cut

__all__ = ["LANGUAGES", "add_languages"]

# The longest first, so that two processes finish at about the same time.
LABELS = {"ru": Labels.PEOPLE, "cs": Labels.MODEL, "it": Labels.RULE, "pt": Labels.RULE, "es": Labels.RULE}
LANGUAGES = tuple(LABELS)
# Czech poets rhyme more freely than a rule would allow, so the network learns from their poems alone.
_SELF_TAUGHT_EFFORT = 3


def add_languages(
    base: Path, poems: Sequence[Poem], out: Path, *, languages: Sequence[str] = LANGUAGES, workers: int = 2
) -> ModelInfo:
    """Write the model `base` to `out` with these languages learnt afresh, each by a copy of its first network.

    The result does not depend on the number of `workers`. After a kill, the same call resumes.
    """
    _check(out, 1)
    version = read_info(base).version
    parts = {code: out.with_name(f"{out.name}.{version}.{code}") for code in LANGUAGES if code in languages}
    own = {code: [poem for poem in poems if language_code(poem.language) == code] for code in parts}
    with processes.pool(workers) as pool:
        for job in [
            pool.submit(_learn, base, code, own[code], part) for code, part in parts.items() if not part.exists()
        ]:
            job.result()
    _merged(base, parts, own).save(out)
    for part in parts.values():
        part.unlink()
    return read_info(out)


def _learn(base: Path, language: str, poems: Sequence[Poem], part: Path) -> None:
    """Write a model for this language alone."""
    first = Model.load(base)[0].only_first()
    if not poems and LABELS[language] is not Labels.RULE:
        raise InputError(f"The files hold no poems in the language “{language}”.")
    if language in PLANS:
        submodel, run = run_for({language: lesson(language, poems, first.submodels[0])}, first.submodels[0], part)
        runs = [run]
    else:
        trials = Trials(first, language, cut(poems, language), seed=0, effort=_SELF_TAUGHT_EFFORT)
        _candidates, chosen = trials.run(lambda: None)
        submodel, runs = chosen.submodel, []
    model = Model([submodel], {language: 0}, _fingerprints.collect([]), {})
    complete(runs, None, lambda: model.save(part))


def _merged(base: Path, parts: Mapping[str, Path], poems: Mapping[str, Sequence[Poem]]) -> Model:
    model = Model.load(base)[0]
    for language, part in parts.items():
        labels = LABELS[language]
        model = model.with_submodels({language: Model.load(part)[0].submodels[0]}, labels)
        if labels is Labels.PEOPLE:
            model.fingerprints = _fingerprints.collect(poems[language], model.fingerprints)
    return model
