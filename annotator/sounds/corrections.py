"""Correct a word's sounds for a whole corpus. Each step can be undone, and has the word's poems counted again."""

from dataclasses import dataclass
from functools import cached_property

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotator.counts import freshness
from annotator.models import User
from annotator.models.sounds import SoundCorrection
from annotator.sounds import measures
from corpora.models import Corpus
from corpora.verse import InputError


def last_steps(corpus: Corpus | int) -> QuerySet[SoundCorrection]:
    """Return the last step of each word that has ever been corrected."""
    steps = SoundCorrection.objects.filter(corpus=corpus)
    later = steps.filter(language=OuterRef("language"), word=OuterRef("word"), step__gt=OuterRef("step"))
    return steps.filter(~Exists(later))


def in_force(corpus: Corpus | int) -> QuerySet[SoundCorrection]:
    return last_steps(corpus).exclude(sounds="")


def sounds_by_word(corpus: Corpus | int, language: str) -> dict[str, str]:
    return dict(in_force(corpus).filter(language=language).values_list("word", "sounds"))


def copy(corpus: Corpus, sample: Corpus) -> None:
    """Give a new sample the corrections that hold in its corpus."""
    found = in_force(corpus).values("language", "word", "sounds", "by_id", "at")
    SoundCorrection.objects.bulk_create(SoundCorrection(corpus=sample, step=1, **each) for each in found)


@dataclass(frozen=True)
class Word:
    """A word of a corpus, by its key."""

    corpus: Corpus
    language: str
    key: str

    @cached_property
    def steps(self) -> list[SoundCorrection]:
        """Its corrections, the latest first."""
        own = self.corpus.sound_corrections.filter(language=self.language, word=self.key)
        return list(own.select_related("by").order_by("-step"))

    @property
    def corrected(self) -> str:
        """The sounds that a curator has given it, or "" while the estimate holds."""
        return self.steps[0].sounds if self.steps else ""


def correct(word: Word, sounds: str, *, seen_steps: int, by: User) -> None:
    """Give the word these sounds, or with "" its estimate again. `seen_steps` is how many steps the page knew of."""
    _check_unchanged(word, seen_steps)
    if sounds == word.corrected:
        raise InputError(_("The word has these sounds already, so nothing was saved."))
    _add_step(word, sounds, by, is_undo=False)


def undo(word: Word, *, seen_steps: int, by: User) -> SoundCorrection:
    """Go back to the sounds before the last step. After an undo, this is the redo."""
    _check_unchanged(word, seen_steps)
    if not word.steps:
        raise InputError(_("This word has not been corrected."))
    earlier = word.steps[1].sounds if len(word.steps) > 1 else ""
    return _add_step(word, earlier, by, is_undo=not word.steps[0].is_undo)


def _changed_meanwhile() -> InputError:
    return InputError(_("This word’s sounds have been changed meanwhile, so nothing was saved. Look at them again."))


def _check_unchanged(word: Word, seen_steps: int) -> None:
    if seen_steps != len(word.steps):
        raise _changed_meanwhile()


@transaction.atomic
def _add_step(word: Word, sounds: str, by: User, *, is_undo: bool) -> SoundCorrection:
    try:
        step = word.corpus.sound_corrections.create(
            language=word.language, word=word.key, step=len(word.steps) + 1, sounds=sounds, is_undo=is_undo, by=by
        )
    except IntegrityError:
        raise _changed_meanwhile() from None
    freshness.count_again_by_tally(word.corpus, measures.poems_with(word.language, word.key))
    return step
