"""Tags of the review pages."""

from typing import Any

from django import template
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.models import User
from annotator.models.review import Decision
from annotator.review import decisions, occurrences
from corpora.models import Corpus
from corpora.verse import Label, Scheme

register = template.Library()

_LABELS = {Label.RHYME: _("rhyme"), Label.ASSONANCE: _("assonance"), Label.NONE: _("none")}


@register.filter
def label_name(label: str) -> str:
    return str(_LABELS[Label(label)])


@register.inclusion_tag("review/_last_decision.html")
def last_decision(corpus: Corpus, user: User, query: str) -> dict[str, Any]:
    """Show the curator's last decision, with its undo and the way to the other occurrences of its word pairs."""
    if (decision := decisions.most_recent(corpus, user)) is None:
        return {}
    single = decision.kind == Decision.Kind.CONFIRM
    return {
        "corpus": corpus,
        "decision": decision,
        "step": decision.steps.select_related("unit").order_by("pk").first() if single else None,
        "others": len(occurrences.find(decision)),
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
