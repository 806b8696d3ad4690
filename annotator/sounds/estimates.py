"""Store the pronouncer's estimates, so that each word is pronounced once and pages need no torch."""

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

from more_itertools import chunked

from annotator.models.sounds import EstimatedSounds
from scoring import kinds

if TYPE_CHECKING:
    from scoring.srn.pronouncing import Pronouncer

_WORDS_A_QUERY = 900


def stored(language: str, words: Collection[str]) -> dict[str, str]:
    """Return the sounds of those words that the present pronouncer has been through."""
    current = EstimatedSounds.objects.filter(language=language, version=kinds.version())
    found: dict[str, str] = {}
    for part in chunked(words, _WORDS_A_QUERY):
        found.update(current.filter(word__in=part).values_list("word", "sounds"))
    return found


def pronounce(language: str, words: Collection[str]) -> dict[str, str]:
    """Return all the words' sounds, and store those that are new. For workers only, since it imports torch."""
    found = stored(language, words)
    # In order, so that two workers cannot deadlock.
    if missing := sorted(set(words).difference(found)):
        found |= _pronouncer().pronounce(missing, language)
        version = kinds.version()
        EstimatedSounds.objects.bulk_create(
            [EstimatedSounds(language=language, word=word, version=version, sounds=found[word]) for word in missing],
            update_conflicts=True,
            unique_fields=["language", "word"],
            update_fields=["version", "sounds"],
        )
    return found


@cache
def _pronouncer() -> "Pronouncer":
    from scoring.srn.pronouncing import Pronouncer

    return Pronouncer.load()


def forget_all() -> None:
    EstimatedSounds.objects.all().delete()
