"""Tags that show agreement figures: their names, meanings and intervals, and why one is missing."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.translation import gettext

from annotator.agreement import Agreement, Figure, Reason
from annotator.campaigns import figure_words
from annotator.web.numbers import decimal

register = template.Library()


@register.filter
def interval(figure: Figure, digits: int = 2) -> str:
    """Write the 95% interval, or why the figure or its interval is missing."""
    return _bounds(figure, 1, digits)


@register.filter
def interval_in_percent(figure: Figure, digits: int = 0) -> str:
    return _bounds(figure, 100, digits)


@register.simple_tag
def kappa_meaning(kappa: Figure | Mapping[str, Any]) -> str:
    """Say what a kappa's size means and how sure it is. Takes a Figure, or one as a data card stores it."""
    if not isinstance(kappa, Figure):
        reason = Reason(kappa["reason"]) if kappa.get("reason") else None
        kappa = Figure(kappa.get("value"), kappa.get("low"), kappa.get("high"), reason)
    return " ".join(figure_words.explain_kappa(kappa)).strip()


@register.inclusion_tag("campaigns/_measures.html")
def measures_table(agreement: Agreement, *, assonance: bool) -> dict[str, Any]:
    """Show all figures. Why one is missing is said once, and not at all if the headline kappa has said it."""
    rows, said = [], {figure_words.why_missing(agreement["scheme_kappa"])}
    for code, (name, meaning) in figure_words.MEASURES.items():
        if assonance or code not in figure_words.ON_ASSONANCE:
            reason = figure_words.why_missing(agreement[code])
            rows.append((name, meaning, agreement[code], bool(reason) and reason in said))
            said.add(reason)
    return {"rows": rows, "assonance": assonance}


def _bounds(figure: Figure, scale: int, digits: int) -> str:
    if figure.low is None or figure.high is None:
        return figure_words.why_missing(figure)
    bounds = {"low": decimal(scale * figure.low, digits), "high": decimal(scale * figure.high, digits)}
    return gettext("%(low)s to %(high)s") % bounds
