"""Filter poems by their own fields, as the `sample` command's `--where FIELD=VALUE` asks."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from corpora.verse import InputError, fields

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)?\.\.(-?\d+(?:\.\d+)?)?")


def parse(options: Iterable[str]) -> dict[str, list[str]]:
    """Return the values that are asked for, by field."""
    wanted: dict[str, list[str]] = {}
    for option in options:
        name, equals, value = option.partition("=")
        if not equals:
            raise InputError(f"--where takes FIELD=VALUE, such as genre=ode, not “{option}”.")
        wanted.setdefault(name.strip(), []).append(value.strip())
    return wanted


def fits(values: Mapping[str, Any], wanted: Mapping[str, list[str]]) -> bool:
    """Tell whether a poem has, for each field, one of the values that are asked for."""
    return all(any(_has(fields.items(values.get(name)), one) for one in asked) for name, asked in wanted.items())


def _has(texts: list[str], asked: str) -> bool:
    if not asked:
        return not texts
    if span := _RANGE.fullmatch(asked):
        least, most = float(span[1] or -math.inf), float(span[2] or math.inf)
        return any(number is not None and least <= number <= most for number in map(fields.as_number, texts))
    return asked in texts
