"""Draw a chart as SVG, a row at a time. On a phone a row's name stands above it, so that nothing has to shrink."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.explore import svg
from annotator.explore.chart import Cell, Chart, Layout, Row, per_cent

WIDE, NARROW = 860, 350
_BAR = 16
_NAME_FONT: dict[str, Any] = {"font_family": svg.SERIF, "font_size": 14}
_SCHEME_FONT: dict[str, Any] = {"font_family": svg.MONO, "font_size": 12}
_SHADE_BOUNDS = (0.05, 0.1, 0.2, 0.4)
_TICKS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
# Solid, hatched, dotted and upright: parts of a bar differ in more than colour.
_TEXTURES = ("M0 3h6", "M-1 7l8-8M-1 1l2-2M5 7l2-2", "M2.2 3h1.6", "M3 0v6")


def draw(chart: Chart, width: int = WIDE, *, linked: bool = True) -> svg.Drawing:
    painters: dict[Layout, type[_Painter]] = {Layout.GRID: _Grid, Layout.STACKS: _Stacks, Layout.RANKING: _Ranking}
    painter = painters[chart.layout](chart, width, linked)
    parts = list(painter.head())
    for number, row in enumerate(chart.rows):
        parts += painter.row(row, painter.y(number))
    return svg.Drawing(width, painter.y(len(chart.rows)) + 2, "".join(parts))


@dataclass
class _Painter(ABC):
    chart: Chart
    width: int
    linked: bool

    @property
    def is_narrow(self) -> bool:
        return self.width < WIDE

    @property
    def left(self) -> int:
        """Return the x at which the plot begins."""
        return 0 if self.is_narrow else self.names_end + 100 + 70 * self.chart.has_stanzas

    @cached_property
    def names_end(self) -> int:
        longest = max((len(row.label) for row in self.chart.rows), default=0)
        return int(min(max(longest, 12), 30) * svg.LETTER_WIDTH) + 1

    @property
    def top(self) -> int:
        return 26

    @property
    def drop(self) -> int:
        """Return how far a row's plot lies below its name."""
        return 22 if self.is_narrow else 0

    def y(self, number: int) -> int:
        return self.top + number * (28 + self.drop)

    @property
    def numbers_end(self) -> int:
        return self.width - 8 if self.is_narrow else self.left - 20

    def head(self) -> Iterator[str]:
        if not self.is_narrow:
            yield svg.text(0, self.top - 9, self.chart.row_heading, quiet=True)
            yield svg.text(self.numbers_end, self.top - 9, self.chart.unit, quiet=True, anchor="end")
            if self.chart.has_stanzas:
                yield svg.text(self.numbers_end - 90, self.top - 9, _("Stanzas"), quiet=True, anchor="end")
        yield svg.line(0, self.top - 2, self.width, self.top - 2)

    def row(self, row: Row, y: int) -> Iterator[str]:
        number = self.number(row)
        room = self.width - 110 - 70 * self.chart.has_stanzas if self.is_narrow else self.names_end
        font = _SCHEME_FONT if self.chart.row_code == "scheme" else _NAME_FONT
        name = svg.text(0, y + 19, svg.shorten(row.label, room), **font, font_weight=None if row.query else "bold")
        yield self.link(self.chart.url(row) if number else None, row.label, name)
        said = f"n = {intcomma(number)}" if self.is_narrow else intcomma(number)
        yield svg.text(self.numbers_end, y + 19, said, quiet=True, anchor="end")
        if row.is_small and self.chart.footnote:
            yield svg.text(self.numbers_end + 1, y + 19, "†", quiet=True)
        if row.stanzas is not None:
            yield self.stanzas(row.stanzas, y)
        if number:
            yield from self.plot(row, y + self.drop)
        else:
            yield svg.text(self.left + 4, y + self.drop + 19, _("nothing to count"), quiet=True, font_style="italic")

    def stanzas(self, number: int, y: int) -> str:
        said = _("%s st.") % intcomma(number) if self.is_narrow else intcomma(number)
        return svg.text(self.numbers_end - 90, y + 19, said, quiet=True, anchor="end")

    def number(self, row: Row) -> int:
        return row.total

    @abstractmethod
    def plot(self, row: Row, y: int) -> Iterator[str]: ...

    def link(self, url: str | None, title: str, markup: str) -> str:
        return svg.link(url if self.linked else None, title, markup)

    def mark(self, row: Row, cell: Cell, markup: str) -> str:
        numbers = _("%(part)s of %(whole)s") % {"part": intcomma(cell.number), "whole": intcomma(row.total)}
        title = f"{row.label}, {cell.column.label}: {numbers} ({per_cent(cell.share)}%)"
        return self.link(cell.url if cell.number else None, title, markup)


