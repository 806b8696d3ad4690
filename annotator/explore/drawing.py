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
from annotator.explore.chart import Cell, Chart, Layout, Row, ends, per_cent, with_sign
from annotator.explore.intervals import Interval

# For print a drawing is less wide, so that its type is still large enough on a page.
WIDE, PRINT, NARROW = 860, 700, 350
_BAR = 16
# How far the count of stanzas stands to the left of a row's own number.
_STANZAS_OFFSET = 90
_NAMES_AT_LEAST, _NAMES_AT_MOST = 108, 216
_NAME_FONT: dict[str, Any] = {"font_family": svg.SERIF, "font_size": 14}
_SCHEME_FONT: dict[str, Any] = {"font_family": svg.MONO, "font_size": 12}
_SHADE_BOUNDS = (0.05, 0.1, 0.2, 0.4)
_TICKS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
# The last tick's label is centred on it: room for half of "100 %" and a space.
_TICK_OVERHANG = 24
# Solid, hatched, dotted and upright: parts of a bar differ in more than colour.
_TEXTURES = ("M0 3h6", "M-1 7l8-8M-1 1l2-2M5 7l2-2", "M2.2 3h1.6", "M3 0v6")
_WHISKER = {"stroke": svg.INK, "stroke_width": 1.3, "class_": "whisker"}


def draw(chart: Chart, width: int = WIDE, *, linked: bool = True) -> svg.Drawing:
    painters: dict[Layout, type[_Painter]] = {Layout.GRID: _Grid, Layout.STACKS: _Stacks}
    painter = painters.get(chart.layout, _Bars)(chart, width, linked)
    parts = list(painter.head())
    for number, row in enumerate(chart.rows):
        parts += painter.row(row, painter.y(number))
    return svg.Drawing(width, painter.y(len(chart.rows)) + 2, "".join(parts))


def shortened_names(chart: Chart) -> list[str]:
    """Return the names of the rows that a wide drawing has no room for."""
    return [row.label for row in chart.rows if svg.width_of(row.label) > _NAMES_AT_MOST + 1]


@dataclass
class _Painter(ABC):
    chart: Chart
    width: int
    linked: bool

    @property
    def is_narrow(self) -> bool:
        return self.width <= NARROW

    @property
    def is_ranking(self) -> bool:
        return self.chart.layout == Layout.RANKING

    @property
    def left(self) -> int:
        """Return the x at which the plot begins."""
        return 0 if self.is_narrow else self.names_end + 90 + 80 * self.chart.has_stanzas

    @cached_property
    def names_end(self) -> int:
        longest = max((svg.width_of(row.label) for row in self.chart.rows), default=0)
        return int(min(max(longest, _NAMES_AT_LEAST), _NAMES_AT_MOST)) + 1

    @property
    def top(self) -> int:
        return 26

    @property
    def drop(self) -> int:
        """Return how far a row's plot lies below its name."""
        return (18 if self.is_ranking else 32) if self.is_narrow else 0

    def y(self, number: int) -> int:
        return self.top + number * (34 + self.drop)

    @property
    def numbers_end(self) -> int:
        return self.width - 14 if self.is_narrow else self.left - 22

    def head(self) -> Iterator[str]:
        if not self.is_narrow:
            yield svg.text(0, self.top - 9, svg.shorten(self.chart.row_heading, self.names_end), quiet=True)
            yield svg.text(self.numbers_end, self.top - 9, self.chart.unit, quiet=True, anchor="end")
            if self.chart.has_stanzas:
                yield svg.text(self.numbers_end - _STANZAS_OFFSET, self.top - 9, _("Stanzas"), quiet=True, anchor="end")
        yield svg.line(0, self.top - 2, self.width, self.top - 2)

    def row(self, row: Row, y: int) -> Iterator[str]:
        number, resampled = (row.counts[0], None) if self.is_ranking else (row.total, row.resampled)
        url, line = self.chart.url(row) if number else None, y + (16 if resampled else 21)
        room = self.width - 110 - 70 * self.chart.has_stanzas if self.is_narrow else self.names_end
        font = _SCHEME_FONT if self.is_ranking and self.chart.of_schemes else _NAME_FONT
        name = svg.text(0, line, svg.shorten(row.label, room), **font, font_weight=None if row.query else "bold")
        said = f"n = {intcomma(number)}" if self.is_narrow else intcomma(number)
        yield self.link(url, row.label, name + svg.text(self.numbers_end, line, said, quiet=True, anchor="end"))
        if resampled:
            yield svg.text(0, y + 29, resampled.label + " ‡" * resampled.is_lopsided, quiet=True, font_size=10.5)
        if row.is_small and not self.is_ranking:
            yield svg.text(self.numbers_end + 1, line, "†", quiet=True)
        if row.stanzas is not None:
            said = _("%s st.") % intcomma(row.stanzas) if self.is_narrow else intcomma(row.stanzas)
            yield svg.text(self.numbers_end - _STANZAS_OFFSET, line, said, quiet=True, anchor="end")
        if number:
            yield from self.plot(row, y + self.drop)
        else:
            yield svg.text(self.left + 4, y + self.drop + 21, _("nothing to count"), quiet=True, font_style="italic")

    @abstractmethod
    def plot(self, row: Row, y: int) -> Iterator[str]: ...

    def link(self, url: str | None, title: str, markup: str) -> str:
        return svg.link(url if self.linked else None, title, markup)

    def mark(self, row: Row, cell: Cell, markup: str) -> str:
        numbers = _("%(part)s of %(whole)s") % {"part": intcomma(cell.number), "whole": intcomma(row.total)}
        title = f"{row.label}, {cell.column.label}: {numbers}, {cell.figure}"
        return self.link(cell.url if cell.number else None, title, markup)


