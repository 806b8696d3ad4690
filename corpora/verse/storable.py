"""Keep out of text what PostgreSQL and UTF-8 cannot hold: NUL, and half a surrogate pair.

JSON can spell both, and Python stands such halves in for the bytes of a name that are not in the system's encoding.
"""

import re
from typing import Any

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


def storable(value: Any) -> Any:
    """Return text, or a JSON value with all its texts, without NUL and with U+FFFD for each half of a pair."""
    if isinstance(value, str):
        return _HALF_A_PAIR.sub("\ufffd", value.replace("\0", ""))
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value
