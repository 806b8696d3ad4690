"""Add their verse to the poems of a list, lettered across stanzas."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from annotator.counts.measures import Place
from annotator.sounds.hearing import Heard
from annotator.sounds.shown import HeardVerse, Span
from corpora.models import StoredLine, Unit
from corpora.verse import Scheme, notation

_MOST_LINES = 28
_BEFORE = 8


@dataclass(frozen=True)
class Excerpt:
    """A poem, or the lines `span` of a long one. `marked` counts from the first line shown."""

    unit: Unit
    lines: list[StoredLine]
    scheme: Scheme | None
    marked: list[int]
    span: range
    length: int
    is_edited: bool
    rhyming: list[Span | None]


def excerpts(places: Iterable[Place], *, lettered: bool) -> list[Excerpt]:
    shown = [(place, _window(place)) for place in places]
    ids = [place.record.stanzas[number].unit for place, window in shown for number, _ in _stanzas(place, window)]
    units = Unit.with_hidden.select_related("poem").in_bulk(ids)
    return [_excerpt(place, window, units, lettered) for place, window in shown]


def _length(place: Place) -> int:
    return sum(stanza.length for stanza in place.record.stanzas)


def _window(place: Place) -> range:
    start = 0 if place.lines[-1] < _MOST_LINES else max(0, place.lines[0] - _BEFORE)
    return range(start, min(start + _MOST_LINES, _length(place)))


def _stanzas(place: Place, window: range) -> Iterator[tuple[int, range]]:
    """Yield the number and the span of each stanza that the window reaches."""
    spans = enumerate(place.record.spans())
    return ((number, span) for number, span in spans if span.start < window.stop and window.start < span.stop)


def _excerpt(place: Place, window: range, units: Mapping[int, Unit], lettered: bool) -> Excerpt:
    lines: list[StoredLine] = []
    own, is_edited = [], False
    for number, span in _stanzas(place, window):
        counted = place.record.stanzas[number]
        own.append(unit := units[counted.unit])
        is_edited |= unit.retired or unit.revision != counted.revision
        part = unit.lines[max(window.start - span.start, 0) : window.stop - span.start]
        lines += [line | {"opens_stanza": bool(lines) and not index} for index, line in enumerate(part)]
    letters = re.findall(notation.LETTER, place.record.scheme)[window.start : window.stop]
    scheme = Scheme(letters) if letters and lettered and not is_edited else None
    is_whole = len(place.lines) == _length(place)
    marked = [] if is_whole or is_edited else [line - window.start for line in window if line in place.lines]
    heard = None if is_edited else Heard.of_record(place.record)
    rhyming = HeardVerse(own[0].poem, heard, {}).spans(window) if heard else []
    return Excerpt(own[0], lines, scheme, marked, window, _length(place), is_edited, rhyming)
