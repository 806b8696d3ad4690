"""Tags of the review pages."""

from typing import Any

from django import template
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.models import User
from annotator.review import occurrences, summaries
from corpora.models import Corpus
from corpora.verse import Label, Scheme

register = template.Library()

_LABELS = {Label.RHYME: _("rhyme"), Label.ASSONANCE: _("assonance"), Label.NONE: _("none")}


@register.filter
def label_name(label: str) -> str:
    return str(_LABELS[Label(label)])


@register.inclusion_tag("review/_last_decision.html")
def last_decision(corpus: Corpus, user: User, query: str) -> dict[str, Any]:
    """Name what the curator's undo and redo keys would do, and link to the other occurrences of the last fix."""
    standing, undone = summaries.to_undo(corpus, user), summaries.to_redo(corpus, user)
    return {
        "corpus": corpus,
        "standing": standing and summaries.of(standing),
        "undone": undone and summaries.of(undone),
        "others": len(occurrences.find(standing)) if standing else 0,
        "query": query,
    }


@register.filter
def has_only_assonance(scheme: Scheme | None) -> bool:
    """Tell whether a scheme has assonance but no rhyme, as when someone types ABAB and means rhymes."""
    return bool(scheme and scheme.assonance_groups and len(set(scheme.groups)) == len(scheme))


@register.filter
def translated_note(text: str) -> str:
    """Translate a note that Abbacus wrote itself, and stored in English."""
    return gettext(text) if text else ""
