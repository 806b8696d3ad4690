"""What the worker does for sounds: it labels the poems that are counted, and pronounces the words that a page needs."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals
from annotator.sounds import estimates, labelling, poems, preview  # noqa: F401
from annotator.sounds.corrections import Word
from corpora import jobs, texts
from scoring import kinds


@jobs.handler(poems.JOB, gettext_noop("Estimating the sounds of words"), routine=True)
def pronounce(run: jobs.Run, poem: int, language: str, word: str) -> None:
    """Pronounce the end words of a word's sample of poems, or without a word those of one poem."""
    if not (corpus := run.job.corpus) or corpus.deleted_at:
        return
    if word:
        batch = preview.sample(Word(corpus, language, word), poem).batch
        estimates.pronounce(language, poems.words_of(batch) | {word})
    for text in () if word else texts.load(corpus.poems.filter(pk=poem)):
        if own := kinds.language_of(text.plain()):
            estimates.pronounce(own, poems.words_of([text]))


@receiver(signals.corpus_purged)
def _forget_its_words(**kwargs: Any) -> None:
    """The estimates do not say whose words they are, so all go, and come back as they are needed."""
    estimates.forget_all()