class _Grid(_Painter):
    @cached_property
    def step(self) -> float:
        return min((self.width - self.left) / len(self.chart.columns), 130)

    @cached_property
    def headings(self) -> list[list[str]] | None:
        """Break each column's heading into lines, a scheme in fours. Return None if one does not fit."""
        fitting, found = int((self.step - 4) / 6.4), []
        for column in self.chart.columns:
            is_scheme = self.chart.of_schemes and not column.is_rest
            letters = fitting // 4 * 4 if is_scheme and fitting > 4 else fitting
            lines = textwrap.wrap(column.label, letters, break_long_words=is_scheme)
            if len(lines) > 4 or (not column.is_rest and any(len(line) > fitting for line in lines)):
                return None
            found.append(lines)
        return found

    @cached_property
    def digits(self) -> int:
        cells = (cell for row in self.chart.rows[:1] for cell in self.chart.cells(row) if not cell.column.is_rest)
        return 1 if all(cell.share < 0.05 for cell in cells) else 0

    @cached_property
    def top(self) -> int:
        return 13 + 13 * max(map(len, self.headings)) if self.headings else 32 + 16 * len(self.chart.columns)

    def head(self) -> Iterator[str]:
        yield from super().head()
        for place, column in enumerate(self.chart.columns):
            font = svg.MONO if self.chart.of_schemes and not column.is_rest else None
            lines, x = (
                self.headings[place] if self.headings else [f"({place + 1})"],
                self.left + (place + 0.5) * self.step,
            )
            parts = [
                svg.text(x, self.top - 9 + 13 * n, words, anchor="middle", font_family=font, font_size=11)
                for n, words in enumerate(lines, 1 - len(lines))
            ]
            if not self.headings:
                key = svg.shorten(f"({place + 1}) {column.label}", self.width - self.left)
                parts.append(svg.text(self.left, 12 + 16 * place, key, font_family=font, font_size=11))
            yield self.link(column.url, column.label, "".join(parts))

    def plot(self, row: Row, y: int) -> Iterator[str]:
        for place, cell in enumerate(self.chart.cells(row)):
            # The rest stays pale, or it would outshine the others.
            shown = round(cell.share * 10**self.digits, 2)
            shade = 0 if cell.column.is_rest else sum(shown >= bound for bound in _SHADE_BOUNDS)
            words = per_cent(cell.share, self.digits) if cell.number else "0"
            below = ends(cell.interval, self.digits if cell.interval.high < 0.1 else 0) if cell.interval else ""
            box = svg.shaded_cell(self.left + place * self.step, y, self.step, 34, shade, words, below=below)
            yield self.mark(row, cell, box)


