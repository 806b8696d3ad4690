"""Add their verse to the stanzas, lines, pairs and poems of a list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from annotator.counts import measures
from annotator.counts.categories import Band, StanzaKind
from annotator.counts.measures import Per, Place
from annotator.counts.records import MILLION
from annotator.sounds.hearing import Heard
from annotator.sounds.shown import HeardVerse, LineEnd, Marks, ShownPair, Span
from corpora.models import StoredLine, Unit
from corpora.verse import Scheme, notation

_MOST_LINES = 16
_AROUND = 3


@dataclass(frozen=True)
class Stanza:
    """A listed stanza. `scheme` is None where it has none, or where the text differs from what was counted."""

    unit: Unit
    kind: StanzaKind
    scheme: Scheme | None
    is_edited: bool


@dataclass(frozen=True)
class Passage:
    """A stanza, or a part of a long one. `marked` counts from the first line shown."""

    stanza: Stanza
    span: range
    marked: list[int]
    rhyming: Sequence[Span | None] = ()

    @property
    def lines(self) -> list[StoredLine]:
        return [self.stanza.unit.lines[line] for line in self.span]

    @property
    def marked_lines(self) -> list[StoredLine]:
        return [self.lines[line] for line in self.marked]

    @property
    def scheme(self) -> Scheme | None:
        return self.stanza.scheme and self.stanza.scheme.select(self.span)

    @property
    def is_part(self) -> bool:
        return len(self.span) < len(self.stanza.unit.lines)


@dataclass(frozen=True)
class Entry:
    """An item of a list, with the stanzas that it stands in."""

    place: Place
    passages: list[Passage]
    heard: HeardVerse | None = None

    @property
    def band(self) -> Band | None:
        bands = self.place.record.values.get(measures.BAND.name, [])
        return Band(int(str(bands[self.place.number]))) if self.place.pair else None

    @property
    def score(self) -> float | None:
        pair = self.place.pair
        return pair.score / MILLION if pair and pair.score is not None else None

    @property
    def unit(self) -> Unit:
        return self.passages[0].stanza.unit

    @property
    def is_edited(self) -> bool:
        return any(passage.stanza.is_edited for passage in self.passages)

    @property
    def lines(self) -> list[StoredLine]:
        return [line for passage in self.passages for line in passage.marked_lines]

    @property
    def rhyming(self) -> list[Span | None]:
        """Return the rhyming parts of `lines`."""
        return self.heard.spans(self.place.lines) if self.heard else []

    @property
    def heard_pair(self) -> ShownPair | None:
        return self.heard.pair(self.place.number) if self.heard and self.place.per is Per.PAIR else None

    @property
    def heard_line(self) -> LineEnd | None:
        return self.heard.end(self.place.number) if self.heard and self.place.per is Per.LINE else None

    @cached_property
    def marks(self) -> Marks | None:
        """Return a listed stanza's pairs."""
        lines = self.place.lines
        if not (self.heard and self.place.per is Per.STANZA and isinstance(lines, range)):
            return None
        return self.heard.marks(lines[:_MOST_LINES])


def entries(places: Iterable[Place]) -> list[Entry]:
    """Return an entry for each of a page's places."""
    touched = [(place, dict(_stanzas_of(place))) for place in places]
    ids = [place.record.stanzas[number].unit for place, stanzas in touched for number in stanzas]
    units = Unit.with_hidden.select_related("poem").in_bulk(ids)
    return [_entry(place, stanzas, units) for place, stanzas in touched]


def _entry(place: Place, stanzas: Mapping[int, list[int]], units: Mapping[int, Unit]) -> Entry:
    entry = Entry(place, [_passage(_stanza(place, number, units), lines) for number, lines in stanzas.items()])
    if entry.is_edited or not (heard := Heard.of_record(place.record)):
        return entry
    spans = list(place.record.spans())
    placed = [(spans[number], passage) for number, passage in zip(stanzas, entry.passages, strict=True)]
    lines = {n: line for span, passage in placed for n, line in zip(span, passage.stanza.unit.lines, strict=True)}
    verse = HeardVerse(entry.unit.poem, heard, lines)
    marked = [replace(passage, rhyming=verse.spans(span[n] for n in passage.span)) for span, passage in placed]
    return Entry(place, marked, verse)


def _stanzas_of(place: Place) -> Iterator[tuple[int, list[int]]]:
    """Yield the number of each stanza that the place lies in, with the lines to mark there."""
    for number, span in enumerate(place.record.spans()):
        if lines := [line - span.start for line in span if line in place.lines]:
            yield number, lines if place.per in (Per.LINE, Per.PAIR) else []


def _stanza(place: Place, number: int, units: Mapping[int, Unit]) -> Stanza:
    counted = place.record.stanzas[number]
    kind = measures.kind_and_scheme(str(place.record.values[measures.STANZA.name][number]))[0]
    unit = units[counted.unit]
    is_edited = unit.retired or unit.revision != counted.revision
    is_usable = counted.letters and not is_edited and kind != StanzaKind.UNKNOWN_LANGUAGE
    return Stanza(unit, kind, notation.parse(counted.letters) if is_usable else None, is_edited)


def _passage(stanza: Stanza, marked: Sequence[int] = ()) -> Passage:
    length, marked = len(stanza.unit.lines), () if stanza.is_edited else marked
    span = range(min(length, _MOST_LINES))
    if length > _MOST_LINES and marked:
        span = range(max(0, marked[0] - _AROUND), min(length, marked[-1] + _AROUND + 1))
    return Passage(stanza, span, [line - span.start for line in marked])
