"""The values of a scholar's own fields, such as genre or school. A value is kept as its file gave it: any JSON."""

import json
import re
from functools import lru_cache
from typing import Any

from corpora.verse import dates

# Keys among a poem's extra ones that Abbacus writes itself, and that are therefore nobody's field.
RESERVED = frozenset({"suggestion", "suspicion", "basis", "corrected_stanzas"})
# "12,000" is twelve to some and twelve thousand to others, so it counts as no number.
_NUMBER = re.compile(r"[-+]?(?![1-9]\d{0,2},\d{3}$)\d{1,18}(?:[.,]\d{1,18})?")


def items(value: Any) -> list[str]:
    """Return the value as texts: one for each item of a list, such as keywords, and none if it is empty."""
    if isinstance(value, list):
        return list(dict.fromkeys(text for each in value for text in items(each)))
    text = value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return [text] if text and value is not None else []


def as_text(value: Any) -> str:
    """Return the value as it stands on a page or in a table's cell."""
    return "; ".join(items(value))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


# Most values recur, and reading a date is slow.
@lru_cache(maxsize=4096)
def as_number(text: str) -> float | None:
    """Return the number in the text, or the year of the date in it."""
    if is_number(text):
        return float(text.replace(",", "."))
    date = dates.find(text)
    return date.year if date else None