class _Grid(_Painter):
    @cached_property
    def step(self) -> float:
        return (self.width - self.left) / len(self.chart.columns)

    @cached_property
    def headings(self) -> list[list[str]]:
        """Break each column's heading into lines; a long scheme in fours, as a reader would take it."""
        fitting = int((self.step - 4) / 6.7)
        letters = fitting if fitting < 4 else fitting // 4 * 4
        *schemes, other = (column.label for column in self.chart.columns)
        shortened = (label if len(label) <= 4 * letters else label[: 4 * letters - 1] + "…" for label in schemes)
        return [*(textwrap.wrap(label, letters) for label in shortened), [other]]

    @property
    def top(self) -> int:
        return 13 + 13 * max(map(len, self.headings))

    def head(self) -> Iterator[str]:
        yield from super().head()
        for place, (column, lines) in enumerate(zip(self.chart.columns, self.headings, strict=True)):
            x, font = self.left + (place + 0.5) * self.step, svg.MONO if "scheme" in column.query else None
            parts = (
                svg.text(x, self.top - 9 - 13 * n, words, anchor="middle", font_family=font, font_size=11)
                for n, words in enumerate(reversed(lines))
            )
            yield svg.link(None, column.label, "".join(reversed(list(parts))))

    def plot(self, row: Row, y: int) -> Iterator[str]:
        for place, cell in enumerate(self.chart.cells(row)):
            # The remainder stays pale, or it would outshine the schemes.
            bounds = _SHADE_BOUNDS if "scheme" in cell.column.query else ()
            shade = sum(round(cell.share, 2) >= bound for bound in bounds)
            words = per_cent(cell.share, 0) if cell.number else "·"
            yield self.mark(row, cell, svg.shaded_cell(self.left + place * self.step, y, self.step, 28, shade, words))


class _Ranking(_Painter):
    @cached_property
    def most(self) -> int:
        return max(row.counts[0] for row in self.chart.rows)

    def number(self, row: Row) -> int:
        return row.counts[0]

    def plot(self, row: Row, y: int) -> Iterator[str]:
        (cell,) = self.chart.cells(row)
        length = max(2.0, (self.width - self.left - 56) * cell.number / self.most)
        bar = svg.tag("rect", x=self.left, y=y + 6, width=length, height=_BAR, fill=svg.ACCENT, class_="bar")
        yield self.mark(row, cell, bar + svg.text(self.left + length + 6, y + 19, f"{per_cent(cell.share)}%"))


class _Stacks(_Painter):
    @cached_property
    def drawn(self) -> list[int]:
        return [place for place, column in enumerate(self.chart.columns) if column.drawn]

    @cached_property
    def ticks(self) -> list[float]:
        shares = (sum(row.counts[place] for place in self.drawn) / row.total for row in self.chart.rows if row.total)
        most, steps = max(shares, default=0) or 0.1, 4 if self.is_narrow else 5
        tick = next(tick for tick in _TICKS if tick * steps >= most)
        return [tick * n for n in range(steps + 1) if tick * (n - 1) < most - 1e-9]

    @property
    def scale(self) -> float:
        return (self.width - self.left - 104) / self.ticks[-1]

    @property
    def top(self) -> int:
        return 20 * len(self.drawn) + 54

    def swatch(self, place: int, x: float, y: float, length: float) -> str:
        fill = f"url(#texture-{self.width}-{place})"
        look = {"fill": fill, "stroke": _colour(place), "class_": f"part{place % 2}"}
        return svg.tag("rect", x=x, y=y, width=length, height=_BAR - 1, **look)

    def head(self) -> Iterator[str]:
        yield from super().head()
        for place in self.drawn:
            yield _texture(place, f"texture-{self.width}-{place}")
            yield self.swatch(place, self.left + 1, 20 * place + 22, 22)
            yield svg.text(self.left + 30, 20 * place + 34, self.chart.columns[place].label, font_size=12)
        yield svg.text(self.left, 12, self.chart.axis, quiet=True)
        yield svg.text(self.width, self.top - 9, self.chart.figure_heading, quiet=True, anchor="end")
        for tick in self.ticks:
            words = per_cent(tick, 1 if self.ticks[1] < 0.01 else 0) + "%"
            x, anchor = self.left + tick * self.scale, "middle" if tick else None
            yield svg.text(x, self.top - 9, words, quiet=True, anchor=anchor)

    def plot(self, row: Row, y: int) -> Iterator[str]:
        for tick in self.ticks:
            yield svg.line(self.left + tick * self.scale, y + 2 * self.is_narrow, self.left + tick * self.scale, y + 28)
        x = self.left + 0.5
        for place, cell in enumerate(self.chart.cells(row)):
            if cell.column.drawn and cell.number:
                yield self.mark(row, cell, self.swatch(place, x, y + 6.5, max(1.0, cell.share * self.scale)))
                x += cell.share * self.scale
        yield svg.text(self.width, y + 19, row.figure, anchor="end")


def _colour(place: int) -> str:
    return svg.WARM if place % 2 else svg.ACCENT


def _texture(place: int, name: str) -> str:
    look = {"stroke": _colour(place), "stroke_width": 1.6 if place else 7, "class_": f"part{place % 2}"}
    marks = svg.tag("path", d=_TEXTURES[place], **look)
    return svg.tag("defs", svg.tag("pattern", marks, id=name, width=6, height=6, patternUnits="userSpaceOnUse"))
