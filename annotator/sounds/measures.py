"""What is counted of the kinds of rhyme, and what the values are called."""

from collections.abc import Iterable

from django.db.models import Q, TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext, pgettext_lazy

from annotator.counts.measures import Per, Tallied
from scoring.kinds import Cadence, Kind

# An eye rhyme is stored in place of its kind, which is always imperfect.
EYE_RHYME, NO_EYE_RHYME = "eye_rhyme", "no_eye_rhyme"
CAUTION = _(
    "Sounds are estimates of today’s standard pronunciation, made from the spelling. "
    "A rhyme that was perfect for its poet can be imperfect here."
)


class Unheard(TextChoices):
    """Why a rhymed line has no cadence, or a pair no kind."""

    LANGUAGE = "unknown_language", _("Without a language, or in one whose sounds are not known")
    BROKEN_LINE = "broken_line", _("With a broken or wordless line")
    WORD = "unknown_sounds", _("With a word that cannot be pronounced")


REASONS = {reason.value: reason.label for reason in Unheard}
NAMES = {
    **REASONS,
    Cadence.MASCULINE: pgettext_lazy("cadence", "masculine"),
    Cadence.FEMININE: pgettext_lazy("cadence", "feminine"),
    Cadence.DACTYLIC: pgettext_lazy("cadence", "dactylic"),
    Kind.IDENTICAL: pgettext_lazy("kind of rhyme", "identical"),
    Kind.RICH: pgettext_lazy("kind of rhyme", "rich"),
    Kind.PERFECT: pgettext_lazy("kind of rhyme", "perfect"),
    Kind.IMPERFECT: pgettext_lazy("kind of rhyme", "imperfect"),
    EYE_RHYME: _("eye rhyme"),
    NO_EYE_RHYME: _("no eye rhyme"),
}


def kind_of(stored: str) -> str:
    return Kind.IMPERFECT.value if stored == EYE_RHYME else stored


def _eye_rhyme_or_not(stored: str) -> str:
    return stored if stored == EYE_RHYME or stored in REASONS else NO_EYE_RHYME


CADENCE = Tallied("cadence", Per.LINE)
KIND = Tallied("kind", Per.PAIR, kind_of)
EYE = Tallied("kind", Per.PAIR, _eye_rhyme_or_not)
VOWELS = Tallied("vowels", Per.PAIR)
CONSONANTS = Tallied("consonants", Per.PAIR)
# Pairs whose lines are too far apart to be listed, under the empty value.
FAR_PAIRS = Tallied("far_pairs", Per.PAIR)
# One value for each poem: the words whose sounds its counts rest on. A correction finds its poems by it.
WORDS = Tallied("sounded_words", Per.POEM)


def words_value(language: str, words: Iterable[str]) -> str:
    return " ".join([language, *sorted(words), ""])


def poems_with(language: str, word: str) -> Q:
    """Select the tallies of the poems that were counted with this word's sounds."""
    return Q(measure=WORDS.name, value__startswith=f"{language} ", value__contains=f" {word} ")


def sound_name(name: str) -> str:
    """Translate the English words in the name of a sound or a correspondence, such as `a : long a`."""
    words = {
        "none": pgettext("sound", "none"),
        "long": pgettext("sound", "long"),
        "unstressed": pgettext("sound", "unstressed"),
        "voiced": pgettext("sound", "voiced"),
        "open": pgettext("sound", "open"),
        "mute": pgettext("sound", "mute"),
        "nasal": pgettext("sound", "nasal"),
        "soft": pgettext("sound", "soft"),
        "syllabic": pgettext("sound", "syllabic"),
        "glide": pgettext("sound", "glide"),
    }
    return " ".join(words.get(word, word) for word in name.split())
