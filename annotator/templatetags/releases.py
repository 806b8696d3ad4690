"""Words and figures on data cards and in comparisons of models."""

from django import template
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from annotator.agreement import Figure, Reason
from annotator.models import Basis
from annotator.templatetags.figures import interval

register = template.Library()


@register.filter
def basis_label(basis: str) -> str:
    return str(Basis(basis).label)


@register.filter
def reason_text(code: str) -> str:
    """Why an agreement figure, or its interval, is missing."""
    return interval(Figure(reason=Reason(code)))


@register.filter
def percent(share: float) -> str:
    return _("%(number)s%%") % {"number": number_format(f"{100 * share:.1f}", 1)}


@register.filter
def percent_of(part: int, whole: int) -> str:
    return percent(part / whole) if whole else "–"


@register.filter
def points(share: float) -> str:
    """A difference of shares in percentage points, with its sign."""
    return ("−" if share < 0 else "+") + number_format(f"{100 * abs(share):.1f}", 1)


@register.filter
def in_basis_order(counts: dict[str, int]) -> list[tuple[str, int]]:
    """PostgreSQL does not keep the order of a JSON object."""
    return [(basis, counts[basis]) for basis in Basis.values if basis in counts]
