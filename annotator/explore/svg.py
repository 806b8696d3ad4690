"""Write SVG. Colours are attributes, so that a file needs no style sheet; classes let a dark page replace them."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import accumulate
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

INK, QUIET, RULE, ACCENT, WARM = "#26221c", "#686053", "#d9d1c1", "#1d5686", "#b35400"
SANS = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
SERIF = "'Charis SIL', 'Gentium Plus', Cambria, 'Noto Serif', 'Times New Roman', serif"
MONO = "Menlo, 'DejaVu Sans Mono', Consolas, monospace"
# One hue from light to dark, so that the order shows without colour too.
SHADES = ("#f1eee7", "#d8e5f0", "#a9c7e0", "#356f9f", "#163f66")
# Generous, because the server cannot measure the reader's font.
LETTER_WIDTH = 7.2
FONT_SIZE = 13

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARGIN = 24
_MOST_MEASURED = 200


class Drawing(NamedTuple):
    width: int
    height: int
    body: str


def _safe(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else escape(_NOT_IN_XML.sub("\ufffd", str(value)))


def tag(name: str, markup: str = "", /, **attributes: object) -> str:
    """Write an element around `markup`, which must come from this module. Attributes are escaped; None omits one."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items() if value is not None)
    return f"<{name}" + "".join(f' {key}="{_safe(value)}"' for key, value in pairs) + f">{markup}</{name}>"


def text(x: float, y: float, words: str, *, quiet: bool = False, anchor: str | None = None, **more: object) -> str:
    look = {"fill": QUIET, "class_": "quiet", "font_size": 12} if quiet else {"fill": INK}
    return tag("text", _safe(words), x=x, y=y, text_anchor=anchor, **(look | more)) if words else ""


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=RULE)


def polyline(*points: tuple[float, float], **look: object) -> str:
    return tag("polyline", points=" ".join(f"{_safe(x)} {_safe(y)}" for x, y in points), fill="none", **look)


def shaded_cell(
    x: float, y: float, width: float, height: float, shade: int, words: str, *, size: int = 12, below: str = ""
) -> str:
    """Draw a shaded cell with its value written in it, and `below` that in small type."""
    box = tag("rect", x=x + 1, y=y + 1, width=width - 2, height=height - 2, rx=2, fill=SHADES[shade])
    colour = "#fff" if shade > 2 else INK
    middle, baseline = x + width / 2, y + height / 2 + size / 3 - (6 if below else 0)
    label = text(middle, baseline, words, anchor="middle", fill=colour, font_size=size)
    if below:
        label += text(middle, baseline + 12, below, anchor="middle", fill=colour, font_size=9 if width < 48 else 10)
    return tag("g", box + label, class_=f"shade{shade}")


def link(url: str | None, title: str, markup: str, *, tab_stop: bool = True) -> str:
    """Give the markup a tooltip, and a link where there is a `url`."""
    named = tag("title", _safe(title)) + markup
    return tag("a", named, href=url, tabindex=None if tab_stop else -1) if url else tag("g", named)


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 2 * LETTER_WIDTH
    is_greek_or_cyrillic = "\u0370" <= letter <= "\u052f"
    return LETTER_WIDTH * (1.45 if letter.isupper() else 1.2 if is_greek_or_cyrillic else 1)


def width_of(words: str) -> float:
    """Estimate how wide a text is set. Of a very long one, which fits nowhere, only the start is measured."""
    return sum(map(_letter_width, words[:_MOST_MEASURED]))


def shorten(words: str, width: float) -> str:
    if width_of(words) <= width:
        return words
    ends = accumulate(map(_letter_width, words[:_MOST_MEASURED]))
    return words[: sum(end <= width - LETTER_WIDTH for end in ends)] + "…"


def _root(drawing: Drawing, **attributes: object) -> str:
    width, height, body = drawing
    size = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
    return tag("svg", body, **size, font_family=SANS, font_size=FONT_SIZE, **attributes)


def inline(drawing: Drawing, title: str, kind: str) -> SafeString:
    return mark_safe(_root(drawing, role="group", aria_label=title, class_=f"drawing {kind}"))


def _wrapped(paragraph: str, width: float, font_size: float) -> list[str]:
    letter = max(width_of(paragraph) / len(paragraph[:_MOST_MEASURED] or " "), LETTER_WIDTH)
    return textwrap.wrap(paragraph, int(width / letter * FONT_SIZE / font_size))


def document(drawing: Drawing, title: str, above: Sequence[str], below: Sequence[str]) -> str:
    """Return an SVG file that stands alone: on white, with its title and source above and its notes below."""
    width, y, parts = max(drawing.width, 560), _MARGIN, []
    for words in _wrapped(title, width, 21):
        parts.append(text(_MARGIN, (y := y + 26) - 6, words, font_family=SERIF, font_size=21))
    for paragraph in above:
        for words in _wrapped(paragraph, width, FONT_SIZE):
            parts.append(text(_MARGIN, y := y + 18, words))
    parts.append(tag("g", drawing.body, transform=f"translate({_MARGIN} {y + 18})"))
    y += drawing.height + 20
    for paragraph in filter(None, below):
        y += 6
        for words in _wrapped(paragraph, width, 11.5):
            parts.append(text(_MARGIN, y := y + 16, words, quiet=True))
    width, height = width + 2 * _MARGIN, y + _MARGIN
    head = tag("title", _safe(title)) + tag("desc", _safe(" ".join(above)))
    body = head + tag("rect", width=width, height=height, fill="#fff") + "".join(parts)
    root = _root(Drawing(width, height, body), xmlns="http://www.w3.org/2000/svg")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n'
