"""Define what is counted. Each stanza has exactly one kind and each rhyme pair one band, so that the parts add up."""

from django.db.models import IntegerChoices, TextChoices
from django.utils.translation import gettext_lazy as _


class Source(TextChoices):
    GOLD = "gold", _("Gold")
    WITH_UNREAD = "gold_with_unread", _("Gold, also that accepted unread")
    SUGGESTIONS = "suggestions", _("The model’s suggestions")


# The source of a counting that only names forms: see `poem_forms`.
FORMS = "forms"


class StanzaKind(IntegerChoices):
    RHYMED = 0, _("With a rhyme inside")
    UNRHYMED = 1, _("Unrhymed")
    ACROSS_UNKNOWN = 2, _("No rhyme inside, not marked across stanzas")
    ONLY_ASSONANCE = 3, _("Assonance only")
    ONLY_ACROSS = 4, _("Rhymed only across stanzas")
    DUPLICATE = 5, _("In a duplicate poem")
    WITHOUT_GOLD = 6, _("Without gold")
    UNKNOWN_LANGUAGE = 7, _("In a language that the model does not know")
    ONE_LINE = 8, _("With only one line")
    BROKEN_LINE = 9, _("With a broken line")


class Band(IntegerChoices):
    """How sure the model is that a pair rhymes, or why it was not asked."""

    BELOW_50 = 0, _("Below 0.50")
    FROM_50 = 1, _("0.50 to below 0.90")
    FROM_90 = 2, _("0.90 to below 0.99")
    FROM_99 = 3, _("0.99 or more")
    SAME_WORD = 4, _("The same word twice")
    UNKNOWN_LANGUAGE = 5, _("In a language that the model does not know")
    BROKEN_LINE = 6, _("With a broken or wordless line")
    FAR_APART = 7, _("More than 40 lines apart")


class Gap(TextChoices):
    """Why a poem is left out where whole schemes, ranges of lines or forms are counted."""

    DUPLICATE = "duplicate", _("A duplicate poem")
    WITHOUT_GOLD = "without_gold", _("Without gold for every stanza")
    UNKNOWN_LANGUAGE = "unknown_language", _("In a language that the model does not know")
    BROKEN_LINE = "broken_line", _("With a broken line")
    ACROSS_UNKNOWN = "across_unknown", _("Not marked across stanzas")
    OTHER_LENGTH = "other_length", _("With another number of lines")


COUNTED = tuple(kind for kind in StanzaKind if kind < StanzaKind.DUPLICATE)
SCORED = tuple(band for band in Band if band < Band.SAME_WORD)
# Keeps the pairs of a long poem on one rhyme from growing with the square of its length.
REACH = 40


def band_of(score: float) -> Band:
    return SCORED[sum(score >= bound for bound in (0.5, 0.9, 0.99))]
