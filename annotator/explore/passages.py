"""Add to rows of the index their verse, which is read from the site's database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.explore.categories import PurityBand, StanzaKind
from annotator.explore.index import Index, sql_in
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
    """An item of a list: a stanza, or a pair with the one or two stanzas that it stands in."""

    passages: list[Passage]
    band: PurityBand | None = None
    score: float | None = None

    @property
    def unit(self) -> Unit:
        return self.passages[0].stanza.unit

    @property
    def is_edited(self) -> bool:
        return any(passage.stanza.is_edited for passage in self.passages)

    @property
    def lines(self) -> list[StoredLine]:
        return [line for passage in self.passages for line in passage.marked_lines]


def _load(index: Index, ids: Iterable[int]) -> dict[int, Stanza]:
    rows = index.rows(
        f"""SELECT stanza.id, unit, revision, kind, letters FROM stanza LEFT JOIN scheme ON with_assonance = scheme.id
        WHERE {sql_in("stanza.id", ids)}"""
    )
    units = Unit.with_hidden.select_related("poem").in_bulk([row[1] for row in rows])
    found = {}
    for pk, unit_id, revision, kind, letters in rows:
        if unit := units.get(unit_id):
            is_edited = unit.retired or unit.revision != revision
            is_usable = letters and not is_edited and kind != StanzaKind.UNKNOWN_LANGUAGE
            found[pk] = Stanza(unit, StanzaKind(kind), notation.parse(letters) if is_usable else None, is_edited)
    return found


def _passage(stanza: Stanza, marked: Sequence[int] = ()) -> Passage:
    length, marked = len(stanza.unit.lines), () if stanza.is_edited else marked
    span = range(min(length, _MOST_LINES))
    if length > _MOST_LINES and marked:
        span = range(max(0, marked[0] - _AROUND), min(length, marked[-1] + _AROUND + 1))
    return Passage(stanza, span, [line - span.start for line in marked])


def stanza_entries(index: Index, rows: Iterable[Any]) -> list[Entry]:
    ids = [row[0] for row in rows]
    stanzas = _load(index, ids)
    return [Entry([_passage(stanzas[pk])]) for pk in ids if pk in stanzas]


def pair_entries(index: Index, rows: Iterable[Any]) -> list[Entry]:
    pairs = [row[2:-1] for row in rows]
    stanzas = _load(index, {pk for pair in pairs for pk in (pair[2], pair[5])})
    entries = []
    for band, score, first, above, _, second, below, _ in pairs:
        places = {first: [above, below]} if first == second else {first: [above], second: [below]}
        if places.keys() <= stanzas.keys():
            passages = [_passage(stanzas[pk], lines) for pk, lines in places.items()]
            entries.append(Entry(passages, PurityBand(band), score))
    return entries
