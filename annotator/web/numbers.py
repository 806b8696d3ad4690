"""Numbers as the reader's language writes them."""

from django.utils.formats import get_format


def decimal(value: float | None, digits: int = 2) -> str:
    if value is None:
        return "–"
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value, digits) + 0.0:.{digits}f}".replace(".", get_format("DECIMAL_SEPARATOR")).replace("-", "−")
