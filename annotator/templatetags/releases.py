"""Tags for the page of a release and its data card."""

from django import template

from annotator.learning.forms import FineTuneForm
from annotator.library import sample_form
from annotator.models import READ_BASES, Basis
from annotator.models.releases import Release
from scoring import versions

register = template.Library()


@register.filter
def model_label(version: str) -> str:
    """Name the model of this version."""
    return versions.label(version)


@register.filter
def named_rules(rules: dict[str, object]) -> list[tuple[str, str]]:
    """Return the rules that a sample was drawn by, each with its name on screen."""
    return sample_form.in_words(rules)


@register.filter
def basis_label(basis: str) -> str:
    return str(Basis(basis).label)


@register.filter
def is_part(bases: list[str]) -> bool:
    """Return whether a release with this choice of bases leaves out gold that people have read."""
    return bool(bases) and not set(bases).issuperset(READ_BASES)


@register.inclusion_tag("learning/_fine_tune_form.html")
def fine_tune_form(release: Release) -> dict[str, FineTuneForm]:
    """Show the form that fine-tunes the model on this release."""
    return {"form": FineTuneForm(releases=[(release.pk, release.card["title"])])}


@register.filter
def in_basis_order(counts: dict[str, int]) -> list[tuple[str, int]]:
    """Sort counts by basis, since PostgreSQL does not keep the order of a JSON object."""
    return [(basis, counts[basis]) for basis in Basis.values if basis in counts]
