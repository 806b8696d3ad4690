"""Tags that show agreement figures: their names, meanings and intervals, and why one is missing."""

from typing import Any

from django import template
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.agreement import Agreement, Figure, Reason
from annotator.web.numbers import decimal

register = template.Library()

_MEASURES = {
    "scheme_kappa": (
        _("Kappa on whole schemes"),
        _("Equal schemes beyond chance, as in Haider and Kuhn (2018). One differing line makes the stanza differ."),
    ),
    "exact": (_("Same scheme"), _("The share of stanzas with equal schemes, not corrected for chance.")),
    "link_kappa": (_("Kappa on rhyme pairs"), _("Each two lines of a stanza are one decision: rhyme or not.")),
    "link_f1": (
        _("F1 on rhyme pairs"),
        _("Of the rhymes that one person marked, the share that the other marked too."),
    ),
    "assonance_kappa": (_("Kappa on assonance pairs"), _("Each two lines are one decision: assonance or not.")),
    "assonance_f1": (_("F1 on assonance pairs"), _("Of one person’s assonances, the share that the other marked too.")),
    "kind_kappa": (
        _("Kappa on rhyme against assonance"),
        _("Where both linked two lines: do they agree on which of the two it is?"),
    ),
    "scheme_alpha": (_("Alpha on whole schemes"), _("Krippendorff’s alpha, made for many annotators with gaps.")),
    "link_alpha": (_("Alpha on rhyme pairs"), _("The same over each two lines: rhyme or not.")),
}
_ON_ASSONANCE = ("assonance_kappa", "assonance_f1", "kind_kappa")
_REASONS = {
    Reason.NOTHING_SHARED: _("No stanza has two answers to compare."),
    Reason.FEW_SHARED: _("These two share fewer stanzas than the minimum."),
    Reason.ONE_SCHEME: _("All answers are one and the same scheme, so agreement cannot be told from chance."),
    Reason.ONE_LABEL: _("All line pairs have one and the same label, so agreement cannot be told from chance."),
    Reason.NO_RHYME: _("No answer marks a rhyme."),
    Reason.NO_ASSONANCE: _("No answer marks an assonance."),
    Reason.NO_COMMON_LINKS: _("No two people linked the same lines."),
    Reason.NO_ANSWERS: _("There are no answers to count yet."),
    Reason.NONE_SHOWN: _("Nobody has answered with a suggestion in view yet."),
    Reason.NONE_HIDDEN: _("There is no blind answer yet for which the model has a suggestion."),
    Reason.FEW_POEMS: _("An interval needs five poems or more."),
    Reason.UNSTABLE: _("Too few of the poems bear on this figure for an interval."),
    Reason.NO_SPREAD: _("No interval: nearly every resample gives this same figure."),
}


@register.filter
def interval(figure: Figure, digits: int = 2) -> str:
    """Write the 95% interval, or why the figure or its interval is missing."""
    return _bounds(figure, 1, digits)


@register.filter
def interval_in_percent(figure: Figure, digits: int = 0) -> str:
    return _bounds(figure, 100, digits)


@register.inclusion_tag("campaigns/_measures.html")
def measures_table(agreement: Agreement, *, assonance: bool) -> dict[str, Any]:
    shown = [code for code in _MEASURES if assonance or code not in _ON_ASSONANCE]
    return {"rows": [(*_MEASURES[code], agreement[code]) for code in shown], "assonance": assonance}


def _bounds(figure: Figure, scale: int, digits: int) -> str:
    if figure.low is None or figure.high is None:
        reason = figure.reason or figure.interval_reason
        return str(_REASONS.get(reason, reason.message)) if reason else ""
    bounds = {"low": decimal(scale * figure.low, digits), "high": decimal(scale * figure.high, digits)}
    return gettext("%(low)s to %(high)s") % bounds
