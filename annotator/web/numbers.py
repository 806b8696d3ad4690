"""Numbers as the reader's language writes them."""

from django.utils.formats import get_format
from django.utils.translation import gettext


def decimal(value: float | None, digits: int = 2) -> str:
    """Write a number with the reader's decimal mark, or a dash if there is none."""
    if value is None:
        return "–"
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value, digits) + 0.0:.{digits}f}".replace(".", get_format("DECIMAL_SEPARATOR")).replace("-", "−")


def percent(share: float | None, digits: int = 0) -> str:
    """Write a share as a percentage: 0.028 is "2.8%" in English and "2,8 %" in German."""
    return "–" if share is None else gettext("%(number)s%%") % {"number": decimal(100 * share, digits)}
