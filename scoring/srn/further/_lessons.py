"""What each language is taught, and for how long."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from corpora.verse import Poem
from scoring.srn._submodel import Submodel
from scoring.srn.further._dictionaries import Dictionary, dictionary
from scoring.srn.further._labelling import Poet, by_rule
from scoring.srn.further._practice import practice
from scoring.srn.further._stressing import teach_stress
from scoring.srn.further._teaching import RussianWords, StrictWords
from scoring.srn.training._batches import Source
from scoring.srn.training._examples import Corpus, Examples
from scoring.srn.training._fitting import fit_decoder_on, stanza_pairs
from scoring.srn.training._growing import grown
from scoring.srn.training._run import Mixture, Run, Settings
from scoring.srn.training._spelling import respelt_letters


class Plan(NamedTuple):
    """`spoken` is the share of the steps that go to the dictionary; the rest go to stanzas."""

    steps: int
    spoken: float


# Twice as many Russian steps make no more difference on whole poems than another seed does.
PLANS = {"ru": Plan(3000, 0.75), "it": Plan(600, 0.6), "pt": Plan(600, 0.85), "es": Plan(700, 0.75)}
# More real poems would make their few forms outweigh all others.
_REAL_LINES = 30_000
_MADE_UP_POEMS = 2_000
_UNRHYMED_POEMS = 150
_STANZAS_A_POEM = 12
_RATE = 0.003
_DECODER_RATE = 0.006
_DECODER_STEPS = 1200


@dataclass
class Lesson:
    """One language's labelled poems, and its dictionary as a source of batches."""

    poems: list[Poem]
    dictionary: Dictionary
    words: Source
    plan: Plan


def lesson(language: str, poems: Sequence[Poem], first: Submodel) -> Lesson:
    """Prepare a language from its poems. Made-up poems take the forms that the network `first` has met."""
    plan, random = PLANS[language], Random(0)
    words = dictionary(language, poems, random)
    poet = Poet(language, words, first.decoder.prior.counts, random)
    if language == "ru":
        labelled = stanza_pairs(Corpus(poems, (), vocabulary=False).examples[language])
        unrhymed = [poet.unrhymed() for _ in range(_UNRHYMED_POEMS)]
        return Lesson([*poems, *unrhymed], words, RussianWords(words, labelled), plan)
    real = [by_rule(poem, words) for poem in _sample(poems, _REAL_LINES, random)]
    return Lesson(real + [poet.poem() for _ in range(_MADE_UP_POEMS)], words, StrictWords(language, words), plan)


def _sample(poems: Sequence[Poem], lines: int, random: Random) -> list[Poem]:
    """Return the beginnings of some poems, about this many lines in all."""
    chosen = []
    for poem in random.sample(poems, len(poems)):
        if lines > 0:
            chosen.append(Poem(poem.stanzas[:_STANZAS_A_POEM], language=poem.language))
            lines -= len(chosen[-1].lines)
    return chosen


def run_for(lessons: Mapping[str, Lesson], first: Submodel, out: Path) -> tuple[Submodel, Run]:
    """Return one copy of the network `first` for these languages, and the run that trains it."""
    poems = [poem for each in lessons.values() for poem in each.poems]
    corpus = Corpus(poems, (), vocabulary=False)
    endings = [ending for language in lessons for ending in corpus.examples[language].endings]
    variants = [letter for language in lessons for letter in 5 * respelt_letters(language)]
    # The plans stand for the base's version: a checkpoint of other plans must not be resumed.
    settings = Settings(
        seed=0, epochs=1, rate=_RATE, pronounce=True, base=repr([each.plan for each in lessons.values()])
    )
    torch.manual_seed(settings.seed)
    submodel = grown(first, list(lessons), endings + variants, scans="ru" in lessons)
    if submodel.network.stress:
        teach_stress(submodel.network.stress, submodel.alphabet, lessons["ru"].dictionary.stresses)
        corpus = Corpus(poems, (), vocabulary=False, scanner=submodel)
    return submodel, _LessonRun(submodel, corpus, lessons, settings, out)


class _LessonRun(Run):
    """A run in which each language gets the steps of its plan."""

    def __init__(
        self, submodel: Submodel, corpus: Corpus, lessons: Mapping[str, Lesson], settings: Settings, out: Path
    ) -> None:
        self._lessons = lessons
        super().__init__(submodel, corpus, list(lessons), settings, out)
        self.steps = sum(each.plan.steps for each in lessons.values())

    def _pronunciations(self) -> Iterable[tuple[Source, int]]:
        return [(each.words, each.plan.steps) for each in self._lessons.values()]

    def _fit_decoder(self, random: Random) -> None:
        pieces = {
            language: practice(language, held.pieces, self._lessons[language].dictionary, random)
            for language, held in self._held.items()
        }
        fit_decoder_on(self._unaware, pieces, random, rate=_DECODER_RATE, fewest_steps=_DECODER_STEPS)

    def _mixture(self, examples: Mapping[str, Examples], spoken: float) -> Mixture:
        sources, odds = [], []
        for language, each in self._lessons.items():
            stanzas, _ = next(examples[language].sources(language))
            sources += [each.words, stanzas]
            odds += [each.plan.steps * each.plan.spoken, each.plan.steps * (1 - each.plan.spoken)]
        return sources, odds
