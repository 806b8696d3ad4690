"""Draw a word among its neighbours. They stand on an ellipse with their names outside, where no line crosses them."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotator.explore import drawing, svg
from annotator.explore.neighbours import Edge, Neighbours, Node

_ROW, _LINE = 58, 17
_FONT_SIZE, _LETTER_WIDTH = 15, 8.3
_THINNEST = 1.0
_DOT = 5
# Between a partner's dot and its name.
_GAP = 10

# A place on the circle of radius 1 around the word, which is then stretched to the ellipse.
_Point = complex


def drawings(neighbours: Neighbours) -> list[SafeString]:
    """Return the drawing for a wide page and for a phone, or none for a word that has no partner but itself."""
    if not neighbours.spokes:
        return []
    title = _("The neighbours of “%s”") % neighbours.word.spelling
    painters = {
        "wide": _Painter(neighbours, drawing.WIDE, radius=220, thickest=9),
        "narrow": _Painter(neighbours, drawing.NARROW, radius=74, thickest=5.5),
    }
    return [svg.inline(painter.draw(), title, f"neighbours {kind}") for kind, painter in painters.items()]


@dataclass
class _Painter:
    neighbours: Neighbours
    width: int
    radius: int
    thickest: float

    @property
    def rows(self) -> int:
        return math.ceil(len(self.neighbours.spokes) / 2)

    @property
    def height(self) -> int:
        return _ROW * max(self.rows, 2)

    @cached_property
    def places(self) -> dict[Node, _Point]:
        """Place the partners clockwise from the top, at even heights so that their names never meet."""
        partners = [spoke.other for spoke in self.neighbours.spokes]
        places = {}
        for side, column in ((1, partners[: self.rows]), (-1, partners[self.rows :])):
            for row, partner in enumerate(column):
                y = (2 * row + 1) / len(column) - 1
                places[partner] = side * complex(math.sqrt(1 - y * y), y)
        return places

    @cached_property
    def most_pairs(self) -> int:
        found = self.neighbours
        return max(edge.pairs for edge in (*found.spokes, *found.among, found.loop) if edge)

    def at(self, point: _Point) -> tuple[float, float]:
        return self.width / 2 + point.real * self.radius, (1 + point.imag) * self.height / 2

    def draw(self) -> svg.Drawing:
        found = self.neighbours
        parts = [self.chord(edge) for edge in reversed(found.among)]
        parts += [self.line(edge, "spoke", "M{} L{}", 0, self.places[edge.other]) for edge in found.spokes]
        parts += self.centre()
        parts += [self.partner(edge) for edge in found.spokes]
        return svg.Drawing(self.width, self.height, "".join(parts))

    def line(self, edge: Edge, kind: str, shape: str, *points: _Point) -> str:
        """Draw an edge along a path through the points. Beside it the page lists every edge, for the keyboard."""
        path = shape.format(*("{:.1f} {:.1f}".format(*self.at(point)) for point in points))
        # By the root, or one favourite partner would leave all others equally thin.
        share = (math.sqrt(edge.pairs) - 1) / (math.sqrt(max(self.most_pairs, 9)) - 1)
        stroke = svg.tag("path", d=path, class_=kind, stroke_width=_THINNEST + share * (self.thickest - _THINNEST))
        return svg.link(edge.url, edge.title, svg.tag("path", d=path, class_="reach") + stroke, tab_stop=False)

    def chord(self, edge: Edge) -> str:
        """Draw a rhyme of two partners as a curve that keeps clear of the word in the middle."""
        start, end = self.places[edge.one], self.places[edge.other]
        middle = (start + end) / 2
        outwards = middle / abs(middle) if abs(middle) > 0.01 else start * 1j
        summit = outwards * (0.3 + 0.55 * abs(middle))
        return self.line(edge, "chord", "M{} Q{} {}", start, 2 * summit - middle, end)

    def centre(self) -> Iterator[str]:
        word, (x, y) = self.neighbours.word, self.at(0)
        lines = _wrapped(word.spelling, 1.4 * self.radius)
        width, height = max(map(len, lines)) * _LETTER_WIDTH + 20, len(lines) * _LINE + 12
        if loop := self.neighbours.loop:
            yield self.line(loop, "spoke", "M{} m-8 " + f"{-height / 2} c-22 -32 38 -32 16 0", 0)
        box = svg.tag("rect", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=14)
        name = _name(x, y - (len(lines) - 1) * _LINE / 2, lines, "middle")
        yield svg.tag("g", svg.link(None, word.spelling, box + name), class_="centre")

    def partner(self, edge: Edge) -> str:
        x, y = self.at(self.places[edge.other])
        is_right = x > self.width / 2
        start, anchor = (x + _GAP, "start") if is_right else (x - _GAP, "end")
        lines = _wrapped(edge.other.spelling, self.width - start if is_right else start)
        top = y - (len(lines) - 1) * _LINE
        name = svg.tag("circle", cx=x, cy=y, r=_DOT) + _name(start, top, lines, anchor)
        number = svg.text(start, y + 21, intcomma(edge.pairs), quiet=True, anchor=anchor)
        return svg.link(edge.other.url, edge.other.spelling, name) + svg.link(edge.url, edge.title, number)


def _wrapped(word: str, room: float) -> list[str]:
    """Break a long word into two lines. If it is longer still its beginning goes, since it rhymes by its end."""
    letters = int(room / _LETTER_WIDTH)
    if len(word) <= letters:
        return [word]
    if len(word) >= 2 * letters:
        word = "…" + word[-(2 * letters - 2) :]
    half = len(word) // 2
    # An accent stays with its letter.
    half += bool(unicodedata.combining(word[half]))
    return [word[:half].rstrip("-") + "-", word[half:].lstrip("-")]


def _name(x: float, y: float, lines: list[str], anchor: str) -> str:
    """Write the lines of a name, with the middle of the first at `y`."""
    font: dict[str, Any] = {"font_family": svg.SERIF, "font_size": _FONT_SIZE}
    return "".join(svg.text(x, y + 5 + n * _LINE, line, anchor=anchor, **font) for n, line in enumerate(lines))
