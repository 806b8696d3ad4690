"""Answer a person's question to the model, within their limits. The page and the API both come here."""

import time

from django.core.cache import cache
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.models import Task, User
from annotator.trying import model_process, reading
from corpora import search
from corpora.models import EndWordIndex
from corpora.verse import InputError, Poem

TRIES_A_MINUTE = 60
# A pasted stanza is recognised by its first end words. Fewer than four would also be found in other poems.
_FEWEST_WORDS, _MOST_WORDS = 4, 8
_MOST_STANZAS = 40


class TooOften(Exception):
    """The person has used up this minute's tries."""


def ask(user: User, text: str, language: str = "", *, assonance: bool = False) -> reading.Result:
    """Judge a text that `TryForm` has checked. Raises TooOften, InputError or `model_process.Unavailable`."""
    _count_try(user)
    result = model_process.ask(reading.Question(text, language, get_language() or "en", assonance))
    if not result.pair and not result.poems:
        raise InputError(_("No verse was found in this text. Put each line of the poem on a line of its own."))
    if not user.is_curator and _is_blind_for(user, [tagged.poem for tagged in result.poems]):
        raise InputError(_("Your class annotates this poem without suggestions, so the model keeps quiet about it."))
    return result


def _count_try(user: User) -> None:
    """Count in the web process's memory: a write to the database could wait for an import."""
    key, now = f"tries-{user.pk}", time.time()
    recent = [moment for moment in cache.get(key, []) if moment > now - 60]
    if len(recent) >= TRIES_A_MINUTE:
        raise TooOften(_("You can try %d times a minute. Wait a moment, and try again.") % TRIES_A_MINUTE)
    cache.set(key, [*recent, now], 60)


def _is_blind_for(user: User, poems: list[Poem]) -> bool:
    """Tell whether a stanza is from a blind poem of the user's open campaigns, whose kappa a suggestion would spoil."""
    passages = [poem.end_words for poem in poems] + [stanza.end_words for poem in poems for stanza in poem.stanzas]
    has_stanza = Q()
    for end_words in passages[:_MOST_STANZAS]:
        needles = set(search.needles(" ".join(end_words))[:_MOST_WORDS])
        if len(needles) >= _FEWEST_WORDS:
            has_stanza |= Q(*(Q(text__contains=needle) for needle in needles))
    if not has_stanza:
        return False
    campaigns = user.memberships.filter(active=True, campaign__closed=False, campaign__corpus__deleted_at=None)
    blind = Task.objects.filter(Q(blind=True) | Q(calibration=True), campaign__in=campaigns.values("campaign"))
    return EndWordIndex.objects.filter(has_stanza, poem__in=blind.values("poem")).exists()
