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


@register.inclusion_tag("review/_last_decision.html", takes_context=True)
def last_decision(context: template.Context, corpus: Corpus, user: User, query: str) -> dict[str, Any]:
    """The curator's last decision, with its undo and the way to the other occurrences of its word pairs."""
    if (decision := decisions.most_recent(corpus, user)) is None:
        return {}
    single = decision.kind == Decision.Kind.CONFIRM
    return {
        "corpus": corpus,
        "decision": decision,
        "step": decision.steps.select_related("unit").order_by("pk").first() if single else None,
        "others": len(occurrences.find(decision)),
        "query": query,
        "csrf_token": context.get("csrf_token"),
    }


@register.filter
def only_assonance(scheme: Scheme | None) -> bool:
    """As when someone types ABAB and means rhymes."""
    return bool(scheme and scheme.assonance_groups and len(set(scheme.groups)) == len(scheme))


@register.filter
def note(text: str) -> str:
    """The program's own notes are stored in English."""
    return gettext(text) if text else ""


@register.filter
def chance(value: float) -> str:
    """A model is never certain."""
    return "< 1%" if value < 0.01 else "> 99%" if value > 0.99 else f"{value:.0%}"
