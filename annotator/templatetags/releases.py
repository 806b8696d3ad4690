"""Tags for the page of a release and its data card."""

from django import template

from annotator.agreement import Figure, Reason
from annotator.learning.forms import FineTuneForm
from annotator.models import Basis
from annotator.models.releases import Release
from annotator.templatetags.agreement import interval

register = template.Library()


@register.filter
def basis_label(basis: str) -> str:
    return str(Basis(basis).label)


@register.filter
def reason_text(code: str) -> str:
    """Say why an agreement figure, or its interval, is missing."""
    return interval(Figure(reason=Reason(code)))


@register.inclusion_tag("learning/_fine_tune_form.html")
def fine_tune_form(release: Release) -> dict[str, FineTuneForm]:
    """Show the form that fine-tunes the model on this release."""
    return {"form": FineTuneForm(releases=[(release.pk, release.card["title"])])}


@register.filter
def in_basis_order(counts: dict[str, int]) -> list[tuple[str, int]]:
    """Sort counts by basis, since PostgreSQL does not keep the order of a JSON object."""
    return [(basis, counts[basis]) for basis in Basis.values if basis in counts]
