"""Learn a language from poems without labels.

`_teacher` labels the poems from the `_clues` that recur in them, and `_lessons` trains a network on those labels.
`_trials` does so by several recipes, and `_evidence` judges each result on poems that are held out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from corpora import atomic
from corpora.verse import InputError, Poem
from scoring.srn._endings import language_code
from scoring.srn._model import Model
from scoring.srn.modelfile import Labels
from scoring.srn.outcomes import FEWEST_LINES, Outcome, Recipe, Result, Trial
from scoring.srn.training import _check
from scoring.srn.training._run import Progress
from scoring.srn.unlabelled._trials import Candidate, Trials
from scoring.srn.unlabelled._verse import Piece, cut

__all__ = ["learn"]


def learn(
    base: Path, poems: Iterable[Poem], out: Path, *, seed: int = 0, progress: Progress | None = None
) -> list[Outcome]:
    """Write the model `base` to `out` with the poems' languages added, and say how each went. Schemes are ignored.

    A language is added only if that clearly helps, and the answers for all others stay exactly the same.
    `progress(done, total)` is called at every step, and cancels the run by raising.
    """
    _check(out, 1)
    model = Model.load(base)[0]
    outcomes, trials = {}, {}
    for language, pieces in _pieces_by_language(poems).items():
        lines = sum(piece.lines for piece in pieces)
        is_known = model.labels.get(language, Labels.NONE) is not Labels.NONE
        outcomes[language] = Outcome(language, Result.KNOWN if is_known else Result.TOO_FEW, lines)
        if not is_known and lines >= FEWEST_LINES:
            trials[language] = Trials(model, language, pieces, seed=seed)
    # The rest are mostly poems whose language was guessed wrongly.
    main = max(outcomes.values(), key=lambda outcome: outcome.lines)
    if not trials and main.result is Result.TOO_FEW:
        raise InputError(str(main))
    steps, total = count(1), sum(each.steps for each in trials.values())

    def step_done() -> None:
        if progress:
            progress(next(steps), total)

    learnt = {}
    for language, each in trials.items():
        candidates, chosen = each.run(step_done)
        if chosen.recipe is not Recipe.UNCHANGED:
            learnt[language] = chosen.submodel
        result = Result.LEARNT if language in learnt else Result.NO_GAIN
        reported = _reported(candidates, chosen)
        outcomes[language] = Outcome(language, result, outcomes[language].lines, len(each.held.rows), reported)
    if learnt:
        model.with_submodels(learnt, Labels.NONE).save(out)
    else:
        with atomic.replacing(out) as draft:
            draft.write_bytes(base.read_bytes())
    return sorted(outcomes.values(), key=lambda outcome: -outcome.lines)


def _pieces_by_language(poems: Iterable[Poem]) -> dict[str, list[Piece]]:
    by_language = defaultdict(list)
    for poem in poems:
        by_language[language_code(poem.language)].append(poem)
    by_language.pop("", None)
    if not by_language:
        raise InputError("Learning needs to know the poems' language.")
    return {language: cut(own, language) for language, own in sorted(by_language.items())}


def _reported(candidates: Sequence[Candidate], chosen: Candidate) -> list[Trial]:
    return [
        Trial(
            each.recipe,
            each.rounds,
            recognised=float(each.evidence.beaten.mean()),
            rhymed=float(each.evidence.rhymes.mean()),
            by_chance=float(each.evidence.strangers_rhyme.mean()),
            is_chosen=each is chosen,
        )
        for each in candidates
    ]
