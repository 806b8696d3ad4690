"""The values of a scholar's own fields, such as genre or school. A value is kept as its file gave it: any JSON."""

import json
import math
import re
from typing import Any

from corpora.verse import dates

# Keys among a poem's extra ones that Abbacus writes itself, and that are therefore nobody's field.
RESERVED = frozenset({"suggestion", "suspicion", "basis", "corrected_stanzas"})
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")


def items(value: Any) -> list[str]:
    """Return the value as texts: one for each item of a list, such as keywords, and none if it is empty."""
    if isinstance(value, list):
        return list(dict.fromkeys(text for each in value for text in items(each)))
    text = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return [text] if text and value is not None else []


def as_text(value: Any) -> str:
    """Return the value as it stands on a page or in a table's cell."""
    return "; ".join(items(value))


def as_number(text: str) -> float | None:
    """Return the number in the text, or the year of the date in it."""
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return number if math.isfinite(number) else None
    date = dates.find(text)
    return date.year if date else None
