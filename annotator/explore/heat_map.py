"""Draw a poem's pair scores as a triangle of cells. A long poem comes in parts that overlap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotator.explore import pair_scores, svg
from annotator.explore.pair_scores import WINDOW, Scores
from annotator.explore.subset import corpus_label
from annotator.web.numbers import decimal
from corpora import texts
from corpora.models import Poem, Unit
from scoring import versions

# Two lines at most this far apart are together in some part.
OVERLAP = 10
_STEP = WINDOW - OVERLAP
_CELL = 22
_TOP = 30
_STANZA_RULE = {"stroke": svg.QUIET, "class_": "stanza"}
_SHADE_BOUNDS = (0.1, 0.5, 0.9, 0.99)


class Line(NamedTuple):
    number: int
    word: str
    unit: Unit

    @property
    def url(self) -> str:
        return self.unit.get_absolute_url().replace("#", f"?unit={self.unit.pk}#")


@dataclass(frozen=True)
class HeatMap:
    """One part of a poem's heat map. `lines` are those of the part, and `scores` those of the whole poem."""

    poem: Poem
    page: Page[int]
    lines: list[Line]
    scores: Scores
    is_guess: bool
    model: str
    model_version: str

    @property
    def title(self) -> str:
        return _("Pair scores of “%s”") % str(self.poem)[:120]

    @property
    def origin(self) -> str:
        return _("Scores by %s: an estimate from spelling, not gold.") % self.model

    @property
    def extent(self) -> str:
        lines = {"first": self.lines[0].number, "last": self.lines[-1].number, "all": len(self.scores)}
        stanzas = len({line.unit.pk for line in self.lines})
        return _("Lines %(first)d to %(last)d of %(all)d. Stanzas: %(stanzas)d.") % (lines | {"stanzas": stanzas})

    @property
    def notes(self) -> list[str]:
        about = _(
            "Each cell says, in hundredths, how well a line’s end word rhymes with that of an earlier line, "
            "whatever the scheme. Scores below 0.10 are not printed. Broken and wordless lines have no cells."
        )
        guess = _("The model does not know this poem’s language or script, so these scores are only guesses.")
        return [guess, about] if self.is_guess else [about]

    @property
    def caption(self) -> list[str]:
        return [" · ".join(filter(None, [corpus_label(self.poem.corpus), self.poem.author])), self.origin, self.extent]

    def pairs(self) -> Iterator[tuple[Line, Line, float]]:
        for place, below in enumerate(self.lines):
            for above in self.lines[:place]:
                score = float(self.scores[below.number - 1, below.number - above.number - 1])
                if not math.isnan(score):
                    yield above, below, score

    def table(self) -> Iterator[dict[str, object]]:
        facts = {"corpus": corpus_label(self.poem.corpus), "poem": str(self.poem), "source": "model scores"}
        facts |= {"model": self.model_version, "language_known": "no" if self.is_guess else "yes"}
        for above, below, score in self.pairs():
            first = {"stanza1": above.unit.position + 1, "line1": above.number, "word1": above.word}
            second = {"stanza2": below.unit.position + 1, "line2": below.number, "word2": below.word}
            yield {**first, **second, "score": score, **facts}

    @property
    def inline(self) -> SafeString:
        return svg.inline(self.draw(linked=True), self.title, "heat")

    @cached_property
    def _names(self) -> int:
        """Return the width that the end words need."""
        return (
            int(min(max(svg.width_of(line.word) for line in self.lines), 14 * svg.LETTER_WIDTH) + 2 * svg.LETTER_WIDTH)
            + 1
        )

    def _corner(self, column: Line, row: Line) -> tuple[int, int]:
        first = self.lines[0].number
        return 40 + self._names + _CELL * (column.number - first), _TOP + _CELL * (row.number - first)

    def draw(self, *, linked: bool) -> svg.Drawing:
        parts = [*_legend(), *(self._cell(*pair, linked=linked) for pair in self.pairs())]
        for place, line in enumerate(self.lines):
            opens_stanza = place > 0 and line.unit != self.lines[place - 1].unit
            parts += self._labels(line, opens_stanza=opens_stanza, linked=linked)
        right, bottom = self._corner(self.lines[-1], self.lines[-1])
        return svg.Drawing(max(right + self._names + 6, 340), bottom + _CELL + 2, "".join(parts))

    def _cell(self, above: Line, below: Line, score: float, *, linked: bool) -> str:
        # Rounded down, so that no score is printed as certainty or in the wrong shade.
        hundredths = min(int(100 * score), 99)
        shade = sum(score >= bound for bound in _SHADE_BOUNDS)
        printed = str(hundredths) if shade else ""
        cell = svg.shaded_cell(*self._corner(above, below), _CELL, _CELL, shade, printed, size=11)
        title = f"{above.word} ({above.number}) : {below.word} ({below.number}), {decimal(score, 3)}"
        # The keyboard reaches the same stanza by the row's word.
        return svg.link(below.url if linked else None, title, cell, tab_stop=False)

    def _labels(self, line: Line, *, opens_stanza: bool, linked: bool) -> Iterator[str]:
        """Draw a line's end word before its row, and on the diagonal at the head of its column."""
        (x, y), word = self._corner(line, line), svg.shorten(line.word or "–", self._names)
        if opens_stanza:
            yield svg.polyline((0, y), (x, y), (x, self._corner(line, self.lines[-1])[1] + _CELL), **_STANZA_RULE)
        yield svg.text(28, y + 15, str(line.number), quiet=True, anchor="end")
        name = svg.text(34 + self._names, y + 15, word, anchor="end", font_family=svg.SERIF, font_size=14)
        yield svg.link(line.url if linked else None, f"{line.number}: {line.word}", name)
        if line != self.lines[-1]:
            yield svg.text(x + 5, y + 16, word, quiet=True, font_family=svg.SERIF)


def _legend() -> Iterator[str]:
    labels = [f"< {decimal(_SHADE_BOUNDS[0])}", *(f"≥ {decimal(bound)}" for bound in _SHADE_BOUNDS)]
    return (svg.shaded_cell(60 * shade, 0, 60, 20, shade, words, size=11) for shade, words in enumerate(labels))


def load(text: texts.Text, part: str | None = None, *, unit_id: str | None = None) -> HeatMap | None:
    """Return a part of the heat map, or None until a job has scored this text with the model in use.

    `unit_id` asks for the part that has that unit.
    """
    version = versions.active_info().version
    if not (found := pair_scores.load(text, version)):
        return None
    words = [(line["end_word"], unit) for unit in text.stanzas for line in unit.lines]
    start = next((line for line, (_word, unit) in enumerate(words) if str(unit.pk) == unit_id), 0)
    page = Paginator(range(0, max(1, len(words) - OVERLAP), _STEP), 1).get_page(part or start // _STEP + 1)
    lines = [Line(number, *word) for number, word in enumerate(words[page[0] : page[0] + WINDOW], page[0] + 1)]
    return HeatMap(text.poem, page, lines, *found, versions.label(version), version)
