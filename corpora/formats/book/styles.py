"""Read from CSS how an element is set. Of a style sheet only the rules for a class, or a tag and a class, count."""

import re
from collections.abc import Mapping

from bs4.element import Tag

# Comments, and rules for printers, small screens and the like.
_SKIPPED = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|@[^{};]{0,200}\{(?:[^{}]*\{[^{}]*\})+\s*\}|<!--")
_POINTS = {"pt": 1, "pc": 12, "px": 0.75, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "em": 12, "rem": 12, "%": 0.12}
_SIZES = {"large": "14pt", "larger": "14pt", "x-large": "18pt", "xx-large": "24pt"}
# A selector, and the properties that it sets.
Sheet = Mapping[str, Mapping[str, str]]


def read_sheet(css: str) -> Sheet:
    sheet: dict[str, dict[str, str]] = {}
    for rule in _SKIPPED.sub("", css).split("}"):
        selectors, _, declarations = rule.partition("{")
        for selector in selectors.rpartition(";")[2].split(","):
            sheet.setdefault(selector.strip(), {}).update(_properties(declarations))
    return sheet


def style_of(element: Tag, sheet: Sheet) -> dict[str, str]:
    """Return the properties that the element's classes and its own `style` give it."""
    classes = str(element.get("class", "")).split()
    rules = [sheet.get(f"{tag}.{name}", {}) for tag in ("", element.name) for name in classes]
    own = _properties(str(element.get("style", "")))
    return {name: value for rule in (*rules, own) for name, value in rule.items()}


def points(length: str | None) -> float:
    """Return a length or a size of type in points, or 0."""
    found = re.fullmatch(r"(\d{0,4}\.?\d+)([a-z%]+)", _SIZES.get(length or "", length or ""))
    return round(float(found[1]) * _POINTS.get(found[2], 0), 1) if found else 0


def _properties(declarations: str) -> dict[str, str]:
    found = {}
    for declaration in declarations.lower().replace("!important", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        found[name] = value
        if name == "margin" and (sides := value.split()):
            found["margin-top"], found["margin-bottom"] = sides[0], sides[2 if len(sides) > 2 else 0]
    return found
