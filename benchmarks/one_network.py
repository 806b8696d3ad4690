"""Train one network for Russian, Spanish, Italian and Portuguese together, on the lessons of the shipped copies.

Measure the file that this writes as the shipped model is measured, by giving `tag` and `score` its `--model`.
"""

import argparse
from pathlib import Path

from benchmarks import language_sets
from scoring.srn._model import Model
from scoring.srn.further._lessons import PLANS, lesson, run_for
from scoring.srn.modelfile import SHIPPED_MODEL, Labels
from scoring.srn.training._run import complete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    base = Model.load(SHIPPED_MODEL)[0].only_first()
    poems = {language: [] if language == "pt" else language_sets.training_poems(language) for language in PLANS}
    lessons = {language: lesson(language, poems[language], base.submodels[0]) for language in PLANS}
    submodel, run = run_for(lessons, base.submodels[0], out)
    complete([run], None, lambda: base.with_submodels(dict.fromkeys(PLANS, submodel), Labels.RULE).save(out))


if __name__ == "__main__":
    main()
