"""Translate what the readers say of a file.

They know nothing of Django, and their messages are stored and exported in English. So a page finds the pattern that a
message fits, and fills in that pattern's translation.
"""

import re
from functools import cache

from django.utils.translation import gettext

from annotator.web.reader_message_patterns import PATTERNS

# Matching takes more than linear time, and a file can make a message of any length.
_LONGEST = 1_500


def translated(message: object) -> str:
    """Return the message in the page's language, or as it is if it fits no pattern."""
    text = str(message)
    return (_translation(text) if len(text) <= _LONGEST else None) or text


def _translation(text: str) -> str | None:
    for pattern, expression in _expressions():
        if not (found := expression.fullmatch(text)):
            continue
        parts = found.groupdict()
        if "what" in parts:
            inner = _translation(parts["what"])
            is_frame = pattern.startswith("{")
            if is_frame and inner is None:
                continue
            parts["what"] = inner or parts["what"]
        return gettext(pattern).format_map(parts)
    return None


@cache
def _expressions() -> list[tuple[str, re.Pattern[str]]]:
    """Return each pattern with a regular expression that has a group for each name in braces."""
    return [(each, re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(each)))) for each in PATTERNS]