class _OnAxis(_Painter):
    """A plot along an axis of shares, with a figure at the right of each row."""

    @cached_property
    def drawn(self) -> list[int]:
        return [place for place, column in enumerate(self.chart.columns) if column.drawn]

    @abstractmethod
    def interval(self, row: Row) -> Interval | None: ...

    @cached_property
    def ticks(self) -> list[float]:
        rows, steps = [row for row in self.chart.rows if row.total], 4 if self.width < WIDE else 5
        longest = max((sum(row.counts[place] for place in self.drawn) / row.total for row in rows), default=0) or 0.1
        highest = max((interval.high for row in rows if (interval := self.interval(row))), default=0)
        # One very wide interval must not squeeze all bars into a corner.
        most = max(longest, min(highest, 2 * longest))
        tick = next(tick for tick in _TICKS if tick * steps >= most - 1e-9)
        return [tick * n for n in range(steps + 1) if tick * (n - 1) < most - 1e-9]

    def x(self, share: float) -> float:
        figures = max(90, 0.92 * svg.width_of(self.chart.figure_heading)) + _TICK_OVERHANG
        return self.left + share * (self.width - self.left - figures) / self.ticks[-1]

    def head(self) -> Iterator[str]:
        yield from super().head()
        yield svg.text(self.left, 12, svg.shorten(self.chart.axis, 1.15 * (self.width - self.left)), quiet=True)
        yield svg.text(self.width, self.top - 9, self.chart.figure_heading, quiet=True, anchor="end")
        for tick in self.ticks:
            words = with_sign(per_cent(tick, 1 if self.ticks[1] < 0.01 else 0))
            yield svg.text(self.x(tick), self.top - 9, words, quiet=True, anchor="middle" if tick else None)

    def rules(self, y: int) -> Iterator[str]:
        return (svg.line(self.x(tick), y + 4 * self.is_narrow, self.x(tick), y + 34) for tick in self.ticks)

    def figure(self, y: int, words: str, interval: Interval | None) -> str:
        if not interval:
            return svg.text(self.width, y + 21, words, anchor="end")
        below = svg.text(self.width, y + 29, ends(interval), quiet=True, anchor="end", font_size=10.5)
        return svg.text(self.width, y + 16, words, anchor="end") + below

    def whisker(self, row: Row, y: float) -> str:
        """Draw a row's interval. An arrow stands for an end beyond the axis."""
        if not (interval := self.interval(row)):
            return ""
        low, high = self.x(interval.low), self.x(min(interval.high, self.ticks[-1]))
        back = 5 if interval.high > self.ticks[-1] + 1e-9 else 0
        line = svg.polyline((low, y - 3), (low, y + 3), (low, y), (high, y), **_WHISKER)
        return line + svg.polyline((high - back, y - 3), (high, y), (high - back, y + 3), **_WHISKER)


class _Bars(_OnAxis):
    """One share in each row."""

    @property
    def top(self) -> int:
        return 44 if self.chart.axis else 26

    def interval(self, row: Row) -> Interval | None:
        return row.intervals[0] if row.intervals else None

    def plot(self, row: Row, y: int) -> Iterator[str]:
        yield from self.rules(y)
        cell = next(self.chart.cells(row))
        end = self.x(cell.share)
        bar = svg.tag(
            "rect", x=self.left, y=y + 9, width=end - self.left, height=_BAR, fill=svg.SHADES[2], class_="bar"
        )
        dot = svg.tag("circle", cx=end, cy=y + 17, r=3, fill=svg.INK, class_="dot")
        figure = self.figure(y, cell.per_cent, cell.interval)
        yield self.mark(row, cell, bar + self.whisker(row, y + 17) + dot + figure)


class _Stacks(_OnAxis):
    """Several shares in each row, end to end."""

    @property
    def top(self) -> int:
        return 20 * len(self.drawn) + 54

    def interval(self, row: Row) -> Interval | None:
        """Return the figure's interval or, where the figure is no share, that of the whole bar."""
        if row.figure_interval:
            return row.figure_interval
        undrawn = next(cell.interval for cell in self.chart.cells(row) if not cell.column.drawn)
        return Interval(1 - undrawn.high, 1 - undrawn.low) if undrawn else None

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

    def plot(self, row: Row, y: int) -> Iterator[str]:
        yield from self.rules(y)
        before = 0.0
        for place, cell in enumerate(self.chart.cells(row)):
            if cell.column.drawn and cell.number:
                length = max(1.0, self.x(cell.share) - self.left)
                yield self.mark(row, cell, self.swatch(place, self.x(before) + 0.5, y + 6.5, length))
                before += cell.share
        yield self.whisker(row, y + 27) + self.figure(y, row.figure, row.figure_interval)


def _colour(place: int) -> str:
    return svg.WARM if place % 2 else svg.ACCENT


def _texture(place: int, name: str) -> str:
    look = {"stroke": _colour(place), "stroke_width": 1.6 if place else 7, "class_": f"part{place % 2}"}
    marks = svg.tag("path", d=_TEXTURES[place], **look)
    return svg.tag("defs", svg.tag("pattern", marks, id=name, width=6, height=6, patternUnits="userSpaceOnUse"))
