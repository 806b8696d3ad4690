"""Learn each of five languages from its poems without labels, starting from the shipped model's first network.

That network is the whole model of the first release, and knows only German, English and French. For each run this
prints the share of exact schemes before and after, and how the choice among recipes agrees with the labels.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean

from scipy.stats import spearmanr

from benchmarks import language_sets, rhyme_tagger
from corpora.verse import Poem
from scoring.srn import Tagger, unlabelled
from scoring.srn._model import Model
from scoring.srn.modelfile import SHIPPED_MODEL, Labels
from scoring.srn.training import fine_tune
from scoring.srn.unlabelled._trials import Candidate, Trials
from scoring.srn.unlabelled._verse import cut

SHIPPED, INFO = Model.load(SHIPPED_MODEL)
FIRST = SHIPPED.only_first()


def exact_and_confidence(candidate: Candidate, language: str, tested: Sequence[Poem]) -> tuple[float, float]:
    model = FIRST.with_submodels({language: candidate.submodel}, Labels.NONE) if candidate.rounds else FIRST
    tagger = Tagger(model, replace(INFO, languages=tuple(model.languages), labels=model.labels))
    found = list(tagger.tag_many(tested))
    confidence = fmean(stanza.confidence for poem in found for stanza in poem.stanzas)
    return language_sets.share_exact(tested, (poem.scheme for poem in found)), confidence


def run(language: str, stanzas: int, other_python: str | None) -> None:
    learnt, tested = language_sets.learnt_and_tested(language, stanzas)
    start = time.process_time()
    candidates, chosen = Trials(FIRST, language, cut(learnt, language), seed=0).run(lambda: None)
    seconds = time.process_time() - start
    shares = [exact_and_confidence(candidate, language, tested)[0] for candidate in candidates]
    after, confidence = exact_and_confidence(chosen, language, tested)
    agreement = spearmanr(shares, [candidate.evidence.beaten.mean() for candidate in candidates]).statistic
    print(
        f"{language} {sum(len(poem.stanzas) for poem in learnt):6} stanzas: before {shares[0]:.3f}, after {after:.3f}"
        f" by {chosen.recipe} at confidence {confidence:.2f}; best {max(shares):.3f}, worst {min(shares):.3f},"
        f" rank correlation {agreement:.2f}; {seconds:.0f} s of CPU",
        flush=True,
    )
    if other_python:
        theirs = rhyme_tagger.learn_and_tag(other_python, language, learnt, tested)
        print(f"   RhymeTagger {language_sets.share_exact(tested, theirs):.3f}", flush=True)


def run_with_labels(language: str) -> None:
    """Learn from 1,000 stanzas without labels, and fine-tune the result on more and more labelled ones."""
    learnt, tested = language_sets.learnt_and_tested(language, 1_000)
    others = language_sets.training_poems("ru") if language == "ru" else language_sets.labelled(language)
    others = [poem for poem in Random(0).sample(others, len(others)) if poem not in tested]
    with tempfile.TemporaryDirectory() as folder:
        first, unaided, tuned = (Path(folder, name) for name in ("first", "unaided", "tuned"))
        FIRST.save(first)
        unlabelled.learn(first, learnt, unaided)
        for stanzas in (0, 50, 500, 2_000):
            if stanzas:
                totals = accumulate(len(poem.stanzas) for poem in others)
                fine_tune(unaided, others[: sum(total <= stanzas for total in totals)], tuned)
            found = Tagger.load(tuned if stanzas else unaided).tag_many(tested)
            share = language_sets.share_exact(tested, (each.scheme for each in found))
            print(f"{language}, {stanzas} labelled stanzas: {share:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languages", nargs="+", default=language_sets.LANGUAGES)
    parser.add_argument("--stanzas", nargs="+", type=int, default=[100, 1_000, 10_000])
    parser.add_argument("--rhymetagger", metavar="PYTHON", help="a Python that has it; see benchmarks/rhyme_tagger.py")
    parser.add_argument("--labels", action="store_true", help="show instead what labels add afterwards")
    options = parser.parse_args()
    if options.labels:
        run_with_labels("es")
        run_with_labels("ru")
        return
    for stanzas in options.stanzas:
        for language in options.languages:
            run(language, stanzas, options.rhymetagger)


if __name__ == "__main__":
    main()
