"""Write SVG. Colours are attributes, so that a file needs no style sheet; classes let a dark page replace them."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from html import escape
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


def shorten(words: str, width: float) -> str:
    most = int(width / LETTER_WIDTH)
    return words if len(words) <= most else words[: most - 1] + "…"


def _root(drawing: Drawing, **attributes: object) -> str:
    width, height, body = drawing
    size = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
    return tag("svg", body, **size, font_family=SANS, font_size=FONT_SIZE, **attributes)


def inline(drawing: Drawing, title: str, kind: str) -> SafeString:
    return mark_safe(_root(drawing, role="group", aria_label=title, class_=f"drawing {kind}"))


def _wrapped(paragraphs: Iterable[str], letters: int) -> list[str]:
    return [part for paragraph in paragraphs for part in textwrap.wrap(paragraph, letters)]


def document(drawing: Drawing, title: str, above: Sequence[str], below: Sequence[str]) -> str:
    """Return an SVG file that stands alone: on white, with its title and source above and its notes below."""
    width, y, parts = max(drawing.width, 560), _MARGIN, []
    for words in _wrapped([title], width // 12):
        parts.append(text(_MARGIN, (y := y + 26) - 6, words, font_family=SERIF, font_size=21))
    for words in _wrapped(above, int(width / LETTER_WIDTH)):
        parts.append(text(_MARGIN, y := y + 18, words))
    parts.append(tag("g", drawing.body, transform=f"translate({_MARGIN} {y + 18})"))
    y += drawing.height + 24
    for words in _wrapped(below, int(width / 6.6)):
        parts.append(text(_MARGIN, y := y + 17, words, quiet=True))
    width, height = width + 2 * _MARGIN, y + _MARGIN
    head = tag("title", _safe(title)) + tag("desc", _safe(" ".join(above)))
    body = head + tag("rect", width=width, height=height, fill="#fff") + "".join(parts)
    root = _root(Drawing(width, height, body), xmlns="http://www.w3.org/2000/svg")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n'
